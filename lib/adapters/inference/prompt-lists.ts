import type { Ask, Completion, Dialect } from "./dialect";

const LONGEST_LIST = 32;
const MEMORY_MS = 100;
/** A list holds what the server answers in about 3 ms, so one that gives under 640 replies a second gets none. */
const REPLIES_PER_PLACE = 32;
/** A list waits for its longest reply, so a reply of more characters than this stops the lists. */
const SHORT_REPLY = 16;

interface Call {
  prompt: string;
  settle(reply: Completion | Promise<Completion>): void;
}

/**
 * Sends prompts that are asked at the same moment in one request, once a server answers so fast that the
 * requests themselves are the cost. Callers still ask singly, so their limit counts prompts. If a list
 * fails, each of its prompts is asked alone and gets its own reply or failure.
 */
export function inLists(
  complete: Dialect["complete"],
  completeList: NonNullable<Dialect["completeList"]>,
): Dialect["complete"] {
  const gathering = new Map<string, { ask: Ask; calls: Call[] }>();
  let longest = LONGEST_LIST;
  let unanswered = 0;
  const recent = { replies: 0, at: 0 };

  function noteReplies(replies: Completion[]) {
    const now = performance.now();
    const remembered = recent.replies * Math.exp((recent.at - now) / MEMORY_MS);
    const short = replies.every(({ text }) => text.length <= SHORT_REPLY);
    recent.replies = short ? remembered + replies.length : 0;
    recent.at = now;
  }

  async function askAlone(prompt: string, ask: Ask) {
    unanswered++;
    const reply = await complete(prompt, ask).finally(() => unanswered--);
    noteReplies([reply]);
    return reply;
  }

  async function send(calls: Call[], ask: Ask) {
    const prompts = calls.map(({ prompt }) => prompt);
    const replies =
      calls.length > 1 ? await completeList(prompts, ask).catch(() => shorten(calls.length)) : undefined;
    unanswered -= calls.length;
    if (replies) noteReplies(replies);
    for (const [place, { prompt, settle }] of calls.entries())
      settle(replies?.[place] ?? askAlone(prompt, ask));
  }

  /** The server may cap a list's length or size. */
  function shorten(failed: number): undefined {
    longest = Math.min(longest, Math.ceil(failed / 2));
    recent.replies = 0;
  }

  const worthwhile = () => Math.min(longest, Math.floor(recent.replies / REPLIES_PER_PLACE));

  function sendGathered() {
    // At least two lists, so that the server works on one while the other's replies are scored.
    const size = Math.max(1, Math.min(worthwhile(), Math.ceil(unanswered / 2)));
    for (const { ask, calls } of gathering.values()) {
      for (let from = 0; from < calls.length; from += size) void send(calls.slice(from, from + size), ask);
    }
    gathering.clear();
  }

  return (prompt, ask) => {
    if (typeof prompt !== "string") return complete(prompt, ask);
    if (worthwhile() < 2) return askAlone(prompt, ask);
    if (gathering.size === 0) setImmediate(sendGathered);
    const key = JSON.stringify(ask);
    const alike = gathering.get(key) ?? { ask, calls: [] };
    gathering.set(key, alike);
    unanswered++;
    return new Promise((settle) => alike.calls.push({ prompt, settle }));
  };
}
