import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { onTestFinished } from "vitest";

type Files = Record<string, string | Uint8Array>;

/** A folder with these files, removed when the test ends. */
export function folderWith(files: Files): string {
  const root = mkdtempSync(join(tmpdir(), "milbench-test-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

export const fileWith = (name: string, content: string | Uint8Array) =>
  join(folderWith({ [name]: content }), name);

export function zipOf(files: Files): Uint8Array {
  const bytes = ([name, content]: [string, string | Uint8Array]) => [
    name,
    typeof content === "string" ? strToU8(content) : content,
  ];
  return zipSync(Object.fromEntries(Object.entries(files).map(bytes)));
}

/** The text of every row of every split. The dataset is closed. */
export async function drain(opening: Promise<any>): Promise<Record<string, string[]>> {
  const dataset = await opening;
  try {
    const splits: Record<string, string[]> = {};
    for (const split of dataset.splits) {
      splits[split.name] = [];
      for await (const rows of split.rows()) splits[split.name].push(...rows);
    }
    return splits;
  } finally {
    await dataset.close();
  }
}

const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** A number may come with one of Excel's built-in formats, as `[0.25, 9]`. */
type Cell = string | number | boolean | null | [value: number, format: number];

export function workbookOf(sheets: Record<string, Cell[][]>): Uint8Array {
  const strings: string[] = [];
  const cell = (value: Cell, column: number, row: number) => {
    const at = `r="${String.fromCharCode(65 + column)}${row + 1}"`;
    if (value === null) return "";
    if (typeof value === "string") return `<c ${at} t="s"><v>${strings.push(value) - 1}</v></c>`;
    if (typeof value === "boolean") return `<c ${at} t="b"><v>${Number(value)}</v></c>`;
    const [number, style = 0] = [value].flat();
    return `<c ${at} s="${style}"><f>1+1</f><v>${number}</v></c>`;
  };
  const names = Object.keys(sheets);
  const parts = Object.values(sheets).map((rows, index) => {
    const xml = rows.map(
      (cells, row) =>
        `<row r="${row + 1}">${cells.map((value, column) => cell(value, column, row)).join("")}</row>`,
    );
    return [`xl/worksheets/s${index}.xml`, `<worksheet><sheetData>${xml.join("")}</sheetData></worksheet>`];
  });
  const styles = Array.from({ length: 50 }, (_, format) => `<xf numFmtId="${format}"/>`);
  return zipOf({
    ...Object.fromEntries(parts),
    "xl/workbook.xml": `<workbook><sheets>${names.map((name, index) => `<sheet name="${name}" r:id="r${index}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${names.map((_, index) => `<Relationship Id="r${index}" Target="worksheets/s${index}.xml"/>`).join("")}</Relationships>`,
    "xl/sharedStrings.xml": `<sst>${strings.map((text) => `<si><t>${escaped(text)}</t></si>`).join("")}</sst>`,
    "xl/styles.xml": `<styleSheet><cellXfs>${styles.join("")}</cellXfs></styleSheet>`,
  });
}

export const wordRun = (text: string, properties = "") =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t>${escaped(text)}</w:t></w:r>`;

/** Level 0 of the document's list is numbered `1.` and level 1 is lettered `a)`. */
export function wordParagraph(runs: string, level?: 0 | 1): string {
  const list = level === undefined ? "" : `<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="1"/></w:numPr>`;
  return `<w:p><w:pPr>${list}</w:pPr>${runs.startsWith("<") ? runs : wordRun(runs)}</w:p>`;
}

export function wordTable(rows: string[][]): string {
  const row = (cells: string[]) =>
    `<w:tr>${cells.map((text) => `<w:tc>${wordParagraph(text)}</w:tc>`).join("")}</w:tr>`;
  return `<w:tbl>${rows.map(row).join("")}</w:tbl>`;
}

export function wordOf(...body: string[]): Uint8Array {
  const level = (depth: number, format: string, text: string) =>
    `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
  return zipOf({
    "word/document.xml": `<w:document><w:body>${body.join("")}</w:body></w:document>`,
    "word/numbering.xml": `<w:numbering><w:abstractNum w:abstractNumId="7">${level(0, "decimal", "%1.")}${level(1, "lowerLetter", "%2)")}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num></w:numbering>`,
  });
}
