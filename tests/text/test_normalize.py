import json
import pickle
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swarmwsd.text.normalize import Affix, Normalizer, plain
from swarmwsd.text.words import split_words, word_tag

RULES = Normalizer(
    ["Da", "ab"],
    {"kasa": "ƙasa"},
    [Affix.parse("-ies", "y"), Affix.parse("-s"), Affix.parse("un-")],
)
TEXTS = st.text(
    st.sampled_from("abdsSƘƙİßʼя1_ '’‘`-.\u0301\u030c\u00ad\u00a0\u200c\n😀银"), max_size=30
)


def test_letters_and_apostrophes_are_kept():
    text = unicodedata.normalize("NFD", "‘ƘASA’, Šoma; har’a har`a HAR'A o‘zbek İlaç می‌روم हिन्दी")
    wanted = ["ƙasa", "šoma", "har'a", "har'a", "har'a", "o'zbek", "ilaç", "می‌روم", "हिन्दी"]
    assert Normalizer().tokens(text) == wanted


def test_an_opening_apostrophe_stays_only_where_it_is_a_hausa_letter():
    assert Normalizer().tokens("‘Yan 'ya'ya, a 'yard'") == ["'yan", "'ya'ya", "a", "yard"]


def test_rules_apply():
    assert RULES.tokens("DA ponies, unties is Kasas") == ["pony", "ty", "is", "ƙasa"]
    assert list(RULES.stems("Unlocks")) == ["unlocks", "locks", "unlock", "lock"]


def test_rules_that_feed_each_other_end():
    rules = Normalizer(affixes=[Affix.parse("-a", "aa")])
    assert list(rules.stems("baba", depth=2)) == ["baba", "babaa", "babaaa"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(TEXTS)
def test_the_fast_path_agrees_with_the_offsets(text):
    written = [text[word.start : word.end] for word in split_words(text)]
    slow = [RULES.form(word) for word in written if not RULES.is_stop_word(word)]
    assert RULES.tokens(text) == slow == [form for _, _, form in RULES.words(text)]
    assert all(RULES.form(text[start:end]) == form for start, end, form in RULES.words(text))
    assert RULES.tokens(unicodedata.normalize("NFD", text)) == slow
    assert plain(plain(text)) == plain(text)


def test_rules_survive_json_and_workers():
    stored = Normalizer.from_dict(json.loads(json.dumps(RULES.to_dict())))
    for copy in (stored, pickle.loads(pickle.dumps(RULES))):
        assert copy.to_dict() == RULES.to_dict()
        assert copy.tokens("da kasas ponies") == ["ƙasa", "pony"]


@pytest.mark.parametrize(
    ("tags", "wanted"),
    [
        ("NOUN NN NNS n", "n"),
        ("VERB VBZ v", "v"),
        ("ADJ JJR s a", "a"),
        ("ADV RBR r", "r"),
        ("PROPN NNP NNPS", "name"),
        ("AUX MD", "auxiliary"),
        ("DET IN RP NUM . PRP$", "function"),
    ],
)
def test_other_tools_tags_are_understood(tags, wanted):
    assert {word_tag(tag) for tag in tags.split()} == {wanted}
