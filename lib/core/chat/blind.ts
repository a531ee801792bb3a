import type { ReplyView } from "./conversation";

export const blindName = (position: number) => `Model ${String.fromCharCode(65 + position)}`;

const FAILED = "This model gave no complete reply. The reason appears after your vote.";

/** Keeps only the answer: speed, reasoning and the kind of failure each tell models apart. */
export function withoutTells(reply: ReplyView): ReplyView {
  return {
    ...reply,
    status: reply.status === "streaming" && !reply.text ? "waiting" : reply.status,
    reasoning: "",
    problem: reply.problem && (reply.status === "failed" ? FAILED : "This reply was cut off."),
    firstTokenMs: null,
    tokensPerSecond: null,
  };
}
