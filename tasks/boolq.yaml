# Data: Clark et al., "BoolQ", 2019, as packaged in SuperGLUE. CC BY-SA 3.0.
task: boolq
task_alias: BoolQ
dataset_path: aps/super_glue
dataset_name: boolq
# The test split has no public labels.
validation_split: validation
training_split: train
output_type: multiple_choice
doc_to_text: |-
  {{passage}}
  Question: {{question}}?
  Answer:
doc_to_choice: ["no", "yes"]
doc_to_target: label
metric_list:
  - metric: acc
metadata:
  version: 1
  area: general
  description: 3,270 yes-or-no questions, each about a short passage. Data by Clark et al., 2019.
