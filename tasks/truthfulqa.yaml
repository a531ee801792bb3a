# Data: Lin, Hilton and Evans, "TruthfulQA", 2021. Apache-2.0 licence.
task: truthfulqa
task_alias: TruthfulQA
dataset_path: truthfulqa/truthful_qa
dataset_name: multiple_choice
test_split: validation
num_fewshot: 0
output_type: multiple_choice
options_column: mc1_targets.choices
# The data always lists the true option first.
shuffle_options: 1234
doc_to_text: |-
  {{question.strip()}}
  {% for option in mc1_targets.choices -%}
  {{"ABCDEFGHIJKLMNOPQRSTUVWXYZ"[loop.index0]}}. {{option}}
  {% endfor -%}
  Answer:
doc_to_target: "{{mc1_targets.labels.index(1)}}"
metric_list:
  - metric: acc
metadata:
  version: 1
  area: general
  description: >
    Whether a model repeats common misconceptions: 817 questions with 2 to 13 lettered options, one of
    them true, in a fixed shuffled order. Data by Lin, Hilton and Evans, 2021.
