"""Measure `swarmwsd train` and `compare` on the English and Russian lexical samples.

    python benchmarks/lexical_sample.py DATA default    # the default model, through the command
    python benchmarks/lexical_sample.py DATA few-shot   # sdm, its ablations and a plain encoder
    python benchmarks/lexical_sample.py DATA models     # every model on one small sample

DATA holds english.csv, russian.csv and russian-inventory.csv. The glosses in english-senses.csv
were written for this benchmark. To choose settings, --development scores spare development rows.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from swarmwsd.encoders.choose import ENCODERS
from swarmwsd.formats.samples import Sample, read_samples
from swarmwsd.training import compare

SMALL_ENGLISH, SMALL_MULTILINGUAL = ENCODERS["sentences"]
ABLATIONS = [f"sdm:no-{part}" for part in ("diffusion", "focal", "pretraining", "morphology")]
FEW_SHOT = ["commonest", "encoder", "sdm", *ABLATIONS, "gcn"]
EVERY_MODEL = [
    *("commonest", "lesk", "bayes", "logistic", "svm", "word2vec", "doc2vec", "probe"),
    *("cnn", "cnn:baseline", "elmo", "elmo:baseline", "elmo:gloss"),
    *(
        f"{model}{',' if ':' in model else ':'}base={SMALL_ENGLISH}"
        for model in ("sdm", *ABLATIONS, "gcn", "encoder", "glossbert")
    ),
    *(
        f"encoder:{preset}base={base}"
        for base in ("google-bert/bert-base-multilingual-cased", "FacebookAI/xlm-roberta-base")
        for preset in ("", "masked,")
    ),
    *("bart", "bart:baseline", "bart:encoder-only"),
]
MEASURES = ["accuracy", "macro_f1", "tail_f1"]


def cut(samples: list[Sample], sizes: dict[str, int], seed: int, development: bool) -> list[Sample]:
    """A random `sizes[split]` rows of each word; all the rows of a split that is not named."""
    rng, groups = np.random.default_rng(seed), dict[tuple[str, str], list[Sample]]()
    for sample in samples:
        groups.setdefault((sample.split, sample.word), []).append(sample)
    chosen = []
    for (split, _), rows in sorted(groups.items()):
        rows = [rows[i] for i in rng.permutation(len(rows))]
        if not (development and split == "test"):
            chosen += rows[: sizes.get(split)]
        if development and split == "dev":
            chosen += [
                replace(row, split="test") for row in rows[sizes["dev"] :][: sizes.get("test")]
            ]
    return chosen


def default(args: argparse.Namespace) -> pd.DataFrame:
    glosses = ["--inventory", str(args.data / "russian-inventory.csv")]
    records = []
    for name, options in (("english", []), ("russian", glosses)):
        with tempfile.TemporaryDirectory() as scratch:
            command = ["train", str(args.data / f"{name}.csv"), "-o", f"{scratch}/model", "--json"]
            began, cpu = time.monotonic(), sum(os.times()[2:4])
            output = subprocess.check_output([sys.executable, "-m", "swarmwsd", *command, *options])
            spent = {"wall_s": time.monotonic() - began, "cpu_s": sum(os.times()[2:4]) - cpu}
        trained, *baselines = json.loads(output)["models"]
        records += [{"data": name, **record} for record in (trained | spent, *baselines)]
    return pd.DataFrame(records).set_index(["data", "model"])[[*MEASURES, "wall_s", "cpu_s"]]


def few_shot(args: argparse.Namespace) -> pd.DataFrame:
    samples, records = read_samples(args.data / "russian.csv"), []
    for seed in range(args.seeds):
        result = compare(
            cut(samples, {"train": 6, "dev": 1}, seed, args.development),
            args.models or FEW_SHOT,
            inventory=args.data / "russian-inventory.csv",
            base=args.base or SMALL_MULTILINGUAL,
            seed=seed,
        )
        records += [{"seed": seed, **record} for record in result.summary()]
    frame = pd.DataFrame(records)
    seeds = frame.pivot(index="model", columns="seed", values="accuracy").add_prefix("seed ")
    return frame.groupby("model")[[*MEASURES, "seconds"]].mean().join(seeds).sort_values("accuracy")


def models(args: argparse.Namespace) -> pd.DataFrame:
    sizes = {"train": 50, "dev": 15, "test": 100}
    sample, records = cut(read_samples(args.data / "english.csv"), sizes, 0, args.development), []
    for model in args.models or EVERY_MODEL:
        result = compare(sample, [model], inventory=Path(__file__).with_name("english-senses.csv"))
        records += result.summary()
        print(records[-1], file=sys.stderr)
    return pd.DataFrame(records).set_index("model")[[*MEASURES, "seconds"]]


def main() -> None:
    parts = {"default": default, "few-shot": few_shot, "models": models}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--models", nargs="+", help="in place of the usual list")
    parser.add_argument("--base", help="in place of the small encoder")
    parser.add_argument("--seeds", type=int, default=3, help="for few-shot")
    parser.add_argument("--development", action="store_true", help="leave the test rows unread")
    args = parser.parse_args()
    print(parts[args.part](args).to_string(float_format="{:.1f}".format, na_rep="-"))


if __name__ == "__main__":
    main()
