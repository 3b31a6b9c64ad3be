import csv
import io
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from swarmwsd import Disambiguator, __version__
from swarmwsd.cli import main
from swarmwsd.cli.frame import COMMANDS

CORPUS = Path(__file__).parents[2] / "examples/corpus"
DATA, GOLD = str(CORPUS / "demo.data.xml"), str(CORPUS / "demo.gold.key.txt")
FIRST = ["--fitness", "first-sense"]
OWN = [*FIRST, "--inventory", "senses.csv"]
PROGRAM = [sys.executable, "-m", "swarmwsd"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(
        "senses.csv", "word,sense,gloss\nbank,money,a lender\nbank,river,a shore\nƙasa,land,soil\n"
    )


def save(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode())
    return name


@pytest.fixture
def run(capsys):
    def run(*argv, status=0):
        assert main(argv) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def tag(run):
    def tag(*argv):
        return list(map(json.loads, run("tag", *argv, "-f", "jsonl").out.splitlines()))

    return tag


def test_help_and_version(run):
    assert run("--version").out == f"swarmwsd {__version__}\n"
    assert all(name in run().out for name in COMMANDS)


def test_help_loads_nothing_heavy():
    script = (
        "import sys; from swarmwsd.cli import main\n"
        "assert not any(main([c, '--help']) for c in ('-h', 'tag', 'evaluate', 'score'))\n"
        "assert not {'numpy', 'nltk', 'rich', 'tqdm'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(run, command):
    assert run(command, "--help").out.startswith(f"usage: swarmwsd {command}")


def test_the_default_command_gives_the_library_s_answers(tag, run):
    text = "😀 She fished for bass from the bank."
    expected = Disambiguator()(text)
    found = [(a["start"], a["end"], a["key"], a["confidence"]) for a in tag(text)]
    assert found == [(a.start, a.end, a.key, a.confidence) for a in expected]
    header, *lines = run("tag", text).out.splitlines()
    assert [line[header.index("key") :].split()[0] for line in lines] == [a.key for a in expected]


def test_offsets_hold_across_windows_and_jobs(tag):
    text = "😀 A ƙasa, and\r\na bank of the quiet river that runs past the old town. " * 700
    found = tag("-i", save("тест.txt", text), *OWN)
    assert [text[a["start"] : a["end"]] for a in found] == ["ƙasa", "bank"] * 700
    senses = ["--inventory", str(Path("senses.csv").resolve())]
    assert tag("-i", "тест.txt", "--jobs", "2", *FIRST, *senses) == found


def test_folders_and_lines(tag, run):
    save("texts/a.txt", "a bank\n\nƙasa\n")
    save("texts/b.md", "bank")
    save("texts/.hidden.txt", "bank")
    a, b = str(Path("texts/a.txt")), str(Path("texts/b.md"))
    assert [(x["document"], x["start"]) for x in tag("-i", "texts", *OWN)] == [
        (a, 2),
        (a, 8),
        (b, 0),
    ]
    by_line = tag("-i", a, "--lines", *OWN)
    assert [(x["document"], x["start"]) for x in by_line] == [("1", 2), ("3", 0)]
    save("texts/c.png", "bank")
    for _ in range(2):  # the second run must not read the first one's output
        assert "c.png" in run("tag", "-i", "texts", "-o", "texts/out.txt", "-f", "key", *OWN).err
        assert len(Path("texts/out.txt").read_text().splitlines()) == 3


def test_a_table_keeps_its_rows(run):
    save("rows.csv", 'note;Sentence;word\n=1+1;"a bank; yes";bank\nb;a heron;heron\nc;ƙasa;ƙasa\n')
    assert "not in the inventory (1)" in run("tag", "-i", "rows.csv", "-o", "out.csv", *OWN).err
    first = Path("out.csv").read_text(encoding="utf-8")
    assert list(csv.reader(io.StringIO(first))) == [
        ["note", "Sentence", "word", "predicted"],
        ["'=1+1", "a bank; yes", "bank", "money"],
        ["b", "a heron", "heron", ""],
        ["c", "ƙasa", "ƙasa", "land"],
    ]
    assert run("tag", "-i", "out.csv", "-f", "csv", *OWN).out == first


def test_a_table_s_english_words_may_be_inflected(tag):
    save("rows.csv", "sentence,word\nThe banks lend money,banks\nHe ran,ran\nHe went home,go\n")
    assert [a["lemma"] for a in tag("-i", "rows.csv")] == ["bank", "run", "go"]


def test_rows_scored_in_batches_keep_their_own_offsets(tag):
    words = ["bank", "heron", "ƙasa"] * 100
    rows = [f"{'so ' * (i % 7)}{word} here" for i, word in enumerate(words)]
    save("rows.csv", "sentence,word\n" + "".join(map("{},{}\n".format, rows, words)))
    found = tag("-i", "rows.csv", "--skipped", *OWN)
    assert [row[a["start"] : a["end"]] for row, a in zip(rows, found, strict=True)] == words
    assert [a["key"] for a in found] == ["money", None, "land"] * 100
    assert [a["id"] for a in found] == [str(number) for number in range(2, 302)]


def test_a_column_of_texts(tag):
    save("reviews.csv", "stars,review\n5,bank or ƙasa\n1,\n2,bank\n")
    found = tag("-i", "reviews.csv", "--column", "review", *OWN)
    assert [(a["document"], a["text"]) for a in found] == [
        ("2", "bank"),
        ("2", "ƙasa"),
        ("4", "bank"),
    ]


def test_threshold_skipped_and_explain(tag):
    found = tag("the bank ƙasa", "--threshold", "0.99", "--skipped", "--explain", *OWN)
    assert [a.get("reason") for a in found] == ["not in the inventory", "low confidence", None]
    assert found[2]["explanation"] == {"prior": 0}


def test_pins(tag, run):
    pinned = tag("bank bank", "--pin", "5=river", *OWN)
    assert [a["key"] for a in pinned] == ["money", "river"]
    save("lines.txt", "ƙasa\nBank\n")
    pins = ["--pin", "bank=river", "--pin", "crane=bird"]
    result = run("tag", "-i", "lines.txt", "--lines", "-f", "key", *pins, *OWN)
    assert result.out == "1:0-4 land\n2:0-4 river\n"
    assert result.err == "swarmwsd: warning: the pin 'crane' matched no word\n"


def test_affix_rules_reach_the_analyser(tag):
    save("affixes.csv", "affix,replacement\n-s,\n")
    assert [a["lemma"] for a in tag("banks", "--affixes", "affixes.csv", *OWN)] == ["bank"]


def test_the_table_fits_a_terminal_and_cannot_steer_it(run, monkeypatch):
    save("senses.csv", f"word,sense,gloss\nbank,money,\x1b[2J{'very ' * 30}long\n")
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    _, line = run("tag", "bank", *OWN).out.splitlines()
    assert (len(line), line[-1]) == (60, "…")
    assert "\x1b" not in line


def test_evaluate_tag_and_score_agree(run):
    report = json.loads(run("evaluate", DATA, "--json", "-o", "a.key", *FIRST).out)
    assert report["f1"] == report["first_sense"]["f1"] > 0
    run("tag", "-i", DATA, "-o", "b.key", *FIRST)
    assert Path("a.key").read_text() == Path("b.key").read_text()
    scored = json.loads(run("score", GOLD, "a.key", "--json").out)
    assert all(scored[name] == report[name] for name in ("precision", "recall", "f1", "interval"))
    shown = run("evaluate", DATA, *FIRST).out
    assert f"{report['f1']:.1f}" in shown
    assert report["signature"] in shown
    both = json.loads(run("score", GOLD, GOLD, "a.key", "--json").out)
    assert both["comparison"]["difference"] == pytest.approx(100 - report["f1"])
    assert both["comparison"]["p_value"] < 0.001
    assert "McNemar" in run("score", GOLD, GOLD, "a.key").out


def test_score_names_another_wordnet(run):
    save("new.key", "d0 smartphone%1:06:00::\n")
    assert "another WordNet version" in run("score", "new.key", "new.key").err


@pytest.mark.parametrize(
    ("argv", "status", "message"),
    [
        (["tga"], 2, "Did you mean 'tag'"),
        (["tag", "a", "--pin", "bank"], 2, "WORD=SENSE"),
        (["tag", "a", "--fitness", "lesq"], 1, "Did you mean 'lesk'"),
        (["tag", "a", "-i", "a.txt"], 1, "not both"),
        (["tag", "-i", "missing.txt"], 1, "missing.txt: no such file"),
        (["tag", "-i", "a.txt", "-o", "a.txt"], 1, "both input and output"),
        (["tag", "a", "-o", "out.xlsx"], 1, "cannot write .xlsx"),
        (["tag", "a\udcff", *OWN], 1, "not UTF-8"),
        (["tag", "a", "--affixes", "a.txt", *FIRST], 1, "for your own senses"),
        (["evaluate", DATA, "--gold", "a.txt", "-o", "a.txt"], 1, "is an input"),
        (["score", GOLD, "a.txt"], 1, "no id in common"),
        (["score", GOLD, DATA], 1, "line 1"),
        (["score", "missing.key", GOLD], 1, "missing.key: No such file"),
        (["data", "get", "semcore"], 1, "Did you mean 'semcor'"),
    ],
)
def test_mistakes_get_one_line(run, argv, status, message):
    save("a.txt", "a bank\n")
    out, err = run(*argv, status=status)
    assert message in err
    assert (out, err.count("\n")) == ("", 1)


def test_a_failure_keeps_the_earlier_output_file(run):
    save("out.jsonl", "earlier")
    Path("bad.txt").write_bytes(b"bank\n" * 5000 + b"\xff")
    assert "UTF-8" in run("tag", "-i", "bad.txt", "-o", "out.jsonl", *OWN, status=1).err
    assert Path("out.jsonl").read_text() == "earlier"
    assert len(list(Path().iterdir())) == 3


def start(*argv, **streams):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*PROGRAM, "tag", "--lines", *OWN, *argv], **pipes | streams)


@posix
def test_standard_input_is_answered_line_by_line_until_the_pipe_closes():
    with start("-f", "key") as process:
        process.stdin.write(b"a bank\n")
        process.stdin.flush()
        assert process.stdout.readline() == b"1:2-6 money\n"
        process.stdout.close()
        process.stdin.write(b"bank\n")
        process.stdin.close()
        assert (process.wait(60), process.stderr.read()) == (141, b"")


@posix
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_leaves_no_trace(stop):
    save("out.key", "earlier")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # an ignored one is inherited
    with start("-o", "out.key") as process:
        signal.signal(signal.SIGINT, before)
        process.stdin.write(b"a bank\n")
        process.stdin.flush()
        while process.poll() is None and not any(p.stat().st_size for p in Path().glob(".*.key")):
            time.sleep(0.02)
        process.send_signal(stop)
        assert process.wait(60) == 128 + stop
        assert b"Traceback" not in process.stderr.read()
    assert sorted(path.name for path in Path().iterdir()) == ["out.key", "senses.csv"]
    assert Path("out.key").read_text() == "earlier"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk():
    with Path("/dev/full").open("w") as full, start(stdout=full) as process:
        _, err = process.communicate(b"a bank\n", 60)
    assert (process.returncode, err) == (1, b"swarmwsd: error: No space left on device\n")
