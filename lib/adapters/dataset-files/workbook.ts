/** The parts of an XLSX file that its sheets share (ECMA-376, part 1, section 18). */
import { posix } from "node:path";
import { LIMITS } from "./limits";
import { attribute, readXml, type XmlListener } from "./office-xml";
import { tooLarge } from "./refusals";
import type { Archive } from "./zip";

export interface Sheet {
  name: string;
  part: string;
  hidden: boolean;
}

export interface Workbook {
  sheets: Sheet[];
  /** Days to add to a date's number: workbooks from old Macs count from 1904. */
  dateShift: number;
}

/** The formats that a workbook uses by number without spelling them out, as Excel shows them in English. */
const BUILT_IN_FORMATS: Record<string, string> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  12: "# ?/?",
  13: "# ??/??",
  14: "yyyy-mm-dd",
  15: "d-mmm-yy",
  16: "d-mmm",
  17: "mmm-yy",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  20: "h:mm",
  21: "h:mm:ss",
  22: "yyyy-mm-dd h:mm",
  37: "#,##0;(#,##0)",
  38: "#,##0;(#,##0)",
  39: "#,##0.00;(#,##0.00)",
  40: "#,##0.00;(#,##0.00)",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
  48: "##0.0E+0",
};

export async function readWorkbook(archive: Archive): Promise<Workbook> {
  const parts = new Map<string | undefined, string>();
  await readXml(archive.read("xl/_rels/workbook.xml.rels"), {
    open: (_, { Id, Target = "" }) => parts.set(Id, posix.resolve("/xl", Target).slice(1)),
  });
  const workbook: Workbook = { sheets: [], dateShift: 0 };
  await readXml(archive.read("xl/workbook.xml"), {
    open(element, attributes) {
      const { name = "", state = "visible", date1904 } = attributes;
      if (date1904 === "1" || date1904 === "true") workbook.dateShift = 1462;
      if (element !== "sheet") return;
      const part = parts.get(attribute(attributes, "id")) ?? "";
      if (!archive.sizes.has(part)) throw new Error("A sheet is missing from the workbook");
      workbook.sheets.push({ name, part, hidden: state !== "visible" });
    },
  });
  return workbook;
}

/** The number format of each cell style; undefined for General. */
export async function readNumberFormats(archive: Archive): Promise<(string | undefined)[]> {
  const formats = { ...BUILT_IN_FORMATS };
  const styles: (string | undefined)[] = [];
  let section = "";
  await readXml(archive.read("xl/styles.xml"), {
    open(element, { numFmtId = "", formatCode = "" }) {
      if (/^(?:numFmts|cellXfs|cellStyleXfs|dxfs)$/.test(element)) section = element;
      if (element === "numFmt" && section === "numFmts") formats[numFmtId] = formatCode;
      if (element !== "xf" || section !== "cellXfs") return;
      styles.push(/^(?:general|@|)$/i.test(formats[numFmtId] ?? "") ? undefined : formats[numFmtId]);
    },
  });
  return styles;
}

/** Gathers the text of a cell or shared string, leaving out formulas and the phonetic guides of Japanese. */
export class CellText implements XmlListener {
  #text = "";
  #inValue = false;
  #inGuide = false;

  open(element: string): void {
    if (element === "rPh") this.#inGuide = true;
    this.#inValue = (element === "t" || element === "v") && !this.#inGuide;
  }

  text = (text: string): void => {
    if (this.#inValue) this.#text += text;
    if (this.#text.length > LIMITS.row) throw tooLarge("A cell of this workbook", LIMITS.row, "Shorten it.");
  };

  close(element: string): void {
    if (element === "rPh") this.#inGuide = false;
    this.#inValue = false;
  }

  take(): string {
    const text = this.#text.replace(/_x([\dA-F]{4})_/g, (_, code) =>
      String.fromCharCode(Number.parseInt(code, 16)),
    );
    this.#text = "";
    return text;
  }
}

export async function readSharedStrings(archive: Archive): Promise<string[]> {
  const part = "xl/sharedStrings.xml";
  if ((archive.sizes.get(part) ?? 0) > LIMITS.block) {
    throw tooLarge("The text of this workbook", LIMITS.block, "Save it as CSV.");
  }
  const strings: string[] = [];
  const cell = new CellText();
  await readXml(archive.read(part), {
    open: (element) => cell.open(element),
    text: cell.text,
    close: (element) => (element === "si" ? strings.push(cell.take()) : cell.close(element)),
  });
  return strings;
}
