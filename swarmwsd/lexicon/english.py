"""From an inflected English word or multiword to WordNet's lemmas."""

import re
import unicodedata

from swarmwsd.lexicon.wordnet import WordNet

_ENDINGS = {
    "n": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y ves:f",
    "v": "s: ies:y es: ed:e ed: ing:e ing:",
    "a": "er:e er: est:e est:",
    "r": "",
}
_RULES = {pos: [rule.split(":") for rule in rules.split()] for pos, rules in _ENDINGS.items()}
_SUFFIXES = {pos: tuple(old for old, _ in rules) for pos, rules in _RULES.items()}

_PLAIN = str.maketrans("’ʼ‐‑–", "''---", "\u00ad")
_ACCENTS = re.compile("[\u0300-\u036f]")
_HYPHEN = re.compile(r"\s*-\s*")


def readings(written: str, wordnet: WordNet) -> dict[str, list[str]]:
    """For each part of speech that has any, the lemmas of a word or multiword as it was written.

    Case, accents, line breaks, and a hyphen in place of a space or the reverse make no difference.

    >>> from swarmwsd.lexicon import load_wordnet
    >>> readings("Cafés", load_wordnet()), readings("took\\nplace", load_wordnet())
    ({'n': ['cafe']}, {'v': ['take_place']})
    """
    form = lookup_form(written)
    spellings = [form]
    if not form.isalpha():
        spellings += [form.replace("-", "_"), form.replace("_", "-"), form.replace("-", "")]
    for spelling in dict.fromkeys([*spellings, form + "."] if "." in form else spellings):
        if found := {pos: forms for pos in _RULES if (forms := base_forms(spelling, pos, wordnet))}:
            return found
    return {}


def lookup_form(written: str) -> str:
    """`written` as WordNet would spell it: lower case, unaccented, `_` between words."""
    if not written.isascii():
        written = _ACCENTS.sub("", unicodedata.normalize("NFKD", written.translate(_PLAIN)))
    return "_".join(_HYPHEN.sub("-", written).lower().split())


def stems(word: str, pos: str, wordnet: WordNet) -> list[str]:
    """What one lower-case word could be a form of, itself first; an ending comes off only once."""
    if irregular := wordnet.irregular.get((word, pos)):
        return [word, *irregular]
    if not word.endswith(_SUFFIXES[pos]) or word.endswith("ss"):
        return [word]
    return [word] + [
        word.removesuffix(old) + new
        for old, new in _RULES[pos]
        if word.endswith(old) and len(word) > len(old) + (not new)
    ]


def may_begin(first: str, second: str, wordnet: WordNet) -> bool:
    """A quick test of whether a lemma could begin with these two words, as they were written."""
    first, second = lookup_form(first), lookup_form(second)
    if not (first.isalpha() and second.isalpha()):
        return True
    starts = {stem for pos in "nva" for stem in stems(first, pos, wordnet)}
    return any(wordnet.has_prefix(start + joint + second[0]) for start in starts for joint in "_-")


def base_forms(form: str, pos: str, wordnet: WordNet) -> list[str]:
    """The lemmas with this part of speech that `form` (lower case, `_` between words) can be.

    >>> from swarmwsd.lexicon import load_wordnet
    >>> base_forms("took_place", "v", load_wordnet()), base_forms("saw", "v", load_wordnet())
    (['take_place'], ['saw', 'see'])
    """
    found = stems(form, pos, wordnet)
    first, joint, rest = form.partition("_")
    if joint:
        found += [f"{stem}_{rest}" for stem in stems(first, pos, wordnet)]
        front, _, last = form.rpartition("_")
        found += [f"{front}_{stem}" for stem in stems(last, pos, wordnet)]
    return [lemma for lemma in dict.fromkeys(found) if wordnet.candidates(lemma, pos)]
