"""Files, folders and standard input as one stream of bounded documents."""

import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from swarmwsd.errors import InputError
from swarmwsd.formats.raganato import read_raganato
from swarmwsd.formats.text import read_lines, read_pieces
from swarmwsd.text import Document
from swarmwsd.text.sentences import group_windows, split_sentences

TEXT_SUFFIXES = (".txt", ".text", ".md", ".rst", "")
"""What is read from a folder. A file that is named outright may have any suffix."""
_NOT_TEXT = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub", ".gz", ".bz2", ".xz", ".zip")


def find_files(paths: Iterable[str], *, output: str | None = None) -> list[str]:
    """The paths, with each folder replaced by the text files under it, but never `output`."""
    files: list[str] = []
    written = Path(output).resolve() if output else None
    for name in paths:
        path = Path(name)
        if name == "-":
            files.append(name)
        elif path.is_dir():
            files += (str(file) for file in _text_files(path) if file.resolve() != written)
        elif not path.exists():
            raise InputError(f"{name}: no such file or folder")
        elif path.suffix.lower() in _NOT_TEXT:
            raise InputError(f"{name}: {path.suffix} files cannot be read; give plain text")
        elif path.is_file() and path.resolve() == written:
            raise InputError(f"{name} is both input and output; choose another output file")
        else:
            files.append(name)
    return files


def _text_files(folder: Path) -> list[Path]:
    visible = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    ]
    texts = [path for path in visible if path.suffix.lower() in TEXT_SUFFIXES]
    if not texts:
        raise InputError(f"{folder} holds no text files (.txt, .md); name other files one by one")
    if others := sorted(set(visible) - set(texts)):
        message = f"left out {len(others)} of the files in {folder}, such as {others[0].name}"
        warnings.warn(f"{message}; only plain text is read from a folder", stacklevel=2)
    return texts


def read_documents(path: str, *, id: str = "", lines: bool = False) -> Iterator[Document]:
    """A Raganato file's texts, or a text file's windows or `lines`. `-` is standard input."""
    if Path(path).suffix.lower() == ".xml":
        return read_raganato(path)
    return line_documents(read_lines(path), id) if lines else windows(read_pieces(path), id)


def windows(pieces: Iterable[str], id: str = "") -> Iterator[Document]:
    """The text that `pieces` add up to, in the windows that are disambiguated together."""
    return (Document(run, id) for run in group_windows(split_sentences(pieces)))


def line_documents(lines: Iterable[str], id: str = "") -> Iterator[Document]:
    """A document for each line that is not blank, called `ID:NUMBER` or `NUMBER`."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield text_document(line.rstrip("\r\n"), f"{id}:{number}" if id else str(number))


def text_document(text: str, id: str = "") -> Document:
    """A whole text as one document."""
    return Document(tuple(split_sentences([text])), id)
