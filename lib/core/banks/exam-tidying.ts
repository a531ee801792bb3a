/** Corrections to an exam's blocks that can be made only once they are all known. */
import type { ExamBlock } from "./exam-blocks";

/** Where a question has no lettered options, a numbered list that ends its text is its options. */
export function takeNumberedOptions(block: ExamBlock): void {
  const start = block.stem.findLastIndex((line) => line.number?.value === 1);
  if (block.options.length || start < 1 || !(block.headed || block.keys.length)) return;
  for (const source of block.stem.splice(start)) {
    const last = block.options.at(-1);
    if (source.number)
      block.options.push({ source, wraps: [], place: source.number.value - 1, ...source.number });
    else if (last) last.text += ` ${source.text}`;
  }
}

/** Sets aside the paragraphs above the first question, unless the other questions have paragraphs too. */
export function takeTitle(blocks: ExamBlock[]): number | undefined {
  const start = blocks[0]?.first.line;
  const restart = blocks.findIndex((block) => block.options.length || block.keys.length);
  const isFirst = blocks[restart]?.first.number?.value === 1;
  const titles = isFirst ? restart : blocks.findIndex((block, at) => block.headed || at === restart);
  blocks.splice(0, Math.max(0, titles));
  const [first, ...others] = blocks;
  const paragraph = first && !first.headed ? first.stem.findLastIndex((line) => line.gap) : 0;
  if (first && paragraph > 0 && !others.some((block) => block.stem.slice(1).some((line) => line.gap))) {
    first.stem.splice(0, paragraph);
    first.first = first.stem[0] ?? first.first;
  }
  return blocks[0]?.first.line === start ? undefined : start;
}

/** A question's text. Its later lines keep their indentation relative to each other, as code needs. */
export function questionText({ stem: [first, ...rest] }: ExamBlock): string {
  const margin = rest.reduce((least, { indent }) => Math.min(least, indent), Infinity);
  const lines = rest.map(({ text, gap, indent }) => (gap ? "\n" : "") + " ".repeat(indent - margin) + text);
  return [first?.text ?? "", ...lines].join("\n");
}
