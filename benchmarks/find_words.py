"""How often a word is found in its sentence when a table gives no span.

    python benchmarks/find_words.py english.csv russian.csv treebank.conllu [--split test]

Tables are compared with their own `start` and `end`. In a treebank, each noun, verb and adjective
is looked for by its lemma.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

import conllu

from swarmwsd.formats.samples import Sample, locate, read_samples


def treebank_samples(path):
    for tree in conllu.parse(Path(path).read_text(encoding="utf-8")):
        tokens = [token for token in tree if isinstance(token["id"], int)]
        sentence, start = " ".join(token["form"] for token in tokens), 0
        for token in tokens:
            end = start + len(token["form"])
            if token["upos"] in ("NOUN", "VERB", "ADJ") and token["lemma"].isalpha():
                yield Sample(sentence, token["lemma"], "", start, end)
            start = end + 1


def outcome(sample):
    start, end, doubt = locate(sample.sentence, sample.word)
    if "not in" in doubt:
        return "not found"
    right = "right" if (start, end) == (sample.start, sample.end) else "wrong"
    return f"{right}, reported" if doubt else right


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+")
    parser.add_argument("--split", default="test", help="the rows of a table to use")
    args = parser.parse_args()
    outcomes = ("right", "right, reported", "wrong, reported", "not found", "wrong")
    print(f"| File | Rows | {' | '.join(outcomes)} | Rows a CPU second |\n" + "|---" * 8 + "|")
    for path in args.files:
        if path.endswith(".conllu"):
            samples = list(treebank_samples(path))
        else:
            samples = [sample for sample in read_samples(path) if sample.split == args.split]
        began = time.process_time()
        counts = Counter(map(outcome, samples))
        speed = len(samples) / (time.process_time() - began)
        shares = " | ".join(f"{100 * counts[name] / len(samples):.1f}" for name in outcomes)
        print(f"| {Path(path).name} | {len(samples):,} | {shares} | {speed:,.0f} |")


if __name__ == "__main__":
    main()
