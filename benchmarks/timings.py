"""Wall time and peak memory of each command and API call, as one Markdown table.

    python benchmarks/timings.py DATA                  # the default path
    python benchmarks/timings.py DATA scale models     # other groups: scale, fitness, models, all
    python benchmarks/timings.py DATA tag              # rows whose name holds this text

DATA holds all-words/ALL/ and nltk_data/, and for `models` lexical-sample/english.csv and
morphology/ud/Turkish-IMST/. Each cell is one new process, so it includes start-up. The small input
runs once beforehand to warm the caches, except for `models`. The large input is ten times a usual
one: an article of 5,000 words, 100 sentences, a table of 500 rows, or the ALL benchmark.
"""

import argparse
import csv
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import psutil

EXAMPLES = Path(__file__).parents[1] / "examples"


class Input(NamedTuple):
    """`stem` replaces `{}` in a row's command."""

    stem: str
    label: str


class Row(NamedTuple):
    """`command` is swarmwsd's arguments, or Python statements if it begins with `import`."""

    name: str
    command: str
    inputs: tuple[Input, ...]


NOTHING = (Input("", "none"),)
TEXT = (Input("words10", "10 words"), Input("words50000", "50,000 words"))
LINES = (Input("lines1", "1 sentence"), Input("lines1000", "1,000 sentences"))
ROWS = (Input("rows50", "50 rows"), Input("rows5000", "5,000 rows"))
CORPUS = (Input("demo", "121 instances"), Input("all10", "72,530 instances"))
TREEBANK = (Input("trees50", "50 sentences"), Input("trees3000", "3,000 sentences"))
BOOK = (Input("words25000", "25,000 words"), Input("words250000", "250,000 words"))
MILLION = (TEXT[0], Input("words1000000", "1,000,000 words"))
STUDY = (Input("demo", "121 instances"), Input("all1", "7,253 instances"))

SETUP = "import swarmwsd; file = open('{}.txt', encoding='utf-8'); "
WSD = SETUP + "wsd = swarmwsd.Disambiguator(); "
TOOLS = SETUP + "from swarmwsd.integrations import lesk, to_frame; "
WARM_UP = Row("compile", "tag -i {}.txt", (Input("words3000", ""),))
GROUPS = {
    "default": [
        Row("import swarmwsd", "import swarmwsd", NOTHING),
        Row("--help", "--help", NOTHING),
        Row("data list", "data list", NOTHING),
        *(
            Row(f"tag --format {name}", f"tag -i {{}}.txt --format {name}", TEXT)
            for name in ("table", "jsonl", "csv", "html")
        ),
        Row("tag --jobs 2", "tag -i {}.txt --format jsonl --jobs 2", TEXT),
        Row("tag --lines", "tag -i {}.txt --format jsonl --lines", LINES),
        Row("tag, a table", "tag -i {}.csv --format csv", ROWS),
        Row("evaluate", "evaluate {}.data.xml", CORPUS),
        Row("evaluate --raw", "evaluate {}.data.xml --raw", CORPUS),
        Row("score, two systems", "score {}.gold.key.txt {}.first.key {}.gold.key.txt", CORPUS),
        Row("disambiguate()", SETUP + "swarmwsd.disambiguate(file.read())", TEXT),
        Row("wsd.stream()", WSD + "sum(map(len, wsd.stream(file)))", TEXT),
        Row("wsd.pipe()", WSD + "sum(map(len, wsd.pipe(file)))", LINES),
        Row("wsd.tokens()", WSD + "[len(wsd.tokens(line.split())) for line in file]", LINES),
        Row("to_frame()", TOOLS + "to_frame(swarmwsd.Disambiguator().pipe(file))", LINES),
        Row("lesk()", TOOLS + "[lesk(s, max(s, key=len)) for s in map(str.split, file)]", LINES),
        Row(
            "spaCy's nlp()",
            SETUP + "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('swarmwsd'); "
            "nlp(file.read())",
            TEXT,
        ),
    ],
    "scale": [
        Row(
            "disambiguate(), before Numba's cache exists",
            "import os, tempfile; os.environ['NUMBA_CACHE_DIR'] = tempfile.mkdtemp(dir='.'); "
            + SETUP
            + "swarmwsd.disambiguate(file.read())",
            TEXT,
        ),
        Row("tag, one document", "tag -i {}.txt --format jsonl", BOOK),
        Row("tag, one long document", "tag -i {}.txt --format jsonl", MILLION),
    ],
    "fitness": [
        Row(f"tag --fitness {name}", f"tag -i {{}}.txt --format jsonl --fitness {name}", TEXT)
        for name in ("first-sense", "lesk", "doc2vec", "bert", "knowledge")
    ],
    "models": [
        Row("agreement", "agreement {}.raters.csv a b", ROWS),
        Row("study", "study {}.toml -o {}.study", STUDY),
        Row("train", "train {}.csv -o {}.model", ROWS),
        Row("tag, a trained model", "tag -i {}.csv --format csv --fitness {}.model", ROWS),
        Row("induce", "induce -i {}.csv --format csv", ROWS),
        Row("morph train", "morph train {}.conllu -o {}.morph", TREEBANK),
        Row("morph analyze", "morph analyze -m {}.morph -i {}.conllu", TREEBANK),
    ],
}


def prepare(data: Path, folder: Path, stems: set[str]) -> None:
    """Write the inputs with these stems into `folder`."""
    for stem in stems - {""}:
        kind = stem.rstrip("0123456789")
        WRITERS[kind](data, folder / stem, int(stem.removeprefix(kind) or 0))


def sentences(data: Path):
    """SemCor's sentences, over and over."""
    from swarmwsd.formats.semcor import read_semcor

    tagged = read_semcor(data / "nltk_data/corpora/semcor.zip")
    return cycle(s.text for text in tagged for s in text.document.sentences if s.text)


def write_words(data: Path, stem: Path, size: int) -> None:
    with stem.with_suffix(".txt").open("w", encoding="utf-8") as file:
        for token in (token for sentence in sentences(data) for token in sentence.split()):
            file.write(token + " ")
            size -= any(map(str.isalnum, token))
            if not size:
                return


def write_lines(data: Path, stem: Path, size: int) -> None:
    stem.with_suffix(".txt").write_text("\n".join(islice(sentences(data), size)), encoding="utf-8")


def write_rows(data: Path, stem: Path, size: int) -> None:
    with (data / "lexical-sample/english.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    rows = rows[:: len(rows) // size][:size]
    senses = [row[header.index("sense")] for row in rows]
    raters = [("item", "a", "b"), *zip(range(size), senses, senses[1:] + senses[:1], strict=True)]
    for suffix, table in ((".csv", [header, *rows]), (".raters.csv", raters)):
        with stem.with_suffix(suffix).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)


def write_corpus(data: Path, stem: Path, copies: int) -> None:
    """The demo corpus, or copies of ALL with ids of their own; a system's keys; a study."""
    from swarmwsd.formats.keys import write_keys
    from swarmwsd.formats.raganato import read_raganato
    from swarmwsd.lexicon import load_wordnet

    source = data / "all-words/ALL/ALL" if copies else EXAMPLES / "corpus/demo"
    xml = source.with_suffix(".data.xml").read_text(encoding="utf-8")
    gold = source.with_suffix(".gold.key.txt").read_text(encoding="utf-8")
    body = xml[xml.index("<text") : xml.rindex("</corpus>")]
    prefixes = [f"c{copy}." for copy in range(copies or 1)]
    texts = "".join(body.replace(' id="', f' id="{prefix}') for prefix in prefixes)
    keys = "".join(re.sub(r"(?m)^(?=.)", prefix, gold) for prefix in prefixes)
    stem.with_suffix(".data.xml").write_text(f"<corpus>{texts}</corpus>", encoding="utf-8")
    stem.with_suffix(".gold.key.txt").write_text(keys, encoding="utf-8")
    wordnet, documents = load_wordnet(), read_raganato(stem.with_suffix(".data.xml"))
    targets = (target for document in documents for _, target in document.targets())
    first = {t.id: wordnet.keys[wordnet.candidates(t.lemma, t.pos)[0]] for t in targets}
    write_keys(stem.with_suffix(".first.key"), first)
    stem.with_suffix(".toml").write_text(STUDY_FILE.format(stem.name), encoding="utf-8")


def write_trees(data: Path, stem: Path, size: int) -> None:
    treebank = data / "morphology/ud/Turkish-IMST/tr_imst-ud-train.conllu"
    blocks = treebank.read_text(encoding="utf-8").split("\n\n")[:size]
    stem.with_suffix(".conllu").write_text("\n\n".join(blocks) + "\n\n", encoding="utf-8")


STUDY_FILE = """seeds = 3
budget = {{ evaluations = 20_000 }}
optimizer = ["drso", "memetic", "ga"]
data = [{{ name = "{}.data.xml" }}]
fitness = [{{ name = "bundled" }}]
"""
WRITERS = {
    "words": write_words,
    "lines": write_lines,
    "rows": write_rows,
    "demo": write_corpus,
    "all": write_corpus,
    "trees": write_trees,
}


def measure(row: Row, stem: str, folder: Path) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds, and the peak megabytes of the process and its workers together."""
    command = row.command.replace("{}", stem)
    arguments = (
        ["-c", command]
        if command.startswith("import ")
        else ["-m", "swarmwsd", *shlex.split(command)]
    )
    with tempfile.TemporaryFile("w+") as errors:
        began, peak, ticks = time.perf_counter(), 0, 0
        child = psutil.Popen(
            [sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=errors
        )
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            time.sleep(0.005)
            if "--jobs" in command and not (ticks := (ticks + 1) % 40):
                with suppress(psutil.Error):
                    family = [child, *child.children(recursive=True)]
                    peak = max(peak, sum(process.memory_info().rss for process in family))
        seconds, (_, status, usage) = time.perf_counter() - began, ended
        if status:
            errors.seek(0)
            raise RuntimeError(errors.read()[-500:].strip())
    own = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return seconds, usage.ru_utime + usage.ru_stime, max(peak, own) / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("select", nargs="*", default=["default"], help="groups, or parts of names")
    parser.add_argument("--small", action="store_true", help="leave out the large inputs")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    args = parser.parse_args()
    parts = [word for word in args.select if word not in GROUPS and word != "all"]
    rows = [
        row._replace(inputs=row.inputs[:1] if args.small else row.inputs)
        for group, members in GROUPS.items()
        for row in members
        if {group, "all"} & set(args.select) or any(part in row.name for part in parts)
    ]
    if not rows:
        parser.error(f"no row matches; the groups are {', '.join(GROUPS)}")
    folder, failed = Path(tempfile.mkdtemp()), False
    try:
        # In another process, as a child's peak memory starts from its parent's.
        with get_context("spawn").Pool(1) as pool:
            stems = {WARM_UP.inputs[0].stem, *(stem for row in rows for stem, _ in row.inputs)}
            pool.apply(prepare, (args.data, folder, stems))
        measure(WARM_UP, WARM_UP.inputs[0].stem, folder)
        unit = "CPU s" if args.cpu else "s"
        print(f"| Command or call | Small input | {unit} | MB | Large input | {unit} | MB |")
        print("|---|---|--:|--:|---|--:|--:|")
        slow = {row.name for row in GROUPS["models"]}
        for row in rows:
            cells = []
            try:
                if row.name not in slow:
                    measure(row, row.inputs[0].stem, folder)
                for stem, label in row.inputs:
                    wall, cpu, megabytes = measure(row, stem, folder)
                    cells += label, f"{cpu if args.cpu else wall:.2f}", f"{megabytes:.0f}"
            except RuntimeError as error:
                print(f"{row.name} failed: {error}", file=sys.stderr)
                cells, failed = [*cells, "failed"], True
            print(f"| {row.name} | {' | '.join([*cells, *[''] * (6 - len(cells))])} |", flush=True)
    finally:
        shutil.rmtree(folder)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
