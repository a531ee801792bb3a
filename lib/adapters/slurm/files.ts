import { posix } from "node:path";
import { Refusal } from "@/lib/core/errors";
import { sh } from "@/lib/core/slurm/shell";
import { sha256 as checksumOf } from "@/lib/core/text/sha256";
import type { SshTarget } from "@/lib/platform/ssh";
import { runOnFiles } from "./commands";

const CHECKSUM_TIMEOUT_MS = 30 * 60_000;

export interface UploadSource {
  size: number;
  sha256: string;
  /** The bytes from this offset to the end. */
  read(offset: number): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export interface UploadOptions {
  signal?: AbortSignal;
  /** Told how many of the file's bytes have been sent, in this try and earlier ones. */
  onProgress?(bytes: number): void;
}

/** Takes up an earlier try where it stopped. The file appears only once its checksum is right. */
export async function upload(
  target: SshTarget,
  path: string,
  source: UploadSource,
  options: UploadOptions = {},
) {
  const { signal, onProgress } = options;
  const { size, sha256 } = source;
  const part = `${path}.${sha256.slice(0, 16)}.part`;
  const settle = sh`mkdir -p ${posix.dirname(path)}
whole() { [ -f "$1" ] && [ "$(stat -c %s "$1")" = ${size} ] && [ "$(sha256sum <"$1")" = ${`${sha256}  -`} ]; }
if whole ${part}; then mv -f ${part} ${path} || whole ${path}; echo whole
elif whole ${path}; then rm -f ${part}; echo whole
else
  have=$(stat -c %s ${part} 2>/dev/null || echo 0)
  if [ "$have" -ge ${size} ]; then rm -f ${part}; have=0; fi
  echo "$have"
fi`;

  // The second sending starts afresh, in case the part that was kept is at fault.
  for (let sendings = 0; sendings <= 2; sendings++) {
    const found = String(await runOnFiles(target, settle, { signal, timeoutMs: CHECKSUM_TIMEOUT_MS })).trim();
    if (found === "whole") return onProgress?.(size);
    if (sendings === 2) break;
    const offset = Number(found);
    async function* input() {
      let sent = offset;
      for await (const chunk of source.read(offset)) {
        yield chunk;
        sent += chunk.length;
        onProgress?.(sent);
      }
    }
    // By position, not by appending: the writer from before a dropped link may still be at work.
    const write = sh`dd of=${part} bs=1M seek=${offset} oflag=seek_bytes conv=notrunc status=none`;
    await runOnFiles(target, write, { signal, input, timeoutMs: 0 });
  }
  throw new Refusal(
    "conflict",
    "A file arrived on the cluster with the wrong checksum twice. Check its disk.",
  );
}

export function writeFile(target: SshTarget, path: string, text: string, options?: UploadOptions) {
  const bytes = Buffer.from(text);
  const sha256 = checksumOf(text);
  return upload(target, path, { size: bytes.length, sha256, read: (at) => [bytes.subarray(at)] }, options);
}

export interface ReadOptions {
  /** Counts from the end if it is negative. */
  offset?: number;
  limit?: number;
  signal?: AbortSignal;
}

/** Part of a file, and the size of the whole. Null if there is no such file. */
export async function readFile(target: SshTarget, path: string, options: ReadOptions = {}) {
  const { offset = 0, limit = 2 ** 20, signal } = options;
  const script = sh`[ -f ${path} ] || exit 0
size=$(stat -Lc %s ${path}); echo "$size"
from=$((${offset} >= 0 ? ${offset} : size + ${offset} > 0 ? size + ${offset} : 0))
count=$((size - from < ${limit} ? size - from : ${limit}))
[ "$count" -le 0 ] || dd if=${path} bs=1M skip="$from" count="$count" iflag=skip_bytes,count_bytes status=none`;
  const output = await runOnFiles(target, script, { signal });
  const newline = output.indexOf("\n");
  if (newline < 0) return null;
  return { size: Number(output.subarray(0, newline).toString()), bytes: output.subarray(newline + 1) };
}
