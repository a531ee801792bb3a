import { isDeepStrictEqual } from "node:util";
import type { ChatMessage, Prompt } from "@/lib/core/inference/model";
import { opensReasoning, setReasoningAside } from "@/lib/core/inference/reply-text";
import type { Completion, Dialect, Target } from "./dialect";
import { dialectFor } from "./dialects";
import { nullIfUnsupported, ReplyFailure } from "./reply-failure";

export const PROBE_TEXT = "one two three";
const OTHER_TEXT = "Monday, Tuesday, Wednesday,";
const PROBE_CHAT: ChatMessage[] = [{ role: "user", content: "Hi" }];
/** The caps that servers put on candidates, and lastly none at all. */
const TOP_COUNTS = [20, 5, 0];
const DROPPABLE_FIELDS = ["max_tokens", "temperature"];
/** Enough for any template's opening of its reasoning. */
const GLIMPSE_TOKENS = 16;

/** Asks for the first token, giving up only as much of the request as the server refuses. */
async function firstToken(start: Target, prompt: Prompt) {
  let target = start;
  for (let step = 0; ; ) {
    const top = TOP_COUNTS[step];
    // Models that refuse max_tokens also fail a request that ends inside their reasoning.
    const maxTokens = target.refusedFields.length > 0 ? GLIMPSE_TOKENS : 1;
    try {
      return {
        target,
        top,
        reply: await dialectFor(target).complete(prompt, { maxTokens, temperature: 0, top }),
      };
    } catch (error) {
      if (!(error instanceof ReplyFailure) || error.routeMissing) throw error;
      const { refusedFields } = target;
      const refused = DROPPABLE_FIELDS.find(
        (field) => error.mentions.includes(field) && !refusedFields.includes(field),
      );
      // Validation errors may list the whole request, so logprobs are suspected first.
      const overLogprobs = error.mentions.includes("logprobs") && top !== 0;
      if (error.kind === "rejected" && refused && !overLogprobs && typeof prompt !== "string") {
        target = { ...target, refusedFields: [...refusedFields, refused] };
      } else if (top !== 0 && (error.kind === "rejected" || overLogprobs)) step++;
      else throw error;
    }
  }
}

function countOf({ top: candidates }: Completion, asked = 0): number {
  return Math.min(candidates.length, asked);
}

/** Whether the prompt gets, as the second of a list, the reply that it got alone. */
async function answersLists(target: Target, alone: Completion, top?: number): Promise<boolean> {
  const replies = await dialectFor(target)
    .completeList?.([OTHER_TEXT, PROBE_TEXT], { maxTokens: 1, temperature: 0, top })
    // Lists only save time, so no failure of one matters.
    .catch(() => undefined);
  const [other, same] = replies ?? [];
  // A server that repeats one reply for the whole list cannot be told from a sound one by equal replies.
  return same?.text === alone.text && same.top.length === alone.top.length && !isDeepStrictEqual(other, same);
}

export async function probeText(target: Target) {
  const { reply, top } = await firstToken(target, PROBE_TEXT);
  return { topTokens: countOf(reply, top), promptLists: await answersLists(target, reply, top) };
}

export async function probeChat(start: Target) {
  const template = dialectFor(start).applyTemplate?.(PROBE_CHAT).catch(nullIfUnsupported);
  const [{ target, top, reply }, templated] = await Promise.all([firstToken(start, PROBE_CHAT), template]);
  const dialect = dialectFor(target);
  const templateOpensReasoning = opensReasoning(templated ?? "");
  const hidesReasoning = target.refusedFields.includes("temperature");
  const thinking = templateOpensReasoning || hidesReasoning || (await reasons(dialect, reply, false));

  let topTokens = countOf(reply, top);
  if (thinking) {
    // The first token is an answer only if the reasoning can be turned off.
    const direct = await dialect
      .complete(PROBE_CHAT, { maxTokens: 1, temperature: 0, top, noThinking: true })
      .catch(nullIfUnsupported);
    const answers = direct && !templateOpensReasoning && !(await reasons(dialect, direct, true));
    topTokens = answers ? countOf(direct, top) : 0;
  }
  return {
    topTokens,
    thinking,
    templateOpensReasoning,
    hasTemplate: Boolean(templated),
    refusedFields: target.refusedFields,
  };
}

async function reasons(dialect: Dialect, first: Completion, noThinking: boolean): Promise<boolean> {
  if (setReasoningAside(first).reasoning !== null) return true;
  if (/^\s*[\p{L}\p{N}]/u.test(first.text)) return false;
  // A blank or a bracket may be the start of a tag.
  const glimpse = await dialect.complete(PROBE_CHAT, {
    maxTokens: GLIMPSE_TOKENS,
    temperature: 0,
    noThinking,
  });
  return setReasoningAside(glimpse).reasoning !== null;
}
