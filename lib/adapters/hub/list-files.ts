import { z } from "zod";
import { Refusal } from "@/lib/core/errors";
import type { HubRepository } from "./repository";
import { encodePath, hubUrl, parseReply, requestHub } from "./request";

export interface HubFile {
  /** From the repository's root, with `/` between folders. */
  path: string;
  size: number;
  /** Git's hash of the file, which identifies the content of a small one. */
  oid: string;
  /** The hash of the content, known for files in large-file storage. */
  sha256?: string;
}

const MAX_PAGES = 1000;

const page = z.array(
  z.object({
    type: z.string(),
    path: z.string(),
    size: z.number().default(0),
    oid: z.string(),
    lfs: z.object({ oid: z.string() }).nullish(),
  }),
);

/** Every file of the repository, or of one folder and those below it. */
export async function listFiles(
  repository: HubRepository,
  folder = "",
  signal?: AbortSignal,
): Promise<HubFile[]> {
  const { kind, name, sha } = repository;
  const tree = [sha, ...folder.split("/").filter(Boolean)].join("/");
  let url = hubUrl(`api/${kind}s/${name}/tree/${encodePath(tree)}?recursive=true`);
  const files: HubFile[] = [];
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const reply = await requestHub(repository, url, { signal });
    for (const { type, path, size, oid, lfs } of await parseReply(reply, page, signal)) {
      if (type === "file") files.push({ path, size, oid, sha256: lfs?.oid });
    }
    const next = /<([^<>]+)>\s*;\s*rel="?next"?/.exec(String(reply.headers.link))?.[1];
    if (!next) return files;
    url = new URL(next, url);
  }
  throw new Refusal(
    "too_large",
    `The listing of ${name} has over ${MAX_PAGES} pages. Name one of its folders.`,
  );
}
