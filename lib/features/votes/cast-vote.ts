import { isDeepStrictEqual } from "node:util";
import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { storable } from "@/db/rows";
import { chatReplies, chatTurns, conversations, preferencePairs, votes } from "@/db/schema/chat";
import { userIdOf } from "@/lib/core/access/actor";
import { isUnfinished, voteOutcome } from "@/lib/core/chat/conversation";
import { messagesFor } from "@/lib/core/chat/history";
import { invalidField, Refusal } from "@/lib/core/errors";
import { changeConversation, type Loaded, partOf, settledReply } from "@/lib/features/chat";
import { byId, byReply, longText } from "@/lib/features/chat/schemas";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";

type Reply = Loaded["replies"][number];

function refuseQuestions({ dataset }: Loaded): void {
  if (!dataset) return;
  const why = "A conversation about a test question never becomes training data";
  throw new Refusal("conflict", `${why}, so it takes no votes or corrections.`);
}

const promptOf = (loaded: Loaded, reply: Reply) =>
  messagesFor({ ...loaded, grid: loaded.conversation.grid }, reply);

/** Only replies to the very same messages make a pair: each column has its own history. */
function pairsFor(loaded: Loaded, best: Reply, others: Reply[]) {
  const prompt = promptOf(loaded, best);
  return others
    .filter((other) => best.text && other.text && other.text !== best.text)
    .filter((other) => isDeepStrictEqual(promptOf(loaded, other), prompt))
    .map(({ id, text }) => ({
      rejectedId: id,
      source: "vote" as const,
      pair: { prompt, chosen: best.text, rejected: text },
    }));
}

/** The replies that a vote compares. A server's failure, or a stop, is not a loss. */
function contenders({ replies }: Loaded, turnId: string): Reply[] {
  const given = replies.filter((reply) => reply.turnId === turnId);
  if (given.some(isUnfinished)) throw new Refusal("conflict", "Wait for every reply, or stop the rest.");
  const complete = given.filter(({ status }) => status === "done");
  if (complete.length < 2) throw new Refusal("conflict", "A vote needs two complete replies.");
  return complete;
}

export const cast = operation("chat:vote")
  .route({
    method: "POST",
    path: "/conversations/{id}/turns/{turnId}/vote",
    summary: "Vote once on the replies to a message, which reveals a blind conversation's names",
  })
  .input(
    byId.extend({
      turnId: z.uuid(),
      outcome: voteOutcome,
      replyId: z.uuid().optional().describe("The best one"),
    }),
  )
  .output(byId)
  .handler(({ input: { id, turnId, outcome, replyId }, context: { actor } }) =>
    changeConversation(actor, id, async (loaded) => {
      refuseQuestions(loaded);
      const turn = partOf(loaded.turns, turnId, "message");
      if (turn.vote) throw new Refusal("conflict", "You have already voted on these replies.");
      if ((outcome === "best") !== Boolean(replyId)) {
        throw new Refusal("invalid", 'Name a reply with the outcome "best", and with no other.');
      }
      const compared = contenders(loaded, turn.id);
      const best = replyId ? partOf(compared, replyId, "complete reply") : undefined;
      const pairs = best ? pairsFor(loaded, best, compared) : [];
      const modelOf = ({ columnId }: Reply) => partOf(loaded.columns, columnId, "model").modelId;
      const { blind } = loaded.conversation;
      await db().transaction(async (tx) => {
        await tx.insert(votes).values({
          voterId: userIdOf(actor),
          blind,
          outcome,
          modelIds: compared.flatMap((reply) => modelOf(reply) ?? []),
          winnerId: best && modelOf(best),
        });
        if (pairs.length > 0) await tx.insert(preferencePairs).values(pairs);
        await tx
          .update(chatTurns)
          .set({ vote: { outcome, replyId: best?.id ?? null } })
          .where(eq(chatTurns.id, turn.id));
        await tx.update(conversations).set({ blind: false }).where(eq(conversations.id, id));
        await recordAudit(tx, actor, { action: "chat.vote", object: { id }, details: { blind } });
      });
      return { id };
    }),
  );

export const correct = operation("chat:vote")
  .route({
    method: "PUT",
    path: "/conversations/{id}/replies/{replyId}/correction",
    summary: "Write what a model should have replied. Empty text withdraws it",
  })
  .input(byReply.extend({ correction: longText.trim() }))
  .output(byId)
  .handler(({ input: { id, replyId, correction: typed }, context: { actor } }) =>
    changeConversation(actor, id, async (loaded) => {
      refuseQuestions(loaded);
      const reply = await settledReply(loaded, replyId);
      const correction = storable(typed);
      if (reply.status !== "done" || !reply.text)
        throw new Refusal("conflict", "Only a complete reply can be corrected.");
      if (correction === reply.text.trim()) {
        throw invalidField("correction", "This is the reply as it was. Change it first.");
      }
      await db().transaction(async (tx) => {
        const earlier = and(
          eq(preferencePairs.rejectedId, reply.id),
          eq(preferencePairs.source, "correction"),
        );
        await tx.delete(preferencePairs).where(earlier);
        const pair = { prompt: promptOf(loaded, reply), chosen: correction, rejected: reply.text };
        if (correction)
          await tx.insert(preferencePairs).values({ rejectedId: reply.id, source: "correction", pair });
        await tx.update(chatReplies).set({ correction }).where(eq(chatReplies.id, reply.id));
        await recordAudit(tx, actor, { action: "chat.correct", object: { id } });
      });
      return { id };
    }),
  );
