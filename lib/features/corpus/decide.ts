import { and, eq, inArray } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { corpusDocuments } from "@/db/schema/corpus";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { findCorpus, lockCorpus } from "./find-corpus";
import { byCorpus } from "./schemas";
import { settleCorpus } from "./settle";

export const decide = operation("training:manage")
  .route({
    method: "POST",
    path: "/corpora/{id}/decisions",
    summary: "Use or exclude documents, or undo that",
  })
  .input(
    byCorpus.extend({
      documents: z.array(z.int32()).min(1, "Tick at least one document.").max(10_000),
      decision: z.enum(["use", "exclude", "undo"]),
    }),
  )
  .output(z.object({ changed: z.int() }))
  .handler(async ({ input, context: { actor } }) => {
    const corpus = await findCorpus(actor, input.id);
    const { id, corpusId, status, file, marking } = corpusDocuments;
    // "Use" overrules only the doubt that the trainer could see: never a marking found later, or under an exclusion.
    const doubted =
      input.decision === "use" ? inArray(status, ["held", "duplicate", "superseded"]) : undefined;
    return db().transaction(async (tx) => {
      await lockCorpus(tx, corpus.id);
      const documents = await tx
        .update(corpusDocuments)
        .set({ decision: input.decision === "undo" ? null : input.decision })
        .where(and(eq(corpusId, corpus.id), inArray(id, input.documents), doubted))
        .returning({ file, marking });
      await settleCorpus(tx, corpus.id);
      await recordAudit(tx, actor, {
        action: `corpus.${input.decision}`,
        object: corpus,
        details: { documents },
      });
      return { changed: documents.length };
    });
  });
