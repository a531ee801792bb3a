import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { closest, distance } from "fastest-levenshtein";
import { Refusal } from "@/lib/core/errors";
import { environment, SETTING_NAMES } from "./environment";

const SLIPS_FORGIVEN = 2;
const bare = (name: string) => name.toUpperCase().replace(/^MILBENCH_/, "");

function meantSetting(name: string): string | undefined {
  const nearest = closest(name.toUpperCase(), SETTING_NAMES);
  const alike = distance(name.toUpperCase(), nearest) <= SLIPS_FORGIVEN ? nearest : undefined;
  return SETTING_NAMES.find((known) => bare(known) === bare(name)) ?? alike;
}

/** Node only warns of a bundle that it cannot read, and every call would then fail as untrusted. */
function checkAuthorities(file: string): void {
  try {
    new X509Certificate(readFileSync(file, "utf8"));
  } catch (cause) {
    const problem = `NODE_EXTRA_CA_CERTS: ${file} is not a readable file of PEM certificates`;
    const fix = "Convert a DER one with `openssl x509 -inform der -in FILE`";
    throw new Refusal("invalid", `A setting is not valid. ${problem}. ${fix}.`, { cause });
  }
}

/** Refuses a bad or misspelt setting. Gives the other variables that look like settings and are none. */
export function checkSettings(): string[] {
  const { NODE_EXTRA_CA_CERTS } = environment();
  if (NODE_EXTRA_CA_CERTS) checkAuthorities(NODE_EXTRA_CA_CERTS);
  const unknown = Object.keys(process.env).filter(
    (name) => /^MILB(?!ENCH_TEST_)/i.test(name) && process.env[name] && !SETTING_NAMES.includes(name),
  );
  for (const name of unknown) {
    const meant = meantSetting(name);
    // Kubernetes sets MILBENCH_PORT=tcp://… beside a service of that name.
    if (!meant || process.env[meant] || process.env[name]?.startsWith("tcp://")) continue;
    throw new Refusal("invalid", `${name} is not a setting. Did you mean ${meant}?`);
  }
  return unknown;
}
