"""Sense induction: agreement with gold senses, and the time that raw text takes.

    python benchmarks/induction.py DATA [english] [wiki-wiki] [bts-rnc] [active-dict] [raw]

DATA holds lexical-sample/english.csv, induction/russe-NAME.tsv and raw-text/*.txt.
"""

import argparse
import subprocess
import sys
import time
import warnings
from dataclasses import replace
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage

import numpy as np

from swarmwsd.formats.samples import read_samples
from swarmwsd.induction import CrossValidation, induce
from swarmwsd.induction.clustering import k_means
from swarmwsd.induction.seeding import cross_validate

PARTS = ("english", "wiki-wiki", "bts-rnc", "active-dict", "raw")
LABELS = 50


def with_k_means(result):
    """The baseline: the same vectors, clustered by k-means with k chosen by silhouette."""
    groups = {w.word: k_means(w.vectors, None, 0).assign(w.vectors) for w in result.words.values()}
    uses = [
        use._replace(cluster=str(groups[use.sample.word][use.point])) if use.cluster else use
        for use in result.uses
    ]
    return replace(result, uses=uses)


def with_labels(result):
    """Cross-validation of `LABELS` random labels a word, with its other rows unlabelled."""
    columns = [], [], []
    for word in result.words.values():
        own = [use for use in result.uses if use.cluster and use.sample.word == word.word]
        gold = {use.point: use.sample.sense for use in own}
        order = np.random.default_rng(0).permutation(len(gold))
        seeds, others = word.vectors[order[:LABELS]], word.vectors[order[LABELS:]]
        check = cross_validate(seeds, [gold[i] for i in order[:LABELS]], others)
        for column, part in zip(columns, vars(check).values(), strict=True):
            column += part
    return {name: round(score, 1) for name, score in CrossValidation(*columns).scores().items()}


def measure(name, rows, **options):
    start = time.process_time()
    result = induce(rows, **options)
    seconds = time.process_time() - start
    gold = len({(row.word, row.sense) for row in rows}) / len({row.word for row in rows})
    found = np.mean([len(word.senses) for word in result.words.values()])
    print(
        f"{name}, {result.embedder.name}: ARI {result.agreement():.3f}"
        f" (k-means {with_k_means(result).agreement():.3f});"
        f" {found:.1f} senses a word for {gold:.1f};"
        f" {sum(not use.cluster for use in result.uses)} of {len(rows)} rows without a cluster;"
        f" {seconds:.0f} s of CPU",
        flush=True,
    )
    if len(result.words) <= 30:
        each = {w: replace(result, words={w: i}, left_out={}) for w, i in result.words.items()}
        print("  " + ", ".join(f"{word} {one.agreement():.2f}" for word, one in each.items()))
    return result


def time_command(path):
    """The whole command, with word2vec and its 20 default words."""
    command = [sys.executable, "-m", "swarmwsd", "induce", "-i", path, "--method", "word2vec"]
    start, before = time.perf_counter(), getrusage(RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    seconds, after = time.perf_counter() - start, getrusage(RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{path.name}: {seconds:.1f} s, {cpu:.1f} s of CPU", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"default: {' '.join(PARTS)}")
    args = parser.parse_args()
    warnings.simplefilter("ignore")  # rows without a cluster are counted instead
    for part in args.parts or PARTS:
        if part == "raw":
            for path in sorted(args.data.glob("raw-text/*.txt")):
                time_command(path)
        elif part == "english":
            rows = read_samples(args.data / "lexical-sample/english.csv")
            for method in ("auto", "word2vec"):
                result = measure(part, [r for r in rows if r.split == "test"], method=method)
                print(f"  {LABELS} labels a word: {with_labels(result)}", flush=True)
        else:
            measure(part, read_samples(args.data / f"induction/russe-{part}.tsv"))


if __name__ == "__main__":
    main()
