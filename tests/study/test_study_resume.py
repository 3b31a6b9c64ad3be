import multiprocessing
import os
import shutil
import signal
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from swarmwsd.errors import InputError, SwarmWSDError
from swarmwsd.study import load_plugins, load_study, run_study, trials
from swarmwsd.study.store import open_store


def run(settings, folder, plugins=None, **options):
    return run_study(load_study(settings, plugins=plugins), folder, figures=None, **options)


@pytest.fixture
def searches(monkeypatch):
    """The searches that this process runs, as they begin."""
    seen, real = [], trials._trial

    def counted(job, budget):
        seen.append((job.label, job.seed, job.case.number))
        return real(job, budget)

    monkeypatch.setattr(trials, "_trial", counted)
    return seen


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_killed_study_loses_and_repeats_nothing(settings, tmp_path, searches, untimed):
    whole = run(settings, tmp_path / "whole")
    everything = list(searches)

    def die_in_the_tenth_search():
        from swarmwsd.study import runner

        runner.BUNDLE_SECONDS, counted = 1e-9, trials._trial
        searches.clear()
        trials._trial = lambda *job: (
            os.kill(os.getpid(), signal.SIGKILL) if len(searches) == 9 else counted(*job)
        )
        run(settings, tmp_path / "killed")

    child = multiprocessing.get_context("fork").Process(target=die_in_the_tenth_search)
    child.start()
    child.join()
    assert child.exitcode == -signal.SIGKILL
    searches.clear()
    resumed = run(settings, tmp_path / "killed")
    assert searches == everything[9:]
    pd.testing.assert_frame_equal(untimed(resumed), untimed(whole))
    pd.testing.assert_frame_equal(resumed.curves, whole.curves)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"budget": {"evaluations": 700}}, "budget: evaluations was 600, now 700"),
        ({"seeds": 3}, "seed 2 is new"),
        ({"optimizer": "random"}, r"drso \(population=10\) is gone"),
        ({"generated": {"variables": 7, "candidates": 3, "count": 7}}, "count was 6, now 7"),
    ],
)
def test_changed_settings_are_named_and_nothing_is_touched(settings, tmp_path, change, message):
    run(settings, tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(InputError, match=message):
        run(settings | change, tmp_path)
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


def test_extending_runs_only_what_is_new(settings, tmp_path, searches):
    run(settings, tmp_path)
    searches.clear()
    assert len(run(settings | {"seeds": 3}, tmp_path, extend=True).runs) == 6
    assert {seed for _, seed, _ in searches} == {2}
    assert len(run(settings | {"optimizer": "random"}, tmp_path, extend=True).runs) == 2
    with pytest.raises(InputError, match="evaluations was 600"):
        run(settings | {"budget": {"evaluations": 5}}, tmp_path, extend=True)


def test_data_may_move_but_not_change(settings, tmp_path, demo):
    settings |= {"data": str(demo), "fitness": "first-sense", "generated": []}
    run(settings, tmp_path / "out")
    moved = shutil.copytree(demo.parent, tmp_path / "moved")
    settings["data"] = moved / demo.name
    run(settings, tmp_path / "out")
    with (moved / "demo.gold.key.txt").open("a") as gold:
        gold.write("d000.s000.t003 bank%1:14:00::\n")
    with pytest.raises(InputError, match="data demo: content was"):
        run(settings, tmp_path / "out")


def test_an_edited_plugin_is_noticed(settings, tmp_path):
    source = """
from swarmwsd.search import Optimizer
class Once(Optimizer):
    def run(self, search):
        search.evaluate(search.first_population(5))
"""

    def run_with(text):
        (tmp_path / "mine.py").write_text(text)
        plugins = load_plugins([tmp_path / "mine.py"])
        return run(settings | {"optimizer": "Once"}, tmp_path / "out", plugins)

    assert set(run_with(source).runs["evaluations"]) == {6 * 5}
    run_with("# a comment\n" + source)
    with pytest.raises(InputError, match="optimizer Once: code was"):
        run_with(source.replace("5", "6"))


def test_a_folder_that_is_not_free_is_refused(settings, tmp_path):
    (tmp_path / "runs.csv").write_text("mine")
    with pytest.raises(InputError, match=r"holds runs\.csv"):
        run(settings, tmp_path)
    folder = tmp_path / "study"
    with open_store(folder), pytest.raises(InputError, match="another study is running"):
        run(settings, folder)
    with closing(sqlite3.connect(folder / "study.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="format version 99"):
        run(settings, folder)
    (folder / "study.sqlite").write_text("not a database, though long enough to have a header")
    with pytest.raises(SwarmWSDError, match=r"study\.sqlite: file is not a database"):
        run(settings, folder)
