import { createRequire } from "node:module";
import type { Worker } from "tesseract.js";
import type { Line } from "@/lib/core/corpus/line";
import { Refusal } from "@/lib/core/errors";
import type { PageImage } from "./pdf";

/** Below this confidence, out of 100, a line is more often a picture's noise than text. */
const LEAST_CONFIDENCE = 60;

let starting: Promise<Worker> | undefined;

async function start(): Promise<Worker> {
  try {
    const { createWorker, PSM } = await import("tesseract.js");
    // Given no folder, tesseract.js downloads its language data; given a cache, it writes a copy there.
    const { langPath } = createRequire(import.meta.url)("@tesseract.js-data/eng");
    const worker = await createWorker("eng", undefined, { langPath, cacheMethod: "none" });
    await worker.setParameters({
      tessedit_pageseg_mode: PSM.AUTO,
      user_defined_dpi: "200",
      debug_file: "/dev/null",
    });
    return worker;
  } catch (cause) {
    const fix = "Install MilBench with its optional packages, or turn OCR off.";
    throw new Refusal("unavailable", `OCR is not installed. ${fix}`, { cause });
  }
}

export async function recognise(
  { width, height, dotsPerPoint, grey }: PageImage,
  page: number,
): Promise<Line[]> {
  starting ??= start();
  const greymap = Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), grey]);
  const { data } = await (await starting).recognize(greymap, {}, { blocks: true, text: false });
  return (data.blocks ?? [])
    .flatMap((block) => block.paragraphs.flatMap((paragraph) => paragraph.lines))
    .filter((line) => line.confidence >= LEAST_CONFIDENCE)
    .map(({ text, bbox: { x0, x1, y0, y1 }, baseline }) => ({
      text,
      page,
      x: x0 / dotsPerPoint,
      right: x1 / dotsPerPoint,
      y: baseline.y0 / dotsPerPoint,
      // Sizes read from a picture vary too much from line to line to tell a heading by.
      size: 10,
      edge: Math.min(y0, height - y1) / height,
      foot: y0 > height / 2,
    }));
}
