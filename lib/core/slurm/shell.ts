export type ShellValue = string | number | readonly (string | number)[];

/** One word that a POSIX shell reads back as exactly this text. */
function quote(text: string): string {
  if (text.includes("\0")) throw new Error("A shell word cannot hold NUL.");
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function quoteWords(value: ShellValue): string {
  return [value]
    .flat()
    .map((word) => quote(String(word)))
    .join(" ");
}

/** Shell code in which every inserted value stays data. An array becomes several words. */
export function sh(code: TemplateStringsArray, ...values: ShellValue[]): string {
  return String.raw({ raw: code }, ...values.map(quoteWords));
}
