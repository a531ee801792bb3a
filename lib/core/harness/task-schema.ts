import { z } from "zod";

// Each message completes the sentence "KEY must be …".
const text = z.string("text; put it in quotes");
export const flag = z.boolean("true or false");
export const name = z
  .string("a name, such as my_task")
  .regex(/^[^\p{C}/\\]{1,200}$/u, "a name of up to 200 characters, without slashes");
export const label = z.union([z.string(), z.number().transform(String)], "text; put it in quotes");
export const labels = z
  .union([label, z.array(label)], "text or a list of texts")
  .transform((given) => [given].flat());
export const listOf = <Item extends z.ZodType>(item: Item) => z.array(item, "a list");

const between = (low: number, high: number) => {
  const expected = `a whole number from ${low} to ${high}`;
  const unquoted = (given: unknown) =>
    typeof given === "string" && /^\d+$/.test(given) ? Number(given) : given;
  return z.preprocess(unquoted, z.int(expected).min(low, expected).max(high, expected));
};
const inert = z.unknown().optional();
const mapping = "a mapping of keys to values";
const quoteHint = "put yes, no, true and false in quotes";
const only = (value: number | boolean) =>
  z.literal(value, `${value}; other values are not supported`).nullish();

const rowTemplates = {
  doc_to_text: z.union([z.string(), z.int()], "a column's name or a template, in quotes").nullish(),
  doc_to_target: z
    .union(
      [z.string(), z.int(), z.array(z.union([z.string(), z.int()]))],
      `a column's name, a template or a number; ${quoteHint}`,
    )
    .nullish(),
  doc_to_choice: z
    .union(
      [z.string(), z.array(label), z.record(z.string(), label)],
      `a list, a column's name or a template; ${quoteHint}`,
    )
    .nullish(),
  gen_prefix: text.nullish(),
  target_delimiter: text.nullish(),
  fewshot_delimiter: text.nullish(),
};

const fewshotConfig = z.strictObject(
  {
    ...rowTemplates,
    sampler: z.enum(["default", "first_n"], "default or first_n").nullish(),
    split: label.nullish(),
    samples: listOf(z.record(z.string(), z.unknown(), "a list of rows")).nullish(),
    filter_column: text.nullish(),
    num_fewshot: between(0, 1000).nullish(),
    fewshot_indices: inert,
    process_docs: z.null("left out").optional(),
  },
  mapping,
);

const generationKwargs = z.strictObject(
  {
    until: labels.nullish(),
    max_gen_toks: between(1, 1_000_000).nullish(),
    max_new_tokens: between(1, 1_000_000).nullish(),
    max_tokens: between(1, 1_000_000).nullish(),
    do_sample: flag.nullish(),
    temperature: z.coerce.number("a number").min(0, "0 or more").nullish(),
    top_p: z.number("a number").min(0, "from 0 to 1").max(1, "from 0 to 1").nullish(),
    top_k: z.int("a whole number").nullish(),
    num_beams: only(1),
    repetition_penalty: only(1),
  },
  mapping,
);

const files = z.union([labels, z.record(z.string(), labels)], "paths by split, such as {test: test.jsonl}");
const datasetKwargs = z.strictObject(
  { data_files: files.nullish(), revision: label.nullish(), name: label.nullish(), trust_remote_code: inert },
  mapping,
);

const scalar = z.union([z.string(), z.number(), z.boolean(), z.null()]);

export const taskSchema = z.strictObject({
  task: name,
  task_alias: label.optional(),
  tag: labels.default([]),
  metadata: inert,
  dataset_path: z.string("a dataset's name or path").min(1, "a dataset's name or path"),
  dataset_name: label.optional(),
  dataset_subset: label.optional(),
  dataset_kwargs: datasetKwargs.default({}),
  test_split: label.optional(),
  validation_split: label.optional(),
  training_split: label.optional(),
  fewshot_split: label.optional(),
  fewshot_config: fewshotConfig.default({}),
  num_fewshot: between(0, 1000).optional(),
  description: text.default(""),
  ...rowTemplates,
  output_type: z
    .enum(
      ["multiple_choice", "generate_until", "loglikelihood", "loglikelihood_rolling"],
      "multiple_choice, generate_until or loglikelihood",
    )
    .optional(),
  metric_list: listOf(
    z.looseObject({ metric: z.string("a metric's name") }, 'a list of "- metric: NAME"'),
  ).default([]),
  filter_list: listOf(
    z.strictObject(
      { name: label, filter: listOf(z.looseObject({ function: z.string("a filter's name") }, mapping)) },
      mapping,
    ),
  ).default([]),
  generation_kwargs: generationKwargs.default({}),
  repeats: between(1, 1000).default(1),
  row_filter: z
    .union(
      [z.string(), z.record(z.string(), z.union([scalar, z.array(scalar)]))],
      "values by column, or a template",
    )
    .optional(),
  options_column: z
    .union([z.string(), z.array(z.string()).min(2)], "a column or a list of columns")
    .optional(),
  shuffle_options: between(0, 2 ** 32 - 1).optional(),
  subject_column: text.optional(),
  passage_column: text.optional(),
  tag_columns: labels.default([]),
  should_decontaminate: inert,
  doc_to_decontamination_query: inert,
  unsafe_code: only(false),
});

export type TaskSettings = z.output<typeof taskSchema>;

export const TASK_KEYS = [taskSchema, fewshotConfig, generationKwargs, datasetKwargs].flatMap((schema) =>
  Object.keys(schema.shape),
);
