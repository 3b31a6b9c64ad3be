"""One spelling for each word, with the user's stop words, variants and affix rules."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, NamedTuple

from swarmwsd.errors import InputError
from swarmwsd.text.words import split_words

_REMEMBERED = 1 << 17
_SHORTEST_STEM = 2
_PLAIN = str.maketrans({**dict.fromkeys("’‘ʼʻ`´", "'"), "\u00ad": None, "İ": "i"})


def plain(word: str) -> str:
    """Lower case, composed, with one kind of apostrophe. Accents and hooks are kept.

    >>> plain("ƘASA"), plain("Har’a"), plain("S\\u030coma")
    ('ƙasa', "har'a", 'šoma')
    """
    if word.isascii():
        return word.lower().replace("`", "'")
    composed = unicodedata.normalize("NFC", word).translate(_PLAIN)
    return unicodedata.normalize("NFC", composed.casefold())


class Affix(NamedTuple):
    """A rule that puts `replacement` in place of a word's `prefix` or `suffix`."""

    prefix: str = ""
    suffix: str = ""
    replacement: str = ""

    @classmethod
    def parse(cls, affix: str, replacement: str = "") -> "Affix":
        """The rule for `-suffix` or `prefix-`.

        >>> Affix.parse("-ies", "y").strip("ponies")
        'pony'
        """
        affix = plain(affix)
        letters, replacement = affix.strip("-"), plain(replacement).strip("-")
        if not letters or affix.startswith("-") == affix.endswith("-"):
            raise InputError("write a suffix as -ing and a prefix as un-")
        return cls("", letters, replacement) if affix[0] == "-" else cls(letters, "", replacement)

    def strip(self, form: str) -> str | None:
        """`form` without the affix, or None if it does not have it or too little would be left."""
        stem = form[len(self.prefix) : max(0, len(form) - len(self.suffix))]
        if len(stem) < _SHORTEST_STEM or f"{self.prefix}{stem}{self.suffix}" != form:
            return None
        return self.replacement + stem if self.prefix else stem + self.replacement


class Normalizer:
    """Turns words into the forms that are compared and counted.

    >>> normalizer = Normalizer(["da"], {"kasa": "ƙasa"}, [Affix.parse("-r")])
    >>> normalizer.tokens("Ruwa da ƘASAR, kasa!")
    ['ruwa', 'ƙasa', 'ƙasa']

    Args:
        stop_words: words that `tokens` and `words` leave out.
        variants: the standard spelling of each variant.
        affixes: rules that lead from an inflected word toward its dictionary form.
    """

    def __init__(
        self,
        stop_words: Iterable[str] = (),
        variants: Mapping[str, str] | None = None,
        affixes: Iterable[Affix] = (),
    ) -> None:
        self.variants = {plain(word): plain(to) for word, to in (variants or {}).items()}
        self.stop_words = frozenset(map(self.spelling, stop_words))
        self.affixes = tuple(sorted(affixes, key=lambda rule: -len(rule.prefix + rule.suffix)))
        self._tokens = _Tokens(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Normalizer.from_dict, (self.to_dict(),)

    def spelling(self, word: str) -> str:
        """The word's standard spelling, affixes and all."""
        word = plain(word)
        return self.variants.get(word, word)

    def form(self, word: str) -> str:
        """The standard spelling, less the longest suffix and the longest prefix that rules name."""
        form = self.spelling(word)
        for side in ("suffix", "prefix"):
            stems = (rule.strip(form) for rule in self.affixes if getattr(rule, side))
            form = next(filter(None, stems), form)
        return self.variants.get(form, form)

    def stems(self, word: str, depth: int = 3) -> Iterator[str]:
        """The standard spelling, then all that up to `depth` rules make of it, fewest first."""
        level, seen = [self.spelling(word)], set[str]()
        for _ in range(depth + 1):
            level = [form for form in dict.fromkeys(level) if form not in seen]
            seen.update(level)
            yield from level
            stems = (rule.strip(form) for form in level for rule in self.affixes)
            level = [self.variants.get(stem, stem) for stem in stems if stem]

    def is_stop_word(self, word: str) -> bool:
        """Whether the user listed this word, in any of its spellings."""
        return self.spelling(word) in self.stop_words

    def words(self, text: str) -> list[tuple[int, int, str]]:
        """The start, end and form of each word of `text` that is not a stop word."""
        spans = ((start, end, text[start:end]) for start, end, _ in split_words(text))
        return [(start, end, form) for start, end, word in spans for form in self._tokens[word]]

    def tokens(self, text: str) -> list[str]:
        """The forms that `words` gives, several times faster."""
        return list(chain.from_iterable(map(self._tokens.__getitem__, text.split())))

    def to_dict(self) -> dict[str, Any]:
        """Everything, as JSON values for a model's manifest."""
        affixes = [list(rule) for rule in self.affixes]
        return {
            "stop_words": sorted(self.stop_words),
            "variants": self.variants,
            "affixes": affixes,
        }

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Normalizer":
        """The inverse of `to_dict`."""
        return cls(stored["stop_words"], stored["variants"], map(Affix._make, stored["affixes"]))


class _Tokens(dict[str, tuple[str, ...]]):
    """The forms in each run of text between spaces. Runs repeat, so the first ones are kept."""

    def __init__(self, normalizer: Normalizer) -> None:
        self._normalizer = normalizer

    def __missing__(self, run: str) -> tuple[str, ...]:
        words = (
            [run] if run.isalpha() else [run[word.start : word.end] for word in split_words(run)]
        )
        rules = self._normalizer
        forms = tuple(rules.form(word) for word in words if not rules.is_stop_word(word))
        if len(self) < _REMEMBERED and len(run) < 64:
            self[run] = forms
        return forms
