"""Finding a dictionary word in a sentence that is known to hold it, in any language.

No grammar is assumed. A token is rated by the kinds of change that inflection makes: an added
ending, a changed ending, an added prefix, a vowel that changes or drops.
"""

import re
import unicodedata
from functools import lru_cache

import regex

from swarmwsd.lexicon.wordnet import load_wordnet
from swarmwsd.text.normalize import Normalizer
from swarmwsd.text.words import split_words

SURE = 0.7
"""A likeness from which a match needs no second look: the whole word, or nearly, plus an ending."""
LONGEST_GAP = 3
"""Tokens that may stand between the parts of a multiword, as in *take the old hat off*."""
UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)
_NO_RULES = Normalizer()
_BARE = str.maketrans("ƙɗɓƴıłøđ", "kdbyilod", "'")
_VOWELS = re.compile("[aeiouyаеиоуыэюяьіαεηιουω]")
_INFINITIVE = re.compile("(?<=..)(?:mak|mek|moq|ться|ть|ти|чь|ся)$")


def parts_of(word: str) -> list[str]:
    """The tokens of a dictionary word, which has several if it is a multiword."""
    return [word[start:end] for start, end, _ in split_words(word)]


def find_word(
    sentence: str, word: str, normalizer: Normalizer | None = None
) -> list[tuple[int, int]]:
    """The spans of `sentence` that may be `word`, likeliest first; several mean a real doubt.

    >>> find_word("Она стояла у старого замка.", "замок")
    [(21, 26)]
    """
    rated = rate_spans(sentence, word, normalizer)
    return [(start, end) for rating, start, end in rated if rating >= min(rated[0][0], SURE)]


def rate_spans(
    sentence: str, word: str, normalizer: Normalizer | None = None
) -> list[tuple[float, int, int]]:
    """Each span that is at all like `word`, as (likeness, start, end), likeliest first."""
    normalizer = normalizer or _NO_RULES
    parts = parts_of(word)
    if not parts or UNSPACED.search(word):
        found = re.finditer(re.escape(word), sentence, re.IGNORECASE)
        return [(1.0, *match.span()) for match in found]
    tokens = split_words(sentence)
    ratings = [[likeness(sentence[a:b], part, normalizer) for a, b, _ in tokens] for part in parts]
    rated = []
    for first, rating in enumerate(ratings[0]):
        last = first
        for later in ratings[1:] if rating else ():
            ahead = later[last + 1 : last + 2 + LONGEST_GAP] or [0.0]
            gap = ahead.index(max(ahead))
            rating, last = min(rating, ahead[gap]) * (0.6 if gap else 1), last + 1 + gap
        if rating:
            rated.append((rating, tokens[first].start, tokens[last].end))
    return sorted(rated, key=lambda found: -found[0])


@lru_cache(1 << 16)
def likeness(token: str, word: str, normalizer: Normalizer = _NO_RULES) -> float:
    """From 1 for the word itself down to 0 for a token that cannot be a form of it."""
    token, word = normalizer.spelling(token), normalizer.spelling(word)
    if token == word:
        return 1.0
    if word in normalizer.stems(token):
        return 0.98
    rating = _by_letters(_bare(token), _bare(word))
    if rating < SURE and (token + word).isascii() and word in _irregular().get(token, ()):
        return 0.9
    return rating


@lru_cache(1)
def _irregular() -> dict[str, set[str]]:
    """English forms such as *went* and *mice*."""
    lemmas: dict[str, set[str]] = {}
    for (form, _), found in load_wordnet().irregular.items():
        lemmas.setdefault(form, set()).update(found)
    return lemmas


def _bare(form: str) -> str:
    """Without the accents, tone marks and hooks that dictionaries write and texts often omit."""
    letters = unicodedata.normalize("NFD", form).translate(_BARE)
    return regex.sub(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]", "", letters)


def _shared(one: str, other: str) -> int:
    """The length of the common beginning."""
    shorter = min(len(one), len(other))
    return next((i for i in range(shorter) if one[i] != other[i]), shorter)


def _by_letters(token: str, word: str) -> float:
    if token == word:
        return 0.95
    stem = _INFINITIVE.sub("", word)
    shared = _shared(token, word)
    lost, added = max(0, len(stem) - shared), len(token) - shared
    if lost == 0 and (shared > 2 or added <= 3 * (shared - 1)):
        return max(0.9 - 0.06 * added, 0.6 - 0.01 * added, 0.3)
    if lost == 1 and shared >= 3 and added <= 3:
        return (0.88 if _VOWELS.match(word, shared) else 0.66) - 0.05 * added
    frame, own = _VOWELS.sub("", stem), _VOWELS.sub("", token)
    if len(frame) >= 2 and shared and own.startswith(frame) and len(token) <= len(word) + 2:
        return 0.55 - 0.04 * (len(own) - len(frame)) + 0.01 * min(shared, 4)
    if shared >= 3 and lost <= min(3, shared - 1):
        return max(0.5 - 0.06 * lost - 0.01 * added, 0.2)
    if len(word) >= 3 and word in token and len(token) <= 2 * len(word) + 2:
        return max(0.45 - 0.02 * (len(token) - len(word)), 0.2)
    ending = _shared(token[::-1], word[::-1])
    if ending >= 3 and max(len(word), len(token)) - ending <= 2 and len(word) >= 5:
        return 0.25
    return 0.0
