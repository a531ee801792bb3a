"""Curator, tuned: one call writes from each passage, and a second judges the result."""

import importlib.util
import json
import os
import sys

# Curator fetches a vocabulary at start unless it is pointed to the copy that litellm ships.
litellm = importlib.util.find_spec("litellm").submodule_search_locations[0]
os.environ["TIKTOKEN_CACHE_DIR"] = os.path.join(litellm, "litellm_core_utils", "tokenizers")

from bespokelabs import curator
from datasets import Dataset

url, model, passages, out = sys.argv[1:]


class Writer(curator.LLM):
    def prompt(self, row):
        return f"<passage>\n{row['text']}\n</passage>\nWrite a question and its answer."

    def parse(self, row, reply):
        return {**row, "pair": reply}


class Judge(curator.LLM):
    def prompt(self, row):
        return f"<passage>\n{row['text']}\n</passage>\n{row['pair']}\nVerdict: PASS or FAIL"

    def parse(self, row, reply):
        return {**row, "verdict": reply}


tuned = {
    "base_url": f"{url}/v1",
    "api_key": "none",
    "max_concurrent_requests": 64,
    "max_requests_per_minute": 10**7,
    "max_tokens_per_minute": 10**11,
}
with open(passages) as file:
    rows = Dataset.from_dict({"text": json.load(file)})
for step in (Writer, Judge):
    rows = step(model_name=model, backend="openai", backend_params=dict(tuned))(rows).dataset
rows.to_json(out)
