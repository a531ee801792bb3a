# Data: Cobbe et al., "Training Verifiers to Solve Math Word Problems", OpenAI, 2021. MIT licence.
task: gsm8k
task_alias: GSM8K
dataset_path: openai/gsm8k
dataset_name: main
test_split: test
fewshot_split: train
num_fewshot: 5
output_type: generate_until
doc_to_text: |-
  Question: {{question}}
  Answer:
doc_to_target: answer
generation_kwargs:
  until: ["Question:", "</s>", "<|im_end|>"]
# The patterns are those that published scores use, so that the two compare.
filter_list:
  - name: strict-match
    filter:
      - function: regex
        regex_pattern: '#### (-?[0-9.,]+)'
      - function: take_first
  - name: flexible-extract
    filter:
      - function: regex
        regex_pattern: '(-?[$0-9.,]{2,})|(-?[0-9]+)'
        group_select: -1
      - function: take_first
metric_list:
  - metric: exact_match
    ignore_case: true
    regexes_to_ignore: [',', '\$', '(?s).*#### ', '\.$']
metadata:
  version: 1
  area: general
  description: >
    1,319 arithmetic word problems, answered in writing after five worked examples. strict-match reads the
    number after ####, flexible-extract the reply's last number. Data by Cobbe et al., 2021.
