import csv
import io

import pytest

from swarmwsd import Disambiguator
from swarmwsd.cli import main
from swarmwsd.errors import InputError
from swarmwsd.induction import induce, load_fitness, save

TEXT = "The bank gave her a loan in cash. Ducks sat in the reeds by the bank."


@pytest.fixture
def folder(induced, tmp_path):
    save(induced, tmp_path / "model")
    return tmp_path / "model"


def edit(folder, *lines):
    table = "\n".join(["Word;Sense;Clusters;Examples", *lines])
    (folder / "inventory.csv").write_text(table, encoding="utf-16")


def keys(folder):
    return [a.key for a in Disambiguator(folder)(TEXT)]


def test_new_text_is_tagged_and_a_context_without_evidence_is_not(folder):
    wsd = Disambiguator(folder)
    found = wsd(TEXT + " Zebras bank slowly.")
    assert [a.key for a in found] == ["bank.1", "bank.2"]
    assert [s.text for s in found.skipped if "no known word" in s.reason] == ["bank"]
    with pytest.warns(UserWarning, match="commonest sense"):
        [given] = wsd("Zebras bank", targets=[(7, 11, "bank")])
    assert given.confidence == pytest.approx(0.5, abs=1e-3)


def test_tagging_repeats_an_encoders_clusters(rows, tiny_encoder, tmp_path):
    result = induce(rows[:16], base=tiny_encoder)
    save(result, tmp_path)
    wsd = Disambiguator(tmp_path)
    tagged = [a.key for row in rows[:16] for a in wsd(row.sentence)]
    assert tagged == [use.cluster for use in result.uses] and len(set(tagged)) > 1


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["bank;shore;c2;", "Bank;finance;C1;"], ["finance", "shore"]),
        (["bank;any;c1 | c2;"], ["any", "any"]),
        (["bank;finance;c1;"], ["finance", "finance"]),
        (["bank;finance;c1;", "bank;new;;mud on the river bank"], ["finance", "new"]),
    ],
    ids=["rename", "merge", "delete", "add"],
)
def test_the_inventory_can_be_edited(folder, lines, expected):
    name = load_fitness(folder).name
    edit(folder, *lines)
    assert keys(folder) == expected
    assert load_fitness(folder).name != name


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bank;b;c9;", "no such cluster: row 3"),
        ("crane;b;c2;", "no such cluster: row 3"),
        ("bank;b;c1;", "another sense"),
        ("bank;b;;", "needs clusters"),
    ],
)
def test_a_bad_edit_names_its_row(folder, line, message):
    edit(folder, "bank;a;c1;", line)
    with pytest.raises(InputError, match=message):
        load_fitness(folder)


def test_an_edited_inventory_is_never_overwritten(induced, folder):
    save(induced, folder)
    edit(folder, "bank;mine;c1 c2;")
    with pytest.raises(InputError, match="has been edited"):
        save(induced, folder)
    assert keys(folder) == ["mine", "mine"]


@pytest.mark.parametrize("name", ["words.npz", "prototypes.npz"])
def test_damage_is_reported(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:200])
    with pytest.raises(InputError, match="damaged"):
        load_fitness(folder)


def test_the_command_keeps_a_tables_rows_in_order(rows, tmp_path, capsys):
    table = tmp_path / "uses.csv"
    lines = [f"{i},{row.sentence},bank" for i, row in enumerate(rows)]
    table.write_text("\n".join(["id,sentence,word", "=1,zzz bank,bank", *lines]))
    assert main(["induce", "-i", str(table), "--method", "word2vec", "--format", "csv"]) == 0
    out, err = capsys.readouterr()
    header, odd, *written = csv.reader(io.StringIO(out))
    assert header == ["id", "sentence", "word", "cluster"]
    assert odd == ["'=1", "zzz bank", "bank", ""] and "row 2" in err
    names = {"money": "bank.1", "river": "bank.2"}
    assert [row[3] for row in written] == [names[row.sense] for row in rows]


def test_the_command_reports_and_saves_what_tag_reads(rows, text_file, tmp_path, capsys):
    labels, out = tmp_path / "labels.txt", tmp_path / "out"
    tagged = (row.sentence.replace("bank", f"bank/{row.sense} <b>") for row in rows[:12])
    labels.write_text("\n".join(tagged))
    options = ["--labelled", str(labels), "--method", "word2vec", "-o", str(out)]
    assert main(["induce", "-i", str(text_file), *options]) == 0
    assert "accuracy 100.0" in capsys.readouterr().out
    page = (out / "report.html").read_text(encoding="utf-8")
    assert page.count("<img") == 2 and "Likely neighbours" in page and "bank <b>" not in page
    assert main(["tag", "--fitness", str(out), "--format", "csv", TEXT]) == 0
    found = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert [row["key"] for row in found] == ["money", "river"]
