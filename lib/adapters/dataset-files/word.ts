import { OBJECT_MARK } from "@/lib/core/banks/exam-lines";
import { scriptText } from "@/lib/core/banks/html-text";
import type { TableRow } from "@/lib/core/banks/table";
import { WORD_BODY } from "./formats";
import { LIMITS } from "./limits";
import { attribute, readXml, type XmlListener } from "./office-xml";
import { badFile, tooLarge } from "./refusals";
import type { DataFile } from "./source";
import { type ListPlace, readNumbering } from "./word-numbering";
import { type Archive, fromArchive } from "./zip";

const NOT_TEXT = /^(?:drawing|pict|object|oMath|sym|AlternateContent)$/;
/** Tracked deletions, and the formatting that a tracked change replaced. */
const NOT_SHOWN = /^(?:del|moveFrom|rPrChange|pPrChange|tabs)$/;
const CHARACTERS = new Map([
  ["tab", "\t"],
  ["br", "\n"],
  ["cr", "\n"],
  ["noBreakHyphen", "-"],
]);

/**
 * A Word document as the lines that its reader sees. mammoth is not used because it forgets whether a
 * list is numbered or lettered, and drops equations without a trace.
 */
export class WordText implements XmlListener {
  readonly lines: string[] = [];
  /** The numbers of the lines whose text, after any label, is all bold, underlined or highlighted. */
  readonly emphasised = new Set<number>();
  /** The rows of its tables, which are in `lines` too. */
  readonly tableRows: TableRow[] = [];
  #skipping = 0;
  #inText = false;
  #paragraph = { text: "", unemphasised: "", style: undefined as string | undefined, list: {} as ListPlace };
  #run = { text: "", emphasised: false, hidden: false, script: "" };
  #rows: { start: number; cellStart: number; cells: string[] }[] = [];

  constructor(private readonly labelOf: (place: ListPlace, style?: string) => string) {}

  open(name: string, attributes: Record<string, string>): void {
    if (this.#skipping || NOT_TEXT.test(name) || NOT_SHOWN.test(name)) {
      if (!this.#skipping++ && NOT_TEXT.test(name)) this.#paragraph.text += OBJECT_MARK;
      return;
    }
    const value = attribute(attributes, "val");
    const isOn = !/^(?:0|false|off|none)$/.test(value ?? "");
    this.#inText = name === "t";
    if (name === "r") this.#run = { text: "", emphasised: false, hidden: false, script: "" };
    if (name === "pStyle") this.#paragraph.style = value;
    if (name === "numId" || name === "ilvl") this.#paragraph.list[name] = value;
    if (name === "b" || name === "u" || name === "highlight") this.#run.emphasised ||= isOn;
    if (name === "vanish" || name === "strike") this.#run.hidden ||= isOn;
    if (name === "vertAlign" && value !== "baseline") this.#run.script = value ?? "";
    if (name === "tr") this.#rows.push({ start: this.lines.length, cellStart: this.lines.length, cells: [] });
    this.#run.text += CHARACTERS.get(name) ?? "";
  }

  text = (text: string): void => {
    if (this.#inText && !this.#skipping) this.#run.text += text;
  };

  close(name: string): void {
    this.#inText = false;
    if (this.#skipping) this.#skipping--;
    else if (name === "r") this.#endRun();
    else if (name === "p") this.#endParagraph();
    else if (name === "tc") this.#endCell();
    else if (name === "tr") this.#endRow();
  }

  #endRun(): void {
    const { text, emphasised, hidden, script } = this.#run;
    if (hidden) return;
    this.#paragraph.text += script ? scriptText(text, script === "superscript") : text;
    if (!emphasised) this.#paragraph.unemphasised += text;
  }

  #endParagraph(): void {
    const { text, unemphasised, style, list } = this.#paragraph;
    const label = this.labelOf(list, style);
    const lines = (label && text.trim() ? `${label}\t${text}` : text).split("\n");
    const isEmphasised =
      unemphasised.length < text.length && /^(?:\(?\w[.)]|\W{0,2})$/.test(unemphasised.trim());
    if (isEmphasised && lines.length === 1) this.emphasised.add(this.lines.length + 1);
    for (const line of lines) this.lines.push(line);
    this.#paragraph = { text: "", unemphasised: "", style: undefined, list: {} };
  }

  #endCell(): void {
    const row = this.#rows.at(-1);
    if (!row) return;
    row.cells.push(this.lines.slice(row.cellStart).join("\n"));
    row.cellStart = this.lines.length;
  }

  /** A row of one-line cells reads as one line, as in an answer key or options laid out in a grid. */
  #endRow(): void {
    const row = this.#rows.pop();
    if (!row) return;
    if (row.cells.some((cell) => cell.trim())) this.tableRows.push({ line: row.start + 1, cells: row.cells });
    if (row.cells.length < 2 || row.cells.some((cell) => cell.includes("\n"))) return;
    const lastIsEmphasised = row.cells.length === 2 && this.emphasised.has(this.lines.length);
    for (let line = row.start + 1; line <= this.lines.length; line++) this.emphasised.delete(line);
    this.lines.splice(row.start, Infinity, row.cells.join("\t"));
    if (lastIsEmphasised) this.emphasised.add(this.lines.length);
  }
}

/** The name of the part that holds a Word document's text. */
export function bodyPart(file: DataFile, archive: Archive): string {
  const [part, size = 0] = [...archive.sizes].find(([name]) => WORD_BODY.test(name)) ?? [];
  if (!part) throw badFile(file, "is not really a Word document. Save it again as .docx.");
  if (size > LIMITS.block)
    throw tooLarge(`The text of ${file.name}`, LIMITS.block, "Split it into several files.");
  return part;
}

export function readWord(file: DataFile): Promise<WordText> {
  return fromArchive(file, "a Word document", async (archive) => {
    const part = bodyPart(file, archive);
    const document = new WordText(await readNumbering(archive));
    await readXml(archive.read(part), document);
    return document;
  });
}
