"""Finding a study's labelled data, and reading the part of it that the study asks for."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from swarmwsd.errors import InputError, MissingDataError, unknown
from swarmwsd.evaluation.benchmark import find_gold, labelled_targets
from swarmwsd.formats import downloads
from swarmwsd.formats.keys import read_keys
from swarmwsd.formats.raganato import read_raganato
from swarmwsd.formats.semcor import read_semcor
from swarmwsd.text import Document


@dataclass(frozen=True)
class Corpus:
    """Documents, and apart from them the right keys of their instances."""

    documents: list[Document]
    gold: dict[str, set[str]]

    @property
    def words(self) -> int:
        return sum(len(s.text.split()) for document in self.documents for s in document.sentences)

    def digest(self) -> str:
        """Tells this content from any other, wherever its files lie."""
        digest = hashlib.sha256()
        for document in self.documents:
            for sentence in document.sentences:
                targets = [(t.start, t.end, t.lemma, t.pos, t.id) for t in sentence.targets or ()]
                digest.update(repr((document.id, sentence.text, targets)).encode())
        digest.update(repr(sorted((id, sorted(keys)) for id, keys in self.gold.items())).encode())
        return digest.hexdigest()[:12]


@dataclass(frozen=True, kw_only=True)
class Source:
    """A Raganato XML file with its `gold` keys, or SemCor, whose labels are inside it.

    The first `skip` documents are left out. `documents`, `sentences` and `words` end the data
    early, at the end of a sentence.
    """

    path: Path
    gold: Path | None
    development: bool = False
    skip: int = 0
    documents: int | None = None
    sentences: int | None = None
    words: int | None = None

    def read(self) -> Corpus:
        gold = read_keys(self.gold) if self.gold else {}
        documents = list(self._head(read_raganato(self.path) if self.gold else self._semcor(gold)))
        if self.skip or self.documents or self.sentences or self.words:
            kept = {target.id for document in documents for _, target in document.targets()}
            gold = {id: keys for id, keys in gold.items() if id in kept}
        if not labelled_targets(documents, gold, str(self.path), str(self.gold)):
            raise InputError(f"the chosen part of {self.path} has no instances")
        return Corpus(documents, gold)

    def _semcor(self, gold: dict[str, set[str]]) -> Iterator[Document]:
        for tagged in read_semcor(self.path):
            gold.update(tagged.gold)
            yield tagged.document

    def _head(self, documents: Iterator[Document]) -> Iterator[Document]:
        sentences = words = 0
        for document in islice(documents, self.skip, self.documents and self.skip + self.documents):
            for count, sentence in enumerate(document.sentences, 1):
                sentences += 1
                words += len(sentence.text.split())
                if sentences == self.sentences or (self.words and words >= self.words):
                    yield replace(document, sentences=document.sentences[:count])
                    return
            yield document


def locate(
    name: str, gold: Path | None, base: Path, folder: Path | None
) -> tuple[Path, Path | None]:
    """The data and gold files of `name`: a path from `base`, or a data set's name.

    A name is looked for anywhere under `folder`, then among the downloads.
    """
    if name.lower().endswith(".xml"):
        path = base / name
        if not path.is_file():
            raise InputError(f"{path} does not exist")
    else:
        path = _find(name, folder)
        if path.suffix != ".xml":
            return path.resolve(), None
    try:
        return path.resolve(), (gold or find_gold(path)).resolve()
    except InputError:
        raise InputError(f'no gold keys lie beside {path}; name them with gold = "FILE"') from None


def _find(name: str, folder: Path | None) -> Path:
    files = {path.name.lower(): path for path in sorted(folder.rglob("*"))} if folder else {}
    found = {file[:-9]: path for file, path in files.items() if file.endswith(".data.xml")}
    for file in ("semcor.zip", "semcor"):
        if file in files:
            found.setdefault("semcor", files[file])
    if name.lower() in found:
        return found[name.lower()]
    known = [*downloads.BENCHMARKS, "semcor"]
    if name.lower() not in map(str.lower, known):
        raise unknown("data set", name, {*known, *found, "FILE.xml"})
    if path := downloads.locate(name):
        return path
    raise MissingDataError(
        f"the data set {name} is not {f'in {folder} or ' if folder else ''}downloaded. "
        f"Run `swarmwsd data get {name}`, or give its folder with --data"
    )
