import random
from itertools import count, islice, pairwise

import pytest

from swarmwsd.text import Document, Sentence, sentences
from swarmwsd.text.sentences import LONGEST_SENTENCE, WINDOW, group_windows, split_sentences

BITS = ["word", "Word", "Dr", "J", "ƙasa", "。", "3.5", '"', ")", "\r\n", *"...?!…\n", *" " * 8]


def split(*pieces):
    return list(split_sentences(pieces))


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. J. Smith paid 3.50 for it. |He left.",
        '"Stop!" she said. |"Why?" |Nobody knew.',
        "It ended (at last.) |Then… nothing.",
        "A title\r\n\r\n|One line\nand the next.  \n|More",
        "Plan B.\n\n|next",
        "Он ушёл. |Она осталась.",
        "我去银行。|你呢？",
        "Ya zo. |ƙasa ce።",
        "   ",
    ],
)
def test_where_sentences_end(marked):
    assert [s.text for s in split(marked.replace("|", ""))] == marked.split("|")


def test_no_text_has_no_sentences():
    assert split() == split("", "") == list(group_windows([])) == []


@pytest.mark.parametrize("longest", [7, 40, LONGEST_SENTENCE])
def test_pieces_never_change_the_sentences_which_add_up_to_the_text(monkeypatch, longest):
    monkeypatch.setattr(sentences, "LONGEST_SENTENCE", longest)
    rng = random.Random(longest)
    for _ in range(20_000 // (longest + 60)):
        text = "".join(rng.choices(BITS, k=rng.randrange(1, 3 * longest)))
        cuts = [0, *sorted(rng.choices(range(len(text)), k=rng.randrange(30))), len(text)]
        whole = split(text)
        assert split(*(text[a:b] for a, b in pairwise(cuts))) == split(*text) == whole
        assert "".join(s.text for s in whole) == Document(tuple(whole)).text == text
        assert all(text.startswith(s.text, s.offset) and 0 < len(s.text) <= longest for s in whole)


@pytest.mark.parametrize("unit", ["a", "word ", ".", "Dr. ", "\n", " "])
def test_an_endless_text_is_split_with_bounded_look_ahead(unit):
    """What is held never grows, so time is linear and memory flat."""
    read = count()
    pieces = (unit * 50 for _ in read)
    found = list(islice(split_sentences(pieces), 20))
    held = next(read) * 50 * len(unit) - sum(len(sentence.text) for sentence in found)
    assert held <= LONGEST_SENTENCE + 50 * len(unit)


def test_a_long_sentence_is_cut_between_words():
    assert all(s.text.endswith("seventeen ") for s in split("seventeen " * 700))


def test_windows_are_bounded_and_keep_every_sentence():
    rng = random.Random(0)
    for size in range(1, 70):
        given = [Sentence("a" * rng.randint(1, LONGEST_SENTENCE), offset=i) for i in range(size)]
        windows = list(group_windows(iter(given)))
        assert [sentence for window in windows for sentence in window] == given
        sizes = [sum(len(sentence.text) for sentence in window) for window in windows]
        assert max(sizes) <= 1.1 * WINDOW
        assert len(sizes) == 1 or min(sizes) >= WINDOW // 10
