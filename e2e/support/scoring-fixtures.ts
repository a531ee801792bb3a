import { createShapeTally } from "@/lib/core/scoring/shape";

export const layout = { targetDelimiter: " ", exampleTargetDelimiter: " ", exampleDelimiter: "\n\n" };

/** A metric or filter: a name, or a name with its options. */
export const step = (named) =>
  typeof named === "string" ? { name: named, options: {} } : { name: named[0], options: named[1] };

export function rulesOf(outputType = "multiple_choice", metrics = [], rest = {}) {
  const generation = { maxTokens: 256, temperature: 0, stop: ["\n\n"] };
  return { outputType, metrics: metrics.map(step), filters: [], generation, repeats: 1, ...rest };
}

export function questionOf(fields = {}) {
  const text = "Which?\nA. red\nB. green\nC. blue\nD. grey\nAnswer:";
  return {
    position: 0,
    variant: 0,
    subject: null,
    text,
    choices: [..."ABCD"],
    keys: [1],
    targets: ["B"],
    ...fields,
  };
}

export function shapeOf(questions) {
  const shape = createShapeTally();
  for (const question of questions) shape.add(questionOf(question));
  return shape.result();
}

/** Candidates, best first. */
export const topOf = (...tokens) => tokens.map((token, rank) => ({ token, logprob: -1 - rank }));

export function written(...texts) {
  return { method: "generate", generations: texts.map((text) => ({ text, reasoning: null, cutOff: false })) };
}
