import { statSync } from "node:fs";
import { LIMITS } from "./limits";
import { tooLarge } from "./refusals";
import type { DataFile } from "./source";

/**
 * Counts the text that a file gives. A header, a shared string or a dictionary is stored once and
 * repeated in every row, so a small file can stand for terabytes without being compressed.
 */
export function expansionCounter(file: DataFile): (characters: number) => void {
  const limit = Math.max(LIMITS.expansionFloor, statSync(file.path).size * LIMITS.expansionRatio);
  let total = 0;
  return (characters) => {
    total += characters;
    if (total > limit) throw tooLarge(`Written out, ${file.name}`, limit, "Save it as JSON Lines.");
  };
}
