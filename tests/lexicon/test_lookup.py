import json
import pickle
import random
import re

import pytest

from swarmwsd import Disambiguator
from swarmwsd.errors import InputError
from swarmwsd.lexicon import CustomInventory, Entry
from swarmwsd.lexicon.lookup import LookupAnalyzer
from swarmwsd.text import Document, Sentence, Target, Word
from swarmwsd.text.normalize import Affix, Normalizer

WORDS = [
    "ƙasa",
    "ruwa",
    "ruwan sama",
    "ruwa_mai_zafi",
    "har'a",
    "альбом",
    "билет",
    "кран",
    "银行",
    "行",
]
INVENTORY = CustomInventory(
    [
        *(Entry(word, "1") for word in [*WORDS, "take place", "mouse"]),
        Entry("doki", "1", forms=("dawaki",)),
        Entry("yüz", "face", pos="n"),
        Entry("yüz", "swim", pos="v"),
    ]
)


def analyse(sentence, **options):
    sentence = Sentence(sentence) if isinstance(sentence, str) else sentence
    [found] = LookupAnalyzer(INVENTORY, **options).analyze(Document((sentence,)))
    return found


def lemmas(sentence, **options):
    found = analyse(sentence, **options)
    return {found.text[target.start : target.end]: target.lemma for target in found.targets}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("ƘASA, kasa, Har’a", {"ƘASA": "ƙasa", "Har’a": "har'a"}),
        ("Ruwan  sama", {"Ruwan  sama": "ruwan sama"}),
        ("ruwa mai-zafi; ruwa mai", {"ruwa mai-zafi": "ruwa_mai_zafi", "ruwa": "ruwa"}),
        ("ruwan, sama", {}),
        ("Dawaki biyu", {"Dawaki": "doki"}),
        ("The mice took place", {"mice": "mouse", "took place": "take place"}),
        ("我去银行，行吗", {"银行": "银行", "行": "行"}),
    ],
)
def test_words_and_multiwords_are_found(text, wanted):
    assert lemmas(text) == wanted


def test_every_other_word_has_a_reason():
    rules = Normalizer(["ruwa"], {"kasa": "ƙasa"}, [Affix.parse("-r")])
    found = analyse("Kasar da ruwa!", normalizer=rules)
    assert found.targets == (Target(0, 5, "ƙasa"),)
    reasons = [(skipped.text, skipped.reason) for skipped in found.skipped]
    assert reasons == [("da", "not in the inventory"), ("ruwa", "stop word")]


def test_an_ending_seen_in_two_words_carries_over():
    forms = {"альбома": ["альбом"], "билета": ["билет"], "билетер": ["билет"], "x": ["unknown"]}
    assert lemmas("крана кранер билетер x", forms=forms) == {"крана": "кран", "билетер": "билет"}


def test_the_callers_words_and_tags_are_honoured():
    text = "yüz yüz yüz yüz ruwan sama ."
    tags = [Word(0, 3, "v"), Word(4, 7, "a"), Word(8, 11, "function")]
    found = analyse(Sentence(text, words=(*tags, Word(16, 26), Word(27, 28, "function"))))
    assert found.targets == (
        Target(0, 3, "yüz", "v"),
        Target(4, 7, "yüz"),
        Target(16, 26, "ruwan sama"),
    )
    assert [skipped.reason for skipped in found.skipped] == ["function word"]


def test_given_targets_are_kept_and_get_lemmas():
    text = "dawaki альбомами zzz ruwan sama"
    given = (Target(0, 6, id="a", pin="1"), Target(7, 16), Target(17, 20), Target(21, 26, "ruwa"))
    found = analyse(Sentence(text, given)).targets
    assert [target.lemma for target in found] == ["doki", "альбом", "zzz", "ruwa"]
    assert (found[0].id, found[0].pin) == ("a", "1")


class Dictionary:
    def lemmatize(self, sentences):
        self.given = sentences
        known = {"Yüzdüm": ("yüz", "VERB"), "ruwa": ("wrong", "")}
        return [[known.get(token, ("", "")) for token in tokens] for tokens in sentences]


def test_a_lemmatiser_comes_first_and_loses_no_word():
    plug = Dictionary()
    assert analyse("Yüzdüm, ruwa.", lemmatizer=plug).targets == (
        Target(0, 6, "yüz", "v"),
        Target(8, 12, "ruwa"),
    )
    assert plug.given == [["Yüzdüm", ",", "ruwa", "."]]
    given = Sentence("Yüzdüm", (Target(0, 6),))
    assert analyse(given, lemmatizer=plug).targets == (Target(0, 6, "yüz", "v"),)
    plug.lemmatize = lambda sentences: [[]]
    with pytest.raises(InputError, match="for each token"):
        analyse("ruwa", lemmatizer=plug)


def test_an_analyser_survives_json_and_workers():
    analyzer = LookupAnalyzer(INVENTORY, normalizer=Normalizer(["da"]), forms={"ruwaye": ["ruwa"]})
    stored = LookupAnalyzer.from_dict(INVENTORY, json.loads(json.dumps(analyzer.to_dict())))
    document = Document((Sentence("ruwaye da ƙasa"),))
    for copy in (stored, pickle.loads(pickle.dumps(analyzer))):
        assert copy.analyze(document) == analyzer.analyze(document)


def test_each_letter_is_in_one_target_or_one_skipped_word():
    rng, analyzer = random.Random(0), LookupAnalyzer(INVENTORY, lemmatizer=Dictionary())
    for _ in range(300):
        text = "".join(rng.choices([*WORDS, "mai", "我", "😀", *"    -,.'\n"], k=rng.randrange(12)))
        [found] = analyzer.analyze(Document((Sentence(text),)))
        covered = sorted(i for s in found.targets + found.skipped for i in range(s.start, s.end))
        assert len(covered) == len(set(covered))
        assert {letter.start() for letter in re.finditer(r"[^\W_]", text)} <= set(covered)
        assert all(INVENTORY.candidates(target.lemma, target.pos) for target in found.targets)


def test_the_pipeline_tags_raw_text_with_an_inventory_file(tmp_path):
    (tmp_path / "i.csv").write_text("word,sense\ncrane,bird\ncrane,hoist\n")
    found = Disambiguator("first-sense", inventory=tmp_path / "i.csv")("Look. The cranes flew.")
    assert [(a.start, a.text, a.key) for a in found] == [(10, "cranes", "bird")]
    assert [skipped.text for skipped in found.skipped] == ["Look", "The", "flew"]
