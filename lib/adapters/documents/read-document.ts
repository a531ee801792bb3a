import { gzipSync } from "node:zlib";
import {
  badFile,
  type DataFile,
  OpenFile,
  readWholeText,
  withUnpacked,
} from "@/lib/adapters/dataset-files/parts";
import { toChunks } from "@/lib/core/corpus/chunks";
import { clean } from "@/lib/core/corpus/clean";
import { estimateTokens, type ProfileName } from "@/lib/core/corpus/document";
import type { Extraction } from "@/lib/core/corpus/line";
import { plainTextLines } from "@/lib/core/corpus/plain-text";
import { signatureOf } from "@/lib/core/corpus/signature";

export interface ReadRequest {
  path: string;
  name: string;
  profile: ProfileName;
  ocr: boolean;
}

export type ReadDocument = Awaited<ReturnType<typeof readDocument>>;

const OFFICE_97 = "\xD0\xCF\x11\xE0";

function startOf(file: DataFile): string {
  const opened = new OpenFile(file);
  const start = opened.read(0, 1024).toString("latin1");
  opened.close();
  return start;
}

async function extract(
  file: DataFile,
  ocr: boolean,
  onPage: () => void,
): Promise<Extraction & { ocrPages?: number[] }> {
  const start = startOf(file);
  const name = file.name.replace(/\.gz$|\?.*/gi, "");
  const ending = /\.([a-z]{1,8})$/i.exec(name)?.[1]?.toLowerCase() ?? "";
  if (!start) throw badFile(file, "is empty.");
  if (ending === "pdf" || start.startsWith("%PDF-")) {
    const recognise = ocr ? (await import("./ocr")).recognise : undefined;
    return (await import("./pdf")).readPdf(file, { recognise, onPage });
  }
  if (start.startsWith(OFFICE_97) && ending.startsWith("doc"))
    throw badFile(file, "is encrypted, or in Word's old format. Save it as .docx, without a password.");
  if (ending === "docx" || (!ending && start.startsWith("PK\x03\x04")))
    return (await import("./docx")).readDocx(file);
  const isHtml =
    /^x?html?$/.test(ending) || (!/^(?:md|txt)$/.test(ending) && /<(?:!doctype html|html)\b/i.test(start));
  if (!isHtml && !/^(?:md|markdown|txt|text|)$/.test(ending))
    throw badFile(file, "is not a PDF, Word (.docx), HTML, Markdown or text file.");
  const text = await readWholeText(file);
  if ((text.slice(0, 1000).match(/[^\P{Cc}\s]/gu)?.length ?? 0) > 60)
    throw badFile(file, "holds binary data, not text.");
  if (isHtml) return (await import("./html")).htmlLines(text);
  return ending.startsWith("m") ? (await import("./html")).markdownLines(text) : plainTextLines(text);
}

/** Reads, cleans and chunks one file. It keeps the processor busy, and so belongs in a thread. */
export async function readDocument({ path, name, profile, ocr }: ReadRequest, onPage = () => {}) {
  let extraction: Awaited<ReturnType<typeof extract>> = { lines: [], pages: null };
  const unpacked = withUnpacked({ path, name }, async function* (file) {
    yield await extract(file, ocr, onPage);
  });
  for await (extraction of unpacked);
  const { pages, ocrPages = [] } = extraction;
  const { blocks, ...facts } = clean(extraction, name, profile);
  const textOf = (removed: boolean) =>
    blocks.filter((block) => Boolean(block.removed) === removed).map(({ text }) => text);
  const kept = textOf(false);
  const advice = pages && !ocr ? " If it is a scan, turn on OCR." : "";
  return {
    facts: {
      ...facts,
      pages,
      ocrPages,
      failure: kept.length > 0 ? null : `${name} has no text.${advice}`,
      tokens: estimateTokens(kept.join("\n\n")),
      removedTokens: estimateTokens(textOf(true).join("\n\n")),
    },
    signature: signatureOf(kept),
    blocks: gzipSync(JSON.stringify(blocks), { level: 1 }) as Uint8Array,
    chunks: toChunks(blocks),
  };
}
