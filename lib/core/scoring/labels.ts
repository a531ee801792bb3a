import type { PromptLayout } from "@/lib/core/harness/definition";
import type { ModelClient } from "@/lib/core/inference/model";
import type { TaskShape } from "./shape";

/** Whether common tokenizers all have a token for the label, so that none need be asked. */
export function surelyOneToken(label: string): boolean {
  return /^(?:[a-z0-9]|yes|no|true|false|maybe)$/i.test(label.trim());
}

/** Whether `text` adds exactly one token to `context`; null without a tokenizer. */
export async function addsOneToken(client: ModelClient, context: string, text: string) {
  const before = await client.tokenize(context);
  const after = before && (await client.tokenize(context + text));
  if (!before || !after) return null;
  return after.length === before.length + 1 && before.every((id, place) => id === after[place]);
}

/** Why the top-five rule cannot score the task on any model; null if it might. */
export function findShapeProblem({ labels, labelsClash }: TaskShape): string | null {
  if (!labels) return "the choices are not labels shared by the questions, such as A to D";
  if (labelsClash) return "some labels are empty, or alike once lower-cased and trimmed";
  if (labels.some((label) => /\s/.test(label.trim()))) return "a label of several words is not one token";
  return null;
}

/** How the label will follow the prompt. */
interface LabelPlacement {
  layout: PromptLayout;
  chat: boolean;
}

/** Why the top-five rule cannot read this model's answers; null if it can. */
export async function findLabelProblem(shape: TaskShape, client: ModelClient, placement: LabelPlacement) {
  const shapeProblem = findShapeProblem(shape);
  if (shapeProblem) return shapeProblem;
  const afterSpace = !placement.chat && placement.layout.targetDelimiter === " ";
  for (const label of shape.labels?.map((label) => label.trim()) ?? []) {
    if (/^[a-z]$/i.test(label)) continue;
    // Many tokenizers split the space from a digit: the first token is then the space, whatever the answer.
    const single = await (afterSpace
      ? addsOneToken(client, "Answer:", ` ${label}`)
      : addsOneToken(client, "Answer:\n", label));
    if (single === false) {
      return `the label "${label}"${afterSpace ? ", with the space before it," : ""} is not one token for this model`;
    }
    if (single === null && !surelyOneToken(label)) {
      return `the label "${label}" may not be one token, and the server has no tokenizer to ask`;
    }
  }
  return null;
}
