"""Run every Python block of the manual, and every example."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest

from swarmwsd.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("fitness/*/*.md")]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


def read(page):
    return page.read_text(encoding="utf-8")


def name(path):
    return path.name


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """A working folder with a copy of examples/, so that nothing is written into the project."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(read(page))], ids=name)
def test_python_blocks_run(page, scratch):
    """A page's blocks share their variables, as they would for a reader who types along."""
    text, variables = read(page), {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        padding = "\n" * text.count("\n", 0, block.start(1))  # tracebacks give the page's lines
        exec(compile(padding + block[1], str(page), "exec"), variables)


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*.py")), ids=name)
def test_example_runs_and_prints(example, scratch, monkeypatch, capsys):
    script = str(scratch / "examples" / example.name)
    monkeypatch.setattr(sys, "argv", [script])
    runpy.run_path(script, run_name="__main__")
    assert capsys.readouterr().out.strip()


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", read(page), flags=re.DOTALL | re.MULTILINE)
    links = re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", prose)
    assert [link for link in links if not (page.parent / unquote(link)).exists()] == []


def test_the_readme_shows_real_output(capsys):
    command, *shown = re.search(r"```console\n\$ (.*?)\n```", read(PAGES[0]), re.DOTALL)[1].split(
        "\n"
    )
    assert main(shlex.split(command)[1:]) == 0
    printed = capsys.readouterr().out.splitlines()
    assert [line.split()[:3] for line in printed] == [line.split()[:3] for line in shown]
