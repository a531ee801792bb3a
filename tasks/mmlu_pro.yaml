# Data: Wang et al., "MMLU-Pro", TIGER-Lab, 2024. MIT licence.
task: mmlu_pro
task_alias: MMLU-Pro
dataset_path: TIGER-Lab/MMLU-Pro
test_split: test
fewshot_split: validation
fewshot_config:
  sampler: first_n
  filter_column: category
  # The data's worked answers all open with "A:", which reads like an option.
  doc_to_target: "{{ cot_content.replace('A:', '', 1).strip() }}"
num_fewshot: 5
output_type: generate_until
description: |+
  Exam questions in the field of {{category}}. Reason first, and end with "The answer is (X)", X being the letter of the right option.

options_column: options
doc_to_text: |-
  Question: {{question.strip()}}
  {% for option in options -%}
  {{"ABCDEFGHIJ"[loop.index0]}}. {{option.strip()}}
  {% endfor -%}
  Answer:
doc_to_target: answer
generation_kwargs:
  until: ["Question:"]
  max_gen_toks: 2048
filter_list:
  - name: stated-answer
    filter:
      - function: regex
        regex_pattern: '[Aa]nswer is:?[\s*(]*([A-J])\b'
        group_select: -1
      - function: take_first
metric_list:
  - metric: exact_match
metadata:
  version: 1
  area: general
  description: >
    12,032 hard exam questions with up to ten options, in 14 fields, answered by reasoning in writing after
    five worked examples. The instruction is MilBench's own, so scores are not exactly comparable with
    published ones. Data by Wang et al., 2024.
