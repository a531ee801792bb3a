import { type Dict, fromPlain } from "@/lib/core/python/values";
import { LETTERS } from "./option-sources";
import { writeYaml } from "./yaml-writer";

export interface BankTask {
  name: string;
  /** The stored dataset: rows of `{question, choices, answer}` in split `test`, and examples in `dev`. */
  dataset: string;
  shots: number;
  tagColumns: string[];
  shuffle?: boolean;
}

const LETTERED_QUESTION = `{{question | trim}}
{% for option in choices %}{{'${LETTERS.join("")}'[loop.index0]}}. {{option}}
{% endfor %}Answer:`;

/** The task file of a question bank whose questions have 2 to 26 options. */
export function bankTaskSource({ name, dataset, shots, tagColumns, shuffle }: BankTask): string {
  const examples = { fewshot_split: "dev", fewshot_config: { sampler: "first_n" } };
  const settings = {
    task: name,
    dataset_path: dataset,
    test_split: "test",
    ...(shots > 0 && examples),
    num_fewshot: shots,
    ...(tagColumns.length > 0 && { tag_columns: tagColumns }),
    output_type: "multiple_choice",
    options_column: "choices",
    ...(shuffle && { shuffle_options: 1234 }),
    doc_to_text: LETTERED_QUESTION,
    doc_to_target: "answer",
    metric_list: [{ metric: "acc" }],
    metadata: { area: "domain" },
  };
  return writeYaml(fromPlain(settings) as Dict);
}
