task: doctrine-sample
task_alias: Army doctrine sample
dataset_path: json
dataset_kwargs:
  data_files:
    test: data/doctrine-sample/test.jsonl
    dev: data/doctrine-sample/dev.jsonl
test_split: test
fewshot_split: dev
fewshot_config:
  sampler: first_n
num_fewshot: 5
output_type: multiple_choice
description: "Questions on U.S. Army doctrine, each with the letter of its answer.\n\n"
doc_to_text: |-
  {{question}}
  A. {{choices[0]}}
  B. {{choices[1]}}
  C. {{choices[2]}}
  D. {{choices[3]}}
  Answer:
doc_to_choice: [A, B, C, D]
doc_to_target: answer
metric_list:
  - metric: acc
metadata:
  version: 1
  area: domain
  description: >
    40 four-option questions on five public field manuals: operations, training, leadership, health support
    and the law of war. Model-written and not reviewed by an instructor: use it to try MilBench, not to
    rank models.
