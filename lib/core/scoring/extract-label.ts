import type { ListedChoice } from "./listing";
import {
  afterOption,
  type Named,
  readLabel,
  readOptionText,
  withJoinedLabels,
  withoutMarkup,
} from "./read-label";

/** How far past a cue the answer is looked for. It keeps the work linear in the reply's length. */
const REACH = 600;

const IS = String.raw`(?:is|(?:would|should|must|will) be|(?:seems|appears) to be)\b(?:,? (?:therefore|thus|then|clearly|indeed|actually|probably|(?:most )?likely)\b,?)?`;
const BEST = "(?:correct|right|best|closest|final|most (?:likely|appropriate|accurate))";

/** Words after which a reply states its answer. */
const CUE_BEFORE = new RegExp(
  [
    String.raw`(?<!(?:wrong|incorrect|tempting) )\banswer(?: (?:choice|option|here|to (?:this|the|your) (?:question|problem)))?(?:,? ${IS} ?:?|"? ?[:=–—]| -|(?= ?\n))`,
    String.raw`\b${BEST} (?:answer|option|choice|response|statement|match)\b(?: ?:|[^.\n]{0,120}? ${IS} ?:?)`,
    String.raw`\bI(?: would| will|'d|'ll)? (?:choose|pick|select|go with)\b`,
    String.raw`\\boxed ?\{`,
    "<answer>",
  ].join("|"),
  "gi",
);

const SUBJECT = String.raw`(?:\b[Oo]ption |\b[Cc]hoice |^ ?|[.,] |\b(?:[Ss]o|[Tt]hus|[Hh]ence) )(\(?\w{1,2}\)?)`;

/** A label followed by words that make it the answer: "(B) is the best option". */
const CUE_AFTER = new RegExp(`${SUBJECT} is the (?:${BEST} (?:answer|option|choice)|answer)`, "gm");

/** Weaker than a cue: where a question asks for the false option, the others are called correct. */
const APPROVAL = new RegExp(`${SUBJECT} is correct(?=[.,!]|$| because)`, "gm");

const CONCLUDING_LABEL =
  /(?:\bis|, or|\b(?:corresponds to|matches)) ((?:option|choice) \(?\w{1,2}\)?|\([A-Z]\))\.?$/;
const REJECTING = /wrong|incorrect|rule[sd]? out|eliminat|exclud|\b(?:neither|nor)\b/i;

/** Where a base model, having answered, makes up the next question. */
const NEXT_QUESTION = /\n(?:Question|Q|Problem) ?\d{0,3}:/;

function named(text: string, listed: ListedChoice[]): Named | null {
  return readLabel(text, listed) ?? readOptionText(text, listed);
}

/** Whether the next line starts with another label, so that this is a list of options and not an answer. */
function opensList({ row, rest }: Named, listed: ListedChoice[]): boolean {
  const next = readLabel(/\n\s*(.*)/.exec(rest)?.[1] ?? "", listed);
  return next?.row === row + 1 && row === 0;
}

function lastStatement(text: string, listed: ListedChoice[]): Named | null {
  const before = [...text.matchAll(CUE_BEFORE)].map((cue) => {
    const at = cue.index + cue[0].length;
    return { at, said: text.slice(at, at + REACH).replace(/<\/answer>/i, "\n") };
  });
  const after = [...text.matchAll(CUE_AFTER)].map((cue) => ({ at: cue.index, said: cue[1] ?? "" }));
  for (const { said } of [...before, ...after].sort((a, b) => b.at - a.at)) {
    const answer = named(said, listed);
    if (answer && !opensList(answer, listed)) return answer;
  }
  return null;
}

function soleApproval(text: string, listed: ListedChoice[]): Named | null {
  const approved = [...text.matchAll(APPROVAL)].flatMap(([, label]) => readLabel(label ?? "", listed) ?? []);
  return approved.every(({ row }) => row === approved[0]?.row) ? (approved[0] ?? null) : null;
}

/** What a line gives as an answer, rather than as the subject of a remark such as "Option A talks of ...". */
function lineAnswer(line: string, listed: ListedChoice[]): Named | null {
  const answer = named(line, listed);
  if (!answer) return null;
  const remark = afterOption(answer, listed);
  const isSubject = /^ *(?:option|choice) \w{1,2} (?!because|since|as |or |and )[a-z]/i.test(line);
  return isSubject || /^[ .:,–—-]*(?:this )?(?:is )?(?:wrong|incorrect|not correct)\b/i.test(remark)
    ? null
    : answer;
}

/** An answer without a cue: the first or last line names it, and no line starts with any other label. */
function standingAlone(text: string, listed: ListedChoice[]): Named | null {
  const lines = text
    .trim()
    .split("\n")
    .map((line) => line.slice(0, REACH));
  const answer = lineAnswer(lines[0] ?? "", listed) ?? lineAnswer(lines.at(-1) ?? "", listed);
  if (!answer) return null;
  return lines.every((line) => (readLabel(line, listed)?.row ?? answer.row) === answer.row) ? answer : null;
}

/** A last sentence that arrives at a label, and mentions no other: "... which is option (C)." */
function conclusion(text: string, listed: ListedChoice[]): Named | null {
  const sentence =
    text
      .trim()
      .slice(-REACH)
      .split(/\n|\. /)
      .at(-1) ?? "";
  const ending = CONCLUDING_LABEL.exec(sentence);
  if (!ending || /\([A-Z]\)|option [A-Z]\b/.test(sentence.slice(0, ending.index)) || REJECTING.test(sentence))
    return null;
  return readLabel(ending[1] ?? "", listed);
}

/**
 * The rows of the choices that a written reply last states as its answer: usually one, none if it
 * states nothing or wavers, and several if it claims them all.
 */
export function extractLabels(reply: string, listed: ListedChoice[]): number[] {
  const text = withoutMarkup(reply);
  for (const part of new Set([text.split(NEXT_QUESTION, 1)[0] ?? "", text])) {
    const answer =
      lastStatement(part, listed) ??
      standingAlone(part, listed) ??
      soleApproval(part, listed) ??
      conclusion(part, listed);
    if (answer) return withJoinedLabels(answer, listed);
  }
  return [];
}
