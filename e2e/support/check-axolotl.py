"""Asks the installed Axolotl about MilBench's configurations. Usage: check-axolotl.py QUESTIONS ANSWERS"""

import json
import sys

import yaml
from axolotl.cli.config import load_cfg
from axolotl.common.datasets import load_datasets, load_preference_datasets
from axolotl.loaders import load_tokenizer
from axolotl.utils.config import validate_config
from axolotl.utils.data import rl, sft
from axolotl.utils.dict import DictDefault
from axolotl.utils.schemas.config import AxolotlInputConfig

# Caching what was prepared starts another Python for each file, and changes no row.
rl.save_preprocessed_dataset = sft.save_preprocessed_dataset = lambda *_args, **_options: None


def validate(case):
    ampere = case["resources"]["gpuGeneration"] == "ampere" and case["resources"]["gpusPerNode"] > 0
    capabilities = {
        "bf16": ampere,
        "tf32": ampere,
        "n_gpu": max(case["resources"]["gpusPerNode"], 1),
        "compute_capability": "sm_80" if ampere else "sm_70",
    }
    config = yaml.safe_load(case["yaml"])
    validate_config(DictDefault(config), capabilities, {"torch_version": "2.14.1"})
    return {"config": yaml.safe_load(case["yaml"])}


def prepare(case):
    """Tokenizes the data as training would, and gives the text of each row that the loss covers."""
    config = load_cfg(DictDefault(yaml.safe_load(case["yaml"])))
    if config.rl:
        data = load_preference_datasets(cfg=config)
        trained = [row["chosen"] for row in data.train_dataset]
    else:
        data, tokenizer = load_datasets(cfg=config), load_tokenizer(config)
        trained = [tokenizer.decode([id for id in row["labels"] if id >= 0]) for row in data.train_dataset]
    return {"trained": trained, "validationRows": len(data.eval_dataset or [])}


def answer(case):
    try:
        return prepare(case) if case.get("prepare") else validate(case)
    except Exception as error:
        return {"error": str(error)}


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as file:
        answers = {name: answer(case) for name, case in json.load(file).items()}
    with open(sys.argv[2], "w", encoding="utf-8") as file:
        json.dump({"keys": list(AxolotlInputConfig.model_fields), "answers": answers}, file)
