import { type Dict, fromPlain } from "@/lib/core/python/values";
import type { ScoringRules, TaskDefinition } from "./definition";
import { renderExamples } from "./prompt";
import { type BuildOptions, type BuiltQuestion, createQuestionBuilder } from "./question-builder";
import { writeYaml } from "./yaml-writer";

export interface HarnessExport {
  name: string;
  taskFile: { name: string; text: string };
  dataFileName: string;
  /** The data file's text for one scored row: a line, or nothing. Call it for every row, in order. */
  dataLine(rowJson: string, position: number): string;
  /** What to run in the folder that holds both files. */
  command: string;
  /** The task's metrics that lm-evaluation-harness has no built-in for. */
  omittedMetrics: string[];
}

/** A task's or group's name in lm-evaluation-harness, which has an `mmlu` of its own. */
export const harnessName = (name: string) => `milbench_${name.replace(/[^\w-]/g, "_")}`;

const OWN_METRICS = ["mc2", "numeric_match", "token_f1", "judge"];
/** These take one right choice; the others also take a list. */
const ONE_KEY_METRICS = ["f1", "mcc", "brier_score"];

/**
 * A task as two files that lm-evaluation-harness runs with the same prompts. Every prompt is written out,
 * examples included, so that row filters, shuffles and examples by subject need no Python there.
 */
export function exportForHarness(
  definition: TaskDefinition,
  options: Omit<BuildOptions, "rotate">,
): HarnessExport {
  const { scoring, layout } = definition;
  const name = harnessName(definition.name);
  const dataFileName = `${name}.jsonl`;
  const command = `lm_eval --include_path . --tasks ${name} --model MODEL`;
  const omittedMetrics = scoring.metrics
    .map((step) => step.name)
    .filter((metric) => OWN_METRICS.includes(metric));
  const settings = {
    task: name,
    task_alias: definition.title ?? definition.name,
    dataset_path: "json",
    dataset_kwargs: { data_files: { test: dataFileName } },
    test_split: "test",
    num_fewshot: 0,
    description: "preamble",
    doc_to_text: "text",
    doc_to_choice: scoring.outputType === "multiple_choice" ? "choices" : undefined,
    doc_to_target: "target",
    gen_prefix: definition.templates.replyPrefix ? "reply_prefix" : undefined,
    target_delimiter: layout.targetDelimiter,
    ...scoringSettings(scoring),
    metadata: { version: definition.version ?? "1" },
  };
  const notes = [`In this folder, run: ${command}`];
  if (options.shots > 0) notes.push(`Each row's text already holds its ${options.shots} examples.`);
  if (omittedMetrics.length > 0)
    notes.push(`Left out, as only MilBench has them: ${omittedMetrics.join(", ")}`);
  const text = notes.map((note) => `# ${note}\n`).join("") + writeYaml(fromPlain(settings) as Dict);
  const build = createQuestionBuilder(definition, { ...options, rotate: false });
  const dataLine = (rowJson: string, position: number) =>
    build(rowJson, position)
      .map((built) => `${JSON.stringify({ ...columnsOf(definition, built), source_row: rowJson })}\n`)
      .join("");
  return { name, taskFile: { name: `${name}.yaml`, text }, dataFileName, dataLine, command, omittedMetrics };
}

function columnsOf({ layout, scoring }: TaskDefinition, { prefix, question }: BuiltQuestion) {
  const { keys, targets, sharedContinuation } = question;
  const examples = renderExamples(layout, prefix.examples);
  const common = {
    position: question.position,
    subject: question.subject ?? "",
    reply_prefix: question.replyPrefix ?? "",
    // The multi_choice_regex filter reads the options' texts from a column of this name.
    choices: (scoring.outputType === "multiple_choice" ? question.choices : question.options) ?? [],
  };
  if (sharedContinuation !== undefined) {
    return { ...common, preamble: prefix.preamble + examples, text: keys[0], target: sharedContinuation };
  }
  const oneKey = scoring.metrics.some(({ name }) => ONE_KEY_METRICS.includes(name));
  const target = {
    multiple_choice: oneKey ? keys[0] : keys,
    generate_until: targets,
    loglikelihood: targets[0],
    loglikelihood_rolling: targets[0],
  }[scoring.outputType];
  return { ...common, preamble: prefix.preamble, text: examples + question.text, target };
}

function scoringSettings({ outputType, metrics, filters, generation, repeats }: ScoringRules) {
  const shared = metrics.filter(({ name }) => !OWN_METRICS.includes(name));
  const pipelines = filters.map(({ name, steps }) => ({
    name,
    filter: steps.map((step) => ({ function: step.name, ...step.options })),
  }));
  const generationKwargs = {
    until: generation.stop,
    max_gen_toks: generation.maxTokens,
    do_sample: generation.temperature > 0,
    temperature: generation.temperature,
    top_p: generation.topP,
  };
  return {
    output_type: outputType,
    ...(outputType === "generate_until" && { generation_kwargs: generationKwargs, repeats }),
    ...(pipelines.length > 0 && { filter_list: pipelines }),
    ...(shared.length > 0 && {
      metric_list: shared.map(({ name, options }) => ({ metric: name, ...options })),
    }),
  };
}
