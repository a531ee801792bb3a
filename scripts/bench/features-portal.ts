import { sql } from "drizzle-orm";
import { db } from "@/db/client";
import type { ConversationView } from "@/lib/core/chat/conversation";
import { bounded, download, filled, making, page, type Round, rest, type Step, view } from "./features-doors";
import { watchChat } from "./portal";

/** Sends each message when the last is answered, and votes on every one. */
async function converse({ portal, models, message }: Round, turns: number) {
  const { id } = await portal.post("/conversations", { modelIds: models, blind: turns === 1 });
  let hear = (_: ConversationView) => {};
  const leave = await watchChat(portal, id, (now) => hear(now));
  for (let turn = 1; turn <= turns; turn++) {
    const answered = new Promise<ConversationView>((resolve) => {
      hear = (now) => {
        if (now.replies.filter(({ status }) => status === "done" || status === "failed").length === 2 * turn)
          resolve(now);
      };
    });
    const { turnId } = await portal.post<{ turnId: string }>(`/conversations/${id}/turns`, {
      text: message(),
    });
    const reply = (await answered).replies.filter((one) => one.turnId === turnId)[turn % 2];
    await portal.post(`/conversations/${id}/turns/${turnId}/vote`, { outcome: "best", replyId: reply?.id });
  }
  leave();
  return id;
}

const chat: Step[] = [
  making("One long chat with two models", "chat", (round) => converse(round, round.size.turns)),
  rest("Many blind chats", async (round) => {
    for (let chat = 0; chat < round.size.turns; chat++) await converse(round, 1);
  }),
  ...bounded(page("The list of chats", "/chat")),
  ...view("A conversation", "/conversations/{chat}", "/chat/{chat}"),
  download("Export a conversation", "/conversations/{chat}/export"),
  ...bounded(...view("Ratings", "/ratings", "/chat/ratings")),
  making("Freeze preferences", "preferences", async ({ portal, name }) => {
    return (await portal.post("/preference-datasets", { name: `${name}-preferences` })).id;
  }),
  download("Export preferences", "/preference-datasets/{preferences}/versions/1"),
];

/** As many records as months of use would leave. */
export const fillAuditLog = (records: number) =>
  db().execute(sql`
    insert into audit_log (actor, action, object_name, outcome, details)
    select 'reader-' || n % 50 || '@example.test', 'dataset.view', md5(n::text), 'done', jsonb_build_object('from', n)
    from generate_series(1, ${records}::int) n`);

const administration: Step[] = [
  ...bounded(...view("The audit log", "/audit-log", "/admin/audit-log")),
  ...view("Search it in vain", "/audit-log?text=absent", "/admin/audit-log?text=absent"),
  download("Export the audit log", "/audit-log/export"),
  ...view("Storage", "/storage", "/admin/storage"),
  ...bounded(
    ...["/", "/datasets", "/tasks", "/evaluations", "/leaderboard"].map((address) => page(address, address)),
  ),
];

const deletion = Object.entries({
  "a conversation": "/conversations/{chat}",
  "a training job": "/training/{training}",
  "a training set": "/training-sets/{set}",
  "a synthesis": "/syntheses/{pairs}",
  "a curation": "/curations/{curation}",
  "an evaluation": "/evaluations/{evaluation}",
  "a task's build": "/task-builds/{build}",
  "a corpus": "/corpora/{corpus}",
  "a dataset": "/datasets/{spare}",
}).map(([what, route]) => rest(`Delete ${what}`, (round) => round.portal.delete(filled(route, round), {})));

export const portalSteps = [...chat, ...administration, ...deletion];
