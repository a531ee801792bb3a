import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import { Refusal } from "@/lib/core/errors";

/** The most that 1,000,000 characters take. */
const MAX_BYTES = 4_000_000;

/** The text of a task file on this host. A dataset that is named by mistake is refused unread. */
export function readTaskText(file: string): string {
  if (fs.statSync(file).size > MAX_BYTES)
    throw new Refusal(
      "too_large",
      `${file}: A task file holds at most 1,000,000 characters. Put its rows in a dataset.`,
    );
  const bytes = fs.readFileSync(file);
  if (!isUtf8(bytes))
    throw new Refusal("invalid", `${file} is not UTF-8, as a task file must be. Save it as UTF-8.`);
  return bytes.toString();
}
