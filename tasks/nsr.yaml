# The task is one of MilGLUE's (Hallapy et al.). Its data is close-hold and does not ship.
task: nsr
task_alias: Next-Sentence Reasoning
dataset_path: nsr
test_split: test
fewshot_split: dev
fewshot_config:
  sampler: first_n
output_type: multiple_choice
doc_to_text: |-
  First sentence: {{sentence1.strip()}}
  Second sentence: {{sentence2.strip()}}
  Does the second sentence come directly after the first? Reply Yes or No.
  Answer:
doc_to_choice: ["No", "Yes"]
doc_to_target: label
metric_list:
  - metric: acc
metadata:
  version: 1
  area: domain
  description: >
    Whether one sentence of military text follows another. The top-five rule reads the first token as Yes or
    No. Your site supplies the data: a dataset named nsr whose test split has sentence1, sentence2 and label
    (1 for yes, 0 for no).
