"""Accuracy and speed of `swarmwsd morph`.

    python benchmarks/morphology.py DATA OUT [turkish czech speed languages ablation]

DATA holds `ud/` (a folder a treebank), `sigmorphon2022/` and `morphochallenge2010/`. Models and
their reports are kept in OUT; `speed` uses those that `turkish` and `czech` left there.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from swarmwsd.cli import main
from swarmwsd.formats.segmentations import Segmentation
from swarmwsd.morphology import Corpus, MorphModel, evaluate, preset, train
from swarmwsd.morphology.scores import compare, predict
from swarmwsd.morphology.settings import ABLATIONS

IMST = "ud/Turkish-IMST/tr_imst-ud-{}.conllu"
CZECH = "sigmorphon2022/ces.word.{}.tsv"
CHALLENGE = "morphochallenge2010/{}"
SMALL = {"Kazakh": "Kazakh-KTB", "Uzbek": "Uzbek-UT", "Hausa": "Hausa-NorthernAutogramm"}
TURKISH_LETTERS = str.maketrans("CGIOSU", "çğıöşü")  # Morpho Challenge writes them as capitals


def timed(label: str, work: Callable[[], object], words: int = 0) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    rate = f": {words / wall:,.0f} words a second, {words / cpu:,.0f} a CPU second" * bool(words)
    print(f"{label}: {wall:.1f} s, {cpu:.1f} s of CPU{rate}", flush=True)


def command(*arguments: object) -> None:
    if status := main(["morph", *map(str, arguments)]):
        raise SystemExit(status)


def show(label: str, rows: dict[str, dict[str, float]]) -> None:
    for name, row in rows.items():
        print(f"{label}, {name}:", {k: round(value, 2) for k, value in row.items()}, flush=True)


def official(args: argparse.Namespace, name: str, pattern: str, test: str) -> None:
    """Train and score with the command's defaults, on a data set's own split."""
    training, dev, gold = (args.data / pattern.format(part) for part in ("train", "dev", test))
    folder = args.out / name
    timed(f"{name}, training", lambda: command("train", training, "--dev", dev, "-o", folder))
    command("evaluate", "-m", folder, gold, "--train", training)


def speed(args: argparse.Namespace) -> None:
    """Each command from opening the model to the last line written, and its API call."""
    for name, action, path in [
        ("turkish", "analyze", args.data / IMST.format("test")),
        ("czech", "segment", args.data / CZECH.format("test.gold")),
    ]:
        gold, model = Corpus.read(path), MorphModel.load(args.out / name)
        words = len(gold.tokens) + len(gold.words)
        timed(f"MorphModel.{action}", lambda m=model, g=gold: predict(m, g), words)
        line = [action, "-m", args.out / name, "-i", path, "-o", args.out / f"{name}.out"]
        timed(f"morph {action}", lambda line=line: command(*line), words)


def challenge(args: argparse.Namespace, name: str) -> Corpus:
    table = TURKISH_LETTERS if name.startswith("tur") else {}
    return Corpus(
        words=[
            Segmentation(word.translate(table), tuple(morph.translate(table) for morph in morphs))
            for word, morphs in Corpus.read(args.data / CHALLENGE.format(name)).words
        ]
    )


def languages(args: argparse.Namespace) -> None:
    """No test data chooses an epoch here: the last one is kept."""
    settings = preset(epochs=args.epochs, holdout=0.0)
    for language, folder in SMALL.items():
        sentences = Corpus.read(*sorted((args.data / "ud" / folder).glob("*.conllu"))).sentences
        gold, predicted = [], []
        for fold in np.array_split(np.arange(len(sentences)), args.folds):
            start, end = fold[0], fold[-1] + 1
            model = train(Corpus([*sentences[:start], *sentences[end:]]), None, settings).model
            gold += sentences[start:end]
            predicted += predict(model, Corpus(sentences[start:end])).sentences
        show(f"{language}, {args.folds} folds", compare(Corpus(gold), Corpus(predicted)))
    english = "ud/English-EWT/en_ewt-ud-{}.conllu"
    splits = {
        "English": [Corpus.read(args.data / english.format(part)) for part in ("dev", "test")],
        "Turkish morphemes": [challenge(args, f"tur.{part}") for part in ("train", "dev")],
        "English morphemes": [challenge(args, f"eng.{part}") for part in ("train", "dev")],
    }
    for label, (training, test) in splits.items():
        own = preset(holdout=0.0) if training.words else settings  # the lists are small
        show(label, evaluate(train(training, None, own).model, test, training))


def ablation(args: argparse.Namespace) -> None:
    """Turkish tags and morphemes together, scored on development data after the last epoch."""
    training, dev = (
        Corpus(Corpus.read(args.data / IMST.format(part)).sentences, challenge(args, name).words)
        for part, name in [("train", "tur.train"), ("dev", "tur.dev")]
    )
    training = Corpus(training.sentences[: args.sentences], training.words)
    for names in [[], *([name] for name in ABLATIONS)]:
        settings = preset("default", *names, epochs=args.epochs, holdout=0.0)
        show(", ".join(names) or "full", evaluate(train(training, None, settings).model, dev))


PARTS: dict[str, Callable[[argparse.Namespace], None]] = {
    "turkish": lambda args: official(args, "turkish", IMST, "test"),
    "czech": lambda args: official(args, "czech", CZECH, "test.gold"),
    "speed": speed,
    "languages": languages,
    "ablation": ablation,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--epochs", type=int, help="for the treebanks of languages, and ablation")
    parser.add_argument("--folds", type=int, default=5, help="for treebanks with no split")
    parser.add_argument("--sentences", type=int, help="of training data, for ablation")
    arguments = parser.parse_args()
    for part in arguments.parts:
        PARTS[part](arguments)
