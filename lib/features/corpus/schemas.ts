import { z } from "zod";
import { PROFILES, REMOVAL_REASONS, STATUSES } from "@/lib/core/corpus/document";
import { findableName, oneLine } from "@/lib/core/input-rules";

export const MAX_FILE_BYTES = 2 ** 30;
export const MAX_ZIP_BYTES = 20 * 2 ** 30;

export const isZip = (path: string) => /\.zip$/i.test(path);

const label = (most: number) => oneLine(most, "Enter a name.");

export const byCorpus = z.object({ id: z.string().min(1).max(100).describe("The corpus's id or name") });

export const corpusSettings = z.object({ profile: z.enum(PROFILES).optional(), ocr: z.boolean().optional() });
export const newCorpus = corpusSettings.extend({
  name: findableName(label(100)),
});

export const offeredFile = z.object({
  path: label(1000).describe("Its name, after the folders that it lies in"),
  size: z.int().min(0),
  stamp: label(200).describe("Anything that changes when its content does, such as a hash"),
  origin: z.string().max(4096).optional().describe("Where it lies on the sender's machine"),
});

export const wantedFile = z.object({
  index: z.int().describe("Its place in the offer"),
  source: z.int(),
  offset: z.int().describe("The first byte to send: an interrupted upload goes on from there"),
});

export const corpusSummary = z.object({
  id: z.uuid(),
  name: z.string(),
  profile: z.enum(PROFILES),
  ocr: z.boolean(),
  createdAt: z.string(),
  documents: z.record(z.enum(STATUSES), z.int()),
  tokens: z.number().describe("Estimated, in the ready documents"),
});

export const corpusDetails = corpusSummary.extend({
  types: z.array(
    z.object({
      type: z.string(),
      description: z.string(),
      documents: z.int(),
      tokens: z.number(),
      share: z.number(),
    }),
  ),
  pages: z.int(),
  emptyPages: z.int(),
  removedTokens: z.number(),
  interrupted: z.int().describe("Files whose upload did not finish"),
  unread: z.int().describe("Documents, zips and URLs that wait to be read"),
  reading: z.boolean(),
  failure: z.string().nullable().describe("Why the latest reading stopped"),
  allowedSites: z.array(z.string()),
});

export const documentSummary = z.object({
  id: z.int(),
  file: z.string(),
  title: z.string(),
  type: z.string().nullable(),
  number: z.string().nullable(),
  date: z.string().nullable(),
  status: z.enum(STATUSES),
  reserved: z.boolean().describe("Kept for evaluation, and out of training sets"),
  reason: z.string().nullable().describe("Why it is not ready, or the marking despite which it was released"),
  pages: z.int().nullable(),
  emptyPages: z.array(z.int()),
  ocrPages: z.array(z.int()),
  tokens: z.int(),
  removedTokens: z.int(),
});

export const DOCUMENT_FILTERS = [...STATUSES, "empty-pages"] as const;
export const DOCUMENT_SORTS = ["document", "-date", "-pages", "-tokens", "status"];

export const documentView = documentSummary.extend({
  blocks: z.array(
    z.object({
      text: z.string(),
      page: z.int(),
      level: z.int().optional(),
      removed: z.enum(REMOVAL_REASONS).optional(),
    }),
  ),
  removals: z.array(z.object({ reason: z.enum(REMOVAL_REASONS), tokens: z.int() })),
  from: z.int(),
  total: z.int(),
});

export const searchHit = z.object({
  id: z.int(),
  documentId: z.int(),
  type: z.string().nullable(),
  number: z.string().nullable(),
  title: z.string(),
  heading: z.string(),
  firstPage: z.int().nullable(),
  lastPage: z.int().nullable(),
  text: z.string(),
  excerpt: z.array(z.string()).describe("Pieces of the text, of which every second is a word searched for"),
});

export const reservableCorpus = z.object({
  id: z.uuid(),
  name: z.string(),
  ready: z.int().describe("Its ready documents"),
  reserved: z.int().describe("Those of them that are reserved for evaluation"),
});

export const reservableDocument = documentSummary
  .pick({ id: true, file: true, tokens: true, reserved: true })
  .extend({ citation: z.string() });

export const BLOCKS_PER_VIEW = 200;

export type ReservableCorpus = z.infer<typeof reservableCorpus>;
export type CorpusDetails = z.infer<typeof corpusDetails>;
export type DocumentSummary = z.infer<typeof documentSummary>;
export type DocumentView = z.infer<typeof documentView>;

/** Such as "AR 350-1, Army Training and Leader Development". */
export function citation({
  type,
  number,
  title,
}: Pick<DocumentSummary, "type" | "number" | "title">): string {
  return type && !title.includes(`${type} ${number}`) ? `${type} ${number}, ${title}` : title;
}

/** Such as "4, 23–41". */
export function pageRanges(pages: number[]): string {
  const all = new Set(pages);
  const lasts = pages.filter((page) => !all.has(page + 1));
  const firsts = pages.filter((page) => !all.has(page - 1));
  return firsts.map((first, at) => (first === lasts[at] ? first : `${first}–${lasts[at]}`)).join(", ");
}
