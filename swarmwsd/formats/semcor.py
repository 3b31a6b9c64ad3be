"""SemCor 3.0, as NLTK's downloader leaves it: a zip file or a folder of XML tag files."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from swarmwsd.errors import InputError, MissingDataError
from swarmwsd.lexicon import WordNet, load_wordnet
from swarmwsd.lexicon.wordnet_files import key_pos, nltk_corpus_paths
from swarmwsd.text import Document, Sentence, Target, Word
from swarmwsd.text.words import word_tag

_POSITION = re.compile(r"\((?:a|p|ip)\)")  # SemCor marks head adjectives so; WordNet's keys do not


class TaggedDocument(NamedTuple):
    """A document with its targets and tagged `words`, and apart from it the right keys by id.

    Only verbs have senses unless it is `complete`.
    """

    document: Document
    gold: dict[str, set[str]]
    complete: bool


def find_semcor() -> Path:
    """SemCor in NLTK's data path."""
    for path in nltk_corpus_paths("semcor"):
        if path.exists():
            return path
    raise MissingDataError("SemCor was not found. Run `swarmwsd data get semcor`.")


def read_semcor(path: str | Path | None = None) -> Iterator[TaggedDocument]:
    """SemCor's documents, in name order.

    Names, which SemCor labels *person*, *group* or *location*, and senses that WordNet 3.0 no
    longer has are not targets.
    """
    path = Path(path) if path else find_semcor()
    if not (path.is_dir() or zipfile.is_zipfile(path)):
        raise InputError(f"{path} is neither SemCor's folder nor its zip file")
    if path.is_dir():
        files: list[Path | zipfile.Path] = list(path.rglob("br-*.xml"))
    else:
        archive = zipfile.ZipFile(path)
        files = [
            zipfile.Path(archive, name)
            for name in archive.namelist()
            if Path(name).match("br-*.xml")
        ]
    files.sort(key=lambda file: file.name)
    if not files:
        raise InputError(f"{path} holds no SemCor files (br-*.xml)")
    for file in files:
        try:
            tree = fromstring(file.read_bytes())
        except (ParseError, ValueError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{file}: {error}") from error
        gold: dict[str, set[str]] = {}
        sentences = [
            _sentence(element, f"{file.stem}.s{number:03d}", gold, load_wordnet())
            for number, element in enumerate(tree.iter("s"))
        ]
        complete = "brownv" not in Path(str(file)).parts[-3:]
        yield TaggedDocument(Document.of(sentences, file.stem), gold, complete)


def _sentence(element: Element, id: str, gold: dict[str, set[str]], wordnet: WordNet) -> Sentence:
    forms, words, targets, start = [], [], list[Target](), 0
    for token in element:
        form = (token.text or "").replace("_", " ")
        form = '"' if form in ("``", "''") else form
        end = start + len(form)
        forms.append(form)
        if token.tag == "wf":
            lemma, keys = token.get("lemma", "").lower(), []
            if not token.get("pn") and token.get("wnsn") != "0":
                senses = _POSITION.sub("", token.get("lexsn", "")).split(";")
                keys = [f"{lemma}%{sense}" for sense in senses]
                keys = [key for key in keys if wordnet.row(key) is not None]
            if keys:
                targets.append(
                    Target(start, end, lemma, key_pos(keys[0]), f"{id}.t{len(targets):03d}")
                )
                gold[str(targets[-1].id)] = set(keys)
            words.append(Word(start, end, key_pos(keys[0]) if keys else _tag(token)))
        start = end + 1
    return Sentence(" ".join(forms), tuple(targets), words=tuple(words))


def _tag(token: Element) -> str:
    """The tag of a word with no sense. SemCor's taggers left auxiliaries and idioms out."""
    tag = word_tag(token.get("pos"))
    if token.get("pn"):
        return "name"
    if token.get("cmd") == "ignore" or token.get("ot") == "complexprep":
        return "auxiliary" if tag == "auxiliary" else "function"
    if token.get("ot") and tag == "v":
        return "auxiliary"
    return tag
