import os
import stat
from pathlib import Path

import pytest

from swarmwsd.errors import InputError
from swarmwsd.storage import (
    atomic_file,
    atomic_folder,
    check_model_folder,
    read_manifest,
    write_manifest,
)


def contents(folder):
    return {str(p.relative_to(folder)): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


def save(path, weights="old", version=1):
    with atomic_folder(path) as folder:
        write_manifest(folder, "toy", version, {"word": "ƙasa"})
        (folder / "encoder").mkdir()
        (folder / "encoder" / weights).write_text(weights)


@pytest.mark.parametrize("name", ["new/ƙasa.csv", "n" * 251 + ".csv"], ids=["nested", "longest"])
def test_a_file_appears_only_when_it_is_whole(tmp_path, name):
    with atomic_file(tmp_path / name) as scratch:
        scratch.write_text("whole")
        assert scratch.suffix == ".csv"
        assert not (tmp_path / name).exists()
    assert list(filter(None, contents(tmp_path).values())) == [b"whole"]


@pytest.mark.parametrize("stop", [KeyboardInterrupt, OSError])
def test_a_failed_write_leaves_everything_as_it_was(tmp_path, stop):
    save(tmp_path / "model")
    (tmp_path / "out").write_text("old")
    before = contents(tmp_path)
    with (
        pytest.raises(stop),
        atomic_file(tmp_path / "out") as file,
        atomic_folder(tmp_path / "model") as folder,
    ):
        file.write_text("half")
        (folder / "model.json").write_text("half")
        raise stop
    assert contents(tmp_path) == before


def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    with atomic_file(tmp_path / "link") as scratch:
        scratch.write_text("new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_text() == "new"
    assert stat.S_IMODE((tmp_path / "real").stat().st_mode) == 0o600


def test_a_pipe_is_not_replaced_and_a_folder_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with atomic_file(tmp_path / "pipe") as path:
        assert path.is_fifo()
    with pytest.raises(InputError, match="is a folder"), atomic_file(tmp_path):
        pass


def test_a_new_model_replaces_the_old_and_keeps_the_users_files(tmp_path):
    save(tmp_path / "model")
    (tmp_path / "model" / "notes.txt").write_text("mine")
    save(tmp_path / "model", "new")
    assert set(contents(tmp_path / "model")) == {
        "model.json",
        "notes.txt",
        "encoder",
        "encoder/new",
    }
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_an_interrupt_between_the_two_renames_brings_the_old_model_back(tmp_path, monkeypatch):
    save(tmp_path / "model")
    before, rename = contents(tmp_path), Path.rename

    def interrupted(source, target):
        if (source / "encoder" / "new").exists():
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        save(tmp_path / "model", "new")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["thesis.json", "model.json"])
def test_a_folder_that_is_not_our_model_is_refused(tmp_path, name):
    (tmp_path / name).write_text('{"format": "layers"}')
    for path in (tmp_path, tmp_path / name):
        with pytest.raises(InputError, match="not a swarmwsd model"):
            save(path)
    with pytest.raises(InputError, match="not a writable folder"):
        check_model_folder(tmp_path / name / "model")
    assert list(contents(tmp_path)) == [name]


def test_a_manifest_is_checked_for_kind_and_version(tmp_path):
    with pytest.raises(InputError, match="it has no model"):
        read_manifest(tmp_path)
    save(tmp_path, version=2)
    assert read_manifest(tmp_path, {"toy": 2}) == {"kind": "toy", "version": 2, "word": "ƙasa"}
    with pytest.raises(InputError, match="upgrade"):
        read_manifest(tmp_path, {"toy": 1})
    with pytest.raises(InputError, match="holds a toy model"):
        read_manifest(tmp_path, {"other": 2})


@pytest.mark.parametrize("text", ['{"kind": "to', '{"kind": "toy", "version": 1e999}'])
def test_a_damaged_model_is_named_and_can_be_replaced(tmp_path, text):
    (tmp_path / "model.json").write_text(text)
    with pytest.raises(InputError, match="damaged"):
        read_manifest(tmp_path)
    save(tmp_path)
    assert read_manifest(tmp_path)["version"] == 1
