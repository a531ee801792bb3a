import type { ConversationView, TurnView } from "@/lib/core/chat/conversation";
import { groupBy, sum } from "@/lib/core/collections";

/** A page holds each text twice, drawn and as data, and a reply's card weighs as much as this much text. */
const PAGE_CHARACTERS = 150_000;
const CARD_CHARACTERS = 2500;

/**
 * The turns that come with the page, after the `earlier` ones: the latest or, of a grid, which is read
 * from the top, the first. The conversation's stream brings the rest.
 */
export function firstTurns(view: ConversationView): { initial: ConversationView; earlier: number } {
  const byTurn = groupBy(view.replies, ({ turnId }) => turnId);
  const repliesTo = ({ id }: TurnView) => byTurn.get(id) ?? [];
  let left = PAGE_CHARACTERS;
  const fitting = (view.grid ? view.turns : view.turns.toReversed()).filter((turn, place) => {
    const texts = repliesTo(turn).map((one) => one.text + one.reasoning + one.note + one.correction);
    left -= turn.text.length + sum(texts.map(({ length }) => CARD_CHARACTERS + length));
    return left >= 0 || place === 0;
  });
  const earlier = view.grid ? 0 : view.turns.length - fitting.length;
  const turns = view.turns.slice(earlier, earlier + fitting.length);
  return { initial: { ...view, turns, replies: turns.flatMap(repliesTo) }, earlier };
}
