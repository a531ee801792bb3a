export const isJudging = (prompt: string) => prompt.includes("Verdict:");

export const passageIn = (prompt: string) => /<passage>\n(?:.*\n\n)?([^<]*)/.exec(prompt)?.[1]?.trim() ?? "";

/** A `reply` for the test server: it writes a pair from the passage's first words, and passes every pair. */
export function writeAndPass(prompt: string): string {
  if (isJudging(prompt)) return "Reason: The source bears the answer out.\nVerdict: PASS";
  const words = passageIn(prompt).split(/\s+/, 20);
  return `Question: What is laid down on ${words.slice(0, 3).join(" ")}?\nAnswer: ${words.join(" ")}`;
}
