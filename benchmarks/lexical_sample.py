"""Measure `swarmwsd train` and `compare` on the English and Russian lexical samples.

    python benchmarks/lexical_sample.py DATA default    # the default model, through the command
    python benchmarks/lexical_sample.py DATA few-shot   # sdm, its ablations and a plain encoder
    python benchmarks/lexical_sample.py DATA models     # every model on one small sample

DATA holds english.csv, russian.csv and russian-inventory.csv.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from swarmwsd.encoders.choose import ENCODERS
from swarmwsd.formats.samples import Sample, read_samples
from swarmwsd.training import compare

SMALL_MULTILINGUAL = ENCODERS["sentences"][1]
FEW_SHOT = [
    "commonest",
    "encoder",
    "sdm",
    *(f"sdm:no-{part}" for part in ("diffusion", "focal", "pretraining", "morphology")),
]
MEASURES = ["accuracy", "macro_f1", "tail_f1"]


def cut(samples: list[Sample], sizes: dict[str, int], seed: int) -> list[Sample]:
    """A random `sizes[split]` rows of each word; all the rows of a split that is not named."""
    rng, groups = np.random.default_rng(seed), dict[tuple[str, str], list[Sample]]()
    for sample in samples:
        groups.setdefault((sample.split, sample.word), []).append(sample)
    return [
        rows[i]
        for (split, _), rows in sorted(groups.items())
        for i in rng.permutation(len(rows))[: sizes.get(split)]
    ]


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
    for seed in range(3):
        result = compare(
            cut(samples, {"train": 6, "dev": 1}, seed),
            args.models or FEW_SHOT,
            inventory=args.data / "russian-inventory.csv",
            base=args.base or SMALL_MULTILINGUAL,
            seed=seed,
        )
        records += [{"seed": seed, **record} for record in result.summary()]
    frame = pd.DataFrame(records)
    seeds = frame.pivot(index="model", columns="seed", values="accuracy").add_prefix("seed ")
    return frame.groupby("model")[MEASURES].mean().join(seeds).sort_values("accuracy")


def models(args: argparse.Namespace) -> pd.DataFrame:
    raise NotImplementedError


def main() -> None:
    parts = {"default": default, "few-shot": few_shot, "models": models}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--models", nargs="+", help="in place of the usual list")
    parser.add_argument("--base", help="in place of the small encoder")
    args = parser.parse_args()
    print(parts[args.part](args).to_string(float_format="{:.1f}".format, na_rep="-"))


if __name__ == "__main__":
    main()
