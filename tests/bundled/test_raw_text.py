"""The shipped model on kinds of raw text. The expected senses are model-labelled."""

import json
import os
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import swarmwsd
from swarmwsd import Disambiguator, disambiguate
from swarmwsd.evaluation import evaluate
from swarmwsd.text import sentences

CORPUS = Path(__file__).parents[2] / "examples" / "corpus" / "demo.data.xml"
TEXTS = [
    "The pitcher threw the ball, and the batter swung his bat.",
    "A bat flew out of the cave at dusk. It hunted moths by the lake.",
    "Prices rose after the central bank cut interest rates.",
]


def lemmas(text):
    return {a.text: a.lemma for a in disambiguate(text)}


def reasons(text):
    return {s.text: s.reason for s in disambiguate(text).skipped}


def test_each_occurrence_gets_its_own_sense():
    text = "He withdrew money from the bank and then sat on the grassy bank of the stream."
    first, second = (a.key for a in disambiguate(text) if a.lemma == "bank")
    assert first in ("bank%1:14:00::", "bank%1:06:00::")
    assert second == "bank%1:17:01::"


@pytest.mark.parametrize(
    ("text", "written", "lemma"),
    [
        ("The festival takes place in June.", "takes place", "take_place"),
        ("They finally gave\r\nup the search.", "gave\r\nup", "give_up"),
        ("Two attorneys general resigned.", "attorneys general", "attorney_general"),
        ("She sharpened her scissors.", "scissors", "scissors"),
        ("The geese swam across.", "geese", "goose"),
        ("The geese swam across.", "swam", "swim"),
        ("She found her keys under the sofa.", "found", "find"),
        ("They hope to found a new college.", "found", "found"),
        ("He is a well-known actor.", "well-known", "well-known"),
        ("The dog’s tail wagged.", "dog", "dog"),
        ("She moved to New York last year.", "New York", "new_york"),
        ("THE FARMER MILKED HIS COWS", "COWS", "cow"),
        ("We met in two cafe\u0301s.", "cafe\u0301s", "cafe"),
    ],
)
def test_lemmas(text, written, lemma):
    assert lemmas(text)[written] == lemma


def test_function_words_auxiliaries_and_names_are_left_alone():
    text = "Mr. Baker has written 3 books in a year, but he didn't mail zorblax to me@example.org."
    skipped = reasons(text)
    assert skipped["Baker"] == "name"
    assert skipped["has"] == skipped["didn't"] == "auxiliary"
    assert skipped["in"] == skipped["a"] == skipped["he"] == "function word"
    assert (skipped["3"], skipped["me@example.org"]) == ("number", "address")
    assert skipped["zorblax"] == "not in the inventory"


def test_given_tokens_tags_and_spans():
    wsd = Disambiguator()
    tagged = wsd.tokens(["I", "saw", "the", "saw", "."], ["PRP", "VBD", "DT", "NN", "."])
    assert [(a.lemma, a.pos) for a in tagged] == [("see", "v"), ("saw", "n")]
    mistagged = wsd.tokens(["the", "giraffe"], ["DET", "VERB"])
    assert [a.synset for a in mistagged] == ["giraffe.n.01"]
    assert [a.lemma for a in wsd("The mice ate the cheese.", targets=[(4, 8)])] == ["mouse"]


def test_no_target_is_lost_in_a_long_sentence():
    text = "the old dog chased a cat and " * 200 + "a giraffe"
    found = [a.lemma for a in disambiguate(text)]
    assert (found.count("dog"), found.count("cat"), found[-1]) == (200, 200, "giraffe")


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["bank ", "took place", "’s", "\r\n", ". ", "-"]) | st.text()))
def test_offsets_are_exact_on_any_text(pieces):
    text = "".join(pieces)
    result = disambiguate(text)
    words = sorted([*result, *result.skipped], key=lambda word: word.start)
    assert all(text[word.start : word.end] == word.text != "" for word in words)
    assert all(a.end <= b.start for a, b in pairwise(words))


def test_a_lone_surrogate_is_only_noise():
    assert lemmas("The \udcff giraffe ran.")["giraffe"] == "giraffe"


def test_accents_and_line_endings_do_not_change_senses():
    text = "The café served a light meal.\nThe waiter brought the bill."
    variant = unicodedata.normalize("NFD", text).replace("\n", "\r\n")
    assert [a.key for a in disambiguate(variant)] == [a.key for a in disambiguate(text)]


def test_batches_threads_and_workers_change_nothing(monkeypatch):
    wsd = Disambiguator()
    alone = [wsd(text) for text in TEXTS]
    monkeypatch.setenv("OMP_NUM_THREADS", "2")  # so that the next text is encoded meanwhile
    assert list(wsd.pipe(TEXTS[::-1])) == alone[::-1]
    assert list(wsd.pipe(TEXTS, n_jobs=2)) == alone
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(wsd, TEXTS * 4)) == alone * 4


def test_a_stream_gives_the_answers_of_one_call(monkeypatch):
    monkeypatch.setattr(sentences, "WINDOW", 300)
    wsd, text = Disambiguator(), " ".join(TEXTS * 6)
    windows = list(wsd.stream(text[i : i + 7] for i in range(0, len(text), 7)))
    assert len(windows) > 2
    assert "".join(window.text for window in windows) == text
    assert [a for window in windows for a in window] == wsd(text)


def test_it_beats_the_first_sense_on_the_demo_corpus():
    result = evaluate(Disambiguator(), CORPUS)
    assert result.score.f1 > result.first_sense.f1 + 10


def test_a_new_process_agrees_without_torch_or_a_home_folder(tmp_path):
    code = (
        "import json, sys, swarmwsd\n"
        "print(json.dumps([(a.key, a.confidence) for a in swarmwsd.disambiguate(sys.argv[1])]))\n"
        "assert not {'torch', 'transformers', 'scipy', 'pandas', 'nltk'} & set(sys.modules)"
    )
    environment = {**os.environ, "HOME": str(tmp_path), "NLTK_DATA": "", "PYTHONHASHSEED": "7"}
    output = subprocess.check_output([sys.executable, "-c", code, TEXTS[0]], env=environment)
    assert json.loads(output) == [[a.key, a.confidence] for a in disambiguate(TEXTS[0])]
    assert not list(tmp_path.iterdir())


def test_the_shipped_files_fit_in_60_mb():
    files = (Path(swarmwsd.__file__).parent / "data").rglob("*")
    assert sum(file.stat().st_size for file in files) <= 60e6
