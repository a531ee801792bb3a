import { Refusal } from "@/lib/core/errors";
import { figure } from "@/lib/core/text/numbers";
import type { Entry } from "./draft";
import { type Readings, readingsOf } from "./key-readings";
import type { BankOptions } from "./options";
import type { BankQuestion, Skipped } from "./report";

const MOST_SKIPPED = 10_000;

type Kind = "label" | "text";

/** How one file writes its keys. */
export interface KeyStyle {
  /** What a key means when it could be a letter, or a number, as well as an option's text. */
  letters: Kind;
  numbers: Kind;
  base: 0 | 1;
}

/** The questions whose keys read alike. */
interface Group extends Readings {
  count: number;
  places: Omit<Skipped, "reason">[];
}

/** The right option's place, or why there is none. */
export function answerOf(readings: Readings, style: KeyStyle): number | string {
  const { certain, label, number, text, options, problem } = readings;
  if (label !== undefined && style.letters === "label") return label;
  if (number === undefined || style.numbers === "text") {
    return certain ?? text ?? problem ?? "Its key is not the text of an option.";
  }
  const place = number - style.base;
  return place >= 0 && place < options
    ? place
    : `Its key is beyond its ${options} options, counting from ${style.base}.`;
}

export function isLopsided(counts: number[]): boolean {
  const total = counts.reduce((sum, count) => sum + count, 0);
  return total >= 5 && counts.some((count) => count >= total * 0.9);
}

function askKind(group: Group): BankQuestion {
  const line = group.places[0]?.line;
  const label = group.label === undefined ? "number" : "label";
  return {
    option: "keyKind",
    message: `The key at line ${line} is one option's ${label} and another's text. Which do the keys give?`,
    flag: "--key-kind label|text",
    choices: [
      { value: "label", label: "The right option's letter or number" },
      { value: "text", label: "The right option's text" },
    ],
    line,
  };
}

function askBase(line: number | undefined, zero: Group | undefined, top: Group | undefined): BankQuestion {
  const doubt =
    zero && top
      ? `Line ${zero.places[0]?.line} counts its options from 0, and line ${top.places[0]?.line} from 1.`
      : "The keys are numbers that could count the options from 0 or from 1.";
  return {
    option: "keyBase",
    message: `${doubt} Which number stands for the first option?`,
    flag: "--key-base 0|1",
    choices: [
      { value: 0, label: "0 is the first option" },
      { value: 1, label: "1 is the first option" },
    ],
    line,
  };
}

/** Takes in a whole file's questions, in bounded memory, and works out how its keys are meant. */
export class KeyTally {
  readonly #groups = new Map<string, Group>();
  readonly #skipped: Skipped[] = [];

  add(entry: Entry): void {
    if ("reason" in entry) {
      this.#skip(this.#skipped, entry);
      return;
    }
    const readings = readingsOf(entry);
    const { certain, label, number, text, options, problem } = readings;
    const id = `${certain},${label},${number},${text},${options},${problem}`;
    const group = this.#groups.get(id) ?? { ...readings, count: 0, places: [] };
    if (group.count++ === 0) this.#groups.set(id, group);
    if (group.count <= MOST_SKIPPED + 1)
      group.places.push({ line: entry.line, ...(entry.sheet && { sheet: entry.sheet }) });
  }

  #skip(list: Skipped[], skipped: Skipped): void {
    if (list.push(skipped) <= MOST_SKIPPED) return;
    const [{ line, reason }] = list as [Skipped];
    const most = figure(MOST_SKIPPED);
    throw new Refusal(
      "invalid",
      `Over ${most} rows cannot be used, so check the columns. Line ${line}: ${reason}`,
    );
  }

  /** The keys that can be read only one way speak for the others, unless they disagree or there are none. */
  #style({ keyBase, keyKind }: BankOptions): { style: KeyStyle; question?: BankQuestion } {
    const groups = [...this.#groups.values()];
    const someText = groups.some(
      (g) => g.text !== undefined && g.label === undefined && g.number === undefined,
    );
    const kindOf = (some: Group[]): Kind | undefined => {
      const someLabel = some.some((group) => group.text === undefined);
      return someLabel === someText ? undefined : someLabel ? "label" : "text";
    };
    const lettered = groups.filter((group) => group.label !== undefined);
    const counted = groups.filter((group) => group.number !== undefined);
    const letters = keyKind ?? kindOf(lettered);
    const numbers = keyKind ?? (keyBase === undefined ? kindOf(counted) : "label");
    const zero = counted.find((group) => group.number === 0);
    const top = counted.find((group) => group.number === group.options);
    const base = keyBase ?? (!zero === !top ? undefined : zero ? 0 : 1);
    const style: KeyStyle = { letters: letters ?? "label", numbers: numbers ?? "label", base: base ?? 0 };
    const clash = [...(letters ? [] : lettered), ...(numbers ? [] : counted)].find(
      (group) =>
        group.text !== undefined &&
        (answerOf(group, style) !== group.text || (group.label ?? base) === undefined),
    );
    if (clash) return { style, question: askKind(clash) };
    const needsBase = counted.length > 0 && numbers !== "text" && base === undefined;
    return { style, question: needsBase ? askBase(counted[0]?.places[0]?.line, zero, top) : undefined };
  }

  /** `counts` says how many usable questions have their right answer at each place. */
  settle(options: BankOptions) {
    const { style, question } = this.#style(options);
    const skipped = [...this.#skipped];
    const notes = new Set<string>();
    const counts: number[] = [];
    for (const group of this.#groups.values()) {
      if (question && !group.problem) continue;
      const answer = answerOf(group, style);
      if (typeof answer === "number") counts[answer] = (counts[answer] ?? 0) + group.count;
      else for (const place of group.places) this.#skip(skipped, { ...place, reason: answer });
      if (group.number !== undefined && style.numbers === "label")
        notes.add(`The keys count the options from ${style.base}.`);
    }
    skipped.sort((a, b) => (a.sheet ?? "").localeCompare(b.sheet ?? "") || a.line - b.line);
    return { style, question, counts, skipped, notes: [...notes] };
  }
}
