/** Groups the lines of a typed exam into questions. */
import type { ExamLine } from "./exam-lines";

export interface ExamOption {
  source: ExamLine;
  /** The lines that it runs on to. */
  wraps: ExamLine[];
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
/** A line shorter than this did not end for lack of room. */
const FULL_LINE = 50;
const HEADING = /^(?:part|section|chapter|unit|module|lesson)\s(?:[ivx]+|\d+|[a-z])(?:\s?[:.–-].{0,80})?$/i;

const isProse = (line: ExamLine): boolean =>
  !(line.option || line.number || line.opening || line.key || line.field);
const hasBody = (block: ExamBlock): boolean => block.options.length > 0 || block.keys.length > 0;

/** Whether most runs of options follow a number, other than those of a list that some prose introduces. */
function isNumbered(lines: ExamLine[]): boolean {
  let votes = 0;
  let above: ExamLine[] = [];
  for (const line of lines) {
    if (line.option?.place === 0) {
      const numbers = above.flatMap(({ number }) => number?.value ?? []);
      const isList =
        !above[0]?.number && numbers.length > 1 && numbers.every((value, at) => value === at + 1);
      votes += numbers.length && !isList ? 1 : -1;
    }
    if (line.option || line.key) above = [];
    else above.push(line);
  }
  return votes >= 0;
}

export class ExamBlocks {
  readonly blocks: ExamBlock[] = [];
  readonly #numbered: boolean;
  /** The field that the last line belonged to. */
  #field: string | undefined;

  /** `wrapped` says that a line may end for lack of room, which a Word paragraph does not. */
  constructor(
    private readonly lines: ExamLine[],
    private readonly wrapped: boolean,
  ) {
    this.#numbered = isNumbered(lines);
    for (const at of lines.keys()) this.#take(at);
  }

  #begin(first: ExamLine, headed: boolean): ExamBlock {
    const text = first.opening?.text ?? first.number?.text ?? "";
    const stem = headed && text ? [{ line: first.line, indent: 0, gap: false, text }] : [];
    const block = { first, headed, stem, options: [], keys: [], fields: new Map() };
    this.blocks.push(block);
    this.#field = undefined;
    return block;
  }

  #next(at: number, wanted = (line: ExamLine) => !isProse(line), reach = LOOK_AHEAD): ExamLine | undefined {
    return this.lines.slice(at + 1, at + reach).find(wanted);
  }

  #take(at: number): void {
    const line = this.lines[at] as ExamLine;
    const block = this.blocks.at(-1);
    // "Source: who wrote it?" is a question if options come next.
    const optionsFollow = this.lines[at + 1]?.option?.place === 0 && this.#next(at + 1)?.option?.place === 1;
    const isStem = optionsFollow && !!block && hasBody(block) && line.key?.text.length !== 1;
    // "Question: …" below a passage goes on with it.
    const afterPassage =
      block && !hasBody(block) && (block.headed ? block.first.number : this.blocks.length > 1 && !line.gap);
    const opens = line.opening && (line.number || line.opening.id || !afterPassage);
    if (opens || (line.number && this.#beginsQuestion(at, block))) this.#begin(line, true);
    else if (line.key && block && !isStem) {
      block.keys.push({ ...line.key });
      this.#field = undefined;
    } else if (line.field && block && hasBody(block) && !isStem) {
      this.#field = line.field.name;
      block.fields.set(line.field.name, line.field.text);
    } else if (!(line.option && block && this.#takeOption(at, block))) this.#takeProse(at, block);
  }

  /** A numbered line may instead be an item of a list inside the question, or a numbered option. */
  #beginsQuestion(at: number, block: ExamBlock | undefined): boolean {
    const { number, gap } = this.lines[at] as Required<ExamLine>;
    if (!this.#numbered) return false;
    if (!block || hasBody(block)) return !number.star;
    const next = this.#next(at);
    const opensList = number.value === 1 && next?.number?.value === 2;
    const item = block.stem.slice(-LOOK_AHEAD).findLast((line) => line.number)?.number;
    if (!item) return !opensList || (!block.headed && (gap || this.blocks.length === 1));
    const follows = number.value === item.value + 1 && number.style === item.style;
    const own = block.first.number;
    const couldBegin = number.value === (own?.value ?? -1) + 1 && number.style === own?.style;
    const spaced = gap && !this.lines[at - 1]?.gap;
    return !follows || (couldBegin && (spaced || next?.number?.value === 1));
  }

  /** Whether the block's options were only a list inside the question, now that options of `style` follow. */
  #wasList(at: number, block: ExamBlock, style: string): boolean {
    const own = block.first.number;
    if (!block.options.length || block.keys.length || block.options.some(({ star }) => star)) return false;
    if (!block.headed || !own) return block.options[0]?.style !== style;
    // Otherwise the next question has lost its number.
    return this.#next(at, (line) => line.number?.style === own.style, 40)?.number?.value !== own.value + 2;
  }

  #foldIntoStem(block: ExamBlock): void {
    for (const { source, wraps } of block.options.splice(0)) block.stem.push(source, ...wraps);
  }

  #takeOption(at: number, block: ExamBlock): boolean {
    const source = this.lines[at] as ExamLine;
    const option = { source, wraps: [], ...(source.option as NonNullable<ExamLine["option"]>) };
    const next = this.#next(at)?.option;
    const last = block.options.at(-1);
    const opens =
      next !== undefined && (option.place === 0 ? next.place > 0 : next.place === option.place + 1);
    if (last && option.place > 0) {
      // "E. coli is …" may be the next question.
      const isStem =
        next?.place === 0 && next.style === last.style && (source.gap || option.place !== last.place + 1);
      if (isStem || (block.keys.length > 0 && !block.keys[0]?.isText && source.gap)) return false;
    } else if (!opens) return false;
    else if (last && last.style !== option.style && this.#wasList(at, block, option.style))
      this.#foldIntoStem(block);
    else if (last) return this.#begin(source, false).options.push(option) > 0;
    return block.options.push(option) > 0;
  }

  /** Whether a line of prose is the rest of the line above it. */
  #runsOn(at: number, block: ExamBlock): boolean {
    const [above, line] = this.lines.slice(at - 1, at + 1) as [ExamLine, ExamLine];
    const next = this.#next(at);
    const last = block.options.at(-1);
    if (last && next?.option?.place === last.place + 1) return true;
    if (line.gap || (next?.option?.place === 0 && (!this.#numbered || this.lines[at + 1] === next)))
      return false;
    if ((next?.key && !block.keys.length) || last?.text === "") return true;
    const looksCut =
      above.text.length >= FULL_LINE || line.indent > above.indent || /^\p{Ll}/u.test(line.text);
    return this.wrapped && looksCut && !HEADING.test(line.text);
  }

  #takeProse(at: number, block: ExamBlock | undefined): void {
    const line = this.lines[at] as ExamLine;
    const next = this.#next(at)?.option;
    if (block && next?.place === 0 && this.#wasList(at, block, next.style)) this.#foldIntoStem(block);
    const [last, key] = [block?.options.at(-1), block?.keys.at(-1)];
    if (block && !hasBody(block)) block.stem.push(line);
    else if (key?.text === "" && this.lines[at - 1]?.key && !line.gap && next?.place !== 0)
      key.text = line.text;
    else if (block && this.#field && this.#runsOn(at, block)) {
      block.fields.set(this.#field, `${block.fields.get(this.#field)}\n${line.text}`.trim());
    } else if (block && last && !this.lines[at - 1]?.key && this.#runsOn(at, block)) {
      last.text = `${last.text} ${line.text}`.trim();
      last.wraps.push(line);
    } else this.#begin(line, false).stem.push(line);
  }
}
