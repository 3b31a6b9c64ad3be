"""Fit the weights of the `knowledge` fitness on development data.

    python benchmarks/tune_knowledge.py ALL_WORDS_FOLDER [--features FILE.npz] [--write]

The data is semeval2007 and every ninth fully tagged SemCor document. WordNet's counts and order
come from SemCor, so each of those documents is scored as if it had never been counted. The model
is a conditional logit, which also makes the confidences calibrated.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from tqdm import tqdm

from swarmwsd.encoders.choose import ENCODERS
from swarmwsd.fitness.knowledge import WEIGHTS, WORD_ENCODER, gather_evidence
from swarmwsd.fitness.tuning import Labelled, Logit
from swarmwsd.formats.keys import read_keys
from swarmwsd.formats.raganato import read_raganato
from swarmwsd.formats.semcor import read_semcor
from swarmwsd.lexicon import load_wordnet

USAGE = ["nearest_example", "has_example", "related_examples", "category_examples", "substitutes"]
BEYOND_THE_SENTENCE = ["document", "document_words", "same_word"]


def development_data(folder: Path) -> list[Labelled]:
    """The SemCor documents, then semeval2007's."""
    keys = read_keys(folder / "semeval2007" / "semeval2007.gold.key.txt")
    semeval = read_raganato(folder / "semeval2007" / "semeval2007.data.xml")
    semcor = [tagged for tagged in read_semcor() if tagged.complete][2::9]
    return [
        *(Labelled.of(tagged.document, tagged.gold).uncounted() for tagged in semcor),
        *(Labelled.of(document, keys) for document in semeval),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="holds semeval2007/")
    parser.add_argument("--features", type=Path, help="keep the features here between runs")
    parser.add_argument("--write", action="store_true", help="replace the package's weights")
    args = parser.parse_args()
    logit = Logit(development_data(args.folder))
    views, couplings = gather_evidence(load_wordnet(), ENCODERS["sentences"][0], WORD_ENCODER)
    if args.features and args.features.exists():
        features = dict(np.load(args.features))
    else:
        rows = [
            {name: value for view in views for name, value in view.features(choices).items()}
            for choices in tqdm(logit.documents, disable=None)
        ]
        features = {name: np.concatenate([row[name] for row in rows]) for name in rows[0]}
        if args.features:
            np.savez(args.features, **features)

    def table(names: list[str]) -> np.ndarray:
        return np.column_stack([features[name] for name in names])

    def report(title: str, names: list[str]) -> None:
        print("{:40}{:8.1f}{:13.1f}".format(title, *logit.accuracy(table(names))))

    unary, tuned = list(features), {}
    print(f"{len(logit.ids)} targets\n{'accuracy':40}  SemCor  semeval2007")
    for last in ("name_with_capital", "document", "document_words", unary[-1]):
        report(f"features up to {last}", unary[: unary.index(last) + 1])
    for variant in ("document+usage", "document", "sentence+usage", "sentence"):
        context, _, usage = variant.partition("+")
        left_out = USAGE * (not usage) + BEYOND_THE_SENTENCE * (context == "sentence")
        names = [name for name in unary if name not in left_out]
        scores = table(names) @ logit.fit(table(names))
        for name in (name for name in couplings if name not in left_out):
            features[name] = logit.support(couplings[name], scores, context)
            names.append(name)
        report(f"{variant}, with coherence", names)
        tuned[variant] = dict(zip(names, logit.fit(table(names)).round(2).tolist(), strict=True))
    text = json.dumps({"version": 1, "weights": tuned}, indent=1) + "\n"
    if args.write:
        WEIGHTS.write_text(text)
    else:
        print(text)


if __name__ == "__main__":
    main()
