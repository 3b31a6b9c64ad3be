"""Finding an installed copy of WordNet 3.0 and reading its database files.

Copies agree on sense keys but not on byte offsets, so everything is joined through keys.
"""

import os
import re
import sys
import zipfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from swarmwsd.errors import InputError, MissingDataError
from swarmwsd.lexicon.inventory import Gloss

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
KEY_POS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}  # 5 is a satellite adjective
RELATIONS = {
    "!": "antonym",
    "@": "hypernym",
    "@i": "instance_hypernym",
    "#m": "member_holonym",
    "#s": "substance_holonym",
    "#p": "part_holonym",
    "=": "attribute",
    "+": "derivation",
    ";c": "domain_topic",
    ";r": "domain_region",
    ";u": "exemplifies",
    "*": "entails",
    ">": "causes",
    "^": "also",
    "$": "verb_group",
    "&": "similar",
    "<": "participle",
    "\\": "pertainym",
}  # the pointers left out are the inverses of these
HOW_TO_GET = (
    "Run `swarmwsd data get wordnet`, install Debian's wordnet-base and wordnet-sense-index, "
    "or point WNSEARCHDIR at a folder that holds index.sense and data.noun."
)
SYSTEM_FOLDERS = (
    "/usr/share/wordnet",
    "/usr/share/wordnet-3.0/dict",
    "/usr/local/WordNet-3.0/dict",
)
_EXAMPLE = re.compile(r'"([^"]+)"')
_FIRST_EXAMPLE = re.compile(r'[;:,]\s*"')


class Synset(NamedTuple):
    """A line of a data file. `links` holds (relation, part of speech, offset) in that copy."""

    gloss: Gloss
    links: list[tuple[str, str, int]]


def nltk_folders() -> list[Path]:
    """NLTK's data path, worked out without the second that importing NLTK takes."""
    if nltk_data := sys.modules.get("nltk.data"):
        return [Path(folder) for folder in nltk_data.path]
    folders = [*os.environ.get("NLTK_DATA", "").split(os.pathsep), "~/nltk_data"]
    roots = [f"{sys.prefix}/share", f"{sys.prefix}/lib", sys.prefix, os.environ.get("APPDATA")]
    roots += ["/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib"]
    folders += [f"{root}/nltk_data" for root in roots if root]
    return [Path(folder).expanduser() for folder in folders if folder]


def nltk_corpus_paths(name: str) -> list[Path]:
    """Where NLTK may keep a corpus, as a folder or a zip file."""
    return [
        folder / "corpora" / file for folder in nltk_folders() for file in (name, f"{name}.zip")
    ]


def key_pos(key: str) -> str:
    """The part of speech of a sense key, or an empty string if it is not one."""
    return KEY_POS.get(key.partition("%")[2][:1], "")


class WordNetFiles:
    """The database in a folder, or in a zip file as NLTK's downloader leaves it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._data: dict[str, bytes] = {}

    @classmethod
    def find(cls) -> "WordNetFiles":
        """The first copy in `WNSEARCHDIR`, NLTK's data path or the system's folders."""
        chosen = [Path(folder) for folder in [os.environ.get("WNSEARCHDIR")] if folder]
        for path in [*chosen, *nltk_corpus_paths("wordnet"), *map(Path, SYSTEM_FOLDERS)]:
            if os.access(path if path.suffix == ".zip" else path / "index.sense", os.R_OK):
                return cls(path)
        raise MissingDataError(f"WordNet 3.0 was not found. {HOW_TO_GET}")

    def read(self, name: str, size: int = -1) -> bytes:
        """One of the database's files, or its first `size` bytes."""
        try:
            root = zipfile.Path(self.path, "wordnet/") if self.path.is_file() else self.path
            with (root / name).open("rb") as file:
                return file.read(size).replace(b"\r\n", b"\n")
        except (OSError, zipfile.BadZipFile) as error:
            raise MissingDataError(
                f"cannot read {name} of the WordNet in {self.path}: {error}. {HOW_TO_GET}"
            ) from error

    @cached_property
    def _index(self) -> bytes:
        found = re.search(rb"WordNet (\S+) Copyright", self.read("data.adv", 2000))
        if not found or found[1] != b"3.0":
            version = f"version {found[1].decode()}" if found else "of an unknown version"
            raise InputError(
                f"the WordNet in {self.path} is {version}, and its keys differ from those of 3.0. "
                + HOW_TO_GET
            )
        return self.read("index.sense")

    def senses(self) -> Iterator[tuple[str, int, int, int]]:
        """Each sense's key, offset in this copy, sense number and SemCor count."""
        for line in self._index.decode().splitlines():
            key, offset, number, count = line.split()
            yield key, int(offset), int(number), int(count)

    def offset(self, key: str) -> int:
        """A sense's offset in this copy, by binary search of the sorted sense index."""
        index, wanted = self._index, key.encode() + b" "
        low, high = 0, len(index)
        while high - low > 512:
            middle = index.index(b"\n", (low + high) // 2) + 1
            low, high = (
                (middle, high) if index[middle : middle + len(wanted)] <= wanted else (low, middle)
            )
        lines = b"\n" + index[low : high + len(wanted)]
        at = lines.find(b"\n" + wanted)
        if at < 0:
            raise InputError(f"the WordNet in {self.path} lacks the 3.0 sense {key}. {HOW_TO_GET}")
        return int(lines[at + 1 + len(wanted) :][:8])

    def _line(self, pos: str, offset: int) -> tuple[str, str]:
        if pos not in self._data:
            self._data[pos] = self.read(f"data.{FILES[pos]}")
        data = self._data[pos]
        fields, _, text = data[offset : data.find(b"\n", offset)].decode().partition(" | ")
        if not fields.startswith(f"{offset:08d} "):
            raise InputError(f"data.{FILES[pos]} in {self.path} is damaged. {HOW_TO_GET}")
        return fields, text

    def definition(self, key: str) -> str:
        """A sense's definition, without its examples."""
        return _definition(self._line(key_pos(key), self.offset(key))[1])

    def synset(self, pos: str, offset: int) -> Synset:
        """The synset at an offset of this copy."""
        head, text = self._line(pos, offset)
        fields = head.split()
        at = 4 + 2 * int(fields[3], 16)
        lemmas = tuple(word.partition("(")[0].replace("_", " ") for word in fields[4:at:2])
        links = [
            (RELATIONS[fields[i]], fields[i + 2].replace("s", "a"), int(fields[i + 1]))
            for i in range(at + 1, at + 1 + 4 * int(fields[at]), 4)
            if fields[i] in RELATIONS
        ]
        definition = _definition(text)
        examples = tuple(_EXAMPLE.findall(text, len(definition)))
        return Synset(Gloss(lemmas, definition, examples, f"{pos}{fields[1]}"), links)


def _definition(text: str) -> str:
    return _FIRST_EXAMPLE.split(text, maxsplit=1)[0].strip(" ;")
