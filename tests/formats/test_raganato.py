from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swarmwsd.errors import InputError, LimitError
from swarmwsd.formats.keys import read_keys, write_keys
from swarmwsd.formats.raganato import read_raganato

DEMO = Path(__file__).parents[2] / "examples/corpus/demo.data.xml"
XML = """<?xml version="1.0" encoding="UTF-8"?>
<corpus><text id="d0">
<sentence id="s0">
<wf pos=".">``</wf>
<instance id="t0" lemma="café" pos="NOUN">Cafés</instance>
<wf pos="CONJ">&amp;</wf>
<instance id="t1" lemma="take_place" pos="VERB">took place</instance>
<wf pos=".">''</wf>
</sentence>
<sentence id="s1"><wf>-LRB-</wf><instance id="t2" lemma="well" pos="ADV">Well</instance></sentence>
</text></corpus>
"""
KEYS = "d0.t0 bank%1:17:01::\nd0.t1 bass%1:07:01:: bass%1:10:01::\n"
FUZZ = settings(max_examples=150, deadline=None, derandomize=True, database=None)


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "тест.txt"

    def save(content, encoding="utf-8"):
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


def test_text_and_spans(save):
    [document] = read_raganato(save(XML))
    assert (document.id, document.text) == ("d0", '" Cafés & took place "\n( Well')
    found = [
        (t.id, t.lemma, t.pos, document.text[s.offset + t.start : s.offset + t.end])
        for s, t in document.targets()
    ]
    assert found == [
        ("t0", "café", "n", "Cafés"),
        ("t1", "take_place", "v", "took place"),
        ("t2", "well", "r", "Well"),
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (XML, "utf-8-sig"),
        (XML.replace("\n", "\r\n"), "utf-8"),
        (XML.replace("UTF-8", "UTF-16"), "utf-16"),
        (XML.replace("UTF-8", "ISO-8859-1"), "latin-1"),
        (XML.replace("instance", "INSTANCE").replace("NOUN", "nns"), "utf-8"),
        (XML.replace(">took place<", ">\n  took\n  place <"), "utf-8"),
        (XML.replace("é", "e\u0301"), "utf-8"),
    ],
)
def test_other_spellings_of_a_file_read_the_same(save, text, encoding):
    assert list(read_raganato(save(text, encoding))) == list(read_raganato(save(XML)))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("&amp;", "&", "line 6: not well-formed"),
        ('id="t1" ', "", "line 7: an <instance> needs an id"),
        ('id="t1"', 'id="t0"', "line 7: the instance id t0 is used twice"),
        ("VERB", "DET", "line 7: .*pos='DET'"),
        ("took place", "", "line 7: the instance t1 has no text"),
        ("<wf>-LRB-</wf>", "stray", "line 10: the text 'stray' is outside"),
        ('<sentence id="s0">', "", "line 4: <wf> belongs directly in <sentence>"),
        ("</text></corpus>", "", "the file ends inside <text>"),
        ("UTF-8", "klingon", "declared encoding"),
        (XML, "<html/>", "not a Raganato corpus"),
    ],
)
def test_faults_name_file_line_and_cause(save, old, new, message):
    with pytest.raises(InputError, match=f"тест.txt.*{message}"):
        list(read_raganato(save(XML.replace(old, new))))


@pytest.mark.parametrize(
    "text",
    [
        '<!DOCTYPE c [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><c>&b;</c>',
        '<!DOCTYPE c SYSTEM "c.dtd"><c>&undeclared;</c>',
        "<a>" * 100,
        '<a b="' + "x" * 1_200_000,
        "<text><sentence>" + "<wf>a</wf>" * 20_001,
    ],
    ids=["entities", "undeclared", "nesting", "attribute", "sentence"],
)
def test_limits(save, text):
    with pytest.raises(LimitError):
        list(read_raganato(save(text)))


def test_documents_arrive_before_the_file_is_read_to_its_end(save):
    text = "<text><sentence><wf>word</wf></sentence></text>"
    documents = read_raganato(save("<corpus>" + text * 5000 + "<<"))
    assert next(documents).text == "word"
    with pytest.raises(InputError):
        list(documents)


def test_demo_corpus_agrees_with_its_keys(wordnet):
    gold = read_keys(DEMO.with_name("demo.gold.key.txt"))
    targets = [target for document in read_raganato(DEMO) for _, target in document.targets()]
    assert [target.id for target in targets] == list(gold)
    for target in targets:
        assert gold[target.id] <= {wordnet.keys[r] for r in wordnet.candidates(target.lemma)}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (KEYS, "utf-8-sig"),
        (KEYS, "utf-16"),
        (KEYS.replace(" ", "\t").replace("\n", " \r\n\r\n"), "utf-8"),
        (KEYS.replace(":: bass", "::\nd0.t1 bass"), "utf-8"),
    ],
)
def test_key_files(save, text, encoding):
    assert read_keys(save(text, encoding)) == {
        "d0.t0": {"bank%1:17:01::"},
        "d0.t1": {"bass%1:07:01::", "bass%1:10:01::"},
    }


@pytest.mark.parametrize(
    ("text", "line"),
    [(KEYS + "d0.t2\n", 3), (KEYS.replace(" ", ","), 1), ("id key\n" + KEYS, 1), (XML, 1)],
)
def test_bad_key_files_name_the_line(save, text, line):
    with pytest.raises(InputError, match=f"line {line}: expected an id"):
        read_keys(save(text))


def test_keys_round_trip(tmp_path):
    write_keys(tmp_path / "out.key", {"a1": "ƙasa", "b 2": "two words"})
    assert read_keys(tmp_path / "out.key") == {"a1": {"ƙasa"}, "b_2": {"two_words"}}


PIECES = st.sampled_from([b"<wf>", b"</wf>", b"<text>", b"</sentence>", b"&#0;", b" ", b"\n", b""])
EDITS = st.lists(
    st.tuples(st.integers(0, len(XML)), st.integers(0, 12), PIECES | st.binary(max_size=4)),
    min_size=1,
    max_size=3,
)


def damaged(text, edits):
    data = text.encode()
    for at, length, new in edits:
        at %= len(data) + 1
        data = data[:at] + new + data[at + length :]
    return data


@FUZZ
@given(EDITS)
def test_damaged_xml_is_refused_or_has_sound_spans(save, edits):
    try:
        documents = list(read_raganato(save(damaged(XML, edits))))
    except InputError as error:
        assert "тест.txt" in str(error)
        return
    for sentence, target in (pair for document in documents for pair in document.targets()):
        assert 0 <= target.start < target.end <= len(sentence.text)
        assert target.id


@FUZZ
@given(EDITS)
def test_damaged_keys_are_refused_or_whole(save, edits):
    try:
        keys = read_keys(save(damaged(KEYS, edits)))
    except InputError as error:
        assert "тест.txt" in str(error)
        return
    assert all(id and found and all(found) for id, found in keys.items())
