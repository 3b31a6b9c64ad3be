import json
import random

import pytest
from sklearn.metrics import cohen_kappa_score

from swarmwsd.cli import main
from swarmwsd.evaluation.agreement import agreement

TABLE = """Second round
Sentence;Word;Coder A;Coder B
s;bank;1;1
s;bank;1;2
s;Bank;2;2
s;bank;2;2
s;bass;1;1
s;bass;1;
"""


def run(tmp_path, *arguments, text=TABLE):
    (tmp_path / "t.csv").write_text(text)
    return main(["agreement", str(tmp_path / "t.csv"), *arguments])


def test_kappa_matches_scikit_learn():
    rng = random.Random(0)
    for size in (5, 50, 500):
        first = rng.choices("abc", [5, 2, 1], k=size)
        second = [rng.choice([label, label, *"abd"]) for label in first]
        assert agreement(first, second).kappa == pytest.approx(cohen_kappa_score(first, second))


@pytest.mark.parametrize("columns", [[], ["coder_a", "Coder B"]])
def test_each_word_gets_a_kappa_and_unpaired_rows_are_named(tmp_path, capsys, columns):
    assert run(tmp_path, *columns, "--json") == 0
    out, err = capsys.readouterr()
    result = json.loads(out)
    assert (result["rows"], result["observed"], result["differ"]) == (5, 0.8, [4])
    assert [word["kappa"] for word in result["words"].values()] == [0.5, None]
    assert "row 8" in err


def test_the_table_for_people(tmp_path, capsys):
    assert run(tmp_path) == 0
    assert capsys.readouterr().out.splitlines()[2].split() == ["bank", "4", "75.0%", "0.500"]


@pytest.mark.parametrize(
    ("columns", "text", "message"),
    [
        (["a", "x"], "a,b\n1,1", "no column 'x'"),
        ([], "a,b,c\n1,1,1", "name two label columns"),
        (["a", "A"], "a,b\n1,1", "name two label columns"),
        ([], "a,b\n1,", "no row with both"),
    ],
)
def test_bad_input_gets_one_message(tmp_path, capsys, columns, text, message):
    assert run(tmp_path, *columns, text=text) == 1
    assert message in capsys.readouterr().err
