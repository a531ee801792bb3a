import { createHash } from "node:crypto";
import type { Question } from "@/lib/core/harness/question";
import { isMarker } from "./shape";
import { normalizeLabel } from "./top-five";

/** One thing that a written reply may name. */
export interface ListedChoice {
  label: string;
  /** The option that the label stands for, where known. */
  text: string | undefined;
  /** Its place among the question's choices. */
  place: number;
}

const bare = (choice: string) => choice.replace(/[\s().]/g, "");

/** Whether the choices are labels that a reply can state as they are: "A", "(2)", "yes". */
export function hasOwnLabels({ choices, sharedContinuation }: Question): boolean {
  if (!choices || sharedContinuation !== undefined) return false;
  if (new Set(choices.map(normalizeLabel)).size < choices.length) return false;
  return choices.every(isMarker) || choices.every((choice) => /^\s*\p{L}+\s*$/u.test(choice));
}

/**
 * The labels that a written reply may give. Choices without labels of their own are lettered in an
 * order fixed by their text, because some datasets always put the right one first.
 */
export function listChoices(question: Question): ListedChoice[] {
  const { choices, options, sharedContinuation, variant } = question;
  if (!choices) return [];
  if (hasOwnLabels(question)) {
    return choices.map((choice, place) => ({ label: bare(choice), text: options?.[place], place }));
  }
  const shuffled = choices
    .map((choice, place) => ({
      place,
      text:
        sharedContinuation === undefined ? choice.trim() : `${choice.trim()} ${sharedContinuation.trim()}`,
      rank: createHash("sha256").update(`${question.text}\n${choice}`).digest().readUInt32BE(),
    }))
    .sort((a, b) => a.rank - b.rank);
  const turn = variant % shuffled.length;
  return [...shuffled.slice(turn), ...shuffled.slice(0, turn)].map(({ text, place }, row) => ({
    label: shuffled.length <= 26 ? String.fromCharCode(65 + row) : String(row + 1),
    text,
    place,
  }));
}
