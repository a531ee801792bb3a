import { and, arrayContains, arrayOverlaps, eq, or, type SQL, sql } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { users } from "@/db/schema/accounts";
import { boards } from "@/db/schema/boards";
import { type Actor, can, OPERATOR } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { type BoardSummary, boardSettings } from "./schemas";

function sharedWith(actor: Actor): SQL | undefined {
  if (actor.kind === "operator") return undefined;
  return or(
    eq(boards.makerId, actor.id),
    arrayContains(boards.userIds, [actor.id]),
    arrayOverlaps(boards.roles, actor.roles),
  );
}

/** The only reader of the boards table, so that no route can see past an audience. */
export function visibleBoards(actor: Actor, id?: string, tx: Database = db()) {
  const { name, email, roles, disabledAt } = users;
  return tx
    .select({ board: boards, maker: { id: users.id, name, email, roles, disabledAt } })
    .from(boards)
    .leftJoin(users, eq(users.id, boards.makerId))
    .where(and(sharedWith(actor), id ? eq(boards.id, id) : undefined))
    .orderBy(sql`lower(${boards.name})`, boards.createdAt);
}

export type FoundBoard = Awaited<ReturnType<typeof visibleBoards>>[number];

export async function findBoard(actor: Actor, id: string, tx?: Database): Promise<FoundBoard> {
  const [found] = await visibleBoards(actor, id, tx);
  if (!found) throw new Refusal("not_found", "No board with this id is shared with you.");
  return found;
}

function mayChange(actor: Actor, { board }: FoundBoard): boolean {
  return actor.kind === "operator" || (board.makerId === actor.id && can(actor, "boards:manage"));
}

export async function findOwnBoard(actor: Actor, id: string, tx?: Database): Promise<FoundBoard> {
  const found = await findBoard(actor, id, tx);
  if (!mayChange(actor, found))
    throw new Refusal("forbidden", "Only a board's maker can change or preview it.");
  return found;
}

/** The maker as they are now; null once they may no longer share anything. */
export function activeMaker({ maker }: FoundBoard): Actor | null {
  if (!maker) return OPERATOR;
  const { disabledAt, ...user } = maker;
  const actor: Actor = { kind: "user", ...user, via: "session", address: null };
  return !disabledAt && can(actor, "boards:manage") ? actor : null;
}

export function summarizeBoard(actor: Actor, found: FoundBoard): BoardSummary {
  const { id, name, description } = found.board;
  const settings = mayChange(actor, found) ? boardSettings.parse(found.board) : null;
  return { id, name, description, maker: found.maker?.name ?? "The operator", settings };
}
