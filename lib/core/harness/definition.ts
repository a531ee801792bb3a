import type { GenerationSettings } from "@/lib/core/inference/model";

export type OutputType = "multiple_choice" | "generate_until" | "loglikelihood" | "loglikelihood_rolling";

export const AREAS = ["domain", "general"] as const;
export type Area = (typeof AREAS)[number];

/** Where a task's rows come from, in the task file's own terms. */
export interface DatasetReference {
  /** A Hub name, a local path, a stored dataset's name, or a format such as "json" with `dataFiles`. */
  path: string;
  subset: string | null;
  revision: string | null;
  /** File paths or globs by split. */
  dataFiles: Record<string, string[]> | null;
}

/** A metric or filter step by its lm-evaluation-harness name, with the keys written beside it. */
export interface NamedStep {
  name: string;
  options: Record<string, unknown>;
}

/** The part of a task that says how replies become scores. */
export interface ScoringRules {
  outputType: OutputType;
  /** As listed in the file; empty when it lists none. */
  metrics: NamedStep[];
  filters: { name: string; steps: NamedStep[] }[];
  generation: GenerationSettings;
  repeats: number;
}

/** What joins the parts of a prompt. */
export interface PromptLayout {
  targetDelimiter: string;
  /** Between an example's text and its answer; the same as `targetDelimiter` unless the file differs. */
  exampleTargetDelimiter: string;
  exampleDelimiter: string;
}

/** How a row becomes text. A string is a column's name or a template. */
export interface RowTemplates {
  text: string | number;
  target: string | number | (string | number)[];
  choices: string | string[] | null;
  replyPrefix: string | null;
}

export interface ExampleRules {
  sampler: "default" | "first_n";
  /** Examples have the question's own value in this column. */
  filterColumn: string | null;
  /** Rows written in the file, as JSON text. */
  samples: string[] | null;
  /** Whether lm-evaluation-harness draws one example too many here, in case it draws the question. */
  drawsSpare: boolean;
  templates: RowTemplates;
}

export interface OptionRules {
  /** The path of a list of option texts, or one path for each option. */
  source: string | string[];
  shuffleSeed: number | null;
}

/** A task file, checked and with its defaults filled in. Plain JSON: it is stored and hashed. */
export interface TaskDefinition {
  name: string;
  title: string | null;
  summary: string | null;
  /** The file's own `metadata.version`. */
  version: string | null;
  /** Which average the task counts in, beside the overall one. */
  area: Area | null;
  tags: string[];
  dataset: DatasetReference;
  scoredSplit: string;
  /** The split that examples are drawn from; null when they are written in the file. */
  exampleSplit: string | null;
  /** Null when the file does not say. A run may override it, unless it is 0. */
  shots: number | null;
  layout: PromptLayout;
  scoring: ScoringRules;
  description: string;
  templates: RowTemplates;
  examples: ExampleRules;
  /** Null when the prompt shows no options, or the file does not reveal where they come from. */
  options: OptionRules | null;
  /** The values to keep by column, or a template that prints True for the rows to keep. */
  rowFilter: Record<string, string[]> | string | null;
  subjectColumn: string | null;
  tagColumns: string[];
  passageColumn: string | null;
}
