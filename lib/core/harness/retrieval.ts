import { z } from "zod";
import { counted } from "@/lib/core/text/numbers";

export const USUAL_PASSAGES = 3;

/** How a run's questions got their passages. `stamp` changes with the corpus's contents. */
export const retrieval = z.object({ corpus: z.string(), passages: z.int(), stamp: z.string() });
export type Retrieval = z.infer<typeof retrieval>;

export const retrievedPassage = z.object({
  /** Such as "AR 350-1, page 12". */
  source: z.string(),
  text: z.string(),
});
export type RetrievedPassage = z.infer<typeof retrievedPassage>;

/** What stands before a question that has passages. */
export function renderPassages(passages: RetrievedPassage[] = []): string {
  if (passages.length === 0) return "";
  const listed = passages.map(({ source, text }, place) => `[${place + 1}] ${source}\n${text}\n\n`);
  return `Reference passages, which may help:\n\n${listed.join("")}`;
}

/** Such as "3 passages from doctrine". */
export function describeRetrieval({ corpus, passages }: Omit<Retrieval, "stamp">): string {
  return `${counted(passages, "passage")} from ${corpus}`;
}
