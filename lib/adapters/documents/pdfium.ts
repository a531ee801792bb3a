import { PDFiumLibrary } from "@hyzyla/pdfium";

/** PDFium's C functions (fpdfview.h, fpdf_text.h). The package's own API gives no positions or fonts. */
type Functions = Record<
  | "malloc"
  | "free"
  | `FPDF_${"LoadMemDocument" | "GetLastError" | "CloseDocument" | "GetPageCount" | "LoadPage" | "ClosePage"}`
  | `FPDF_${"GetPageBoundingBox" | "GetPageWidthF" | "GetPageHeightF" | "RenderPageBitmap"}`
  | `FPDFBitmap_${"CreateEx" | "FillRect" | "Destroy"}`
  | `FPDFText_${"LoadPage" | "ClosePage" | "CountChars" | "GetUnicode" | "GetLooseCharBox" | "GetMatrix"}`
  | `FPDFText_${"GetFontSize" | "GetFontInfo" | "GetTextObject" | "IsGenerated"}`
  | "FPDFTextObj_GetFont",
  (...values: number[]) => number
>;

export interface Pdfium {
  call: Functions;
  /** Its views are replaced whenever the memory grows. */
  heap: { HEAPU8: Uint8Array; HEAPF32: Float32Array };
  /** The address of some bytes in which functions return their results. */
  scratch: number;
}

export const SCRATCH_BYTES = 256;

export async function loadPdfium(): Promise<Pdfium> {
  const { module } = (await PDFiumLibrary.init()) as unknown as {
    module: Pdfium["heap"] & { wasmExports: Functions };
  };
  return { call: module.wasmExports, heap: module, scratch: module.wasmExports.malloc(SCRATCH_BYTES) };
}
