"""The options with which several commands take a language's own rules."""

import argparse
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from swarmwsd.text.normalize import Normalizer


def add_language_options(parser: argparse.ArgumentParser) -> None:
    """Add `--stop-words`, `--variants` and `--affixes`."""
    group = parser.add_argument_group("your language")
    group.add_argument("--stop-words", metavar="FILE", help="words to leave out, one a line")
    group.add_argument("--variants", metavar="TABLE", help="spellings: columns variant, standard")
    group.add_argument(
        "--affixes", metavar="TABLE", help="affix rules: columns affix (-ies), replacement (y)"
    )


def normalizer_from(args: argparse.Namespace) -> "Normalizer":
    """The rules that those options name."""
    from swarmwsd.formats.rules import read_normalizer

    return read_normalizer(stop_words=args.stop_words, variants=args.variants, affixes=args.affixes)
