import { type Value, ValueError } from "@/lib/core/python/values";

/** Work is counted in characters; one step of the template, or one item of a list, counts as this many. */
export const STEP = 20;
const LIMIT = 10_000_000;
const MAX_DEPTH = 100;

/** What one rendering may still do. Work is paid for before it is done, which bounds time and memory. */
export class Budget {
  private left = LIMIT;

  spend(work: number): void {
    this.left -= work;
    if (!(this.left >= 0)) throw new ValueError("it does too much work for one row; simplify its loops");
  }

  /** Pays for visiting all of a value, however often its parts are shared. */
  weigh<Weighed extends Value>(value: Weighed, depth = 0): Weighed {
    if (depth > MAX_DEPTH) throw new ValueError(`it nests values more than ${MAX_DEPTH} deep`);
    this.spend(typeof value === "string" ? STEP + value.length : STEP);
    if (Array.isArray(value)) for (const item of value) this.weigh(item, depth + 1);
    else if (value instanceof Map) for (const entry of value) this.weigh(entry, depth);
    return value;
  }

  /** Pays for the worst case of looking for one text in another. */
  search(text: string, part: string): void {
    this.spend((text.length * part.length) / 64);
  }
}
