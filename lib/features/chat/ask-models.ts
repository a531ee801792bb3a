import { randomUUID } from "node:crypto";
import { inArray, sql } from "drizzle-orm";
import type { Database } from "@/db/client";
import { column } from "@/db/rows";
import { models } from "@/db/schema/models";
import type { TurnView } from "@/lib/core/chat/conversation";
import { messagesFor } from "@/lib/core/chat/history";
import { Refusal } from "@/lib/core/errors";
import { readReplicas } from "@/lib/features/models";
import { usableModels } from "./chat-models";
import type { Column, Loaded } from "./find-conversation";
import { LiveReply, type Reply } from "./live-reply";
import { PROBLEMS, problemOf } from "./problems";
import { tell } from "./room";
import { keepSaving } from "./save-replies";
import { writeReply } from "./write-reply";

/** Stores an empty reply for each of these turns in each of these columns. */
export async function addReplies(tx: Database, system: string, turns: TurnView[], columns: Column[]) {
  const blank = { text: "", reasoning: "", note: "", correction: "" };
  const unknown = { problem: null, firstTokenMs: null, tokensPerSecond: null };
  const replies = turns.flatMap(({ id: turnId }) =>
    columns.map(
      ({ id: columnId }): Reply => ({
        id: randomUUID(),
        turnId,
        columnId,
        system,
        status: "waiting",
        ...blank,
        ...unknown,
      }),
    ),
  );
  const ids = (key: "id" | "turnId" | "columnId") =>
    column(
      "uuid",
      replies.map((reply) => reply[key]),
    );
  await tx.execute(sql`
    insert into chat_replies (id, turn_id, column_id, system, status, text, reasoning, note, correction)
    select *, ${system}, 'waiting', '', '', '', '' from unnest(${ids("id")}, ${ids("turnId")}, ${ids("columnId")})`);
  return replies;
}

/** The columns' models that the actor may still use, and where they are served. */
export async function findTargets({ actor }: Pick<Loaded, "actor">, columns: Column[]) {
  const ids = columns.flatMap(({ modelId }) => modelId ?? []);
  const [usable, replicas] = await Promise.all([
    usableModels(actor, inArray(models.id, ids)),
    readReplicas(ids),
  ]);
  return { usable, replicas };
}

type Targets = Awaited<ReturnType<typeof findTargets>>;

/**
 * Starts stored replies, which then go on whether or not anyone watches. Call it inside `inRoom`, with
 * `loaded` as it now stands. A column waits only for its own earlier replies.
 */
export function askModels(loaded: Loaded, added: Reply[], targets: Targets): void {
  const { actor, room, conversation, turns, columns } = loaded;
  const { settings, datasetId, grid } = conversation;
  for (const row of added) room.live.set(row.id, new LiveReply(row));
  const live = new Map(room.live);

  async function answer(row: Reply, reply: LiveReply, waited: boolean) {
    reply.stopper.signal.throwIfAborted();
    const own = columns.filter(({ id }) => id === row.columnId);
    const { usable, replicas } = waited ? await findTargets(loaded, own) : targets;
    const model = usable.find(({ id }) => id === own[0]?.modelId);
    if (!model) throw new Refusal("not_found", PROBLEMS.withdrawn);
    const replies = [...loaded.replies, ...added]
      .filter(({ columnId }) => columnId === row.columnId)
      .map((earlier) => live.get(earlier.id)?.row ?? earlier);
    const messages = messagesFor({ grid, turns, replies }, row);
    const onPiece = (first: boolean) => tell(room, { reply }, first);
    const served = replicas.filter(({ modelId }) => modelId === model.id);
    reply.end(
      "done",
      await writeReply({ actor, reply, model, messages, settings, datasetId, onPiece }, served),
    );
  }

  for (const row of added) {
    const reply = live.get(row.id) as LiveReply;
    tell(room, { reply }, false);
    const before = room.lines.get(row.columnId);
    const line = Promise.resolve(before)
      .then(() => answer(row, reply, before !== undefined))
      .catch((error) => reply.stopper.signal.aborted || reply.end("failed", problemOf(error)))
      .then(() => {
        tell(room, { reply });
        if (room.lines.get(row.columnId) === line) room.lines.delete(row.columnId);
      });
    room.lines.set(row.columnId, line);
  }
  void keepSaving();
}

export function stopReplies({ room }: Loaded, replies: Reply[]): LiveReply[] {
  const stopped = replies.flatMap(({ id }) => room.live.get(id) ?? []);
  for (const reply of stopped) reply.end("stopped");
  return stopped;
}

/** For replies that were deleted: nothing more of them is saved or shown. */
export function dropReplies(loaded: Loaded, replies: Reply[]): void {
  stopReplies(loaded, replies);
  for (const { id } of replies) loaded.room.live.delete(id);
}
