/** Exams as people type them, of which Aiken is the strictest kind. */
import { examSections, type ListedKey } from "./answer-list";
import { checked, type Draft, type Entry, extrasOf, letterOf, type ParsedBank, REASONS } from "./draft";
import { type ExamBlock, ExamBlocks } from "./exam-blocks";
import { examLines, OBJECT_MARK } from "./exam-lines";
import { questionText, takeNumberedOptions, takeTitle } from "./exam-tidying";
import { isPossible, readingsOf, trueFalseKey } from "./key-readings";
import { starred } from "./option-text";

const FIELD_COLUMNS: Record<string, string> = {
  rationale: "explanation",
  feedback: "explanation",
  ref: "reference",
  pts: "points",
  obj: "objective",
  top: "topic",
  dif: "difficulty",
};

/** The listed keys of each question: in order if the numbers run alike, else by number where that is unique. */
function listedKeys(blocks: ExamBlock[], keys: ListedKey[], entries: Entry[]): Map<ExamBlock, string[]> {
  const numbered = blocks.filter((block) => block.headed && block.first.number);
  const numberOf = (block: ExamBlock) => block.first.number?.value;
  if (
    numbered.length === keys.length &&
    numbered.every((block, at) => numberOf(block) === keys[at]?.number)
  ) {
    return new Map(numbered.map((block, at) => [block, [keys[at]?.key ?? ""]]));
  }
  const byNumber = new Map<number | undefined, ExamBlock | null>();
  for (const block of numbered) byNumber.set(numberOf(block), byNumber.has(numberOf(block)) ? null : block);
  const found = new Map<ExamBlock, string[]>();
  for (const { line, number, key } of keys) {
    const block = byNumber.get(number);
    if (block) found.set(block, [...(found.get(block) ?? []), key]);
    else
      entries.push({
        line,
        reason: `The key for question ${number} fits ${block === null ? "more than one" : "no"} question.`,
      });
  }
  return found;
}

interface Habits {
  /** Most questions state no key, so a star inside an option, or its emphasis, is the key. */
  marksOnly: boolean;
  aiken: boolean;
}

function marksOf({ options }: ExamBlock, habits: Habits): { places: number[]; choices: string[] } {
  const choices = options.map(({ text }) => text);
  const places = options.filter(({ star }) => star).map(({ place }) => place);
  if (places.length || !habits.marksOnly) return { places, choices };
  const stars = starred(choices);
  const emphasised = options.filter(({ source }) => source.emphasised).map(({ place }) => place);
  return stars.places.length
    ? stars
    : { places: emphasised.length < options.length ? emphasised : [], choices };
}

function entryOf(block: ExamBlock, listed: string[], habits: Habits): Entry {
  const { first, options, fields } = block;
  const { line } = first;
  const keys = [...block.keys.map(({ text }) => text), first.opening?.key ?? "", ...listed].filter(Boolean);
  if (!block.headed && !options.length && !keys.length)
    return { line, reason: "It is text that belongs to no question." };
  options.sort((a, b) => a.place - b.place);
  const misplaced = options.findIndex(({ place }, at) => place !== at);
  if (misplaced >= 0)
    return { line, reason: `Its options miss or repeat a label, at ${letterOf(misplaced)}.` };
  const question = questionText(block);
  const { places, choices } = marksOf(block, habits);
  if ([question, ...choices].some((text) => text.includes(OBJECT_MARK))) {
    return { line, reason: "It needs a picture, an equation or a symbol that is not text." };
  }
  if (places.length > 1) return { line, reason: REASONS.severalKeys };
  const columns = Object.fromEntries([...fields].map(([name, text]) => [FIELD_COLUMNS[name] ?? name, text]));
  const extras = extrasOf({ id: first.opening?.id, reference: first.opening?.reference, ...columns });
  const [key = ""] = keys;
  const draft: Draft = {
    line,
    question,
    choices,
    key: places[0] ?? key,
    numbered: options[0]?.style.includes("1"),
    extras,
  };
  const truth = options.length ? undefined : trueFalseKey(key);
  if (truth !== undefined) return checked({ ...draft, choices: ["True", "False"], key: truth });
  const readings = keys.map((other) => readingsOf({ ...draft, key: other }));
  const agreed = (place: number) =>
    (places[0] ?? place) === place && readings.every((one) => isPossible(one, place));
  if (keys.length + places.length > 1 && choices.length > 1 && ![...choices.keys()].some(agreed)) {
    return { line, reason: "It has two keys, which disagree." };
  }
  // These layouts say by themselves whether a key is a text or a label.
  const certain = block.keys[0]?.isText
    ? readings[0]?.text
    : habits.aiken || first.opening?.key
      ? readings[0]?.label
      : undefined;
  if (block.keys[0]?.isText && certain === undefined && choices.length > 1) {
    return { line, reason: "Its key is not the text of exactly one option." };
  }
  return checked({ ...draft, key: certain ?? draft.key });
}

/** Only a Word document has `emphasised`: the numbers of the lines that are all bold, underlined or highlighted. */
export function parseTextExam(written: string[], emphasised?: Set<number>): ParsedBank & { aiken: boolean } {
  const entries: Entry[] = [];
  const notes = new Set<string>();
  const lines = examLines(written, emphasised);
  const keyLines = lines.filter((line) => line.key);
  const aiken = keyLines.length > 0 && keyLines.every(({ text }) => /^ANSWER:\s*[A-Z]$/.test(text));
  for (const section of examSections(lines)) {
    const { blocks } = new ExamBlocks(section.lines, emphasised === undefined);
    blocks.forEach(takeNumberedOptions);
    const title = takeTitle(blocks);
    if (title) notes.add(`The text from line ${title} to the next question was read as a title.`);
    const listed = listedKeys(blocks, section.keys, entries);
    const questions = blocks.filter((block) => block.options.length);
    const stated = questions.filter(
      (block) =>
        block.keys.length ||
        listed.has(block) ||
        block.first.opening?.key ||
        block.options.some(({ star }) => star),
    );
    const habits = { marksOnly: stated.length * 2 < questions.length, aiken };
    if (habits.marksOnly)
      notes.add("Where a question states no key, its starred or emphasised option is the key.");
    for (const block of blocks) entries.push(entryOf(block, listed.get(block) ?? [], habits));
  }
  return { entries, notes: [...notes], aiken };
}
