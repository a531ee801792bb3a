import { Refusal } from "@/lib/core/errors";
import { type Value, ValueError } from "@/lib/core/python/values";
import { seededRandom } from "@/lib/core/stats/random";
import { compileTemplate, type Template } from "@/lib/core/template/template";
import { CATEGORIES, type Category, needsModel, type Pair, pairId } from "./categories";
import { checksFor } from "./checks";
import { type Assignment, type Authors, generateAndJudge, type Result } from "./generate-and-judge";
import { readPair } from "./read-reply";
import type { Prompts, Recipe } from "./recipe";

export interface Source {
  id: number;
  /** The publication and heading that it stands under. */
  origin: string;
  text: string;
}

const CUTS = [0.25, 0.5, 0.75];
const FEWEST_WORDS = 8;
const UNREADABLE = {
  cut_off: "It was too long, and was cut off.",
  format: 'It was not one "Question:" line followed by one "Answer:" line.',
};
/** The part of a pair that departs from the source when `supports` is false. */
const INVENTS: Partial<Record<Category, keyof Pair>> = { inference: "question", paraphrase: "answer" };

function complete(text: string, requests: string[], random: () => number): Pair {
  const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)] as Item;
  const starts = [...text.matchAll(/\S+/g)].map((word) => word.index);
  const cut = starts[Math.round(starts.length * pick(CUTS))];
  return { question: `${pick(requests)}\n\n${text.slice(0, cut).trim()}`, answer: text.slice(cut).trim() };
}

function createRenderer(prompts: Prompts) {
  const compiled = new Map<string, Template>();
  return (name: keyof Prompts, variables: Record<string, Value>): string => {
    try {
      const template = compiled.get(name) ?? compileTemplate(prompts[name]);
      compiled.set(name, template);
      return template(new Map(Object.entries(variables)));
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      throw badPrompt(
        name,
        `cannot be used: ${error.message}. It may use ${Object.keys(variables).join(", ")}.`,
      );
    }
  };
}

function badPrompt(name: keyof Prompts, problem: string): Refusal {
  return new Refusal("invalid", `The ${name} prompt ${problem}`, { details: { field: `prompts.${name}` } });
}

function createAssigner(prompts: Prompts) {
  const render = createRenderer(prompts);
  return (passage: string, category: Category, supports: boolean): Assignment<Pair> => {
    const task = render(category, { supports });
    const check = checksFor(passage, supports ? undefined : INVENTS[category]);
    return {
      generatorPrompt: (reason) => render("generator", { passage, category, task, reason }),
      read(reply) {
        const draft = readPair(reply);
        if (typeof draft === "string") return { reason: draft, detail: UNREADABLE[draft] };
        return check(draft) ?? { draft };
      },
      judgePrompt: (pair) => render("judge", { passage, category, task, ...pair }),
    };
  };
}

/** Refuses a prompt that does not render, or that would leave a model without what it must see. */
export function checkPrompts(prompts: Prompts): void {
  const assign = createAssigner(prompts);
  const mark = (variable: string) => `\uE000${variable}\uE000`;
  function requireIn(name: keyof Prompts, prompt: string, variables: string[]) {
    const lacking = variables.find((variable) => !prompt.includes(mark(variable)));
    if (lacking) throw badPrompt(name, `must contain {{ ${lacking} }}.`);
  }
  for (const category of CATEGORIES.filter(needsModel)) {
    for (const supports of [true, false]) {
      const { generatorPrompt, judgePrompt } = assign(mark("passage"), category, supports);
      for (const reason of ["", "A reason."]) requireIn("generator", generatorPrompt(reason), ["passage"]);
      const judging = judgePrompt({ question: mark("question"), answer: mark("answer") });
      requireIn("judge", judging, ["passage", "question", "answer"]);
    }
  }
}

/** Gives a function that makes one category's pair from a chunk. Its random choices follow from the chunk. */
export function createConverter({ prompts, attempts }: Recipe, authors: Authors) {
  const assign = createAssigner(prompts);
  const requests = prompts.completion.split("\n").flatMap((line) => line.trim() || []);
  return async ({ id, origin, text }: Source, category: Category): Promise<Result<Pair>> => {
    if (text.trim().split(/\s+/, FEWEST_WORDS).length < FEWEST_WORDS) {
      return { rejections: [{ reason: "too_short", detail: `It has fewer than ${FEWEST_WORDS} words.` }] };
    }
    const random = seededRandom(pairId(id, category));
    if (!needsModel(category)) {
      return { passed: { draft: complete(text, requests, random), verdict: "" }, rejections: [] };
    }
    return generateAndJudge(assign(`${origin}\n\n${text}`, category, random() < 0.5), authors, attempts);
  };
}
