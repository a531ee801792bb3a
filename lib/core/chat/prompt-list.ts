const RULE = /^[ \t]*-{3,}[ \t]*$/m;

/** One prompt a line or, where a line of dashes appears, one between each two of those. */
export function splitPrompts(typed: string): string[] {
  const text = typed.replace(/\r\n?/g, "\n");
  return text
    .split(RULE.test(text) ? RULE : "\n")
    .map((prompt) => prompt.trim())
    .filter(Boolean);
}

export function joinPrompts(prompts: string[]): string {
  const ending = prompts.some((prompt) => prompt.includes("\n")) ? "\n---\n" : "\n";
  return prompts.map((prompt) => prompt + ending).join("");
}
