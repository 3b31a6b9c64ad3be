"""The lemmas that a word could have, by rules learned from (form, lemma) pairs.

A rule keeps a core of the word, and replaces what comes before it (the *head*) and after it (the
*ending*). Cutting anywhere is always allowed, so the rules reach words that were never seen.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from itertools import takewhile

LONGEST_CUT = 24
"""Characters that a rule can take from the end of a word."""
MOST_HEADS = 8
MOST_ENDINGS = 24
"""For each character that can follow the core."""
CASINGS = 3
"""Lower case, as written, or a capital and then lower case."""
IRREGULAR = 1
"""The ending id of a lemma that no productive rule gives; 0 is a plain cut."""

Derivation = tuple[int, int, int, int]
"""The last character kept, and the ids of the head, the ending and the casing."""


def fold(word: str, dotless: bool) -> str:
    """Lower case of the same length. With `dotless`, as in Turkish, I is the capital of ı."""
    return (word.replace("I", "ı") if dotless else word).replace("İ", "i").lower()


@dataclass
class LemmaRules:
    """`heads` holds (old, new) beginnings. `endings` gives the new endings for the first character
    removed, and `stems` the irregular lemmas of the words that start with each key."""

    dotless: bool = False
    heads: list[tuple[str, str]] = field(default_factory=list)
    endings: dict[str, list[str]] = field(default_factory=dict)
    stems: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def learn(cls, pairs: Iterable[tuple[str, str]], dotless: bool) -> "LemmaRules":
        """Rules under which every pair's lemma is among its form's candidates."""
        heads: dict[tuple[str, str], set[str]] = defaultdict(set)
        endings: dict[tuple[str, str], set[str]] = defaultdict(set)
        stems: dict[tuple[str, str], str] = {}
        for form, lemma in dict.fromkeys(pairs):
            old, new = fold(form, dotless), fold(lemma, dotless)
            start, other, size = _core(old, new)
            end = start + size
            stems[form, lemma] = old[: end + 1] if size > 1 else old
            if size > 1 and (start or other):
                heads[old[:start], new[:other]].add(new)
            if size > 1 and new[other + size :]:
                endings[old[end : end + 1], new[other + size :]].add(new)
        rules = cls(dotless, _productive(heads)[:MOST_HEADS])
        for removed, ending in _productive(endings):
            if len(rules.endings.setdefault(removed, [])) < MOST_ENDINGS:
                rules.endings[removed].append(ending)
        for (form, lemma), stem in stems.items():
            plain = form.startswith(lemma) and len(form) - len(lemma) <= LONGEST_CUT
            if not plain and lemma not in rules.candidates(form):
                rules.stems.setdefault(stem, []).append(lemma)
        return rules

    @cached_property
    def ending_ids(self) -> dict[str, int]:
        endings = sorted({ending for group in self.endings.values() for ending in group})
        return {ending: index for index, ending in enumerate(endings, IRREGULAR + 1)}

    def candidates(self, form: str) -> dict[str, Derivation]:
        """Each possible lemma, with the derivation that keeps the most of the word.

        >>> list(LemmaRules(endings={"ğ": ["k"]}).candidates("göğe"))
        ['göğe', 'göğ', 'gö', 'gök', 'g']
        """
        word, ids = fold(form, self.dotless), self.ending_ids
        bases = [(word, 0, 0, 0)]
        if word != form:
            bases += [(form, 0, 0, 1), (form[0] + word[1:], 0, 0, 2)]
        for head, (old, new) in enumerate(self.heads, 1):
            if word.startswith(old):
                bases.append((new + word[len(old) :], len(old), head, 0))
        found: dict[str, Derivation] = {}
        for base, start, head, casing in bases:
            shift = len(base) - len(word)
            for cut in range(len(word), max(start, len(word) - LONGEST_CUT - 1), -1):
                core = base[: cut + shift]
                found.setdefault(core, (cut - 1, head, 0, casing))
                for ending in self.endings.get(word[cut : cut + 1], ()):
                    found.setdefault(core + ending, (cut - 1, head, ids[ending], casing))
        for cut in range(len(word), 0, -1):
            for lemma in self.stems.get(word[:cut], ()):
                found.setdefault(lemma, (cut - 1, 0, IRREGULAR, 0))
        return found


def _core(form: str, lemma: str) -> tuple[int, int, int]:
    """The shared part's start in each, and its length: their common start, unless far shorter."""
    shared = sum(takewhile(bool, map(str.__eq__, form, lemma)))
    if min(len(form), len(lemma)) >= shared + 2:
        match = SequenceMatcher(None, form, lemma).find_longest_match()
        if match.size >= shared + 2:
            return match
    return 0, 0, shared


def _productive(rules: dict[tuple[str, str], set[str]]) -> list[tuple[str, str]]:
    """The rules that gave more than one lemma, commonest first."""
    return sorted((r for r in rules if len(rules[r]) > 1), key=lambda r: (-len(rules[r]), r))
