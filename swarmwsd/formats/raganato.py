"""The all-words XML of Raganato, Camacho-Collados and Navigli (2017).

<corpus><text id="d0"><sentence id="d0.s0">
<wf lemma="the" pos="DET">The</wf>
<instance id="d0.s0.t0" lemma="bank" pos="NOUN">bank</instance>
</sentence></text></corpus>
"""

import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

from swarmwsd.errors import InputError, LimitError
from swarmwsd.text import Document, Sentence, Target, Word
from swarmwsd.text.words import word_tag

DEEPEST = 32
"""Levels of nested elements; the format itself needs four."""
LONGEST_ELEMENT = 1 << 20
"""Bytes from one tag to the next."""
LONGEST_SENTENCE = 20_000
"""Tokens."""

_CHUNK = 1 << 16
_PARENT = {"sentence": "text", "wf": "sentence", "instance": "sentence"}
_TREEBANK_ESCAPES = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_TARGET_POS = {"n": "n", "name": "n", "v": "v", "auxiliary": "v", "a": "a", "r": "r", "": ""}


def read_raganato(path: str | Path) -> Iterator[Document]:
    """A document for each `<text>`, read one at a time.

    A sentence's text is its tokens joined by single spaces, with the Penn Treebank's escapes for
    quotes and brackets undone. Its `targets` are the `<instance>` elements, and its `words` all
    tokens. A file that declares entities is refused, so none is ever expanded or fetched.
    """
    reader = _Reader(Path(path))
    with Path(path).open("rb") as file:
        while chunk := file.read(_CHUNK):
            yield from reader.feed(chunk)
    yield from reader.feed(b"")
    if not reader.texts:
        raise InputError(f"{path} is not a Raganato corpus: it has no <text> element")


class _Reader:
    """Expat's callbacks, which build documents as the bytes arrive."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.texts = 0
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._characters
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._entity
        self._since_tag = 0
        self._open: list[tuple[str, dict[str, str]]] = []
        self._inside = ""  # the innermost open element that belongs to the format
        self._done: list[Document] = []
        self._sentences: list[Sentence] = []
        self._ids: set[str] = set()
        self._forms: list[str] = []
        self._words: list[Word] = []
        self._targets: list[Target] = []
        self._form = ""

    def feed(self, chunk: bytes) -> list[Document]:
        """The documents that end in `chunk`. An empty chunk ends the file."""
        self._since_tag += len(chunk)
        try:
            self._parser.Parse(chunk, not chunk)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            if not chunk and self._open:
                cause = f"the file ends inside <{self._open[-1][0]}>"
            self._fail(f"not well-formed XML: {cause}")
        except InputError:
            raise
        except (LookupError, ValueError) as error:
            self._fail(f"cannot read the declared encoding: {error}")
        if self._since_tag > LONGEST_ELEMENT:
            self._fail(f"a tag or token is longer than {LONGEST_ELEMENT:,} bytes", LimitError)
        done, self._done = self._done, []
        return done

    def _fail(self, cause: str, kind: type[InputError] = InputError) -> NoReturn:
        raise kind(f"{self.path}, line {self._parser.CurrentLineNumber}: {cause}") from None

    def _entity(self, name: str, *_: object) -> None:
        self._fail(f"custom XML entities are not allowed; write out {name!r} as text", LimitError)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._since_tag, name = 0, name.lower()
        self._open.append((name, {key.lower(): value.strip() for key, value in attributes.items()}))
        if len(self._open) > DEEPEST:
            self._fail(f"elements are nested more than {DEEPEST} deep", LimitError)
        if name == "text" or name in _PARENT:
            if self._inside != _PARENT.get(name, ""):
                self._fail(f"<{name}> belongs directly in <{_PARENT.get(name, 'corpus')}>")
            self._inside = name

    def _characters(self, text: str) -> None:
        if self._inside in ("wf", "instance"):
            self._form += text
        elif self._inside and not text.isspace():
            self._fail(f"the text {text.strip()[:30]!r} is outside any <wf> or <instance>")

    def _end(self, _: str) -> None:
        name, attributes = self._open.pop()
        if name == "text":
            self._done.append(Document.of(self._sentences, attributes.get("id", "")))
            self._sentences, self._ids = [], set()
            self.texts += 1
        elif name == "sentence":
            text = " ".join(self._forms)
            self._sentences.append(Sentence(text, tuple(self._targets), words=tuple(self._words)))
            self._forms, self._words, self._targets = [], [], []
        elif name in _PARENT:
            self._token(attributes, is_target=name == "instance")
        else:
            return
        self._inside = _PARENT.get(name, "")

    def _token(self, attributes: dict[str, str], *, is_target: bool) -> None:
        form, self._form = unicodedata.normalize("NFC", " ".join(self._form.split())), ""
        form = _TREEBANK_ESCAPES.get(form, form)
        start = self._words[-1].end + 1 if self._words else 0
        word = Word(start, start + len(form), word_tag(attributes.get("pos")))
        if is_target:
            self._targets.append(self._target(word, attributes))
        if form:
            self._forms.append(form)
            self._words.append(word)
        if len(self._words) > LONGEST_SENTENCE:
            self._fail(f"a sentence has more than {LONGEST_SENTENCE:,} tokens", LimitError)

    def _target(self, word: Word, attributes: dict[str, str]) -> Target:
        id = attributes.get("id", "")
        if len(id.split()) != 1:
            self._fail("an <instance> needs an id with no spaces in it")
        if id in self._ids:
            self._fail(f"the instance id {id} is used twice")
        if word.start == word.end:
            self._fail(f"the instance {id} has no text")
        if word.tag not in _TARGET_POS:
            self._fail(
                f"the instance {id} has pos={attributes['pos']!r}; use NOUN, VERB, ADJ or ADV"
            )
        self._ids.add(id)
        lemma = unicodedata.normalize("NFC", attributes.get("lemma", ""))
        return Target(word.start, word.end, lemma, _TARGET_POS[word.tag], id)
