import type { TurnView } from "@/lib/core/chat/conversation";
import type { LiveReply } from "./live-reply";

/** What one open view has not yet been told. */
export interface Mailbox {
  /** Something changed that only a fresh read can show. */
  stale: boolean;
  title?: string;
  turns: TurnView[];
  replies: Set<LiveReply>;
  wake(urgent: boolean): void;
}

/** What this process holds of a conversation while it is being changed, answered or watched. */
export interface Room {
  id: string;
  /** The replies whose final state is not saved yet. */
  live: Map<string, LiveReply>;
  mailboxes: Set<Mailbox>;
  /** Each column answers its messages in order; this is the end of its line. */
  lines: Map<string, Promise<unknown>>;
  turn: Promise<unknown>;
  visitors: number;
}

// Next.js loads this module once per bundle; all of them share the rooms.
const shared = globalThis as { milbenchChatRooms?: Map<string, Room> };
shared.milbenchChatRooms ??= new Map();
export const rooms = shared.milbenchChatRooms;

/** Reads and changes take turns, so that what is stored and what is live are always seen together. */
export function inRoom<Result>(asked: string, work: (room: Room) => Promise<Result>): Promise<Result> {
  const id = asked.toLowerCase();
  const room = rooms.get(id) ?? {
    id,
    live: new Map(),
    mailboxes: new Set(),
    lines: new Map(),
    turn: Promise.resolve(),
    visitors: 0,
  };
  rooms.set(id, room);
  room.visitors++;
  const result = room.turn.then(() => work(room));
  room.turn = result
    .catch(() => {})
    .then(() => {
      room.visitors--;
      closeIfEmpty(room);
    });
  return result;
}

export function closeIfEmpty(room: Room): void {
  if (room.visitors + room.live.size + room.mailboxes.size === 0) rooms.delete(room.id);
}

export function tell(
  room: Room,
  news: { stale?: true; title?: string; turn?: TurnView; reply?: LiveReply },
  urgent = true,
) {
  if (news.reply && !room.live.has(news.reply.id)) return;
  for (const mailbox of room.mailboxes) {
    mailbox.stale ||= news.stale ?? false;
    mailbox.title = news.title ?? mailbox.title;
    if (news.turn) mailbox.turns.push(news.turn);
    if (news.reply) mailbox.replies.add(news.reply);
    mailbox.wake(urgent);
  }
}
