"""CPU time of reading a table in each format, of normalising raw text, and of looking words up.

python benchmarks/read_tables.py DATA   # holds lexical-sample/english.csv and raw-text/oromo.txt
"""

import argparse
import csv
import json
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path

import openpyxl

from swarmwsd.formats.samples import read_samples
from swarmwsd.formats.text import read_lines
from swarmwsd.lexicon import CustomInventory, Entry
from swarmwsd.lexicon.lookup import LookupAnalyzer
from swarmwsd.text import Document
from swarmwsd.text.normalize import Normalizer
from swarmwsd.text.sentences import group_windows, split_sentences


def timed(name, work, *arguments):
    began = time.process_time()
    result = work(*arguments)
    print(f"| {name} | {time.process_time() - began:.2f} |", flush=True)
    return result


def save_copies(source, folder):
    with source.open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    lines = (json.dumps(dict(zip(header, row, strict=True))) for row in rows)
    (folder / "table.jsonl").write_text("\n".join(lines))
    with (folder / "no spans.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(row[:3] for row in [header, *rows])
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [header, *rows]:
        sheet.append(row)
    book.save(folder / "table.xlsx")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    table, corpus = data / "lexical-sample/english.csv", data / "raw-text/oromo.txt"
    warnings.simplefilter("ignore")
    print("| Work | CPU seconds |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        save_copies(table, Path(folder))
        for path in [table, *sorted(Path(folder).iterdir())]:
            timed(f"`read_samples`, {path.name}", read_samples, path)
    rules = Normalizer()
    lines = timed("`Normalizer.tokens`", lambda: list(map(rules.tokens, read_lines(corpus))))
    words = Counter(word for line in lines for word in line).most_common(1000)
    analyzer = LookupAnalyzer(CustomInventory(Entry(word, "1") for word, _ in words))
    windows = map(Document, group_windows(split_sentences(read_lines(corpus))))
    timed("`LookupAnalyzer`, 1,000 words", lambda: sum(len(analyzer.analyze(w)) for w in windows))


if __name__ == "__main__":
    main()
