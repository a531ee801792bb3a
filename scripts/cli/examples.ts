/** The end of a command's `--help`. Each line is what follows `milbench`. */
export const examples = (...lines: string[]) =>
  `\nExample${lines.length > 1 ? "s" : ""}:${lines.map((line) => `\n  milbench ${line}`).join("")}`;
