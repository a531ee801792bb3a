import type { Generation } from "@/lib/core/inference/model";

const OPENING = /^\s*(?:<think(?:ing)?>|\[THINK\])/;
const CLOSING = /<\/think(?:ing)?>|\[\/THINK\]/g;

/** Moves reasoning that a server left in the text. Some templates open the tag themselves, in the prompt. */
export function setReasoningAside(generation: Generation): Generation {
  const { text, cutOff } = generation;
  const closing = [...text.matchAll(CLOSING)].at(-1);
  if (!closing && !OPENING.test(text)) return generation;
  const thought = text.slice(0, closing?.index).replace(OPENING, "").trim();
  return {
    text: closing ? text.slice(closing.index + closing[0].length).trimStart() : "",
    reasoning: [generation.reasoning, thought].filter(Boolean).join("\n") || null,
    cutOff,
  };
}
