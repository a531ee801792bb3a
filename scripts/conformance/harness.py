"""lm-evaluation-harness's side of the conformance check. Usage: harness.py REQUEST.json REPLY.json"""

import json
import pathlib
import sys

import lm_eval
import lm_eval.tasks
from lm_eval.api.model import LM, CachingLM

CHUNK = 40


class Silent(LM):
    """Answers at once, for runs that only record their prompts."""

    def loglikelihood(self, requests):
        return [(-1.0, False)] * len(requests)

    def generate_until(self, requests):
        return [""] * len(requests)

    def loglikelihood_rolling(self, requests):
        raise NotImplementedError


class Resumable(CachingLM):
    """Saves replies a few requests at a time, so that an interrupted run loses little."""

    def in_chunks(self, kind, requests, size):
        ask = CachingLM.__getattr__(self, kind)
        return [reply for at in range(0, len(requests), size) for reply in ask(requests[at : at + size])]

    def loglikelihood(self, requests):
        return self.in_chunks("loglikelihood", requests, CHUNK * 4)

    def generate_until(self, requests):
        return self.in_chunks("generate_until", requests, CHUNK)


def load_model(folder):
    from lm_eval.models.huggingface import HFLM

    return HFLM(pretrained=folder, dtype="float32", device="cpu", batch_size=8)


def rows_of(task, samples):
    """The harness logs a row once for each filter pipeline."""
    rows = {}
    for sample in samples:
        generated = isinstance(sample["arguments"][0][1], dict)
        replies = [reply[0] for reply in sample["resps"]]
        row = rows.setdefault(
            sample["doc_id"],
            {
                "task": task,
                "index": sample["doc_id"],
                "contexts": [context for context, _ in sample["arguments"]],
                "continuations": [] if generated else [text for _, text in sample["arguments"]],
                "logprobs": [] if generated else [logprob for logprob, _ in replies],
                "text": replies[0] if generated else None,
                "extracted": {},
                "metrics": {},
            },
        )
        suffix = "" if sample["filter"] == "none" else "," + sample["filter"]
        row["metrics"].update({name + suffix: float(sample[name]) for name in sample["metrics"]})
        if generated:
            row["extracted"][sample["filter"]] = sample["filtered_resps"][0]
    return rows.values()


def evaluate(request):
    model = Resumable(load_model(request["model"]), request["cache"]) if "model" in request else Silent()
    report = lm_eval.simple_evaluate(
        model=Forwarding(model),
        tasks=[request["task"]],
        num_fewshot=request.get("shots"),
        task_manager=lm_eval.tasks.TaskManager(include_path=request["folder"], include_defaults=False),
    )
    rows = [row for task, samples in report["samples"].items() for row in rows_of(task, samples)]
    return {"rows": rows, "results": report["results"][request["task"]]}


class Forwarding(Silent):
    """simple_evaluate takes only an LM, which the harness's own cache is not."""

    def __init__(self, model):
        super().__init__()
        self.loglikelihood = model.loglikelihood
        self.generate_until = model.generate_until


def gaps(request):
    """For two replies to one context, how much likelier the first's token is where they part."""
    import torch

    model = load_model(request["model"])
    found = []
    for context, *replies in request["pairs"]:
        first, second = (model.tok_encode(reply) + [model.eot_token_id] for reply in replies)
        at = next(place for place, (a, b) in enumerate(zip(first, second)) if a != b)
        with torch.no_grad():
            logits = model.model(torch.tensor([model.tok_encode(context) + first[:at]])).logits[0, -1]
        found.append(float(logits[first[at]] - logits[second[at]]))
    return found


request = json.loads(pathlib.Path(sys.argv[1]).read_text())
pathlib.Path(sys.argv[2]).write_text(json.dumps(gaps(request) if "pairs" in request else evaluate(request)))
