from pathlib import Path

import pytest

from swarmwsd import Disambiguator, InputError
from swarmwsd.evaluation import evaluate
from swarmwsd.evaluation.raw import plain_text
from swarmwsd.formats.raganato import read_raganato

DEMO = Path(__file__).parents[2] / "examples/corpus/demo.data.xml"
GOLD = {"t0": "money", "t1": "fish", "t2": "bird", "t3": "money"}


@pytest.fixture
def wsd(small_inventory):
    return Disambiguator("first-sense", inventory=small_inventory)


@pytest.fixture
def corpus(tmp_path):
    words = [("bank", "bank"), ("bass", "bass"), ("heron", "heron"), ("bank", "lender")]
    instances = "".join(
        f'<instance id="t{i}" lemma="{lemma}" pos="NOUN">{form}</instance><wf>,</wf>'
        for i, (lemma, form) in enumerate(words)
    )
    path = tmp_path / "small.data.xml"
    path.write_text(f"<corpus><text><sentence>{instances}</sentence></text></corpus>")
    return path


def test_the_report(wsd, corpus):
    result = evaluate(wsd, corpus, GOLD)
    assert result.answers == {"t0": "money", "t1": "music", "t3": "money"}
    assert (result.score.precision, result.score.recall) == pytest.approx((200 / 3, 50))
    assert result.first_sense == result.score == result.by_pos["noun"]
    assert (result.not_first_sense.instances, result.not_first_sense.f1) == (2, 0)
    assert result.unanswered == {"not in the inventory": 1}
    assert result.signature.startswith(wsd.signature)


def test_raw_text_has_no_gold_lemmas(wsd, corpus):
    result = evaluate(wsd, corpus, GOLD, raw=True)
    assert result.answers == {"t0": "money", "t1": "music"}
    assert result.signature.endswith("input:raw")


def test_plain_text_reads_as_typed_and_keeps_every_span():
    texts = []
    for document in read_raganato(DEMO):
        text, spans = plain_text(document)
        forms = {t.id: s.text[t.start : t.end] for s, t in document.targets()}
        assert {id: text[start:end] for (start, end), id in spans.items()} == forms
        texts.append(text)
    assert 'company. "We need fresh capital," said' in texts[1]
    assert "who didn't have" in texts[2]


def test_gold_that_does_not_fit_the_data(wsd, corpus):
    with pytest.raises(InputError, match=r"no small\.gold\.key\.txt"):
        evaluate(wsd, corpus)
    with pytest.raises(InputError, match="no key for any instance"):
        evaluate(wsd, corpus, {"other": "money"})
    with pytest.warns(UserWarning, match="count as unanswered"):
        assert evaluate(wsd, corpus, {**GOLD, "t9": "money"}).score.recall == 40
    with pytest.warns(UserWarning, match="not scored"):
        assert evaluate(wsd, corpus, {"t0": "money"}).score.f1 == 100


def test_a_corpus_with_no_targets(wsd, corpus):
    corpus.write_text("<corpus><text><sentence><wf>Oh</wf></sentence></text></corpus>")
    assert evaluate(wsd, corpus, {}).score.instances == 0
