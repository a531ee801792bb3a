import { connection } from "next/server";
import { cache } from "react";
import { passwordRule } from "@/lib/features/accounts";
import { readSettings } from "@/lib/features/settings";

/** The settings that anyone may see, signed in or not. */
export const entrance = cache(async () => {
  await connection();
  const { signIn, markings, provider } = await readSettings();
  return {
    ...markings,
    passwords: signIn.passwords,
    passwordRule: passwordRule(signIn),
    providerLabel: provider?.label ?? null,
  };
});
