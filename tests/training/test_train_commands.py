"""`train` and `compare` as users run them: reports, bad input, interruptions and damage."""

import csv
import io
import json
from dataclasses import replace

import pytest

from swarmwsd.cli import main
from swarmwsd.errors import InputError
from swarmwsd.training import frozen, load_fitness, loop, neural, train


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_train_writes_a_report_and_a_model_that_tag_uses(
    cue_rows, write_rows, tiny_encoder, tmp_path, capsys
):
    rows = [row for row in cue_rows if row[1] == "bank"]
    rows.append(("<script> money bank loan", "bank", "river", "test"))
    table, model = str(write_rows(tmp_path / "t.csv", rows)), str(tmp_path / "model")
    assert main(["train", table, "-o", model, "--base", tiny_encoder, "--json"]) == 0
    first = json.loads(capsys.readouterr().out)["models"][0]
    assert (first["model"], first["accuracy"]) == ("probe", pytest.approx(600 / 7))
    page = (tmp_path / "model" / "report.html").read_text(encoding="utf-8")
    for part in ("Tail F1", "McNemar", "ROC", "Confusion", "principal", "Loss", "&lt;script&gt;"):
        assert part in page
    assert "<script>" not in page
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "t.csv"]

    assert main(["tag", "-i", table, "--fitness", model, "--format", "csv"]) == 0
    tagged = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert [row["predicted"] == row["sense"] for row in tagged] == [True] * 28 + [False]


def test_compare_ranks_models(cue_table, capsys):
    assert main(["compare", str(cue_table), "--models", "commonest", "svm:penalty=2"]) == 0
    lines = [line.split()[:2] for line in capsys.readouterr().out.splitlines()[2:]]
    assert lines == [["svm:penalty=2", "100.0"], ["commonest", "50.0"]]


@pytest.mark.parametrize("model", ["probe", "svm", "cnn:epochs=1"])
def test_one_row_a_sense_trains_and_says_that_nothing_was_measured(
    model, write_rows, tiny_encoder, tmp_path, capsys
):
    rows = [("river bank", "bank", "1"), ("money bank", "bank", "2"), ("a fish", "fish", "1")]
    command = ["train", str(write_rows(tmp_path / "t.csv", rows)), "-o", str(tmp_path / "m")]
    assert main([*command, "--model", model, *["--base", tiny_encoder] * (model == "probe")]) == 0
    assert "Nothing was measured" in capsys.readouterr().out
    assert len(load_fitness(tmp_path / "m").inventory.keys) == 3


@pytest.mark.parametrize(
    ("row", "options", "message"),
    [
        (("a bank", "bank", "", "train"), [], "sense is empty: row 58"),
        (("a shore", "bank", "river", "train"), [], "not in its sentence"),
        (None, ["--model", "bert"], "Did you mean 'bart'"),
        (None, ["--model", "cnn:basline"], "Did you mean 'baseline'"),
        (None, ["--model", "cnn:epochs=0"], "epochs must be a whole number of at least 1"),
        (None, ["--model", "cnn:dropout=nan"], "dropout must be a number"),
        (None, ["--model", "sdm:dropout=2"], "dropout must be a number"),
        (None, ["--model", "cnn:sampling=smote"], "unknown sampling"),
        (None, ["--model", "svm", "--base", "x"], "unknown setting of svm 'base'"),
        (None, ["--model", "glossbert"], "needs glosses"),
        (None, ["--set", "window"], "SETTING=VALUE"),
        (None, ["--seed", "-1"], "seed must be"),
        (None, ["--raw-text", "absent.txt"], "absent.txt"),
    ],
)
def test_bad_input_is_named_before_training(
    row, options, message, cue_rows, write_rows, tmp_path, capsys
):
    table = write_rows(tmp_path / "t.csv", [*cue_rows, *filter(None, [row])])
    assert main(["train", str(table), "-o", str(tmp_path / "model"), *options]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert list(tmp_path.iterdir()) == [table]


def test_a_folder_of_other_files_is_not_overwritten(cue_table, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="not a swarmwsd model"):
        train(cue_table, tmp_path, model="svm")
    assert contents(tmp_path) == {"notes.txt": b"mine"}


@pytest.mark.parametrize("model", ["cnn:epochs=4,batch_size=8,dimensions=8", "probe:steps=2"])
def test_an_interrupted_run_resumes_and_spares_the_earlier_model(
    model, cue_table, tiny_encoder, tmp_path, monkeypatch
):
    options = {"model": model} | ({"base": tiny_encoder} if "probe" in model else {})
    owner, name = (frozen, "_encode") if "probe" in model else (loop._Run, "step")
    work, schedule, calls, limit = getattr(owner, name), neural.NeuralSettings.schedule, [], [99]

    def counted(*arguments):
        if len(calls) == limit[0]:
            raise KeyboardInterrupt
        calls.append(1)
        return work(*arguments)

    monkeypatch.setattr(owner, name, counted)
    monkeypatch.setattr(frozen, "_CHECKPOINT_ROWS", 1)
    monkeypatch.setattr(
        neural.NeuralSettings, "schedule", lambda s: replace(schedule(s), checkpoint_seconds=0)
    )
    train(cue_table, tmp_path / "whole", **options)
    train(cue_table, tmp_path / "model", model="commonest")
    earlier, steps = contents(tmp_path / "model"), len(calls)

    calls.clear()
    limit[0] = steps // 3
    with pytest.raises(KeyboardInterrupt):
        train(cue_table, tmp_path / "model", **options)
    assert contents(tmp_path / "model") == earlier
    limit[0] = 99
    train(cue_table, tmp_path / "model", **options)
    assert len(calls) == steps
    assert contents(tmp_path / "model") == contents(tmp_path / "whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "whole"]


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("weights.safetensors", lambda data: data[:-9], "damaged"),
        ("weights.safetensors", lambda data: data[:-9] + b"123456789", "damaged"),
        ("inventory.json", lambda data: b"{}", "damaged"),
        ("model.json", lambda data: data.replace(b'"version": 1', b'"version": 2'), "upgrade"),
        ("model.json", lambda data: data.replace(b'"svm"', b'"os:system"'), "unknown model"),
    ],
)
def test_a_damaged_model_is_refused(file, change, message, cue_table, tmp_path):
    train(cue_table, tmp_path, model="svm")
    (tmp_path / file).write_bytes(change((tmp_path / file).read_bytes()))
    with pytest.raises(InputError, match=message):
        load_fitness(tmp_path)
