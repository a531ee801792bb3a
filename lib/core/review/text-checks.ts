import { type Finding, optionLabel, type ReviewedQuestion } from "./suspect";

/** A flaw that makes the marking wrong outranks one that may hide the answer, and that one mere untidiness. */
const WEIGHTS = { mismarks: 1, hides: 0.25, untidy: 0.05 };

const BLANK = /_{3,}/g;
const PICTURE =
  "(?:figure|diagram|illustration|picture|image|photo(?:graph)?|graphic|graph|chart|map|sketch|overlay|exhibit)";
const TEXT =
  "(?:passage|paragraph|excerpt|scenario|vignette|situation|case study|reading|table|text|information)";
const pointingAt = (thing: string) => [
  String.raw`\b${thing}s? (?:shown |given |provided )?(?:above|below)\b(?! the\b)`,
  String.raw`\b(?:above|preceding|previous|accompanying|attached) ${thing}\b`,
  String.raw`\b(?:according to|refer(?:ring)? to|shown (?:in|on)|see) the ${thing}\b(?! of\b)`,
];
const NAMES_PICTURE = new RegExp(
  [
    ...pointingAt(PICTURE),
    String.raw`\b(?:figure|fig\.|exhibit) [a-z]?\d`,
    String.raw`\b(?:in|from|using) (?:the|this) (?:following )?(?:figure|diagram|illustration)\b(?! of\b)`,
  ].join("|"),
  "i",
);
const NAMES_TEXT = new RegExp(
  [
    ...pointingAt(TEXT),
    String.raw`\b(?:in|from|of|on) (?:the|this) (?:passage|excerpt|vignette)\b(?! of\b)`,
    String.raw`\b(?:previous|preceding) question\b`,
    String.raw`\b(?:in|from|see|to) table [a-z]?\d`,
  ].join("|"),
  "i",
);
/** A stem longer than this, or of more lines, has room for the passage or table that it speaks of. */
const BARE_STEM = { characters: 200, lines: 2 };

/** Letter case is kept: "Aa" and "aa" are different genotypes. */
const tidy = (text: string) => text.replace(BLANK, "___").replace(/\s+/g, " ").trim();
const asSet = (texts: string[]) => JSON.stringify(texts.map(tidy).sort());
const blanksIn = ({ stem }: ReviewedQuestion) => (stem.match(BLANK) ?? []).map(({ length }) => length);

function identicalOptions({ options, keys }: ReviewedQuestion): Finding | undefined {
  const texts = options.map(tidy);
  const pairs = texts.flatMap((text, place) =>
    texts.indexOf(text) < place ? [[texts.indexOf(text), place]] : [],
  );
  const splitting = pairs.find((pair) => pair.filter((place) => keys.includes(place)).length === 1);
  const pair = splitting ?? pairs[0];
  if (!pair) return undefined;
  const same = `Options ${pair.map(optionLabel).join(" and ")} are the same`;
  return splitting
    ? { kind: "identical-options", text: `${same}, but only one counts as right.`, weight: WEIGHTS.mismarks }
    : { kind: "identical-options", text: `${same}.`, weight: WEIGHTS.untidy };
}

function missingContext({ stem }: ReviewedQuestion): Finding | undefined {
  const bare = stem.length <= BARE_STEM.characters && stem.split("\n").length <= BARE_STEM.lines;
  const mention = NAMES_PICTURE.exec(stem) ?? (bare ? NAMES_TEXT.exec(stem) : null);
  if (!mention) return undefined;
  const text = `It points to something that it does not seem to include: “${mention[0]}”.`;
  return { kind: "missing-context", text, weight: WEIGHTS.hides };
}

function createBlankCheck(questions: ReviewedQuestion[]) {
  const counts = new Map<number, number>();
  for (const length of questions.flatMap(blanksIn)) counts.set(length, (counts.get(length) ?? 0) + 1);
  const [usual] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  return (question: ReviewedQuestion): Finding | undefined => {
    const odd = blanksIn(question).find((length) => length !== usual);
    if (odd === undefined) return undefined;
    const text = `It has a blank of ${odd} underscores, where the usual blank has ${usual}.`;
    return { kind: "ragged-blank", text, weight: WEIGHTS.untidy };
  };
}

/** The first of several equal questions is suspect only if their keys differ. */
function findDuplicates(questions: ReviewedQuestion[]): Map<ReviewedQuestion, Finding> {
  const firsts = new Map<string, ReviewedQuestion>();
  const found = new Map<ReviewedQuestion, Finding>();
  const conflictWith = ({ position }: ReviewedQuestion): Finding => ({
    kind: "duplicate",
    text: `Question ${position + 1} is the same, but has another key.`,
    weight: WEIGHTS.mismarks,
  });
  for (const question of questions) {
    const wording = tidy(question.stem).toLowerCase() + asSet(question.options);
    const first = firsts.get(wording);
    if (!first) firsts.set(wording, question);
    else if (asSet(first.answers) !== asSet(question.answers)) {
      found.set(question, conflictWith(first)).set(first, conflictWith(question));
    } else {
      const text = `It repeats question ${first.position + 1}.`;
      found.set(question, { kind: "duplicate", text, weight: WEIGHTS.untidy });
    }
  }
  return found;
}

/** Gives a function that lists what the text alone shows to be amiss with one of these questions. */
export function createTextChecks(questions: ReviewedQuestion[]): (question: ReviewedQuestion) => Finding[] {
  const duplicates = findDuplicates(questions);
  const raggedBlank = createBlankCheck(questions);
  return (question) =>
    [
      duplicates.get(question),
      identicalOptions(question),
      missingContext(question),
      raggedBlank(question),
    ].filter((finding) => finding !== undefined);
}
