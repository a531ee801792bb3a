import { z } from "zod";
import type { Question } from "@/lib/core/harness/question";
import { normalizeLabel } from "./top-five";

const MOST_LABELS = 64;

/** What choosing a method and judging a score need to know of a task's questions. */
export const taskShape = z.object({
  n: z.number(),
  /** The labels that the questions share; null when each has choices of its own, or none. */
  labels: z.array(z.string()).nullable(),
  /** For each label, the share of questions to which it is a right answer. */
  keyShares: z.array(z.number()),
  /** Whether a question has choices that are empty or alike once lower-cased and trimmed. */
  labelsClash: z.boolean(),
  /** The expected score of guessing; null for free answers. */
  chance: z.number().nullable(),
  /** The score of always giving the commonest key. */
  majority: z.object({ label: z.string(), share: z.number() }).nullable(),
});

export type TaskShape = z.infer<typeof taskShape>;

/** Whether a choice only points at an option: "B", "(b)", "2.". */
export function isMarker(choice: string): boolean {
  return /^\s*\(?(?:[A-Za-z]|\d{1,2})[.)]?\s*$/.test(choice);
}

export function createShapeTally() {
  let n = 0;
  let withChoices = 0;
  let chanceSum = 0;
  let mostChoices = 0;
  let labelsClash = false;
  let keyCounts: Map<string, number> | null = new Map();

  function add({ variant, choices, keys, sharedContinuation }: Question): void {
    if (variant !== 0) return;
    n++;
    if (!choices?.length || sharedContinuation !== undefined) keyCounts = null;
    if (!choices?.length) return;
    withChoices++;
    chanceSum += keys.length / choices.length;
    mostChoices = Math.max(mostChoices, choices.length);
    if (!keyCounts) return;
    labelsClash ||= new Set(["", ...choices.map(normalizeLabel)]).size <= choices.length;
    for (const [place, choice] of choices.entries()) {
      keyCounts.set(choice, (keyCounts.get(choice) ?? 0) + Number(keys.includes(place)));
    }
    if (keyCounts.size > MOST_LABELS) keyCounts = null;
  }

  function result(): TaskShape {
    const seen = [...(keyCounts ?? [])].map(([label, count]) => ({ label, share: count / n }));
    const shared = seen.length <= mostChoices || seen.every(({ label }) => isMarker(label)) ? seen : [];
    return {
      n,
      labels: shared.length > 0 ? shared.map(({ label }) => label) : null,
      keyShares: shared.map(({ share }) => share),
      labelsClash,
      chance: n > 0 && withChoices === n ? chanceSum / n : null,
      majority: shared.toSorted((a, b) => b.share - a.share)[0] ?? null,
    };
  }

  return { add, result };
}
