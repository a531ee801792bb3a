# Data: Sakaguchi et al., "WinoGrande", Allen Institute for AI, 2019. CC BY.
task: winogrande
task_alias: WinoGrande
dataset_path: allenai/winogrande
dataset_name: winogrande_xl
# The test split has no public labels.
validation_split: validation
training_split: train
output_type: multiple_choice
# A number here makes each choice a context of its own, and the target their one continuation.
doc_to_text: "{{ ['1', '2'].index(answer | string) }}"
doc_to_choice: "{% set start = sentence.split('_')[0] %}{{ [start + option1, start + option2] }}"
doc_to_target: "{{ sentence.split('_', 1)[1].strip() }}"
metric_list:
  - metric: acc
metadata:
  version: 1
  area: general
  description: >
    1,267 sentences with a gap and two ways to fill it. The model's choice is the one that makes the rest of
    the sentence more likely. Data by Sakaguchi et al., 2019.
