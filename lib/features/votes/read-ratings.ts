import { and, eq, inArray, isNotNull, ne, or } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { votes } from "@/db/schema/chat";
import { models } from "@/db/schema/models";
import { requirePermission } from "@/lib/core/access/actor";
import { among, bradleyTerry } from "@/lib/core/stats/bradley-terry";
import { findBoard } from "@/lib/features/boards";
import { operation } from "@/lib/platform/operation";
import { ratings } from "./schemas";

export const readRatings = operation("boards:view")
  .route({
    method: "GET",
    path: "/ratings",
    summary: "Read the ratings from chat votes, among a board's models or all",
  })
  .input(
    z
      .object({
        board: z.uuid().optional().describe("Needed by all but those who may view all results"),
        named: z.boolean().default(false).describe("Also count votes that were cast with the names showing"),
      })
      .prefault({}),
  )
  .output(ratings)
  .handler(async ({ input, context: { actor } }) => {
    const board = input.board ? (await findBoard(actor, input.board)).board : null;
    if (!board) requirePermission(actor, "boards:manage");
    const listed = await db()
      .select({ id: models.id, name: models.name })
      .from(models)
      .where(board ? inArray(models.id, board.modelIds) : undefined)
      .orderBy(models.name);
    // A winner that had already been removed must not turn its vote into a tie.
    const whole = or(ne(votes.outcome, "best"), isNotNull(votes.winnerId));
    const cast = await db()
      .select({ players: votes.modelIds, winner: votes.winnerId, outcome: votes.outcome })
      .from(votes)
      .where(and(whole, input.named ? undefined : eq(votes.blind, true)));
    const contests = among(cast, new Set(listed.map(({ id }) => id)));
    const rated = bradleyTerry(contests);
    const rows = listed.flatMap((model) => {
      const own = contests.filter(({ players }) => players.includes(model.id));
      if (own.length === 0) return [];
      const ended = (outcome: string) => own.filter((vote) => vote.outcome === outcome).length;
      const wins = own.filter(({ winner }) => winner === model.id).length;
      const counts = { wins, losses: ended("best") - wins, ties: ended("tie"), allBad: ended("all_bad") };
      return { ...model, ...counts, rating: rated.get(model.id) ?? null };
    });
    const rank = ({ rating }: (typeof rows)[number]) => rating?.value ?? -Number.MAX_VALUE;
    return { board, votes: contests.length, models: rows.sort((a, b) => rank(b) - rank(a)) };
  });
