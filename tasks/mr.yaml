# The task is one of MilGLUE's (Hallapy et al.). Its data is close-hold and does not ship.
task: mr
task_alias: Masked Reasoning
dataset_path: mr
test_split: test
fewshot_split: dev
fewshot_config:
  sampler: first_n
output_type: multiple_choice
doc_to_text: |-
  Sentence: {{sentence.strip()}}
  Which word belongs in place of [MASK]?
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
    Choosing the word that is hidden in a sentence of military text. The top-five rule reads the first token
    as an option's letter. Your site supplies the data: a dataset named mr whose test split has sentence
    (with [MASK] for the hidden word), choices (a list) and answer (the right choice, from 0).
