# Data: Clark et al., "Think you have Solved Question Answering?", Allen Institute for AI, 2018. CC BY-SA 4.0.
task: arc_challenge
task_alias: ARC-Challenge
tag: ai2_arc
dataset_path: allenai/ai2_arc
dataset_name: ARC-Challenge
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
    1,172 school science questions that defeated retrieval methods, scored by the likelihood of each whole
    answer. Data by Clark et al., 2018.
