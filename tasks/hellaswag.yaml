# Data: Zellers et al., "HellaSwag", 2019. MIT licence.
task: hellaswag
task_alias: HellaSwag
dataset_path: Rowan/hellaswag
# The test split has no public labels.
validation_split: validation
training_split: train
output_type: multiple_choice
# Rows from wikiHow hold markup such as [title] and [step], which is removed.
doc_to_text: >-
  {{ (activity_label + ': ' + ctx_a + ' ' + ctx_b.capitalize())
  | trim | replace(' [title]', '. ') | regex_replace('\[.*?\]', '') | replace('  ', ' ') }}
doc_to_choice: >-
  {{ (endings | map('trim') | join('\n\0')
  | replace(' [title]', '. ') | regex_replace('\[.*?\]', '') | replace('  ', ' ')).split('\n\0') }}
doc_to_target: "{{label}}"
metric_list:
  - metric: acc
  - metric: acc_norm
metadata:
  version: 1
  area: general
  description: >
    10,042 everyday scenes, each with four endings, scored by the likelihood of each whole ending. Data by
    Zellers et al., 2019.
