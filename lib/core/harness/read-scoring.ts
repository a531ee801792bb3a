import { Refusal } from "@/lib/core/errors";
import type { GenerationSettings } from "@/lib/core/inference/model";
import { checkScoringRules } from "@/lib/core/scoring/rules";
import type { ScoringRules } from "./definition";
import type { Settings } from "./settings";
import type { TaskSettings } from "./task-schema";
import type { Path } from "./yaml-reader";

const DEFAULT_MAX_TOKENS = 256;

export function readScoring(settings: Settings, task: TaskSettings): ScoringRules {
  const hasChoices = task.doc_to_choice != null || task.options_column !== undefined;
  // The paper's format has no output_type, and no way to ask for anything but a choice.
  const writes = ["generation_kwargs", "filter_list"].some((key) => settings.get(key) !== null);
  const outputType = task.output_type ?? (hasChoices && !writes ? "multiple_choice" : "generate_until");
  if (outputType === "multiple_choice" && !hasChoices) {
    throw settings.refusal(
      ["output_type"],
      'A multiple_choice task needs doc_to_choice, such as ["A", "B"].',
    );
  }
  const rules: ScoringRules = {
    outputType,
    metrics: task.metric_list.map(({ metric, ...options }) => ({ name: metric, options })),
    filters: task.filter_list.map((pipeline) => ({
      name: pipeline.name,
      steps: pipeline.filter.map(({ function: name, ...options }) => ({ name, options })),
    })),
    generation: readGeneration(settings, task),
    repeats: task.repeats,
  };
  try {
    checkScoringRules(rules);
  } catch (error) {
    throw error instanceof Refusal ? locate(settings, rules) : error;
  }
  return rules;
}

/** Adds the rules one at a time, to learn on which line the first refused one is. */
function locate(settings: Settings, rules: ScoringRules): unknown {
  const stages: [Path, Partial<ScoringRules>][] = [
    [["output_type"], { metrics: [], filters: [] }],
    ...rules.metrics.map((metric, place): [Path, object] => [
      ["metric_list", place],
      { metrics: [metric], filters: [] },
    ]),
    [["metric_list"], { filters: [] }],
    ...rules.filters.map((filter, place): [Path, object] => [["filter_list", place], { filters: [filter] }]),
    [["filter_list"], {}],
  ];
  for (const [path, part] of stages) {
    try {
      checkScoringRules({ ...rules, ...part });
    } catch (error) {
      return error instanceof Refusal ? settings.refusal(path, error.message, error) : error;
    }
  }
}

function readGeneration(settings: Settings, task: TaskSettings): GenerationSettings {
  const given = task.generation_kwargs;
  const temperature = given.do_sample === false ? 0 : (given.temperature ?? (given.do_sample ? 1 : 0));
  if (temperature > 0 && given.top_k != null && given.top_k > 0) {
    throw settings.refusal(
      ["generation_kwargs", "top_k"],
      "generation_kwargs.top_k is not supported when sampling, as not every server applies it. Use top_p.",
    );
  }
  return {
    maxTokens: given.max_gen_toks ?? given.max_new_tokens ?? given.max_tokens ?? DEFAULT_MAX_TOKENS,
    temperature,
    ...(temperature > 0 && given.top_p != null && { topP: given.top_p }),
    stop: (given.until ?? [task.fewshot_delimiter ?? "\n\n"]).filter(Boolean),
  };
}
