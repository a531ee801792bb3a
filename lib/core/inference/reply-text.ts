import type { Generation } from "./model";

const OPENING = /^\s*(<think>|<thinking>|\[THINK\])/;
const CLOSING = /<\/think>|<\/thinking>|\[\/THINK\]/;

/** Whether a templated prompt leaves the model inside its reasoning, as DeepSeek-R1's does. */
export function opensReasoning(prompt: string): boolean {
  return /(<think>|<thinking>|\[THINK\])\s*$/.test(prompt);
}

/**
 * Moves tagged reasoning out of the text. The opening tag may have been part of the prompt: then
 * only `startsInside` can tell reasoning that was cut off from an answer.
 */
export function setReasoningAside(reply: Generation, startsInside = false): Generation {
  const { text, cutOff } = reply;
  if (reply.reasoning) return { text: text.trimStart(), reasoning: reply.reasoning.trim(), cutOff };
  const start = OPENING.exec(text)?.[0].length ?? 0;
  const closing = CLOSING.exec(text);
  if (closing) {
    const answer = text.slice(closing.index + closing[0].length).trimStart();
    return { text: answer, reasoning: text.slice(start, closing.index).trim(), cutOff };
  }
  if (start > 0 || (startsInside && cutOff)) return { text: "", reasoning: text.slice(start).trim(), cutOff };
  return { text, reasoning: null, cutOff };
}

/** Ends the text before the first stop string, whether or not the server did. */
export function applyStops(reply: Generation, stop: string[]): Generation {
  const end = Math.min(...stop.map((mark) => reply.text.indexOf(mark)).filter((place) => place >= 0));
  return Number.isFinite(end) ? { ...reply, text: reply.text.slice(0, end), cutOff: false } : reply;
}
