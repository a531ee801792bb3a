import { figure } from "@/lib/core/text/numbers";

const MB = 1024 * 1024;

/** Each is stated in docs/limits.md. Sizes are bytes after decompression, or characters of text. */
export const LIMITS = {
  row: 16 * MB,
  /** A file that is held whole: a text exam, a Word document, a JSON object that wraps its rows. */
  document: 64 * MB,
  /** One Parquet page, one Arrow batch, or a workbook's table of strings. */
  block: 512 * MB,
  yaml: MB,
  /** Of the lists and objects in a row of JSON. */
  depth: 100,
  /** As many as a sheet of Excel has. */
  columns: 16_384,
  pageValues: 2 ** 24,
  files: 100_000,
  expanded: 20 * 1024 * MB,
  /** Past `expansionFloor`, compressed data may grow to this many times its size. */
  expansionRatio: 500,
  expansionFloor: 256 * MB,
};

export function mostExpanded(compressedBytes: number): number {
  return Math.min(LIMITS.expanded, Math.max(LIMITS.expansionFloor, compressedBytes * LIMITS.expansionRatio));
}

export function megabytes(bytes: number): string {
  return `${figure(Math.round(bytes / MB))} MB`;
}
