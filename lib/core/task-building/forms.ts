export const FORM_NAMES = ["mr", "nsr", "para", "ssb", "exam"] as const;
export type Form = (typeof FORM_NAMES)[number];

interface FormFacts {
  label: string;
  asks: string;
  needsModel: boolean;
  /** The shipped task whose wording it takes. */
  wording: string;
  /** For a yes-or-no form, the columns of the two texts. The others have `choices`. */
  texts?: [string, string];
}

export const FORMS: Record<Form, FormFacts> = {
  mr: {
    label: "Masked reasoning",
    asks: "Which of four terms is hidden in a sentence.",
    needsModel: false,
    wording: "mr",
  },
  nsr: {
    label: "Next-sentence reasoning",
    asks: "Whether one sentence directly follows another.",
    needsModel: false,
    wording: "nsr",
    texts: ["sentence1", "sentence2"],
  },
  para: {
    label: "Paraphrase",
    asks: "Whether a sentence is a true paraphrase of a paragraph.",
    needsModel: true,
    wording: "para",
    texts: ["paragraph", "sentence"],
  },
  ssb: {
    label: "Sentence similarity",
    asks: "Whether two sentences mean the same.",
    needsModel: true,
    wording: "ssb",
    texts: ["sentence1", "sentence2"],
  },
  exam: {
    label: "Exam questions",
    asks: "Multiple-choice questions, each approved by a person.",
    needsModel: true,
    wording: "catb",
  },
};

export const OPTIONS = 4;

/** A chunk of a corpus. Each line of its text is a paragraph or a heading. */
export interface Passage {
  documentId: number;
  /** Such as "FM 7-0, Training". */
  document: string;
  /** The document, with the heading and page. */
  source: string;
  text: string;
}

export interface ChoiceItem {
  stem: string;
  choices: string[];
  answer: number;
}

export interface PairItem {
  first: string;
  second: string;
  label: 0 | 1;
}

export type Item = ChoiceItem | PairItem;
export type Cited<Kind extends Item = Item> = Kind & { passage: Passage };

const stemColumn = (form: Form) => (form === "mr" ? "sentence" : "question");

/** In the columns that the form's shipped task reads. */
export function toRow(form: Form, item: Cited): Record<string, unknown> {
  const { document, source, text } = item.passage;
  const cited = { document, source, ...(form === "exam" && { passage: text }) };
  if ("stem" in item)
    return { [stemColumn(form)]: item.stem, choices: item.choices, answer: item.answer, ...cited };
  const [first = "", second = ""] = FORMS[form].texts ?? [];
  return { [first]: item.first, [second]: item.second, label: item.label, ...cited };
}

/** Undefined for a row of another layout, as an import may have added. */
export function fromRow(form: Form, row: Record<string, unknown>): Item | undefined {
  const { choices, answer, label } = row;
  const [first, second] = (FORMS[form].texts ?? [stemColumn(form)]).map((column) => row[column]);
  if (typeof first !== "string") return undefined;
  if (typeof second === "string") return label === 0 || label === 1 ? { first, second, label } : undefined;
  if (!FORMS[form].texts && Array.isArray(choices) && typeof answer === "number")
    return { stem: first, choices: choices.map(String), answer };
}

/** Exchanges the key with the option at `place`. */
function withKeyAt<Choice extends ChoiceItem>(item: Choice, place: number): Choice {
  const { choices, answer } = item;
  const moved = choices.with(place, choices[answer] as string).with(answer, choices[place] as string);
  return { ...item, choices: moved, answer: place };
}

/** Puts each key in a place that has been used least, counting the keys in `earlier` too. */
export function spreadKeys<Choice extends ChoiceItem>(
  items: Choice[],
  earlier: number[],
  random: () => number,
): Choice[] {
  const uses = Array.from({ length: OPTIONS }, (_, place) => earlier.filter((key) => key === place).length);
  return items.map((item) => {
    const fewest = Math.min(...uses);
    const places = uses.flatMap((count, place) => (count === fewest ? place : []));
    const place = places[Math.floor(random() * places.length)] ?? 0;
    uses[place] = fewest + 1;
    return withKeyAt(item, place);
  });
}
