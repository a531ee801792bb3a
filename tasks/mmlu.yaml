# Data: Hendrycks et al., "Measuring Massive Multitask Language Understanding", 2020. MIT licence.
task: mmlu
task_alias: MMLU
dataset_path: cais/mmlu
dataset_name: all
test_split: test
fewshot_split: dev
fewshot_config:
  sampler: first_n
  filter_column: subject
num_fewshot: 5
output_type: multiple_choice
doc_to_text: |-
  {{question.strip()}}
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
  area: general
  description: >
    General knowledge: 14,042 four-option exam questions in 57 subjects, each asked after five solved
    examples from its own subject. Data by Hendrycks et al., 2020.
