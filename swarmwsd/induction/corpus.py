"""Text of any size, read once into scratch files, and the uses of words in it."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from swarmwsd.formats.samples import Sample
from swarmwsd.lexicon import CustomInventory, Entry
from swarmwsd.lexicon.lookup import LookupAnalyzer
from swarmwsd.text import Document, Sentence
from swarmwsd.text.normalize import Normalizer
from swarmwsd.text.sentences import split_sentences


class Corpus:
    """Sentences kept in `folder`, so that memory holds the vocabulary alone.

    The file `tokens` has each sentence's normalised words on a line, and `counts` counts them.
    `sentences` gives back the raw text, but not what was added with `searched=False`.
    """

    def __init__(self, folder: Path, normalizer: Normalizer) -> None:
        self.normalizer = normalizer
        self.tokens, self._text = folder / "tokens.txt", folder / "sentences.txt"
        self.counts = Counter[str]()
        self._length = 0
        self._text.touch()

    def add(self, texts: Iterable[Iterable[str]], *, searched: bool = True) -> None:
        """Add texts, each of which comes in pieces."""
        with (
            self.tokens.open("a", encoding="utf-8") as tokens,
            self._text.open("a", encoding="utf-8", errors="replace") as raw,
        ):
            for pieces in texts:
                for sentence in split_sentences(pieces):
                    forms = self.normalizer.tokens(sentence.text)
                    self.counts.update(forms)
                    tokens.write(" ".join(forms) + "\n")
                    if forms and searched:
                        raw.write(" ".join(sentence.text.split()) + "\n")
                        self._length += 1

    def sentences(self) -> Iterator[str]:
        with self._text.open(encoding="utf-8") as file:
            yield from (line.rstrip("\n") for line in file)

    def sample(self, size: int = 300) -> list[str]:
        """Up to `size` sentences, evenly spread."""
        return list(islice(self.sentences(), 0, None, self._length // size + 1))

    def common_words(self, count: int, least: int) -> list[str]:
        """The commonest words of three letters or more that occur `least` times.

        Without stop words, the hundred commonest are passed over, as most of them are function
        words; in a small vocabulary, those that make up half of the text.
        """
        to_pass = 0 if self.normalizer.stop_words else self.counts.total() // 2
        words: list[str] = []
        for rank, (word, times) in enumerate(self.counts.most_common()):
            if times < least or len(words) == count:
                break
            if (to_pass <= 0 or rank >= 100) and len(word) >= 3 and not any(map(str.isdigit, word)):
                words.append(word)
            to_pass -= times
        return words

    def uses(self, analyzer: LookupAnalyzer, limit: int, seed: int) -> list[Sample]:
        """The uses that `analyzer` finds, in the text's order; at most `limit` of each word.

        Each word has its own reservoir and random stream, so other words never change its sample.
        """
        kept: dict[str, list[Sample]] = {}
        streams: dict[str, random.Random] = {}
        seen = Counter[str]()
        for number, text in enumerate(self.sentences(), 1):
            [sentence] = analyzer.analyze(Document((Sentence(text),)))
            for target in sentence.targets or ():
                word = target.lemma
                if word not in kept:
                    kept[word], streams[word] = [], random.Random(f"{seed} {word}")
                seen[word] += 1
                use = Sample(text, word, "", target.start, target.end, row=number)
                if seen[word] <= limit:
                    kept[word].append(use)
                elif (slot := streams[word].randrange(seen[word])) < limit:
                    kept[word][slot] = use
        found = (use for uses in kept.values() for use in uses)
        return sorted(found, key=lambda use: (use.row, use.start))


def word_finder(
    words: Sequence[str], normalizer: Normalizer, forms: dict[str, list[str]] | None = None
) -> LookupAnalyzer:
    """An analyser that finds `words` as tagging will later find them."""
    inventory = CustomInventory(Entry(word, word) for word in words)
    return LookupAnalyzer(inventory, normalizer=normalizer, forms=forms)
