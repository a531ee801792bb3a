import { Refusal } from "@/lib/core/errors";
import { str } from "@/lib/core/python/print";
import type { Dict } from "@/lib/core/python/values";
import type { TaskDefinition } from "./definition";
import { type Candidate, createExamplePicker } from "./example-picker";
import { Columns, type Field, inRow, parseRow } from "./fields";
import { compilePassage } from "./passage";
import type { Example, PromptPrefix, Question } from "./question";
import { remembered } from "./remembered";
import { compileRowFilter } from "./row-filter";
import { identityOf, RowReader } from "./row-reader";
import { optionalText } from "./row-renderer";

export interface BuildOptions {
  shots: number;
  rotate: boolean;
  /** The scored split's columns. */
  columns: string[];
  /** The whole example split as JSON text; empty with no shots, or when the file holds its examples. */
  exampleRows: string[];
}

export interface BuiltQuestion {
  prefix: PromptPrefix;
  question: Question;
}

/** Called once for each row, in the split's order. It gives nothing for a row that the task leaves out. */
export type QuestionBuilder = (rowJson: string, position: number) => BuiltQuestion[];

/** Random examples give each row a prefix of its own, which must not pile up in memory. */
const MAX_KEPT_PREFIXES = 10_000;

/** A run's number of examples overrides the file's, unless the file says 0. */
export function shotsFor(definition: TaskDefinition, requested?: number): number {
  return definition.shots === 0 ? 0 : (requested ?? definition.shots ?? 0);
}

/** Why the task's options cannot be rotated, or null if they can. */
export function rotationRefusal({ name, options, templates, scoring }: TaskDefinition): string | null {
  if (scoring.outputType.startsWith("loglikelihood") || (!options && templates.choices === null)) {
    return `${name} has no options to rotate.`;
  }
  if (options) return null;
  return `${name} does not show a list of options in its prompt, or does not say where they are. If it shows them, set options_column in its task file.`;
}

export function createQuestionBuilder(definition: TaskDefinition, options: BuildOptions): QuestionBuilder {
  const refusal = options.rotate && rotationRefusal(definition);
  if (refusal) throw new Refusal("invalid", refusal);
  const columns = new Columns(options.columns);
  const reader = new RowReader(definition, columns);
  const keeps = compileRowFilter(definition.rowFilter, columns);
  const prefixOf = createPrefixer(definition, options, { columns, reader, keeps });
  const groupsOf = compileGroups(definition, columns);
  const passageOf = compilePassage(definition, columns);
  const where = `split "${definition.scoredSplit}" in ${definition.name}`;

  return (rowJson, position) =>
    inRow(where, position, () => {
      const row = parseRow(rowJson, columns.names);
      if (!keeps(row)) return [];
      const written = reader.asWritten(row);
      const prefix = prefixOf(row, identityOf(written));
      const groups = { ...groupsOf(row), ...passageOf(row) };
      return reader
        .variants(row, written, position, options.rotate)
        .map((wording, variant) => ({ prefix, question: { position, variant, ...groups, ...wording } }));
    });
}

function createPrefixer(
  definition: TaskDefinition,
  { shots, exampleRows }: BuildOptions,
  { columns, reader, keeps }: { columns: Columns; reader: RowReader; keeps: Field<boolean> },
) {
  const { samples } = definition.examples;
  const pool = samples
    ? { name: `fewshot_config.samples in ${definition.name}`, rows: samples, keeps: () => true }
    : { name: `split "${definition.exampleSplit}" in ${definition.name}`, rows: exampleRows, keeps };
  const pick = createExamplePicker(definition.examples, shots, pool, columns);
  const description = optionalText(columns, "description", definition.description);
  const identityOfExample = remembered(({ row }: Candidate) => reader.identity(row));
  const exampleOf = remembered<Candidate, Example>(({ row, position }) =>
    inRow(pool.name, position, () => reader.example(row, position)),
  );
  const prefixes = new Map<string, PromptPrefix>();

  return (row: Dict, identity: string): PromptPrefix => {
    const chosen = pick(row, (candidate) => identityOfExample(candidate) === identity);
    const preamble = description(row);
    const key = `${chosen.map(({ position }) => position).join()}:${preamble}`;
    const prefix = prefixes.get(key) ?? { preamble, examples: chosen.map(exampleOf) };
    if (prefixes.size < MAX_KEPT_PREFIXES) prefixes.set(key, prefix);
    return prefix;
  };
}

function compileGroups(
  definition: TaskDefinition,
  columns: Columns,
): Field<Pick<Question, "subject" | "tags">> {
  const { examples, subjectColumn, tagColumns } = definition;
  const usual = ["subject", "category"].flatMap((name) =>
    columns.names.filter((column) => column.toLowerCase() === name),
  );
  const name = examples.filterColumn ?? subjectColumn ?? usual[0];
  const subject = name === undefined ? () => null : columns.column("subject_column", name);
  const tags = tagColumns.map((tag) => [tag, columns.column("tag_columns", tag)] as const);
  const label = (field: Field, row: Dict) => str(field(row) ?? "").trim();
  return (row) => {
    const groups = { subject: label(subject, row) || null };
    if (tags.length === 0) return groups;
    const values = tags.map(([tag, column]) => [tag, label(column, row)]);
    return { ...groups, tags: Object.fromEntries(values.filter(([, value]) => value)) };
  };
}
