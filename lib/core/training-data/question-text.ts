import type { TaskDefinition } from "@/lib/core/harness/definition";

/** A question without its task's wording around it. */
export interface QuestionText {
  stem: string;
  options: string[];
}

const QUESTION = /^(?:question|query|problem|stem|instruction|prompt)$/i;
const OPTION = /^(?:[a-j]|(?:option|choice|ending|distractor|sol|answer)[_ ]?[a-j\d])$/i;
// A task is meant to cover the documents that it quotes, so a passage alone is not its question.
const PASSAGE = /^(?:passage|context|article|paragraph|story)$/i;
const LABEL = /^(?:\w*_)?(?:id|subject|category|topic|label|answer|source|split)$/i;

/** The columns that a task's prompts show. Without a task, all that may be text. */
export function shownColumns(columns: string[], definition?: TaskDefinition): string[] {
  const { templates, options, passageColumn } = definition ?? {};
  const named = [templates?.text || templates?.target, templates?.choices, options?.source].flat().join(" ");
  const words = new Set(named.match(/[\p{L}\p{N}_]+/gu));
  const shown = columns.filter((name) => words.has(name) || (/\W/.test(name) && named.includes(name)));
  const wanted = shown.length > 0 ? shown : columns.filter((name) => !LABEL.test(name));
  return wanted.length > 1 ? wanted.filter((name) => name !== passageColumn) : wanted;
}

function gather(value: unknown, listed: boolean, into: { stems: string[]; options: string[] }): void {
  if (typeof value === "string" || (listed && typeof value === "number")) {
    // A lone letter in a list is an option's label.
    if (!listed || !/^[A-J]$/.test(String(value))) (listed ? into.options : into.stems).push(String(value));
  } else if (typeof value === "object" && value !== null) {
    const turn = value as { content?: unknown; value?: unknown };
    const spoken = turn.content ?? turn.value;
    if (typeof spoken === "string") into.stems.push(spoken);
    else for (const inner of Object.values(value)) gather(inner, listed || Array.isArray(value), into);
  }
}

/** The ways in which a row may be quoted: its question alone, and all that it shows. */
export function questionsIn(json: string, columns: string[]): QuestionText[] {
  const row: Record<string, unknown> = JSON.parse(json);
  const found = { stems: [] as string[], options: [] as string[] };
  for (const name of columns) if (!PASSAGE.test(name)) gather(row[name], OPTION.test(name), found);
  if (found.stems.length === 0)
    for (const name of columns) if (PASSAGE.test(name)) gather(row[name], false, found);
  const asked = columns.filter((name) => QUESTION.test(name)).map((name) => row[name]);
  const stems = new Set([found.stems.join("\n"), ...asked.filter((text) => typeof text === "string")]);
  return [...stems].map((stem) => ({ stem, options: found.options }));
}
