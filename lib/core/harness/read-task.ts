import { str, toJson } from "@/lib/core/python/print";
import { itemsOf, type Value, ValueError } from "@/lib/core/python/values";
import { compileTemplate } from "@/lib/core/template/template";
import {
  AREAS,
  type Area,
  type DatasetReference,
  type ExampleRules,
  type OptionRules,
  type RowTemplates,
  type TaskDefinition,
} from "./definition";
import { inferOptionSource } from "./option-sources";
import { readScoring } from "./read-scoring";
import { pathText, type Settings } from "./settings";
import { TASK_KEYS, type TaskSettings, taskSchema } from "./task-schema";

const ROW_TEMPLATE_KEYS = ["doc_to_text", "doc_to_target", "doc_to_choice", "gen_prefix"];
const TEMPLATE_PATHS: [string, ...string[]][] = [
  ["description"],
  ["row_filter"],
  ...ROW_TEMPLATE_KEYS.flatMap((key): [string, ...string[]][] => [[key], ["fewshot_config", key]]),
];

export function readTask(written: Settings): TaskDefinition {
  const settings = asTyped(written);
  settings.refuseFunctions();
  const task = settings.check(taskSchema, TASK_KEYS);
  checkTemplates(settings);
  const scoring = readScoring(settings, task);
  const scoredSplit = task.test_split ?? task.validation_split;
  if (scoredSplit === undefined) {
    throw settings.refusal([], "test_split is missing. Name the split whose rows are scored, such as test.");
  }
  const fewshot = task.fewshot_config;
  const namedSplit = fewshot.split ?? task.fewshot_split;
  const inline = namedSplit === undefined && fewshot.samples != null;
  const templates = readTemplates(settings, task);
  const examples: ExampleRules = {
    sampler: fewshot.sampler ?? "default",
    filterColumn: fewshot.filter_column ?? null,
    samples: inline ? itemsOf(settings.get("fewshot_config", "samples")).map(toJson) : null,
    drawsSpare: namedSplit === task.test_split,
    templates: readExampleTemplates(settings, task, templates),
  };
  return {
    name: task.task,
    title: task.task_alias ?? null,
    summary: metadataText(settings, "description"),
    version: metadataText(settings, "version"),
    area: readArea(settings),
    tags: task.tag,
    dataset: readDataset(settings, task),
    scoredSplit,
    exampleSplit: inline ? null : (namedSplit ?? task.training_split ?? task.validation_split ?? scoredSplit),
    shots: agreed(
      settings,
      ["num_fewshot", "fewshot_config.num_fewshot"],
      [task.num_fewshot, fewshot.num_fewshot],
    ),
    layout: {
      targetDelimiter: task.target_delimiter ?? " ",
      exampleTargetDelimiter: fewshot.target_delimiter ?? task.target_delimiter ?? " ",
      exampleDelimiter: fewshot.fewshot_delimiter ?? task.fewshot_delimiter ?? "\n\n",
    },
    scoring,
    description: task.description,
    templates,
    examples,
    options: readOptions(settings, task, templates),
    rowFilter: readRowFilter(settings.get("row_filter")),
    subjectColumn: task.subject_column ?? null,
    tagColumns: task.tag_columns,
    passageColumn: task.passage_column ?? null,
  };
}

/** A task copied from the paper has lost the indentation under `fewshot_config`, and has ␣ for a space. */
function asTyped(printed: Settings): Settings {
  let settings = printed;
  const strays = ["sampler", "filter_column"].filter((key) => settings.get(key) !== null);
  if (strays.length > 0 && settings.get("fewshot_config") === null) {
    const config = new Map(strays.map((key) => [key, settings.get(key)]));
    settings = settings.without(...strays).replacing("fewshot_config", config);
  }
  const text = settings.get("doc_to_text");
  if (typeof text !== "string" || settings.get("output_type") !== null) return settings;
  return settings.replacing("doc_to_text", text.replaceAll("␣", " "));
}

/** The paper writes `metadata` as a list of mappings, lm-evaluation-harness as one mapping. */
export function metadataText(settings: Settings, key: string): string | null {
  const values = [settings.get("metadata")]
    .flat()
    .map((entry) => (entry instanceof Map ? entry.get(key) : null));
  const value = values.findLast((found) => found != null);
  return value == null ? null : str(value).trim();
}

function readArea(settings: Settings): Area | null {
  const written = metadataText(settings, "area")?.toLowerCase();
  const area = AREAS.find((known) => known === written);
  if (written && !area) throw settings.refusal(["metadata"], "metadata.area must be domain or general.");
  return area ?? null;
}

function checkTemplates(settings: Settings): void {
  for (const path of TEMPLATE_PATHS) {
    const source = settings.get(...path);
    try {
      if (typeof source === "string") compileTemplate(source);
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      throw settings.refusal(
        path,
        `The template in ${pathText(path)} cannot be used: ${error.message}.`,
        error,
      );
    }
  }
}

/** The value of a setting that has several spellings. */
function agreed<Given>(
  settings: Settings,
  keys: string[],
  values: (Given | null | undefined)[],
): Given | null {
  const given = keys.filter((_, place) => values[place] != null);
  if (new Set(values.filter((value) => value != null)).size > 1) {
    throw settings.refusal(given[0]?.split(".") ?? [], `${given.join(" and ")} differ. Keep one of them.`);
  }
  return values.find((value) => value != null) ?? null;
}

function readDataset(settings: Settings, task: TaskSettings): DatasetReference {
  const { data_files: files, revision, name } = task.dataset_kwargs;
  const keys = ["dataset_name", "dataset_subset", "dataset_kwargs.name"];
  return {
    path: task.dataset_path,
    subset: agreed(settings, keys, [task.dataset_name, task.dataset_subset, name]),
    revision: revision ?? null,
    dataFiles: Array.isArray(files) ? { train: files } : (files ?? null),
  };
}

function readTemplates(settings: Settings, task: TaskSettings): RowTemplates {
  const { doc_to_text: text, doc_to_target: target } = task;
  if (text == null)
    throw settings.refusal([], 'doc_to_text is missing. Give the prompt, such as "{{question}}".');
  if (target == null)
    throw settings.refusal([], "doc_to_target is missing. Name the column that holds the key.");
  return {
    text,
    target,
    choices: choicesOf(settings.get("doc_to_choice")),
    replyPrefix: task.gen_prefix ?? null,
  };
}

function readExampleTemplates(settings: Settings, task: TaskSettings, main: RowTemplates): RowTemplates {
  const own = task.fewshot_config;
  return {
    text: own.doc_to_text ?? main.text,
    target: own.doc_to_target ?? main.target,
    choices: choicesOf(settings.get("fewshot_config", "doc_to_choice")) ?? main.choices,
    replyPrefix: own.gen_prefix === undefined ? main.replyPrefix : own.gen_prefix,
  };
}

function choicesOf(given: Value): RowTemplates["choices"] {
  if (given instanceof Map) return [...given.values()].map(str);
  return Array.isArray(given) ? given.map(str) : typeof given === "string" ? given : null;
}

function readOptions(settings: Settings, task: TaskSettings, templates: RowTemplates): OptionRules | null {
  const source = task.options_column ?? inferOptionSource(templates);
  const shuffleSeed = task.shuffle_options ?? null;
  if (shuffleSeed !== null && (source === null || task.fewshot_config.doc_to_target != null)) {
    const reason =
      source === null
        ? "needs options_column, the column that holds the options"
        : "cannot be used with fewshot_config.doc_to_target, whose answers would name the unshuffled options";
    throw settings.refusal(["shuffle_options"], `shuffle_options ${reason}.`);
  }
  return source === null ? null : { source, shuffleSeed };
}

function readRowFilter(given: Value): TaskDefinition["rowFilter"] {
  if (!(given instanceof Map)) return typeof given === "string" ? given : null;
  return Object.fromEntries([...given].map(([column, kept]) => [str(column), [kept].flat().map(str)]));
}
