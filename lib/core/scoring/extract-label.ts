import type { ListedChoice } from "./listing";
import { isHedged, type Named, readLabel, readOptionText, withoutMarkup } from "./read-label";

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

/** A label followed by words that make it the answer: "(B) is correct". */
const CUE_AFTER = new RegExp(
  String.raw`(?:\b[Oo]ption |\b[Cc]hoice |^|[.,] |\b(?:[Ss]o|[Tt]hus|[Hh]ence) )(\(?\w{1,2}\)?) is (?:the ${BEST} (?:answer|option|choice)|the answer|correct(?=[.!]|$| because))`,
  "gm",
);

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

/** An answer without a cue: the first or last line names it, and no line starts with any other label. */
function standingAlone(text: string, listed: ListedChoice[]): Named | null {
  const lines = text
    .trim()
    .split("\n")
    .map((line) => line.slice(0, REACH));
  const answer = named(lines[0] ?? "", listed) ?? named(lines.at(-1) ?? "", listed);
  const contested = lines.some((line) => (readLabel(line, listed)?.row ?? answer?.row) !== answer?.row);
  return contested ? null : answer;
}

/** The row of the choice that a written reply last states as its answer; -1 if it states none, or several at once. */
export function extractLabel(reply: string, listed: ListedChoice[]): number {
  const text = withoutMarkup(reply);
  for (const part of [text.split(NEXT_QUESTION, 1)[0] ?? "", text]) {
    const answer = lastStatement(part, listed) ?? standingAlone(part, listed);
    if (answer) return isHedged(answer, listed) ? -1 : answer.row;
  }
  return -1;
}
