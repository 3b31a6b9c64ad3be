import pickle
import random
import re
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from swarmwsd.errors import InputError, MissingDataError
from swarmwsd.lexicon import WordNet, wordnet_files
from swarmwsd.lexicon import wordnet as wordnet_module
from swarmwsd.lexicon.wordnet import write_index
from swarmwsd.lexicon.wordnet_files import FILES, WordNetFiles

SYNSETS = {  # in WordNet's own format, with glosses written for these tests; {name} is an offset
    "noun": {
        "shore": '17 n 01 bank 1 001 @ {slope} n 0000 | ground by water; "a wet bank"; "its bank"',
        "firm": "14 n 02 Savings_Bank 0 bank 0 000 | a firm that lends; a lender",
        "slope": "17 n 01 slope 0 001 ~ {shore} n 0000 | ground that rises",
    },
    "adj": {
        "ripe": "00 a 01 green 1 001 & {hue} s 0000 | not ripe",
        "hue": '00 s 01 green(p) 0 000 | the colour of grass: "green paint"',
    },
    "verb": {},
    "adv": {},
}
SENSES = [
    "bank%1:14:00:: {firm} 2 20",
    "bank%1:17:01:: {shore} 1 25",
    "green%3:00:01:: {ripe} 1 3",
    "green%5:00:00:chromatic:00 {hue} 2 0",
    "savings_bank%1:14:00:: {firm} 1 0",
    "slope%1:17:00:: {slope} 1 0",
]


def write_copy(folder, *, version="3.0", padding=0, ending="\n"):
    """A tiny database with no `lexnames`. `padding` moves the offsets, as Debian's copy does."""
    header = f"  1 WordNet {version} Copyright{' ' * padding}\n"
    offsets, files = {}, {"noun.exc": "banken bank\n"}
    for synsets in SYNSETS.values():
        at = len(header)
        for name, line in synsets.items():
            offsets[name] = f"{at:08d}"
            at += len(re.sub(r"{\w+}", "0" * 8, line)) + 12
    for part, synsets in SYNSETS.items():
        lines = (f"{offsets[name]} {line.format(**offsets)}  \n" for name, line in synsets.items())
        files = {f"{part}.exc": "", **files, f"data.{part}": header + "".join(lines)}
    files["index.sense"] = "\n".join(SENSES).format(**offsets) + "\n"
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text, newline=ending)
    return WordNetFiles(folder)


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """The package's index, made from the tiny database, on a machine with no other WordNet."""
    files = write_copy(tmp_path / "princeton")
    write_index(files, tmp_path / "index.npz")
    monkeypatch.setattr(wordnet_module, "INDEX", tmp_path / "index.npz")
    monkeypatch.setattr(wordnet_files, "SYSTEM_FOLDERS", ())
    monkeypatch.setattr(wordnet_files, "nltk_folders", lambda: [tmp_path / "nltk_data"])
    monkeypatch.delenv("WNSEARCHDIR", raising=False)
    return WordNet(files)


def everything(wordnet):
    relations = {name: pairs.tolist() for name, pairs in wordnet.glossary().relations.items()}
    senses = [(wordnet.sense(row), wordnet.definition(row)) for row in range(len(wordnet.keys))]
    return senses, wordnet.glossary().glosses, relations


def test_senses_follow_their_numbers_and_not_the_files_order(tiny):
    senses = [tiny.sense(row) for row in tiny.candidates("Bank", "n")]
    assert [(s.key, s.synset, s.rank, s.frequency) for s in senses] == [
        ("bank%1:17:01::", "bank.n.01", 0, 25),
        ("bank%1:14:00::", "savings_bank.n.01", 1, 20),
    ]
    assert tiny.proper[tiny.candidates("savings bank")].tolist() == [True]
    assert tiny.irregular == {("banken", "n"): ["bank"]}


def test_a_satellite_is_an_adjective(tiny):
    senses = [tiny.sense(row) for row in tiny.candidates("green", "a")]
    assert [(s.pos, s.synset, s.offset[-2:]) for s in senses] == [
        ("a", "green.a.01", "-a"),
        ("a", "green.s.01", "-a"),
    ]


def test_glosses_and_relations(tiny):
    _, glosses, relations = everything(tiny)
    assert [gloss[:3] for gloss in glosses[1:4]] == [
        (("green",), "the colour of grass", ("green paint",)),
        (("bank",), "ground by water", ("a wet bank", "its bank")),
        (("Savings Bank", "bank"), "a firm that lends; a lender", ()),
    ]
    assert relations == {"hypernym": [[2, 4]], "similar": [[0, 1]]}


@pytest.mark.parametrize("change", [{"padding": 7}, {"ending": "\r\n"}])
def test_a_copy_with_other_offsets_gives_the_same_results(tiny, tmp_path, monkeypatch, change):
    monkeypatch.setenv("WNSEARCHDIR", str(write_copy(tmp_path / "other", **change).path))
    assert everything(WordNet()) == everything(tiny)


def test_nltks_zip_file_is_found_and_read(tiny, tmp_path):
    (tmp_path / "nltk_data/corpora").mkdir(parents=True)
    with zipfile.ZipFile(tmp_path / "nltk_data/corpora/wordnet.zip", "w") as archive:
        for file in (tmp_path / "princeton").iterdir():
            archive.write(file, f"wordnet/{file.name}")
    assert everything(WordNet()) == everything(tiny)


def test_without_a_copy_only_glosses_are_missing(tiny):
    assert (WordNet().sense(0), WordNet().definition(0)) == (tiny.sense(0), None)
    with pytest.raises(MissingDataError, match="swarmwsd data get wordnet"):
        WordNet().glossary()


def test_another_version_is_named(tiny, tmp_path):
    newer = WordNet(write_copy(tmp_path / "newer", version="3.1"))
    with pytest.warns(UserWarning, match=r"version 3\.1"):
        assert newer.definition(0) is None
    with pytest.raises(InputError, match=r"version 3\.1"):
        newer.glossary()


def test_a_damaged_copy_is_named(tiny, tmp_path):
    (tmp_path / "princeton" / f"data.{FILES['n']}").write_text("cut short")
    with pytest.raises(InputError, match=r"data\.noun .* damaged"):
        WordNet(WordNetFiles(tmp_path / "princeton")).glossary()


def test_nltks_folders_are_known_without_importing_it(monkeypatch, tmp_path):
    monkeypatch.delitem(sys.modules, "nltk.data", raising=False)
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))
    assert wordnet_files.nltk_corpus_paths("wordnet")[1] == tmp_path / "corpora/wordnet.zip"


def test_the_packaged_index_is_all_of_wordnet(wordnet):
    assert (len(set(wordnet.keys)), wordnet.concepts.max() + 1) == (206_941, 117_659)
    assert pickle.loads(pickle.dumps(wordnet)) is wordnet
    assert wordnet.sense(wordnet.row("bank%1:17:01::")).offset == "09213565-n"
    rows = random.Random(0).sample(range(len(wordnet.keys)), 2000)
    assert [wordnet.row(wordnet.keys[row]) for row in rows] == rows


def test_candidates_come_from_the_exact_lemma(wordnet):
    assert {wordnet.sense(row).lemma for row in wordnet.candidates("eyeglasses")} == {"eyeglasses"}
    for lemma, pos in [("", ""), ("bank%1", ""), ("zzzz", ""), ("ƙasa", "n"), ("bank", "r")]:
        assert not wordnet.candidates(lemma, pos)


@pytest.fixture(scope="module")
def reference():
    from nltk.corpus import wordnet

    try:
        wordnet.ensure_loaded()
    except LookupError:
        pytest.skip("NLTK's copy of WordNet is not installed")
    return wordnet


def test_a_sample_agrees_with_nltks_reader(wordnet, reference):
    rows = random.Random(0).sample(range(len(wordnet.keys)), 200)
    rows += wordnet.candidates("green")
    with ThreadPoolExecutor(4) as threads:
        definitions = list(threads.map(WordNet().definition, rows))
    for row, definition in zip(rows, definitions, strict=True):
        sense, synset = wordnet.sense(row), reference.lemma_from_key(wordnet.keys[row]).synset()
        assert sense.synset == synset.name()
        assert sense.offset == f"{synset.offset():08d}-{synset.pos().replace('s', 'a')}"
        assert definition
        assert synset.definition().startswith(definition)  # NLTK keeps quotations' authors
        order = dict.fromkeys(lemma.key() for lemma in reference.lemmas(sense.lemma, sense.pos))
        assert [wordnet.keys[r] for r in wordnet.candidates(sense.lemma, sense.pos)] == list(order)
