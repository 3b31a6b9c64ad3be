import contextlib
import random

import pytest

from swarmwsd.errors import InputError
from swarmwsd.formats.conllu import Token, parse_conllu
from swarmwsd.formats.segmentations import Segmentation, parse_segmentations
from swarmwsd.morphology import Corpus


def row(index, form, lemma="_", upos="_", feats="_"):
    return f"{index}\t{form}\t{lemma}\t{upos}\t_\t{feats}\t_\t_\t_\t_\n"


def test_only_words_are_tokens_and_features_are_sorted():
    lines = [
        "#c\n",
        row("1-2", "ab"),
        row(1, "a", "a", "X", "b=1|A=2"),
        row("1.1", "e"),
        row(2, "_"),
    ]
    [block] = parse_conllu(lines, "f")
    assert block.tokens == [Token("a", "a", "X", "A=2|b=1"), Token("_", "_")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (row(1, "a").replace("\t", " "), "line 1: CoNLL-U has 10 columns"),
        (row(1, "a") + row(1, "b"), "line 2: .* a blank line must come between"),
        (row("x", "a"), "the ID should be 1, not 'x'"),
        (row(1, ""), "form is empty"),
        (row(1, "a"), "UPOS column is empty"),
        ("# nothing\n\n", "has no words"),
    ],
)
def test_bad_treebanks_name_the_cause(tmp_path, text, cause):
    (tmp_path / "a.conllu").write_text(text)
    with pytest.raises(InputError, match=cause):
        Corpus.read(tmp_path / "a.conllu")


@pytest.mark.parametrize("separator", [" @@", "/", "+", " + ", "|", " "])
def test_each_separator_gives_the_same_list(separator):
    lines = ["Word\tSegmentation", "", f"x-rays\tx-ray{separator}s\t100", "# note", '"cat"\t"cat"']
    expected = [Segmentation("x-rays", ("x-ray", "s")), Segmentation("cat", ("cat",))]
    assert parse_segmentations(lines, "f") == expected


@pytest.mark.parametrize("between", "\t;,")
def test_a_list_saved_by_a_spreadsheet(between):
    lines = ["My words|", "|", "Word|Morphemes", "cats|cat/s", "|", '"dogs"|"dog/s"']
    found = parse_segmentations([line.replace("|", between) for line in lines], "f")
    assert found == [("cats", ("cat", "s")), ("dogs", ("dog", "s"))]


def test_a_first_word_is_not_mistaken_for_a_header():
    assert parse_segmentations(["words\tword-s, words"], "f") == [("words", ("word", "s"))]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [(["cats\tcat/s", "dogs,dog/s"], "line 2: expected a word, a tab"), (["a\t12"], "splits no")],
)
def test_bad_lists_name_the_cause(lines, cause):
    with pytest.raises(InputError, match=cause):
        parse_segmentations(lines, "f")


@pytest.mark.parametrize("name", ["turkish.conllu", "turkish-morphemes.tsv"])
def test_files_as_windows_and_macos_save_them(morph_data, tmp_path, name):
    text = (morph_data / name).read_text("utf-8").replace("ü", "u\u0308").replace("\n", "\r\n")
    (tmp_path / "veri ş.txt").write_bytes(text.encode("utf-16"))
    assert Corpus.read(tmp_path / "veri ş.txt") == Corpus.read(morph_data / name)


def test_damaged_text_is_refused_or_kept_line_for_line():
    rng = random.Random(0)
    good = "# c\n" + row(1, "a", "a", "X") + row(2, "b", "b", "X") + "\n"
    for _ in range(1000):
        text = list(good)
        text[rng.randrange(len(text))] = rng.choice(["", *"\t\n#-.1 /@"])
        lines = "".join(text).splitlines()
        with contextlib.suppress(InputError):
            assert all(item.word and all(item.morphs) for item in parse_segmentations(lines, "f"))
        with contextlib.suppress(InputError):
            blocks = list(parse_conllu(lines, "f"))
            assert "".join(b.labelled(b.tokens) for b in blocks).count("\n") == len(lines)
