task: catb
task_alias: Combined Army Test Bank
dataset_path: catb
test_split: test
fewshot_split: dev
fewshot_config:
  sampler: first_n
tag_columns: [course, level]
output_type: multiple_choice
doc_to_text: |-
  {{question.strip()}}
  {% for option in choices -%}
  {{"ABCDEFGHIJKLMNOPQRSTUVWXYZ"[loop.index0]}}. {{option}}
  {% endfor -%}
  Answer:
options_column: choices
doc_to_target: answer
metric_list:
  - metric: acc
metadata:
  version: 1
  area: domain
  description: >
    Exam questions from Army schools, also scored by course and by level. The top-five rule reads the first
    token as an option's letter. Your site supplies the data: a dataset named catb whose test split has
    question, choices (a list), answer (the right choice, from 0), course and level.
