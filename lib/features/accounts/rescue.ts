import { z } from "zod";
import { Refusal } from "@/lib/core/errors";
import { readSettings, writeSetting } from "@/lib/features/settings";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { changeAccounts } from "./administrators";
import { issueLink } from "./links";
import { accountWithLink, email } from "./schemas";
import { accountOf, inOrder, UNLOCKED } from "./standing";
import { auditObject, requireUser, updateUser } from "./user-rows";

export const rescue = operation("host:operate")
  .route({
    method: "POST",
    path: "/users/rescue",
    summary: "Restore a user as an administrator, with a new link",
  })
  .input(z.object({ email, allowPasswords: z.boolean().default(false) }))
  .output(accountWithLink)
  .handler(({ input, context: { actor } }) =>
    changeAccounts(async (tx) => {
      const found = await requireUser(tx, { email: input.email });
      const { signIn, provider } = await readSettings(tx);
      if (input.allowPasswords) await writeSetting(tx, "signIn", { ...signIn, passwords: true });
      else if (!signIn.passwords && !provider) {
        throw new Refusal(
          "conflict",
          "Passwords are off and no identity provider is set. Add --allow-passwords.",
        );
      }
      const user = await updateUser(tx, found, {
        ...UNLOCKED,
        roles: inOrder([...found.roles, "admin"]),
        groupRoles: found.groupRoles.filter((role) => role !== "admin"),
        disabledAt: null,
        lastActiveAt: new Date(),
      });
      const details = {
        from: found.roles,
        to: user.roles,
        passwordsTurnedOn: input.allowPasswords && !signIn.passwords,
      };
      await recordAudit(tx, actor, { action: "user.rescue", object: auditObject(user), details });
      return { user: accountOf(user, await readSettings(tx)), link: await issueLink(tx, user.id) };
    }),
  );
