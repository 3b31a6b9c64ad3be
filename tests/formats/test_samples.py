import csv
import random
import unicodedata

import pytest

from swarmwsd.errors import InputError
from swarmwsd.formats.samples import locate, read_samples, seen_forms, to_document
from swarmwsd.text.normalize import Affix, Normalizer

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def table(tmp_path, rows, header="sentence word sense start end split"):
    with (tmp_path / "t.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(), *rows])
    return tmp_path / "t.csv"


@pytest.mark.parametrize(
    ("sentence", "word", "form"),
    [
        ("The Banks were shut.", "bank", "Banks"),
        ("The bankrupt bank was sold.", "bank", "bank"),
        ("She went home.", "go", "went"),
        ("Three mice ran.", "mouse", "mice"),
        ("It was the bank's fault.", "bank", "bank"),
        ("The match took place at noon.", "take place", "took place"),
        ("Она стояла у старого замка.", "замок", "замка"),
        ("Нет чистых вилок.", "вилка", "вилок"),
        ("Он пришёл с ключами.", "ключ", "ключами"),
        ("Старый за́мок стоит.", "замок", "за́мок"),
        ("Kitabımı unuttum.", "kitap", "Kitabımı"),
        ("Yarın geliyorum.", "gelmek", "geliyorum"),
        ("İLAÇLAR nerede?", "ilaç", "İLAÇLAR"),
        ("Ƙasashen Afirka suna da yawa.", "ƙasa", "Ƙasashen"),
        ("Mun ga gidajen sarki.", "gida", "gidajen"),
        ("Inni har’a dhufe.", "har'a", "har’a"),
        ("Il boit de l'eau.", "eau", "eau"),
        ("我去银行取钱。", "银行", "银行"),
    ],
)
def test_an_inflected_word_is_found(sentence, word, form):
    start, end, doubt = locate(sentence, word)
    assert (sentence[start:end], doubt) == (form, "")


@pytest.mark.parametrize(
    ("sentence", "word", "form"),
    [
        ("A bank by the bank.", "bank", "bank"),
        ("Замка нет, а замок есть.", "замок", "замок"),
        ("Прошло два дня.", "день", "дня"),
        ("Batho ba bantši.", "motho", "Batho"),
        ("She took the old hat off.", "take off", "took the old hat off"),
    ],
)
def test_a_doubtful_match_says_so(sentence, word, form):
    start, end, doubt = locate(sentence, word)
    assert sentence[start:end] == form
    assert doubt.startswith("ambiguous")


@pytest.mark.parametrize("word", ["bank", "bass", "hair", "serve"])
def test_an_english_lookalike_is_not_the_word(word):
    assert "not in" in locate("The band here deserved the base.", word)[2]


def test_the_users_rules_settle_a_doubt():
    rules = Normalizer(affixes=[Affix.parse("ba-", "mo")])
    assert locate("Batho ba bantši.", "motho", rules) == (0, 5, "")


def test_rows_become_samples_and_a_document(tmp_path):
    rows = [
        ["The banks shut.", "bank", "1.10", "4.0", "9", "Validation"],
        [],
        ["Bank it", "Bank", "2"],
    ]
    samples = read_samples(table(tmp_path, rows))
    found = [(s.form, s.word, s.sense, s.split, s.row) for s in samples]
    assert found == [("banks", "bank", "1.10", "dev", 2), ("Bank", "bank", "2", "", 4)]
    assert len(samples.table.rows) == 2
    assert seen_forms(samples) == {"banks": ["bank"], "bank": ["bank"]}
    document = to_document(samples)
    spans = [(s.offset + t.start, s.offset + t.end, t.id) for s, t in document.targets()]
    assert [(document.text[a:b], id) for a, b, id in spans] == [("banks", "2"), ("Bank", "4")]


def test_every_bad_row_is_reported_at_once(tmp_path, small_inventory):
    rows = [
        ["The bank shut.", "bank", "money"],
        ["The bank shut.", "bank", ""],
        ["The shop shut.", "bank", "money"],
        ["The bank shut.", "bank", "cash"],
        ["The shop shut.", "shop", "store"],
        ["The bank shut.", "bank", "money", 5, 8],
        ["The bank shut.", "bank", "money", 4, 99],
        ["The bank shut.", "bank", "money", 4, ""],
        ["The bank shut.", "bank", "money", "", "", "exam"],
        ["", "bank", "money"],
        ["The bank shut.", "", "money"],
    ]
    with pytest.raises(InputError) as error:
        read_samples(table(tmp_path, rows), inventory=small_inventory)
    causes = ["sense is empty", "not in its sentence", "sense is not in", "word is not in the inv"]
    causes += [
        "do not mark",
        "outside",
        "whole numbers",
        "split",
        "sentence is empty",
        "word is empty",
    ]
    for row, (line, cause) in enumerate(
        zip(str(error.value).split("\n")[1:], causes, strict=True), 3
    ):
        assert cause in line
        assert f": row {row}" in line


def test_doubtful_rows_are_kept_and_reported(tmp_path):
    rows = [
        ["A bank by the bank.", "bank", "a"],
        ["The bank.", "bank", "A"],
        ["The shop.", "bank", "a", 4, 8],
    ]
    with pytest.warns(
        UserWarning, match=r"(?s)ambiguous.*row 2.*unlike.*row 4.*only in case.*row 3"
    ):
        samples = read_samples(table(tmp_path, rows))
    assert [sample.ambiguous for sample in samples] == [True, False, False]


def test_a_span_may_mark_part_of_a_compound(tmp_path):
    with pytest.warns(UserWarning, match="part of a word: row 2"):
        [sample] = read_samples(table(tmp_path, [["Zwei Parkbänke", "Bank", "1", 9, 14]]))
    assert sample.form == "bänke"


def test_a_label_may_name_a_synset(tmp_path, small_inventory):
    path = table(tmp_path, [["The bank.", "bank", "shore"]])
    assert read_samples(path, inventory=small_inventory)[0].sense == "river"


def test_unlabelled_rows_may_lack_their_word_if_asked(tmp_path):
    path = table(tmp_path, [["The shop.", "bank", "noun"]], "sentence word pos")
    with pytest.warns(UserWarning, match="not in its sentence: row 2"):
        [sample] = read_samples(path, labelled=False, must_occur=False)
    assert (sample.absent, sample.form, sample.sense, sample.pos) == (True, "The shop.", "", "n")
    assert seen_forms([sample]) == {}


def test_rough_positions_choose_among_occurrences(tmp_path):
    rows = [["замок", "1", "", "11-15,0-4", "замок стоит замки тоже"]]
    [sample] = read_samples(
        table(tmp_path, rows, "word gold_sense_id predict_sense_id positions context")
    )
    assert (sample.form, sample.sense, sample.ambiguous) == ("замки", "1", False)


@pytest.mark.parametrize(
    ("header", "message"), [("sentence word sense", "no rows"), ("sentence word", "no column")]
)
def test_a_table_without_samples_is_refused(tmp_path, header, message):
    with pytest.raises(InputError, match=message):
        read_samples(table(tmp_path, [], header))


@pytest.mark.parametrize("counted_as_saved", [True, False])
def test_spans_survive_decomposed_accents_and_crlf(tmp_path, counted_as_saved):
    rng, rows, wanted = random.Random(0), [], []

    def saved(text):
        return unicodedata.normalize("NFD", text).replace("\n", "\r\n")

    for _ in range(200):
        before, after = (" ".join(rng.choices(["été", "šoma", "й", "😀", "\n"], k=4)) for _ in "ab")
        word = rng.choice(["café", "mošemane", "ƙasa"])
        sentence, count = f"{before} {word} {after}", saved if counted_as_saved else str
        start = len(count(before)) + 1
        rows.append([saved(sentence), saved(word), "1", start, start + len(count(word))])
        wanted.append((sentence, word, word))
    assert [(s.sentence, s.word, s.form) for s in read_samples(table(tmp_path, rows))] == wanted


def test_any_text_gives_a_span_inside_it():
    rng = random.Random(1)
    for _ in range(1500):
        sentence, word = ("".join(rng.choices("aabkя '’-.(\u0301银ß", k=k)) + "a" for k in (20, 3))
        start, end, _ = locate(sentence, word)
        assert 0 <= start < end <= len(sentence)
