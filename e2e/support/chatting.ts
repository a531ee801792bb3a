import { onTestFinished, vi } from "vitest";
import { isUnfinished } from "@/lib/core/chat/conversation";
import { applyEvent } from "@/lib/core/chat/events";
import { apiAs, servedModel } from "./evaluating";
import { addUser } from "./installation";

export const words = (count) => Array.from({ length: count }, (_, place) => `word ${place}`).join(" ");

export const saying = (text, options = {}) => servedModel({ reply: () => text, record: true, ...options });

/** A conversation that `actor` (a new tester by default) has started with these served models. */
export async function chatWith(served, { actor = undefined, id: given = undefined, ...opening } = {}) {
  const user = actor ?? (await addUser("tester"));
  const api = apiAs(user);
  const id =
    given ?? (await api.chat.start({ modelIds: served.map(({ model }) => model.id), ...opening })).id;

  /** The conversation once `ready` holds, with its replies as `rows[turn][column]`. */
  const when = (ready) =>
    vi.waitUntil(
      async () => {
        const view = await api.chat.get({ id });
        const rows = view.turns.map((turn) =>
          view.columns.map((column) =>
            view.replies.find((one) => one.turnId === turn.id && one.columnId === column.id),
          ),
        );
        return ready({ ...view, rows }) && { ...view, rows };
      },
      { timeout: 10_000, interval: 20 },
    );
  const settled = () => when(({ replies }) => !replies.some(isUnfinished));

  /** Follows the stream as a page does. */
  async function watch() {
    const leave = new AbortController();
    onTestFinished(() => leave.abort());
    const seen = { view: undefined, events: [], error: undefined };
    const events = await api.chat.watch({ id }, { signal: leave.signal });
    (async () => {
      for await (const event of events)
        Object.assign(seen, { view: applyEvent(seen.view, event), events: [...seen.events, event] });
    })().catch((error) => Object.assign(seen, { error }));
    await vi.waitUntil(() => seen.view);
    return seen;
  }

  const send = (text) => api.chat.send({ id, text });
  return { user, api, id, when, settled, watch, send, say: (text) => send(text).then(settled) };
}
