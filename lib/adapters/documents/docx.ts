import {
  type Archive,
  attribute,
  bodyPart,
  type DataFile,
  fromArchive,
  readNumbering,
  readXml,
  WordText,
} from "@/lib/adapters/dataset-files/parts";
import { OBJECT_MARK } from "@/lib/core/banks/exam-lines";
import { CELL, type Extraction, LABEL, paragraph } from "@/lib/core/corpus/line";

/** Word gives its own styles English names in every language, though not English ids. */
async function styleNames(archive: Archive): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  let id = "";
  await readXml(archive.read("word/styles.xml"), {
    open(name, attributes) {
      if (name === "style") id = attribute(attributes, "styleId") ?? "";
      if (name === "name") names.set(id, attribute(attributes, "val") ?? "");
    },
  });
  return names;
}

/** Collects the paragraphs that `WordText` passes over: those of text boxes, headers and watermarks. */
function looseText(inBox: boolean) {
  const texts = new Set<string>();
  let [text, inText, depth] = ["", false, inBox ? 1 : 0];
  return {
    texts,
    open(name: string, attributes: Record<string, string>) {
      if (name === "txbxContent") depth++;
      if (name === "textpath" && attributes.string) texts.add(attributes.string);
      if (name === "tab" && text) text += CELL;
      inText = depth > 0 && name === "t";
    },
    text(piece: string) {
      if (inText) text += piece;
    },
    close(name: string) {
      inText = false;
      if (name === "txbxContent") depth--;
      if (name !== "p") return;
      if (text) texts.add(text);
      text = "";
    },
  };
}

/** Tabs part a row's cells, but for the one after a list's label. */
function spelled(line: string): string {
  const [first = "", ...cells] = line
    .replaceAll(OBJECT_MARK, "")
    .split("\t")
    .filter((cell) => cell.trim());
  return cells.length === 0 ? first : first + (first.replace(LABEL, "") ? CELL : " ") + cells.join(CELL);
}

export function readDocx(file: DataFile): Promise<Extraction> {
  return fromArchive(file, "a Word document", async (archive) => {
    const parts = (pattern: RegExp) => [...archive.sizes.keys()].filter((name) => pattern.test(name));
    const part = bodyPart(file, archive);
    const names = await styleNames(archive);
    const body = new WordText(await readNumbering(archive));
    const boxes = looseText(false);
    const styles = new Map<number, string>();
    const boxesAt = new Map<number, string[]>();
    await readXml(archive.read(part), {
      open(name, attributes) {
        const style = name === "pStyle" && attribute(attributes, "val");
        if (style) styles.set(body.lines.length, names.get(style) ?? style);
        body.open(name, attributes);
        boxes.open(name, attributes);
      },
      text(piece) {
        body.text(piece);
        boxes.text(piece);
      },
      close(name) {
        const at = body.lines.length;
        body.close(name);
        boxes.close(name);
        for (let line = body.lines.length; line < at; line++) styles.delete(line);
        if (boxes.texts.size === 0 || body.lines.length <= at) return;
        boxesAt.set(at, [...boxes.texts]);
        boxes.texts.clear();
      },
    });
    const [margins, notes] = [looseText(true), looseText(true)];
    for (const name of parts(/^word\/(?:header|footer)\d*\.xml$/)) await readXml(archive.read(name), margins);
    for (const name of parts(/^word\/(?:foot|end)notes\.xml$/)) await readXml(archive.read(name), notes);
    const lines = body.lines.flatMap((line, at) => {
      const style = styles.get(at) ?? "";
      const level = /^heading ?(\d)$/i.exec(style)?.[1];
      const facts = {
        level: level ? Number(level) : /^title$/i.test(style) ? 1 : undefined,
        removed: /^toc/i.test(style) ? ("contents" as const) : undefined,
      };
      return [paragraph(spelled(line), facts), ...(boxesAt.get(at) ?? []).map((text) => paragraph(text))];
    });
    const titleAt = [...styles].find(([, style]) => /^title$/i.test(style))?.[0];
    return {
      lines: [
        ...lines,
        ...[...notes.texts].map((text) => paragraph(text)),
        ...[...margins.texts].map((text) => paragraph(text, { removed: "margin" })),
      ],
      pages: null,
      title: titleAt === undefined ? undefined : body.lines[titleAt],
    };
  });
}
