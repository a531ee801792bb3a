import { or } from "drizzle-orm";
import { z } from "zod";
import { type Actor, requirePermission } from "@/lib/core/access/actor";
import { hasDatasetRight, ownsDataset } from "@/lib/features/datasets";
import { operation } from "@/lib/platform/operation";
import { activeMaker, findBoard, findOwnBoard, summarizeBoard, visibleBoards } from "./audience";
import { boardSummary, boardView, standings } from "./schemas";
import { readStandings, type Scope } from "./standings";

/** Holds no right of their own, so sees just what the board itself shares. */
const ANY_LEADER: Actor = {
  kind: "user",
  id: "00000000-0000-0000-0000-000000000000",
  email: "",
  name: "",
  roles: ["leader"],
  via: "session",
  address: null,
};

async function openBoard(actor: Actor, id: string, as?: "leader") {
  const found = await (as ? findOwnBoard : findBoard)(actor, id);
  const viewer = as ? ANY_LEADER : actor;
  const maker = activeMaker(found);
  const seesScores = or(hasDatasetRight(viewer, "scores"), maker ? ownsDataset(maker) : undefined);
  return { viewer, seesScores, board: found.board, summary: summarizeBoard(viewer, found) };
}

/** What the actor sees of a board or, without one, of all results. */
export async function openScope(actor: Actor, board?: string, as?: "leader"): Promise<Scope> {
  if (board) return openBoard(actor, board, as);
  requirePermission(actor, "boards:manage");
  return { viewer: actor, seesScores: hasDatasetRight(actor, "scores") };
}

export const list = operation("boards:view")
  .route({
    method: "GET",
    path: "/boards",
    summary: "List the boards that you made or that are shared with you",
  })
  .output(z.array(boardSummary))
  .handler(async ({ context: { actor } }) =>
    (await visibleBoards(actor)).map((found) => summarizeBoard(actor, found)),
  );

export const get = operation("boards:view")
  .route({ method: "GET", path: "/boards/{id}", summary: "Read a board with its scores" })
  .input(
    boardView.extend({
      id: z.uuid(),
      as: z.literal("leader").optional().describe("Lets its maker see what a leader sees"),
    }),
  )
  .output(standings.extend({ board: boardSummary }))
  .handler(async ({ input, context: { actor } }) => {
    const scope = await openBoard(actor, input.id, input.as);
    return { board: scope.summary, ...(await readStandings(scope, input)) };
  });

export const allResults = operation("boards:manage")
  .route({ method: "GET", path: "/leaderboard", summary: "Read every score that you may see" })
  .input(boardView.prefault({}))
  .output(standings)
  .handler(async ({ input, context: { actor } }) => readStandings(await openScope(actor), input));
