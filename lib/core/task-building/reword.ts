import type { Generation } from "@/lib/core/inference/model";
import { checksFor } from "@/lib/core/synthesis/checks";
import type { Assignment } from "@/lib/core/synthesis/generate-and-judge";
import type { Rejection } from "@/lib/core/synthesis/outcomes";
import { type Rewording, termPattern } from "./briefs";
import type { PairItem } from "./forms";
import { splitSentences } from "./prose";
import { overlap, runsIn, wordsIn } from "./words";

/** A question, because a small judge that is given a rule recites it and gives no verdict. */
export const askJudge = (question: string) =>
  `${question} Give your reason in one sentence. End with "Verdict: PASS" if so, or "Verdict: FAIL" if not.`;
export const avoiding = (reason: string) =>
  reason ? `An earlier try was rejected. Avoid its fault: ${reason}\n` : "";

const [FEWEST_WORDS, MOST_WORDS] = [6, 60];
/** Of a rewording's runs of three words. */
const MOST_COPIED = 0.75;

const REQUESTS = {
  ssb: "Rewrite that sentence in different words and a different order, keeping its meaning.",
  para: "Sum up that paragraph in one short sentence of your own words.",
};
const SAME = {
  ssb: "Does the new sentence say the same as the original, with no fact changed or added?",
  para: "Is the new sentence a true paraphrase of the original's main point, with no fact changed or added?",
};
const DIFFERS = "Does the new sentence read well, and state something that the original does not?";

/** Without what models put around it: an opening line, a label, quotation marks, emphasis or tags. */
function sentenceIn({ text }: Generation): string {
  const lines = text.replace(/<\/?[a-z_]+>|\*+/g, "").split("\n");
  const line = lines.map((one) => one.trim()).find((one) => one && !one.endsWith(":")) ?? "";
  return line
    .replace(/^(?:[\p{L}'’ -]{0,40}(?:sentence|summary|paraphrase|rewrite|answer)): */iu, "")
    .replace(/^["“](.*)["”]$/, "$1");
}

function faultIn(sentence: string, { given, term, replaced }: Rewording): Rejection | undefined {
  const { length } = wordsIn(sentence);
  if (
    length < FEWEST_WORDS ||
    length > MOST_WORDS ||
    splitSentences(sentence).length > 1 ||
    !/\.["”]?$/.test(sentence)
  )
    return { reason: "format", detail: `It was not one whole sentence of at most ${MOST_WORDS} words.` };
  if (!termPattern(term).test(sentence) || (replaced && termPattern(replaced).test(sentence)))
    return { reason: "unrelated", detail: `It must keep the words "${term}", and add no term of its own.` };
  if (overlap(runsIn(sentence, 3), runsIn(given, 3)) > MOST_COPIED)
    return { reason: "repeats", detail: "It copied too many words in a row." };
  return checksFor(given)({ question: "", answer: sentence });
}

export function assignRewording(brief: Rewording): Assignment<PairItem> {
  const { form, original, given, term, replaced } = brief;
  return {
    generatorPrompt: (reason) =>
      `<passage>\n${given}\n</passage>\n\n${avoiding(reason)}${REQUESTS[form]} ` +
      `Keep the words "${term}" unchanged. Reply with the new sentence only.`,
    read(reply) {
      if (reply.cutOff) return { reason: "cut_off", detail: "It was too long, and was cut off." };
      const second = sentenceIn(reply);
      return faultIn(second, brief) ?? { draft: { first: original, second, label: replaced ? 0 : 1 } };
    },
    judgePrompt: ({ second }) =>
      `Original: ${original}\nNew sentence: ${second}\n\n${askJudge(replaced ? DIFFERS : SAME[form])}`,
  };
}
