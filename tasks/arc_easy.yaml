# Data: Clark et al., "Think you have Solved Question Answering?", Allen Institute for AI, 2018. CC BY-SA 4.0.
task: arc_easy
task_alias: ARC-Easy
tag: ai2_arc
dataset_path: allenai/ai2_arc
dataset_name: ARC-Easy
test_split: test
training_split: train
output_type: multiple_choice
doc_to_text: |-
  Question: {{question}}
  Answer:
doc_to_choice: "{{choices.text}}"
doc_to_target: "{{choices.label.index(answerKey)}}"
metric_list:
  - metric: acc
  - metric: acc_norm
metadata:
  version: 1
  area: general
  description: >
    2,376 school science questions, scored by the likelihood of each whole answer. Data by Clark et al., 2018.
