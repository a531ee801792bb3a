import { checksFor } from "@/lib/core/synthesis/checks";
import type { Assignment } from "@/lib/core/synthesis/generate-and-judge";
import type { Rejection } from "@/lib/core/synthesis/outcomes";
import { type ChoiceItem, OPTIONS, type Passage } from "./forms";
import { askJudge, avoiding } from "./reword";
import { wordsIn } from "./words";

const LINE =
  /^[-#\d. ]*(question|(?:correct |right )?answer|(?:wrong|incorrect)(?: answers?)?)(?: ?\d)? ?:(.*)$/i;
const MARKER = /^(?:[-•]|\(?[A-Da-d1-4][.)])\s+/;
/** These make sense in one order only, and the options are moved. */
const REFERS_TO_OTHERS = /\b(?:all|none|both|neither) of (?:the above|these)\b|\b[A-D] and [A-D]\b/i;
const MOST_STANDING_OUT = 1.6;

/** Each label's values: the rest of its line, and the items of a list under it. */
function labelledIn(text: string) {
  const found = { question: [] as string[], answer: [] as string[], wrong: [] as string[] };
  let values: string[] | undefined;
  for (const line of text
    .replaceAll("*", "")
    .split("\n")
    .map((one) => one.trim())) {
    const [, label, rest] = LINE.exec(line) ?? [];
    if (label) values = found[/^q/i.test(label) ? "question" : /^[wi]/i.test(label) ? "wrong" : "answer"];
    const value = (rest ?? (values?.length === 0 || MARKER.test(line) ? line : ""))
      .trim()
      .replace(MARKER, "");
    if (value) values?.push(value);
  }
  return found;
}

export function optionsProblem(choices: string[]): string | undefined {
  if (new Set(choices.map((choice) => wordsIn(choice).join(" "))).size < choices.length)
    return "Two of the answers are the same.";
  if (choices.some((choice) => REFERS_TO_OTHERS.test(choice)))
    return "An answer refers to the others, whose order will change.";
}

function readQuestion(text: string, source: string): { draft: ChoiceItem } | Rejection {
  const { question, answer, wrong } = labelledIn(text);
  const [[stem], [key]] = [question, answer];
  if (!stem || !key || question.length > 1 || answer.length > 1 || wrong.length < OPTIONS - 1)
    return {
      reason: "format",
      detail: 'It was not one "Question:" line, one "Answer:" line and three "Wrong:" lines.',
    };
  // A full stop on the key alone would give it away.
  const choices = [key, ...wrong.slice(0, OPTIONS - 1)].map((choice) =>
    choice.replace(/(?<!\.\p{L})\.$/u, ""),
  );
  const problem = optionsProblem(choices);
  if (problem) return { reason: "repeats", detail: problem };
  if (key.length > 10 + MOST_STANDING_OUT * Math.max(...choices.slice(1).map(({ length }) => length)))
    return { reason: "format", detail: "The right answer was much longer than the wrong ones." };
  return checksFor(source)({ question: stem, answer: key }) ?? { draft: { stem, choices, answer: 0 } };
}

/** The generator never places the key, as models favour some letters. It comes first until it is moved. */
export function assignExamQuestion({ source, text }: Passage): Assignment<ChoiceItem> {
  const passage = `<passage>\n${source}\n\n${text}\n</passage>\n\n`;
  return {
    generatorPrompt: (reason) =>
      `${passage}Write an exam question on one fact in that, for a student who sees only the question. So name the ` +
      "subject itself. Give the right answer in a few words, and three believable wrong answers of the same kind and length, in terms of the same subject.\n" +
      `${avoiding(reason)}Reply with exactly five lines, which begin "Question:", "Answer:", "Wrong 1:", "Wrong 2:" and "Wrong 3:".`,
    read: (reply) =>
      reply.cutOff
        ? { reason: "cut_off", detail: "It was too long, and was cut off." }
        : readQuestion(reply.text, `${source}\n${text}`),
    judgePrompt: ({ stem, choices: [key, ...wrong] }) =>
      `${passage}A teacher wrote this exam question from it.\nQuestion: ${stem}\nRight answer: ${key}\nWrong answers: ${wrong.join("; ")}\n\n` +
      askJudge(
        "Is the question clear by itself, with a right answer that the passage bears out, and wrong answers that are all wrong?",
      ),
  };
}
