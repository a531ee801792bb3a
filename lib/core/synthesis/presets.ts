import { CATEGORIES } from "./categories";
import type { Prompts, Recipe } from "./recipe";

// Both frames open with the passage, so that a server computes it once for all of a chunk's calls.
const PASSAGE = `<passage>
{{ passage }}
</passage>`;

function promptsFor(source: string, reader: string): Prompts {
  return {
    // Small models heed the end of a prompt best, and repeat a word that they are told to avoid.
    generator: `${PASSAGE}

That is from ${source}. Write a flash card from it for ${reader}, who will see only the card. So name the subject itself, never "the text". Use only the facts given, with their exact terms, acronyms and numbers. Keep the answer to five sentences or fewer.
{% if reason %}
An earlier card was rejected. Avoid its fault: {{ reason }}
{% endif %}
Reply with two lines, the first starting "Question:" and the second "Answer:".
{{ task }}`,
    judge: `${PASSAGE}

A student wrote this flash card from it.
Question: {{ question }}
Answer: {{ answer }}

The student's task was: {{ task }}

The card fails if it ignores the task, if its question is unclear by itself, or if its answer states anything that the passage does not bear out, other than a contradiction that the task asks for.
Grade the card. Give your reason in one sentence, then end with "Verdict: PASS" or "Verdict: FAIL".`,
    summarization:
      'The question starts with "Summarize" and names the main subject. The answer gives its key points.',
    vocabulary:
      'The question starts with "What is meant by" and names one specialist term or acronym. The answer defines it.',
    inference:
      'The question reads "Given that (one stated fact), does it follow that (a conclusion)?" ' +
      '{% if supports %}The conclusion follows. The answer starts with "Yes"' +
      '{% else %}The conclusion does not follow. The answer starts with "No"{% endif %} and explains.',
    commonsense:
      'The question starts with "Why" and asks about one rule or practice. The answer gives cause and effect.',
    paraphrase:
      'The question starts with {% if supports %}"Say in other words:"{% else %}"Write the opposite of:"{% endif %} and quotes one sentence. ' +
      "The answer is a new sentence that {% if supports %}means the same{% else %}contradicts it{% endif %}.",
    completion: [
      "Continue this excerpt.",
      "Write what comes next.",
      "Finish the following excerpt.",
      "This excerpt breaks off. Supply the rest.",
    ].join("\n"),
  };
}

const USUAL = { categories: [...CATEGORIES], attempts: 3, dropWholeChunk: false, maxTokens: 512 };
const ARMY = promptsFor("a U.S. Army publication", "a soldier");

export const PRESET_NAMES = ["army", "general", "paper"] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

export const PRESETS: Record<PresetName, { label: string; recipe: Recipe }> = {
  army: { label: "Army publications", recipe: { ...USUAL, prompts: ARMY } },
  general: {
    label: "Any field",
    recipe: { ...USUAL, prompts: promptsFor("a professional publication", "a newcomer to its field") },
  },
  paper: {
    label: "The TRACLM paper's rule",
    recipe: { ...USUAL, dropWholeChunk: true, prompts: ARMY },
  },
};
