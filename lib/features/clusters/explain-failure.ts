import { sh } from "@/lib/core/slurm/shell";
import type { LinkFailure } from "@/lib/platform/ssh";
import type { Cluster } from "./registry";

/** The cause in OpenSSH's own words, which may name hosts, and the fix. */
export function explainToAdministrator(
  { name, access }: Cluster,
  { kind, message, diagnosis }: LinkFailure,
): string {
  if (!diagnosis) return message;
  const command = sh`milbench cluster sign-in ${name}`;
  const renewal =
    access === "key"
      ? "Add MilBench's public key to the account's authorized_keys."
      : "Renew the site's ticket or certificate.";
  const fix = {
    unreachable: "Check the address, the port and any firewall in between.",
    "needs-sign-in": `${renewal} If the site asks for a second factor, run \`${command}\` on each host that runs MilBench.`,
    "host-key":
      "Ask the cluster's staff whether its key was changed, and only then confirm the new fingerprint.",
  };
  return `${diagnosis.replace(/\.?$/, ".")} ${fix[kind]}`;
}
