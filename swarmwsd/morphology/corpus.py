"""Labelled data for either task, or both."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from swarmwsd.errors import InputError
from swarmwsd.formats.conllu import COLUMNS, Token, parse_conllu
from swarmwsd.formats.segmentations import Segmentation, parse_segmentations
from swarmwsd.formats.text import read_lines, source_name


@dataclass(frozen=True)
class Corpus:
    """Tagged `sentences` and segmented `words`, which need have no word in common."""

    sentences: Sequence[Sequence[Token]] = ()
    words: Sequence[Segmentation] = ()

    @classmethod
    def read(cls, *paths: str | Path) -> "Corpus":
        """CoNLL-U files and segmentation lists, told apart by their name or their columns."""
        sentences: list[list[Token]] = []
        words: list[Segmentation] = []
        for path in paths:
            name = source_name(path)
            lines = [unicodedata.normalize("NFC", line) for line in read_lines(path)]
            first = next((line for line in lines if line.strip() and line[0] != "#"), "")
            if not first:
                raise InputError(f"{name} has no words")
            if ".conll" in Path(path).suffix.lower() or first.strip().count("\t") == COLUMNS - 1:
                found = [block.tokens for block in parse_conllu(lines, name) if block.tokens]
                if not any(token.upos for sentence in found for token in sentence):
                    raise InputError(f"{name} has no labels: its UPOS column is empty")
                sentences += found
            else:
                words += parse_segmentations(lines, name)
        return cls(sentences, words)

    @property
    def tokens(self) -> list[Token]:
        return [token for sentence in self.sentences for token in sentence]

    @property
    def forms(self) -> set[str]:
        """Every word, as written."""
        return {token.form for token in self.tokens} | {item.word for item in self.words}

    def __str__(self) -> str:
        parts = [f"{len(self.tokens):,} words in {len(self.sentences):,} sentences"]
        parts = parts * bool(self.sentences)
        parts += [f"{len(self.words):,} segmented words"] * bool(self.words)
        return " and ".join(parts) or "nothing"
