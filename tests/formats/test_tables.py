import csv
import datetime
import io
import json
import random
import unicodedata
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swarmwsd.errors import InputError, LimitError
from swarmwsd.formats import rows as limits
from swarmwsd.formats.problems import Problems
from swarmwsd.formats.spreadsheet import guard, write_csv
from swarmwsd.formats.tables import is_table, read_table

NAMES = ["sentence", "word", "sense"]
ROWS = [
    ['He said "the café is shut", twice; then left.', "café", "01"],
    ["Ƙasar Hausa, tana da girma", "ƙasa", "1.10"],
    ["NA", "null", "1.1"],
]


def delimited(rows, separator=",", ending="\n"):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator=ending).writerows(rows)
    return file.getvalue()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def read(tmp_path, content, name="t.csv", required=NAMES):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path, required)


def labels(table):
    return [list(row) for row in zip(*map(table.labels, NAMES), strict=True)]


CLEAN = delimited([NAMES, *ROWS])
RECORDS = [dict(zip(NAMES, row, strict=True)) for row in ROWS]
SAVED = {
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.txt": delimited([NAMES, *ROWS], "\t", "\r\n").encode("utf-16"),
    "crlf.CSV": delimited([NAMES, *ROWS], ending="\r\n"),
    "cr.csv": delimited([NAMES, *ROWS], ending="\r"),
    "semicolons.csv": delimited([NAMES, *ROWS], ";"),
    "hint.csv": "sep=;\n" + delimited([NAMES, *ROWS], ";"),
    "tabs.csv": delimited([NAMES, *ROWS], "\t"),
    "unquoted.tsv": "".join("\t".join(row) + "\n" for row in [NAMES, *ROWS]),
    "header.csv": delimited([[" Sentence ", "WORD", "Sense:"], *ROWS]),
    "aliases.csv": delimited([["Context", "Target word", "Label"], *ROWS]),
    "title.csv": "Senses, by word; 2024\n\n" + delimited([["word"], NAMES, *ROWS], ";"),
    "empty.csv": delimited([[], NAMES, ["", "", ""], *ROWS, [" "], []]),
    "margin.csv": delimited([["", *row, "", ""] for row in [NAMES, *ROWS]]),
    "joined.csv": delimited([NAMES, ROWS[0], NAMES, *ROWS[1:]]),
    "padded.csv": "".join(
        ", ".join(delimited([[c]])[:-1] for c in r) + "\n" for r in [NAMES, *ROWS]
    ),
    "décomposé ƙ.csv": unicodedata.normalize("NFD", CLEAN),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)).replace('"1.10"', "1.10"),
    "keys.jsonl": "\n".join(map(json.dumps, RECORDS)).replace('"word"', '"Word"', 1),
    "array.json": json.dumps(RECORDS, indent=1),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_table(tmp_path, name):
    table = read(tmp_path, SAVED[name], name)
    assert labels(table) == ROWS
    assert len(table.columns) == 3


def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path):
    table = read(tmp_path, 'Title\n\nID,Sentence,word,sense\n7,"a\nb",a,1\n\n8,c,c\n')
    assert table.columns == ("ID", "Sentence", "word", "sense")
    assert table.rows == [(4, ("7", "a\nb", "a", "1")), (6, ("8", "c", "c", ""))]
    assert table.column("split") == ["", ""]


def test_a_real_name_beats_an_alias(tmp_path):
    assert read(tmp_path, "text,sentence,word,sense\n1,2,3,4").column("sentence") == ["2"]


def test_an_open_quote_in_tsv_does_not_swallow_rows(tmp_path):
    table = read(tmp_path, 'sentence\tword\tsense\n"Go on\tgo\t1\nnow."\tnow\t2\n', "t.tsv")
    assert table.column("sentence") == ['"Go on', 'now."']


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "", "is empty"),
        ("t.csv", "Title\nsentence;word;snse\na;b;c", "no column 'sense'.*'snse'"),
        ("t.csv", 'sentence,word,sense\na,b,c\n"open,b,c\nd,e,f\n', "row 3: a quotation mark"),
        ("t.csv", "sentence,word,sense\nyes, no,b,c\n", "more cells.*row 2"),
        ("t.csv", "sentence,word,sense,Sense\na,b,c,d\n", "2 columns named 'sense'"),
        ("t.csv", "sentence,word,sense\na,b,#N/A\n", "error value: row 2"),
        ("t.jsonl", '{"word": 1}\n[1]\n{"word": \n', "one JSON object: row 2, row 3"),
        ("t.jsonl", '{"word": "\\ud800"}\n' + "[" * 9999, "one JSON object: row 1, row 2"),
        ("t.jsonl", '{"word": "a", "Word": "b"}', "row 1: two keys"),
        ("t.xls", "", "save it as .xlsx"),
        ("t.xlsx", CLEAN, "not an xlsx workbook"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_table_names_its_cause(tmp_path, name, content, message):
    assert is_table(name)
    with pytest.raises(InputError, match=message):
        labels(read(tmp_path, content, name))


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    rows = [
        ["My senses"],
        [],
        [None, *NAMES],
        [None, "a", "b", 1],
        [],
        [None, "c", "d", 1.1, "note"],
    ]
    rows += [[None, "e", "f", 1.1], [None, "g", "h", 1], [None, "i", "j", 2.25]]
    book = openpyxl.load_workbook(workbook(tmp_path / "t.xlsx", notes=[["Read me"]], data=rows))
    for cell, style in {"D7": "0.00", "D8": "00", "D9": "0"}.items():
        book["data"][cell].number_format = style
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx", NAMES)
    assert table.labels("sense") == ["1", "1.1", "1.10", "01", "2.25"]
    assert table.rows[:2] == [(4, ("a", "b", "1", "")), (6, ("c", "d", "1.1", "note"))]


def test_a_label_that_became_a_date_is_refused(tmp_path):
    path = workbook(tmp_path / "t.xlsx", data=[NAMES, ["a", "b", datetime.date(2024, 2, 1)]])
    with pytest.raises(InputError, match=r"became a date.*row 2 \(2024-02-01\)"):
        read_table(path, NAMES).labels("sense")


def test_two_fitting_sheets_are_not_chosen_between_by_chance(tmp_path):
    senses = [["word", "sense", "gloss"], ["a", "b", "c"]]
    path = workbook(tmp_path / "t.xlsx", examples=[NAMES, *ROWS], senses=senses)
    assert labels(read_table(path, NAMES)) == ROWS
    assert read_table(path, NAMES[1:], telling="gloss").column("gloss") == ["c"]
    with pytest.raises(InputError, match=r"several sheets \('examples', 'senses'"):
        read_table(path, NAMES[1:])


@pytest.mark.parametrize("limit", ["LARGEST_TABLE", "MOST_ROWS", "MOST_CELLS"])
@pytest.mark.parametrize("name", ["bom.csv", "unquoted.tsv", "lines.jsonl", "t.xlsx"])
def test_a_table_past_a_limit_is_refused(tmp_path, monkeypatch, limit, name):
    content = SAVED.get(name) or workbook(tmp_path / name, data=[NAMES, *ROWS]).read_bytes()
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(LimitError, match="past the limit"):
        read(tmp_path, content, name)


def test_a_workbook_is_measured_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_TABLE", 100_000)
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("xl/sharedStrings.xml", " " * 200_000)
    with pytest.raises(LimitError):
        read_table(tmp_path / "t.xlsx", NAMES)


@pytest.mark.parametrize(
    "name", ["title.csv", "unquoted.tsv", "lines.jsonl", "array.json", "t.xlsx"]
)
def test_a_damaged_file_is_read_or_refused(tmp_path, name):
    rng = random.Random(0)
    whole = SAVED.get(name) or workbook(tmp_path / name, data=[NAMES, *ROWS]).read_bytes()
    for _ in range(30 if name == "t.xlsx" else 150):
        data = bytearray(whole if isinstance(whole, bytes) else whole.encode())
        for at in rng.choices(range(len(data)), k=3):
            data[at : at + rng.randrange(4)] = rng.choices(b'",;\t\r\n[]{}\\:a1 \xff', k=2)
        with suppress(InputError):
            table = read(tmp_path, bytes(data), name)
            assert all(len(row.cells) == len(table.columns) for row in table.rows)


CELLS = st.text(st.sampled_from("a1ƙ =+-@'\",;\t\r\n"), max_size=5)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.tuples(CELLS, st.just("w"), CELLS), min_size=1, max_size=4))
def test_written_csv_reads_back_and_holds_no_formula(tmp_path_factory, rows):
    file = io.StringIO(newline="")
    write_csv(file, NAMES, rows)
    assert [r.cells for r in read(tmp_path_factory.getbasetemp(), file.getvalue()).rows] == rows
    for row in csv.reader(io.StringIO(file.getvalue(), newline="")):
        for cell in row:
            assert not cell.lstrip().startswith(("=", "@", "+", "-")) or not cell[1:].strip("1,")


def test_numbers_stay_numbers():
    assert [guard(cell) for cell in (-1, "-1.5", "+2e3", None)] == [-1, "-1.5", "+2e3", None]
    assert guard("-1+cmd|' /C calc'!A0").startswith("'")


def test_one_message_names_every_row():
    problems = Problems("t.csv")
    for row in [*range(2, 10), 12]:
        problems.add(row, "the sense is empty")
    problems.add(20, "the word is odd", "x")
    with pytest.raises(InputError) as error:
        problems.check()
    assert str(error.value).splitlines() == [
        "t.csv:",
        "  the sense is empty: row 2, row 3, row 4, row 5, row 6, 7-9, 12",
        "  the word is odd: row 20 (x)",
    ]
