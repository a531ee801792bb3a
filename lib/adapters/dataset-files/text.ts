import { decodeText } from "@/lib/core/text/decode";
import { readBytes } from "./bytes";
import { LIMITS } from "./limits";
import { tooLarge } from "./refusals";
import type { DataFile } from "./source";

export const readText = (file: DataFile) => decodeText(file.name, readBytes(file));

export async function readWholeText(
  file: DataFile,
  limit = LIMITS.document,
  fix = "Split it into several files.",
): Promise<string> {
  let whole = "";
  for await (const text of readText(file)) {
    whole += text;
    if (whole.length > limit) throw tooLarge(file.name, limit, fix);
  }
  return whole;
}
