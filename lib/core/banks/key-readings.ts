import { type Draft, REASONS } from "./draft";

/** Every way to read one key. Places count from 0. */
export interface Readings {
  /** The format itself says which option is right. */
  certain?: number;
  /** The place that it names as a letter, or as a number that is printed beside an option. */
  label?: number;
  /** Its value, if that can be a place counted from 0 or from 1. */
  number?: number;
  /** The place of the option that has it as text. */
  text?: number;
  options: number;
  /** Why there is no reading at all. */
  problem?: string;
}

const LABEL = /^(?:(?:option|choice|answer)[ _]?)?[([]?([a-z]|\d{1,2})(?:[.,]0+)?[.):\]]?$/i;
const LABEL_THEN_WORDS = /^[([]?([a-z])(?:[.):\]]\s*|\s+(?=[-–—(]))(\S.*)$/is;
const SEVERAL = /^(?:[a-j]|\d)(?:(?:\s*[,;/&|+]\s*|\s+and\s+|\s+or\s+|\s+)(?:[a-j]|\d))+$|^[A-F]{2,6}$/i;
const TRUE_FALSE = /^(?:(t|true)|f|false)$/i;

/** The place of a true-or-false key among True and False. */
export function trueFalseKey(key: string): number | undefined {
  const match = TRUE_FALSE.exec(key);
  return match ? Number(!match[1]) : undefined;
}

function folded(text: string): string {
  const plain = text.toLowerCase().replace(/\s+/g, " ").replace(/[‘’]/g, "'").replace(/\.$/, "");
  return /^\d{1,9}\.0+$/.test(plain) ? String(Number(plain)) : plain;
}

function placesOf(key: string, choices: string[]): number[] {
  const exact = choices.includes(key);
  const wanted = exact ? key : folded(key);
  const places: number[] = [];
  for (const [place, choice] of choices.entries()) {
    // Folding is the costly step, and a much longer option cannot match.
    if (choice.length > key.length * 2 + 4) continue;
    if ((exact ? choice : folded(choice)) === wanted) places.push(place);
  }
  return places;
}

function placeOfLabel(label: string, { choices, numbered }: Draft): number | undefined {
  const isNumber = /\d/.test(label);
  if (isNumber && !numbered) return undefined;
  const place = isNumber ? Number(label) - 1 : label.toUpperCase().charCodeAt(0) - 65;
  return place >= 0 && place < choices.length ? place : undefined;
}

/** `B. Paris`, or `B - a remark`, unless the words point to another option. */
function labelWithWords(key: string, draft: Draft): number | undefined {
  const [, letter, words = ""] = LABEL_THEN_WORDS.exec(key) ?? [];
  const place = letter ? placeOfLabel(letter, draft) : undefined;
  if (place === undefined) return undefined;
  const bare = words.replace(/^[-–—(]\s*|\)$/g, "");
  const named = [...placesOf(words, draft.choices), ...placesOf(bare, draft.choices)];
  if (named.length) return named.includes(place) ? place : undefined;
  const isRemark = bare !== words && bare.length > 3 && !/^(?:or|and)\b/i.test(bare);
  return isRemark || folded(words).startsWith(`${folded(draft.choices[place] ?? "")}. `) ? place : undefined;
}

export function readingsOf(draft: Draft): Readings {
  const { key, choices } = draft;
  const options = choices.length;
  if (typeof key === "number") return { certain: key, options };
  const written = LABEL.exec(key)?.[1];
  const label = written ? placeOfLabel(written, draft) : undefined;
  const number = !draft.numbered && Number(written) <= options ? Number(written) : undefined;
  const places = placesOf(key, choices);
  const text = places.length === 1 ? places[0] : undefined;
  if (label !== undefined || number !== undefined || text !== undefined)
    return { label, number, text, options };
  if (places.length) return { options, problem: "Its key is the text of more than one option." };
  const truth = trueFalseKey(key);
  const [certain = labelWithWords(key, draft)] =
    truth === undefined ? [] : placesOf(truth ? "false" : "true", choices);
  if (certain !== undefined) return { certain, options };
  if (written) return { options, problem: `Its key is beyond its ${options} options.` };
  const several = SEVERAL.test(key);
  return {
    options,
    problem: several ? REASONS.severalKeys : "Its key is not the label or the text of an option.",
  };
}

export function isPossible({ certain, label, number, text }: Readings, place: number): boolean {
  return [certain, label, text, number].includes(place) || number === place + 1;
}
