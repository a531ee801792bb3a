/** Groups the lines of a typed exam into questions. */
import type { ExamLine } from "./exam-lines";

export interface ExamOption {
  source: ExamLine;
  place: number;
  style: string;
  star: boolean;
  text: string;
}

/** One question, or some text between questions. */
export interface ExamBlock {
  first: ExamLine;
  /** Whether `first` is the question's number or heading rather than just its first line. */
  headed: boolean;
  stem: ExamLine[];
  options: ExamOption[];
  keys: NonNullable<ExamLine["key"]>[];
  fields: Map<string, string>;
}

/** How far ahead a wrapped option or question is followed. */
const LOOK_AHEAD = 12;

const isProse = (line: ExamLine | undefined): boolean =>
  line !== undefined && !(line.option || line.number || line.opening || line.key || line.field);
const hasBody = (block: ExamBlock): boolean => block.options.length > 0 || block.keys.length > 0;

export class ExamBlocks {
  readonly blocks: ExamBlock[] = [];
  /** The questions are numbered, so a line without a number does not begin one. */
  readonly #numbered: boolean;
  #field: string | undefined;

  constructor(private readonly lines: ExamLine[]) {
    const following = lines.filter(
      (line, at) => (lines[at - 1]?.option || lines[at - 1]?.key) && (line.number || isProse(line)),
    );
    const numbers = following.filter((line) => line.number).length;
    this.#numbered = following.length ? numbers * 3 >= following.length : lines.some((line) => line.number);
    for (const at of lines.keys()) this.#take(at);
  }

  #begin(first: ExamLine, headed: boolean): ExamBlock {
    const text = first.opening?.text ?? first.number?.text ?? "";
    const stem = headed && text ? [{ line: first.line, gap: false, text }] : [];
    const block = { first, headed, stem, options: [], keys: [], fields: new Map() };
    this.blocks.push(block);
    this.#field = undefined;
    return block;
  }

  /** The next line that is more than prose. */
  #nextMarked(at: number): ExamLine | undefined {
    return this.lines.slice(at + 1, at + LOOK_AHEAD).find((line) => !isProse(line));
  }

  #take(at: number): void {
    const line = this.lines[at] as ExamLine;
    const block = this.blocks.at(-1);
    if (line.opening || (line.number && this.#beginsQuestion(at, block))) this.#begin(line, true);
    else if (line.key && block) this.#takeKey(line.key, block);
    else if (line.field && block && hasBody(block)) {
      this.#field = line.field.name;
      block.fields.set(line.field.name, line.field.text);
    } else if (!(line.option && block && this.#takeOption(at, block))) this.#takeProse(at, block);
  }

  #takeKey(key: NonNullable<ExamLine["key"]>, block: ExamBlock): void {
    block.keys.push(key);
    this.#field = undefined;
  }

  /** A numbered line may instead be an item of a list inside the question, or a numbered option. */
  #beginsQuestion(at: number, block: ExamBlock | undefined): boolean {
    const { number, gap } = this.lines[at] as Required<ExamLine>;
    if (!block || hasBody(block)) return !number.star;
    const next = this.#nextMarked(at);
    if (!block.headed)
      return this.#numbered || (number.value !== 1 && !block.stem.some((line) => line.number));
    const item = block.stem.findLast((line) => line.number)?.number;
    if (!item) return !(number.value === 1 && next?.number?.value === 2);
    const follows = number.value === item.value + 1 && number.style === item.style;
    const couldBegin =
      number.value === (block.first.number?.value ?? -1) + 1 && number.style === block.first.number?.style;
    const spaced = gap && !this.lines[at - 1]?.gap;
    return !follows || (couldBegin && (spaced || next?.number?.value === 1));
  }

  #takeOption(at: number, block: ExamBlock): boolean {
    const source = this.lines[at] as ExamLine;
    const option = { source, ...(source.option as Omit<ExamOption, "source">) };
    const next = this.#nextMarked(at)?.option;
    const last = block.options.at(-1);
    const opens =
      next !== undefined && (option.place === 0 ? next.place > 0 : next.place === option.place + 1);
    if (last && option.place > 0) {
      // "E. coli is …" may be the next question.
      const isStem =
        next?.place === 0 && next.style === last.style && (source.gap || option.place !== last.place + 1);
      if (isStem || (block.keys.length > 0 && !block.keys[0]?.isText && source.gap)) return false;
    } else if (!opens) return false;
    else if (last && !block.keys.length && last.style !== option.style) {
      // What looked like options was a list inside the question.
      block.stem.push(
        ...block.options.splice(0).map(({ source, text }) => ({
          ...source,
          text: source.text.replace(source.option?.text ?? "", () => text),
        })),
      );
    } else if (last) return this.#begin(source, false).options.push(option) > 0;
    return block.options.push(option) > 0;
  }

  #takeProse(at: number, block: ExamBlock | undefined): void {
    const line = this.lines[at] as ExamLine;
    const last = block?.options.at(-1);
    const next = this.#nextMarked(at);
    const opensNext = next?.option?.place === 0 && (!this.#numbered || this.lines[at + 1] === next);
    const betweenOptions = last && next?.option?.place === last.place + 1;
    const runsOn = betweenOptions || (!line.gap && !opensNext);
    if (block && !hasBody(block)) block.stem.push(line);
    else if (block && this.#field && runsOn)
      block.fields.set(this.#field, `${block.fields.get(this.#field)}\n${line.text}`);
    else if (last && runsOn && !this.lines[at - 1]?.key) {
      last.text = `${last.text} ${line.text}`.trim();
    } else this.#begin(line, false).stem.push(line);
  }
}
