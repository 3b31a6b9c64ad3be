"""Wordnets in the Global WordNet Association's WN-LMF format, parsed by `wn`."""

import gzip
import json
import lzma
import re
import tempfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from swarmwsd.errors import InputError, LimitError, require
from swarmwsd.lexicon import CustomInventory, Entry

LARGEST_WORDNET = 256 * 2**20
"""Bytes, once unpacked."""
_OPENERS: Mapping[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
_POS = {"n": "n", "v": "v", "a": "a", "s": "a", "r": "r"}
_HEAD = re.compile(r"<!DOCTYPE\s+LexicalResource\s+SYSTEM\s+\S+WN-LMF[-\w]*-(\d\.\d)\.dtd.\s*>")
_PLAIN_HEAD = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-{}.dtd">'
)


def read_lmf(path: str | Path) -> CustomInventory:
    """Every lexicon in the file, as one inventory. Keys are sense ids; synsets keep their ids."""
    lexicons = _load(Path(path))
    for lexicon in lexicons:
        if "extends" in lexicon:
            raise InputError(
                f"{path} only extends the wordnet {lexicon['extends']['id']}; give a whole one"
            )
    synsets = {s["id"]: s for lexicon in lexicons for s in lexicon.get("synsets", ())}
    words = [word for lexicon in lexicons for word in lexicon.get("entries", ())]
    entries = [_entry(word, sense, synsets) for word in words for sense in word.get("senses", ())]
    if not entries:
        raise InputError(f"{path} has no senses")
    for entry in entries:
        if entry.synset not in synsets:
            raise InputError(f"{path}: the sense {entry.key} has the unknown synset {entry.synset}")
    return CustomInventory(entries, sorted(set(_links(words, synsets))))


def _load(path: Path) -> list[Any]:
    lmf = require("wn.lmf", "tables")
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            data = file.read(LARGEST_WORDNET + 1)
        if len(data) > LARGEST_WORDNET:
            raise LimitError(
                f"{path} is past the limit of {LARGEST_WORDNET >> 20} MB for a wordnet"
            )
        text = data.decode(json.detect_encoding(data))
        head = _HEAD.search(text, 0, 10_000)
        if not head:
            raise InputError(f"{path} is not WN-LMF: it lacks the plain LexicalResource DOCTYPE")
        with tempfile.TemporaryDirectory() as folder:  # wn takes only one spelling of the head
            copy = Path(folder, "wordnet.xml")
            body = text[head.end() :].removeprefix("\r").removeprefix("\n")
            copy.write_bytes(f"{_PLAIN_HEAD.format(head[1])}\n{body}".encode())
            return list(lmf.load(copy, progress_handler=None)["lexicons"])
    except InputError:
        raise
    except (AssertionError, KeyError) as error:
        raise InputError(f"{path} is not valid WN-LMF: a required part is missing") from error
    except (lmf.LMFError, ValueError, EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as e:
        raise InputError(f"{path} is not valid WN-LMF: {e.__cause__ or e}") from e


def _entry(word: Any, sense: Any, synsets: Mapping[str, Any]) -> Entry:
    synset = synsets.get(sense["synset"], {})
    examples = (*sense.get("examples", ()), *synset.get("examples", ()))
    return Entry(
        lemma=word["lemma"]["writtenForm"],
        key=sense["id"],
        gloss="; ".join(definition["text"] for definition in synset.get("definitions", ())),
        pos=_POS.get(word["lemma"]["partOfSpeech"], ""),
        frequency=min(sum(count["value"] for count in sense.get("counts", ())), 10**9),
        synset=sense["synset"],
        examples=tuple(example["text"] for example in examples),
        forms=tuple(form["writtenForm"] for form in word.get("forms", ())),
    )


def _links(words: Sequence[Any], synsets: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Relations between synsets. Of two inverses, such as hypernym and hyponym, one is kept."""
    inverses = require("wn.constants", "tables").REVERSE_RELATIONS
    senses = [sense for word in words for sense in word.get("senses", ())]
    synset_of = {id: id for id in synsets} | {sense["id"]: sense["synset"] for sense in senses}
    for source in (*synsets.values(), *senses):
        for relation in source.get("relations", ()):
            name, ends = relation["relType"], (source["id"], relation["target"])
            if inverses.get(name, name) < name:
                name, ends = inverses[name], ends[::-1]
            if ends[0] in synset_of and ends[1] in synset_of:
                yield name, synset_of[ends[0]], synset_of[ends[1]]
