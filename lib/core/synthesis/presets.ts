import { CATEGORIES } from "./categories";
import type { Prompts, Recipe } from "./recipe";

// Both frames open with the passage, so that a server computes it once for all of a chunk's calls.
const PASSAGE = `<passage>
{{ passage }}
</passage>`;

function promptsFor(source: string, reader: string): Prompts {
  return {
    generator: `${PASSAGE}

The passage above is from ${source}. Write one study question and its answer for ${reader}.

{{ task }}

Rules:
- Use only facts from the passage. Keep its terms, acronyms and numbers exactly.
- The reader will never see the passage. Name the subject in the question, and never mention "the passage" or "the text".
- Answer in full sentences.
{% if reason %}
An earlier try was rejected. Avoid its fault: {{ reason }}
{% endif %}
Reply in exactly this form, with nothing before or after:
Question: ...
Answer: ...`,
    judge: `${PASSAGE}

A writer was given the passage above and this task: {{ task }}

The writer's question: {{ question }}
The writer's answer: {{ answer }}

Pass the pair only if all of these hold:
1. It does what the task asks.
2. The question makes sense to someone who has not seen the passage.
3. The answer answers the question, and the passage bears it out, except where the task asks for a contradiction.

Reply in exactly this form:
Reason: one sentence
Verdict: PASS or FAIL`,
    summarization: "Ask for a summary of the main subject, and answer with its key points.",
    vocabulary:
      "Choose one specialist term or acronym, ask what it means, and answer with its meaning and use.",
    inference:
      "State a premise and a hypothesis in the question, and ask whether the premise entails the hypothesis. " +
      "{% if supports %}Choose a hypothesis that follows, and answer yes with the reason." +
      "{% else %}Choose a hypothesis that does not follow, and answer no with the reason.{% endif %}",
    commonsense:
      "Ask why something is done, or what would follow if it were not, and answer with the cause and effect.",
    paraphrase:
      "Quote one statement in the question, and ask for a sentence that " +
      "{% if supports %}says the same in other words{% else %}contradicts it{% endif %}. Answer with that sentence.",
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
