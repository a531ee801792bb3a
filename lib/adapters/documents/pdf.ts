import { readFile } from "node:fs/promises";
import { badFile, type DataFile } from "@/lib/adapters/dataset-files/parts";
import type { Extraction, Line } from "@/lib/core/corpus/line";
import { pageLines } from "@/lib/core/corpus/page-lines";
import { pdfWords } from "./pdf-words";
import { loadPdfium, type Pdfium } from "./pdfium";

const PASSWORD_ERROR = 4;
const SECURITY_ERROR = 5;
/** A page with fewer characters than this holds at most a running header and a caption. */
const SPARSE_PAGE = 200;
const IMAGE = { dotsPerPoint: 200 / 72, longestSide: 4000, grey: 1 };

export interface PageImage {
  width: number;
  height: number;
  dotsPerPoint: number;
  /** A byte for each dot, row by row. */
  grey: Uint8Array;
}

export interface PdfOptions {
  /** Reads the picture of a page that has little or no text. */
  recognise?: (image: PageImage, page: number) => Promise<Line[]>;
  onPage?: () => void;
}

let loading: Promise<Pdfium> | undefined;

function render({ call, heap }: Pdfium, page: number): PageImage {
  const sides = [call.FPDF_GetPageWidthF(page), call.FPDF_GetPageHeightF(page)];
  const dotsPerPoint = Math.min(IMAGE.dotsPerPoint, IMAGE.longestSide / Math.max(...sides));
  const [width = 1, height = 1] = sides.map((side) => Math.ceil(side * dotsPerPoint));
  const address = call.malloc(width * height);
  const bitmap = call.FPDFBitmap_CreateEx(width, height, IMAGE.grey, address, width);
  call.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, 0xffffffff);
  call.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, 0);
  const grey = heap.HEAPU8.slice(address, address + width * height);
  call.FPDFBitmap_Destroy(bitmap);
  call.free(address);
  return { width, height, dotsPerPoint, grey };
}

const lengthOf = (lines: Line[]) => lines.reduce((sum, line) => sum + line.text.length, 0);

export async function readPdf(
  file: DataFile,
  { recognise, onPage }: PdfOptions,
): Promise<Extraction & { ocrPages: number[] }> {
  loading ??= loadPdfium();
  const [pdfium, bytes] = await Promise.all([loading, readFile(file.path)]);
  const { call, heap } = pdfium;
  const address = call.malloc(bytes.length);
  heap.HEAPU8.set(bytes, address);
  const document = call.FPDF_LoadMemDocument(address, bytes.length, 0);
  try {
    if (!document && [PASSWORD_ERROR, SECURITY_ERROR].includes(call.FPDF_GetLastError()))
      throw badFile(file, "is encrypted with a password or certificate. Save a copy without one.");
    if (!document) throw badFile(file, "is damaged, cut short or not really a PDF. Copy or save it again.");
    const pages = call.FPDF_GetPageCount(document);
    const lines: Line[][] = [];
    const ocrPages: number[] = [];
    for (let number = 1; number <= pages; number++) {
      const page = call.FPDF_LoadPage(document, number - 1);
      if (!page) throw badFile(file, `is damaged at page ${number}. Copy or save it again.`);
      const drawn = pageLines(pdfWords(pdfium, page), number);
      const image = recognise && lengthOf(drawn) < SPARSE_PAGE ? render(pdfium, page) : undefined;
      call.FPDF_ClosePage(page);
      const seen = image?.grey.some((dot) => dot < 128) ? await recognise?.(image, number) : undefined;
      const seesMore = seen && lengthOf(seen) > 1.5 * lengthOf(drawn);
      if (seesMore) ocrPages.push(number);
      lines.push(seesMore ? seen : drawn);
      onPage?.();
    }
    return { lines: lines.flat(), pages, ocrPages };
  } finally {
    if (document) call.FPDF_CloseDocument(document);
    call.free(address);
  }
}
