import { MANUAL_TERMS } from "@/e2e/support/manual";
import { isJudging, passageIn } from "./pair-writer";

/** A `reply` for the test server. It turns round a sentence of `manual`, or asks about it, and passes everything. */
export function writeQuestion(prompt: string): string {
  if (isJudging(prompt)) return "It keeps to its source.\nVerdict: PASS";
  const term = /Keep the words "(.*?)"/.exec(prompt)?.[1] ?? "";
  const sentences = [...passageIn(prompt).matchAll(/(\w+ \w+) will (\w+) the (\w+ \w+) when ([^.]*)\./g)];
  const [, who = "", deed, place, cause = ""] = sentences.find(([text]) => text.includes(term)) ?? [];
  if (term) {
    // Like a model, it words some more freely than others.
    const opening = cause
      .split(" ")
      .slice(cause.length % 4)
      .join(" ");
    return `If ${opening}, the ${place} is what ${cause.length % 3 ? who.toLowerCase() : "the responsible people"} ${who.length % 2 ? deed : "attend to"}.`;
  }
  const others = MANUAL_TERMS.filter((other) => other !== place);
  const wrong = others
    .slice(cause.length % 9)
    .slice(0, 3)
    .map((text, at) => `Wrong ${at + 1}: The ${text}`);
  return `Question: What will ${who} ${deed} when ${cause}?\nAnswer: The ${place}.\n${wrong.join("\n")}`;
}
