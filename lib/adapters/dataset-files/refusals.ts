import { Refusal } from "@/lib/core/errors";
import { megabytes } from "./limits";
import type { DataFile } from "./source";

export function badLine(file: DataFile, line: number, problem: string): Refusal {
  return new Refusal("invalid", `${file.name}, line ${line}: ${problem}`, {
    details: { file: file.name, line },
  });
}

export function badFile(file: DataFile, problem: string, cause?: unknown): Refusal {
  return new Refusal("invalid", `${file.name} ${problem}`, { cause, details: { file: file.name } });
}

export function tooLarge(what: string, limit: number, fix: string): Refusal {
  return new Refusal("too_large", `${what} is over the limit of ${megabytes(limit)}. ${fix}`);
}

/** What to throw when a library fails on a file. Its own message may quote the data, so it is only the cause. */
export function damaged(file: DataFile, format: string, error: unknown): unknown {
  if (error instanceof Refusal || file.signal?.aborted) return error;
  return badFile(file, `is damaged, cut short or not really ${format}. Copy or save it again.`, error);
}

export function unreachable(path: string, error: unknown): unknown {
  const { code } = error as NodeJS.ErrnoException;
  if (code === "ENOENT" || code === "ENOTDIR" || code === "ELOOP") {
    return new Refusal("not_found", `${path} does not exist. Check the path.`, { cause: error });
  }
  if (code === "EACCES" || code === "EPERM") {
    return new Refusal("invalid", `MilBench may not read ${path}. Change its permissions.`, { cause: error });
  }
  return error;
}
