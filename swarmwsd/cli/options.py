"""The options from which `tag` and `evaluate` build a `Disambiguator`."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

from swarmwsd.cli.language import add_language_options, normalizer_from
from swarmwsd.errors import InputError
from swarmwsd.storage import atomic_file

if TYPE_CHECKING:
    from swarmwsd.pipeline import Disambiguator
    from swarmwsd.text import Analyzer


def add_method_options(parser: argparse.ArgumentParser) -> None:
    """Add everything that `disambiguator_from` reads, and `--jobs` and `--scheduler`."""
    add = parser.add_argument_group("method").add_argument
    add(
        "--fitness",
        default="bundled",
        metavar="NAME|RECIPE.toml|MODEL_DIR",
        help="bundled (default), knowledge, bert, doc2vec, lesk, first-sense, or your own",
    )
    add(
        "--optimizer",
        default="memetic",
        metavar="NAME",
        help="memetic (default), drso, rso, ga, pso, aco, crow, harmony, anneal, ascent, "
        "random or exact",
    )
    add("--scope", choices=["sentence", "document"], help="which words are searched together")
    add("--inventory", metavar="FILE", help="your own senses, in place of WordNet 3.0")
    add("--analyzer", metavar="DIR", help="a model from `morph train`, to find your words' lemmas")
    add("--threshold", type=float, default=0.0, metavar="P", help="skip less confident answers")
    add("--max-evaluations", type=int, metavar="N", help="the search budget of each problem")
    add("--seed", type=int, default=0, metavar="N", help="default: 0")
    add("-j", "--jobs", type=int, default=1, metavar="N", help="processes; -1 for one a core")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    add_language_options(parser)


def disambiguator_from(args: argparse.Namespace) -> "Disambiguator":
    """The `Disambiguator` that the options describe."""
    from swarmwsd.pipeline import Disambiguator

    own_language = args.analyzer or args.stop_words or args.variants or args.affixes
    return Disambiguator(
        args.fitness,
        args.optimizer,
        seed=args.seed,
        scope=args.scope,
        inventory=args.inventory,
        threshold=args.threshold,
        analyzer=_analyzer(args) if own_language else None,
        max_evaluations=args.max_evaluations,
    )


def _analyzer(args: argparse.Namespace) -> "Analyzer":
    """A look-up that keeps what the model knows of its words, and adds what the options give."""
    from swarmwsd.lexicon import WordNet
    from swarmwsd.lexicon.lookup import LookupAnalyzer
    from swarmwsd.pipeline import load_fitness

    fitness = load_fitness(args.fitness, args.inventory)
    if isinstance(fitness.inventory, WordNet):
        raise InputError(
            "--analyzer, --stop-words, --variants and --affixes are for your own senses; "
            "add --inventory FILE or --fitness MODEL_DIR"
        )
    stored = fitness.analyzer.to_dict() if isinstance(fitness.analyzer, LookupAnalyzer) else {}
    if not stored or args.stop_words or args.variants or args.affixes:
        stored = {"forms": stored.get("forms"), "normalizer": normalizer_from(args).to_dict()}
    lemmatizer = None
    if args.analyzer:
        from swarmwsd.morphology import MorphModel

        lemmatizer = MorphModel.load(args.analyzer)
    return LookupAnalyzer.from_dict(fitness.inventory, stored, lemmatizer)


@contextmanager
def open_output(path: str | None) -> Iterator[TextIO]:
    """Standard output, or a file that replaces `path` once the block succeeds."""
    if path in (None, "-"):
        yield sys.stdout
        return
    with (
        atomic_file(str(path)) as scratch,
        scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        yield file
