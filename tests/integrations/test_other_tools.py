import pytest
import spacy
import wn
from spacy.tokens import Doc, DocBin

from swarmwsd import Disambiguator, InputError
from swarmwsd.errors import MissingDataError
from swarmwsd.integrations import lesk, to_frame, to_nltk, to_wn

TEXT = "The concert  took place.\nShe deposited money at the bank."
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="omw-en" version="1.4" label="Test" language="en" email="" license="">
<LexicalEntry id="w"><Lemma writtenForm="bank" partOfSpeech="n"/>
<Sense id="s" synset="omw-en-09213565-n" dc:identifier="bank%1:17:01::"/></LexicalEntry>
<Synset id="omw-en-09213565-n" ili="" partOfSpeech="n"/>
</Lexicon></LexicalResource>
"""


@pytest.fixture(scope="module")
def wsd():
    return Disambiguator()


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("swarmwsd")
    return nlp


def test_spacy_gives_the_library_s_answers(nlp, wsd):
    doc, expected = nlp(TEXT), wsd(TEXT)
    assert doc._.senses == expected
    spans = doc.spans["senses"]
    assert [(s.text, s.label_, s.kb_id_) for s in spans] == [
        (a.text, a.synset, a.key) for a in expected
    ]
    assert [span._.sense for span in spans] == expected
    assert (doc[0]._.sense, doc[-2]._.sense, doc[:]._.sense) == (None, expected[-1], None)
    assert nlp(doc)._.senses == expected
    assert nlp("")._.senses == []


def test_spacy_docs_survive_saving_and_joining(nlp):
    doc = nlp(TEXT)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [loaded] = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    assert loaded._.senses == doc._.senses
    joined = Doc.from_docs([doc, doc])
    assert [joined.text[a.start : a.end] for a in joined._.senses] == [
        a.text for a in doc._.senses
    ] * 2


@pytest.mark.parametrize(("tag", "pos"), [("NOUN", "n"), ("VERB", "v")])
def test_spacy_tags_are_obeyed(nlp, tag, pos):
    words, tags = ["Yes", ".", " ", "The", "bank"], ["INTJ", "PUNCT", "SPACE", "DET", tag]
    [sense] = nlp(Doc(nlp.vocab, words, pos=tags))._.senses
    assert (sense.text, sense.start, sense.pos) == ("bank", 12, pos)


def test_nltk_synsets_are_those_of_the_keys(wordnet):
    for row in [*wordnet.candidates("full"), *wordnet.candidates("bank")]:
        assert wordnet.keys[row] in [lemma.key() for lemma in to_nltk(wordnet.keys[row]).lemmas()]
    with pytest.raises(InputError):
        to_nltk("bank")


def test_lesk_stand_in():
    tokens = ["I", "deposited", "my", "money", "in", "two", "banks", "."]
    lender, slope, tilt = map(to_nltk, ["bank%1:14:00::", "bank%1:17:01::", "bank%2:38:00::"])
    assert lesk(tokens, "bank", "n") == lesk(tokens, "banks") == lender
    assert lesk("They fished from the muddy bank of the river.", "bank") == slope
    assert lesk(tokens, "bank", synsets=[slope]) == slope
    assert lesk(tokens, "bank", synsets=[tilt]) == tilt
    assert lesk(tokens, "bank", "v").pos() == "v"
    assert "loan" in lesk(tokens, "loan").lemma_names()
    assert lesk(tokens, "xyzzy") is lesk(tokens, "money", "r") is lesk([], "") is None


def test_wn_synsets(tmp_path, monkeypatch):
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    with pytest.raises(MissingDataError, match="wn download"):
        to_wn("bank%1:17:01::")
    (tmp_path / "lexicon.xml").write_text(LMF)
    wn.add(tmp_path / "lexicon.xml", progress_handler=None)
    assert to_wn("bank%1:17:01::").id == "omw-en-09213565-n"
    assert to_wn("bank%1:14:00::") is None


def test_frames(small_inventory):
    wsd = Disambiguator("first-sense", inventory=small_inventory)
    frame = to_frame(wsd.pipe(["a bank", "", "bass"]), explain=True, skipped=True)
    assert frame["document"].tolist() == [0, 0, 2]
    assert frame["key"].dropna().tolist() == ["money", "music"]
    assert frame["reason"].dropna().tolist() == ["not in the inventory"]
    assert (frame["prior"].dropna() > 0).tolist() == [True, True]
    assert to_frame(wsd("bank"))["confidence"].dtype == float
    assert to_frame(wsd("")).shape[0] == 0


def test_notebooks_show_the_senses(wsd):
    result = wsd(TEXT)
    assert all(a.synset in result._repr_html_() for a in result)
