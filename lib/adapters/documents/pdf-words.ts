import type { Word } from "@/lib/core/corpus/page-lines";
import { type Pdfium, SCRATCH_BYTES } from "./pdfium";

/** PDFium's code for a hyphen at the end of a line, after which it gives no line break. */
const LINE_END_HYPHEN = 2;

type Rectangle = [left: number, top: number, right: number, bottom: number];

/** A rectangle as seen by a reader who has turned the page so that its text runs left to right. */
function upright([left, top, right, bottom]: Rectangle, [a = 1, b = 0]: number[]): Rectangle {
  if (Math.abs(a) >= Math.abs(b)) return a >= 0 ? [left, -top, right, -bottom] : [-right, bottom, -left, top];
  return b > 0 ? [bottom, left, top, right] : [-top, -right, -bottom, -left];
}

/** The words of a loaded page, in the order that they are drawn. */
export function pdfWords({ call, heap, scratch }: Pdfium, page: number): Word[] {
  const at = scratch >> 2;
  const result = (place: number) => heap.HEAPF32[at + place] ?? 0;
  const rectangle = (): Rectangle => [result(0), result(1), result(2), result(3)];
  call.FPDF_GetPageBoundingBox(page, scratch);
  const sheet = rectangle();
  const text = call.FPDFText_LoadPage(page);
  const boldFonts = new Map<number, boolean>();
  let style = { object: -1, direction: [1, 0], size: 0, bold: false, top: 0, bottom: 1 };

  function isBold(index: number, object: number): boolean {
    const font = call.FPDFTextObj_GetFont(object);
    if (!boldFonts.has(font)) {
      const length = call.FPDFText_GetFontInfo(text, index, scratch, SCRATCH_BYTES, 0);
      const name = heap.HEAPU8.subarray(scratch, scratch + Math.min(length, SCRATCH_BYTES));
      boldFonts.set(font, /bold|black|heavy|demi|cmbx/i.test(String.fromCharCode(...name)));
    }
    return boldFonts.get(font) ?? false;
  }

  function styleAt(index: number) {
    const object = call.FPDFText_GetTextObject(text, index);
    if (object === style.object) return style;
    call.FPDFText_GetMatrix(text, index, scratch);
    const direction = [result(0), result(1)];
    // Many files set the font's size to 1, and scale it with the matrix.
    const size = Math.abs(call.FPDFText_GetFontSize(text, index)) * Math.hypot(result(2), result(3));
    const [, top, , bottom] = upright(sheet, direction);
    style = { object, direction, size, bold: isBold(index, object), top, bottom };
    return style;
  }

  function boxAt(index: number, direction: number[]): Rectangle {
    call.FPDFText_GetLooseCharBox(text, index, scratch);
    return upright(rectangle(), direction);
  }

  const words: Word[] = [];
  const count = call.FPDFText_CountChars(text);
  let letters = "";
  let first = 0;
  function endWord(last: number) {
    if (!letters) return;
    const { direction, size, bold, top, bottom } = styleAt(first);
    const [x, , firstRight, base] = boxAt(first, direction);
    const right = last === first ? firstRight : boxAt(last, direction)[2];
    const y = base - top;
    const edge = Math.min(y - size, bottom - base) / (bottom - top);
    const afterSpace =
      call.FPDFText_GetUnicode(text, first - 1) === 32 && !call.FPDFText_IsGenerated(text, first - 1);
    words.push({ text: letters, x, right, y, size, bold, afterSpace, edge, foot: bottom - base < y });
    letters = "";
  }
  const isLoneLetter = (index: number) =>
    call.FPDFText_GetUnicode(text, index - 1) === 32 && call.FPDFText_GetUnicode(text, index + 1) === 32;
  for (let index = 0; index < count; index++) {
    const code = call.FPDFText_GetUnicode(text, index);
    if (code === LINE_END_HYPHEN) {
      letters += "-";
      endWord(index);
    } else if (code <= 32 || code === 0xa0 || code > 0x10ffff) endWord(index - 1);
    else {
      // In a letter-spaced line PDFium leaves out the very spaces that part words, so each letter is measured.
      if (
        letters.length === 1 &&
        isLoneLetter(index + 2) &&
        (words.at(-1)?.text.length === 1 || isLoneLetter(index + 4))
      )
        endWord(index - 1);
      if (!letters) first = index;
      letters += String.fromCodePoint(code);
    }
  }
  endWord(count - 1);
  call.FPDFText_ClosePage(text);
  return words;
}
