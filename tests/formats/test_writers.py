import csv
import io
import json
from html.parser import HTMLParser

from hypothesis import given, settings
from hypothesis import strategies as st

from swarmwsd.formats.spreadsheet import unguard
from swarmwsd.formats.writers import Details, write_csv, write_html, write_jsonl, write_key
from swarmwsd.text import Alternative, Annotation, Annotations, Skipped
from swarmwsd.text.html import fragment

AWKWARD = ['<script>"', "</span>", "&amp;", "=1+1", "\u2028", "\r", "\n", ",", "\\", "😀", "a "]
TEXT = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=4).map("".join)
QUICK = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def part(word, start=0):
    """A text of `word` three times: annotated, untouched and skipped. Every field is `word`."""
    n, others = len(word), (Alternative(word, word, 0.25),)
    a = Annotation(start, start + n, *[word] * 7, 0.75, others, {word: 1.0}, word)
    skipped = Skipped(start + 2 * n, start + 3 * n, word, word)
    return Annotations([a], text=word * 3, start=start, id=word, skipped=[skipped])


def written(write, *parts):
    file = io.StringIO(newline="")
    write(file, parts, Details(explain=True, skipped=True))
    return file.getvalue()


class Reader(HTMLParser):
    """Collects the tags, and the text that is shown outside labels and cards."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.open, self.texts = set(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.open.append(dict(attributes).get("class", tag))
        self.texts += [""] * (tag == "div")

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, data):
        if "wsd" in self.open and not {"small", "card"} & set(self.open):
            self.texts[-1] += data


@QUICK
@given(TEXT)
def test_jsonl_keeps_any_text_on_one_line(word):
    answer, skipped = map(json.loads, written(write_jsonl, part(word)).splitlines())
    named = ["text", "lemma", "pos", "key", "synset", "offset", "definition", "id", "document"]
    assert answer == {
        **dict.fromkeys(named, word),
        "start": 0,
        "end": len(word),
        "confidence": 0.75,
        "alternatives": [{"key": word, "synset": word, "confidence": 0.25}],
        "explanation": {word: 1.0},
    }
    assert (skipped["key"], skipped["reason"]) == (None, word)


@QUICK
@given(TEXT)
def test_csv_round_trips_and_holds_no_formula(word):
    answer, skipped = csv.DictReader(io.StringIO(written(write_csv, part(word)), newline=""))
    assert unguard(answer["text"]) == unguard(skipped["reason"]) == word
    assert not any(cell.startswith("=") for cell in [*answer.values(), *skipped.values()])


@QUICK
@given(TEXT)
def test_html_shows_exactly_the_text(word):
    page = Reader(written(write_html, part(word), part(word, 3 * len(word)), part(word)))
    assert page.texts == [word * 6, word * 3]
    assert "script" not in page.tags
    assert Reader(fragment(part(word))).texts == [word * 3]


def test_key_lines_have_two_fields():
    assert written(write_key, part("a b")) == "a_b a_b\n"
