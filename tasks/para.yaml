# The task is one of MilGLUE's (Hallapy et al.). Its data is close-hold and does not ship.
task: para
task_alias: Paraphrase
dataset_path: para
test_split: test
fewshot_split: dev
fewshot_config:
  sampler: first_n
output_type: multiple_choice
doc_to_text: |-
  Paragraph: {{paragraph.strip()}}
  Sentence: {{sentence.strip()}}
  Is the sentence a true paraphrase of the paragraph? Reply Yes or No.
  Answer:
doc_to_choice: ["No", "Yes"]
doc_to_target: label
metric_list:
  - metric: acc
metadata:
  version: 1
  area: domain
  description: >
    Whether a sentence paraphrases a paragraph of military text. The top-five rule reads the first token as
    Yes or No. Your site supplies the data: a dataset named para whose test split has paragraph, sentence
    and label (1 for yes, 0 for no).
