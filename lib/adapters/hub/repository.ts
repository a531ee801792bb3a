import { z } from "zod";
import { Refusal } from "@/lib/core/errors";
import { hubUrl, parseReply, type RepositoryName, requestHub } from "./request";

export interface HubRepository extends RepositoryName {
  /** The commit that every later request is pinned to. */
  sha: string;
  /** The front matter of the README; empty when there is none. */
  cardData: Record<string, unknown>;
  /** Gated or private: its files are given only to a token. */
  restricted: boolean;
}

const revisionReply = z.object({
  sha: z.string().regex(/^[0-9a-f]{40,64}$/),
  cardData: z.record(z.string(), z.unknown()).nullish(),
  private: z.boolean().nullish(),
  /** False, or how access is approved: "auto" or "manual". */
  gated: z.union([z.boolean(), z.string()]).nullish(),
});

/** The Hub's own rule: `name` or `owner/name`, each part beginning and ending with a letter, digit or `_`. */
export function isRepositoryName(name: string): boolean {
  const parts = name.split("/");
  return (
    parts.length <= 2 && parts.every((part) => /^\w([\w.-]{0,94}\w)?$/.test(part) && !/--|\.\./.test(part))
  );
}

export async function resolveRepository(
  { kind, name, revision = "main" }: RepositoryName & { revision?: string },
  signal?: AbortSignal,
): Promise<HubRepository> {
  if (!isRepositoryName(name)) {
    throw new Refusal(
      "invalid",
      `"${name}" is not the name of a ${kind} on the Hub. Write it as owner/name.`,
    );
  }
  const url = hubUrl(`api/${kind}s/${name}/revision/${encodeURIComponent(revision)}`);
  const reply = await requestHub({ kind, name }, url, { signal });
  const { sha, cardData, ...access } = await parseReply(reply, revisionReply, signal);
  return { kind, name, sha, cardData: cardData ?? {}, restricted: Boolean(access.private || access.gated) };
}
