# The task is one of MilGLUE's (Hallapy et al.). Its data is close-hold and does not ship.
task: ssb
task_alias: Sentence Similarity (Binary)
dataset_path: ssb
test_split: test
fewshot_split: dev
fewshot_config:
  sampler: first_n
output_type: multiple_choice
doc_to_text: |-
  First sentence: {{sentence1.strip()}}
  Second sentence: {{sentence2.strip()}}
  Do the two sentences mean the same? Reply Yes or No.
  Answer:
doc_to_choice: ["No", "Yes"]
doc_to_target: label
metric_list:
  - metric: acc
metadata:
  version: 1
  area: domain
  description: >
    Whether two sentences of military text mean the same. The top-five rule reads the first token as Yes or
    No. Your site supplies the data: a dataset named ssb whose test split has sentence1, sentence2 and label
    (1 for yes, 0 for no).
