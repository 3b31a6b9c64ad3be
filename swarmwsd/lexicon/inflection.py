"""Finding a dictionary word in a sentence that should hold it, in any language.

English forms come from WordNet. For other languages no grammar is assumed: a token is rated by the
kinds of change that inflection makes, such as an added ending, a prefix or a vowel that drops.
"""

import re
import unicodedata
from functools import lru_cache

import regex

from swarmwsd.lexicon.english import base_forms
from swarmwsd.lexicon.wordnet import load_wordnet
from swarmwsd.text.document import Word
from swarmwsd.text.normalize import Normalizer
from swarmwsd.text.words import split_words

SURE = 0.6
"""The likeness from which a match needs no second look: about the whole word, and an ending."""
LONGEST_GAP = 3
"""Tokens that may stand between the parts of a multiword, as in *take the old hat off*."""
UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)
_NO_RULES = Normalizer()
_ENGLISH = re.compile(r"\b(?:[Tt]he|[Ss]he|[Tt]hey|and|with|that|this|were|from|his|you)\b")
_BARE = str.maketrans("ƙɗɓƴıłøđ", "kdbyilod", "'ː")
_PIECE = re.compile("[^'’]+")
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")
_VOWEL = re.compile("[aeiouyаеиоуыэюяьіαεηιουω]")
_INFINITIVE = re.compile("(?<=..)(?:mak|mek|moq|ться|ть|ти|чь)$")
_SOFTENED = frozenset(["kg", "pb", "td", "qg", "қғ", "кг", "пб"])  # kitap, kitabı


def looks_english(sentence: str) -> bool:
    """Whether the sentence has one of the commonest words that only English has."""
    return _ENGLISH.search(sentence) is not None


@lru_cache(1 << 16)
def english_lemmas(form: str) -> tuple[str, ...]:
    """What a lower-case English word can be a form of: *went* of *go*, *bank's* of *bank*."""
    form = form.removesuffix("'s")
    found = (lemma for pos in "nvar" for lemma in base_forms(form, pos, load_wordnet()))
    return tuple(dict.fromkeys([form, *found]))


def rate_spans(
    sentence: str, word: str, normalizer: Normalizer | None = None
) -> list[tuple[float, int, int]]:
    """Each span that is at all like `word`, as (likeness, start, end), likeliest first."""
    normalizer = normalizer or _NO_RULES
    parts = [word[start:end] for start, end, _ in split_words(word)]
    if not parts or UNSPACED.search(word):
        matches = re.finditer(re.escape(word), sentence, re.IGNORECASE)
        return [(1.0, *match.span()) for match in matches]
    tokens, english = split_words(sentence), word.isascii() and looks_english(sentence)

    def rate(token: Word, part: str) -> tuple[float, int, int]:
        """The token, or else its best piece between apostrophes, as in *l'eau*."""
        if (form := sentence[token.start : token.end]).isalnum():
            return likeness(form, part, normalizer, english), token.start, token.end
        pieces = _PIECE.finditer(sentence, token.start, token.end)
        spans = {(token.start, token.end), *(piece.span() for piece in pieces)}
        return max((likeness(sentence[a:b], part, normalizer, english), a, b) for a, b in spans)

    rated = []
    for at, token in enumerate(tokens):
        rating, start, end = rate(token, parts[0])
        last = at
        for part in parts[1:] if rating else ():
            ahead = [rate(later, part) for later in tokens[last + 1 : last + 2 + LONGEST_GAP]]
            gap = max(range(len(ahead)), key=lambda i: ahead[i][0] / (1 + i), default=0)
            found, _, end = ahead[gap] if ahead else (0.0, 0, 0)
            rating, last = min(rating, found) * (0.5 if gap else 1), last + 1 + gap
        if rating:
            rated.append((rating, start, end))
    return sorted(rated, key=lambda found: -found[0])


@lru_cache(1 << 16)
def likeness(
    token: str, word: str, normalizer: Normalizer = _NO_RULES, english: bool = False
) -> float:
    """From 1 for the word itself down to 0 for a token that cannot be a form of it."""
    token, word = normalizer.spelling(token), normalizer.spelling(word)
    if token == word:
        return 1.0
    if normalizer.affixes and word in normalizer.stems(token):
        return 0.98
    if (token + word).isascii():
        if word in english_lemmas(token):
            return 0.9
        if english and load_wordnet().candidates(word):
            return 0.4 if token.startswith(word) and len(word) > 2 else 0.0
    return _by_letters(_bare(token), _bare(word))


def shared_length(one: str, other: str) -> int:
    """The length of the common beginning."""
    shorter = min(len(one), len(other))
    return next((i for i in range(shorter) if one[i] != other[i]), shorter)


def _bare(form: str) -> str:
    """Without the accents, tone marks and hooks that dictionaries write and texts often omit."""
    return _MARKS.sub("", unicodedata.normalize("NFD", form).translate(_BARE))


def _by_letters(token: str, word: str) -> float:
    if token == word:
        return 0.95
    stem, shared = _INFINITIVE.sub("", word), shared_length(token, word)
    lost, added = stem[shared:], token[shared:]
    if not lost and shared >= 3:  # альбом, альбомами
        return max(0.9 - 0.04 * len(added), SURE + 0.01)
    if not lost and shared == 2:  # ev, evlerde
        return max(0.8 - 0.1 * len(added), 0.35)
    softened = lost + added[:1] in _SOFTENED and _VOWEL.match(added, 1)
    if len(lost) == 1 and shared >= 3:  # вилка, вилку
        regular = softened or _VOWEL.match(lost) or word.endswith("й")
        return max((0.85 if regular else 0.5) - 0.05 * len(added), 0.3)
    dropped = len(lost) == 2 and _VOWEL.match(lost) and added[:1] == lost[1]
    if shared == 2 and (softened or dropped):  # git, gidiyor; akıl, aklımda
        return 0.5 - 0.01 * len(added)
    frame = _VOWEL.sub("", stem)
    if len(frame) >= 2 and shared and _VOWEL.sub("", token).startswith(frame):
        if shared >= 3 and len(lost) <= 3 and len(added) <= 4:  # замок, замка; вилка, вилок
            return 0.72 - 0.02 * len(added)
        if len(token) <= len(word) + 2:  # день, дня
            return 0.5 - 0.03 * abs(len(token) - len(word)) + 0.01 * min(shared, 4)
    if shared >= 3 and len(lost) <= min(3, shared - 1):  # курица, кур
        return max(0.5 - 0.06 * len(lost) - 0.01 * len(added), 0.2)
    if len(word) >= 3 and word in token and len(token) <= 2 * len(word) + 2:  # soma, anasoma
        return max(0.45 - 0.02 * (len(token) - len(word)), 0.2)
    ending = shared_length(token[::-1], word[::-1])
    if ending >= 3 and max(len(word), len(token)) - ending <= 2 and len(word) >= 5:  # motho, batho
        return 0.25
    return 0.0
