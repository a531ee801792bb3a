import type { ChatEvent, ConversationView, ReplyView } from "./conversation";

type ReplyChange = ChatEvent["replies"][number];

/** Text is sent again whole only when it did not just grow, as when it turns out to be reasoning. */
export function changeOf(before: ReplyView | undefined, now: ReplyView): ReplyChange {
  const kept = (field: "text" | "reasoning") =>
    before && now[field].startsWith(before[field]) ? before[field].length : 0;
  const [textFrom, reasoningFrom] = [kept("text"), kept("reasoning")];
  const added = { text: now.text.slice(textFrom), reasoning: now.reasoning.slice(reasoningFrom) };
  return { ...now, ...added, textFrom, reasoningFrom };
}

/** What did not change keeps its identity, so that a page draws only the rest. */
export function applyEvent(view: ConversationView, event: ChatEvent): ConversationView {
  if (event.conversation) return event.conversation;
  const replies = new Map(view.replies.map((reply) => [reply.id, reply]));
  for (const { textFrom, reasoningFrom, ...change } of event.replies) {
    const { text = "", reasoning = "" } = replies.get(change.id) ?? {};
    replies.set(change.id, {
      ...change,
      text: text.slice(0, textFrom) + change.text,
      reasoning: reasoning.slice(0, reasoningFrom) + change.reasoning,
    });
  }
  const turns = event.turns.length ? [...view.turns, ...event.turns] : view.turns;
  return { ...view, title: event.title ?? view.title, turns, replies: [...replies.values()] };
}
