import { Refusal } from "@/lib/core/errors";

export type LinkFailureKind = "unreachable" | "needs-sign-in" | "host-key";

const MESSAGES: Record<LinkFailureKind, string> = {
  unreachable: "The cluster cannot be reached.",
  "needs-sign-in": "The cluster needs an administrator to sign MilBench in.",
  "host-key": "The cluster's host key is not the confirmed one. An administrator must check its fingerprint.",
};

/** The link failed, not the command, which may or may not have run. Trainers may read its message. */
export class LinkFailure extends Refusal {
  override readonly name = "LinkFailure";

  constructor(
    readonly kind: LinkFailureKind,
    /** In OpenSSH's or Slurm's own words. It may name hosts, so it is for administrators. */
    readonly diagnosis = "",
    message = MESSAGES[kind],
  ) {
    super("unavailable", message);
  }
}

export function linkFailureFrom(complaints: string): LinkFailure {
  const lines = complaints.split(/[\r\n]+/).filter(Boolean);
  const saying = (pattern: RegExp) => lines.find((line) => pattern.test(line));
  const changed = saying(/Host key for .* has changed|No \S+ host key is known|Host key verification failed/);
  if (changed) return new LinkFailure("host-key", changed);
  const denied = saying(/Permission denied \(|Too many authentication failures/);
  if (denied) return new LinkFailure("needs-sign-in", denied);
  return new LinkFailure("unreachable", lines.slice(0, 2).join(" ").slice(0, 500));
}
