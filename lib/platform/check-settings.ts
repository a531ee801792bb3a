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

/** Each takes the rest of its last line, where a join without a line break would show. */
const CERTIFICATES = /-----BEGIN .*CERTIFICATE-----[^-]*.*/g;

/** Node only warns of a bundle that it cannot read, and trusts nothing from the first damaged entry on. */
function checkAuthorities(file: string): void {
  let problem = `${file} is not a readable file of PEM certificates. Convert a DER one with \`openssl x509 -inform der -in FILE\``;
  try {
    for (const [place, text] of (readFileSync(file, "utf8").match(CERTIFICATES) ?? [""]).entries()) {
      if (text)
        problem = `certificate ${place + 1} in ${file} is damaged. Copy it in again, on lines of its own`;
      new X509Certificate(text);
    }
  } catch (cause) {
    throw new Refusal("invalid", `A setting is not valid. NODE_EXTRA_CA_CERTS: ${problem}.`, { cause });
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
