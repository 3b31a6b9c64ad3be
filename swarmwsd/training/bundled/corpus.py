"""The bundled model's training text: SemCor, and WordNet's examples and definitions."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from swarmwsd.fitness.bundled.tagging import TAGS, shapes
from swarmwsd.formats.semcor import TaggedDocument
from swarmwsd.lexicon import WordNet
from swarmwsd.text import Sentence
from swarmwsd.text.passages import pack
from swarmwsd.text.words import split_words
from swarmwsd.training.bundled.dictionary import dictionary_examples, rivals
from swarmwsd.training.sdm import Example, Label

NO_CLASS = -100
_JOINTS = (",", ", and", " and", " and then", ", but", ";", " while", " after", " because")


@dataclass(frozen=True, kw_only=True)
class Mixture:
    """What one epoch draws.

    Attributes:
        context: the characters in a passage of neighbouring sentences.
        alone: the share of passages whose sentences are instead read one at a time.
        documents, verb_documents: the shares of fully tagged and verbs-only SemCor passages.
        examples: the share of WordNet's example sentences.
        definitions: the share of the senses with no example, each as `lemma: definition`.
        paired: the share of the examples that are read two at a time, often two senses of one
            word, so that a neighbouring sentence or clause does not overrule a word's own.
        clauses: the share of those pairs that are joined into one sentence.
        prior: the weight of the log count that is added to SemCor logits. Counts leave out the
            passage's own document, as they will for new text.
    """

    context: int = 600
    alone: float = 0.25
    documents: float = 1.0
    verb_documents: float = 0.5
    examples: float = 1.0
    definitions: float = 0.2
    paired: float = 0.25
    clauses: float = 0.0
    prior: float = 0.7


def sense_counts(documents: Sequence[TaggedDocument], wordnet: WordNet) -> np.ndarray:
    """How often each sense is a label."""
    keys = Counter(key for tagged in documents for keys in tagged.gold.values() for key in keys)
    counts = np.zeros(len(wordnet.keys), np.int32)
    counts[np.array([wordnet.row(key) for key in keys])] = list(keys.values())
    return counts


class Corpus:
    """Draws each epoch's examples."""

    def __init__(
        self, documents: Sequence[TaggedDocument], wordnet: WordNet, mixture: Mixture
    ) -> None:
        self.wordnet, self.mixture = wordnet, mixture
        self.counts = sense_counts(documents, wordnet)
        self._documents = [
            (tagged, self._labelled(tagged, self.counts - sense_counts([tagged], wordnet)))
            for tagged in documents
        ]
        usages, self._definitions = dictionary_examples(wordnet)
        closed = _function_words(documents)
        self._examples = [[_with_function_words(e, closed) for e in own] for own in usages]

    def __call__(self, rng: np.random.Generator) -> list[Example]:
        mixture, drawn = self.mixture, []
        for tagged, examples in self._documents:
            share = mixture.documents if tagged.complete else mixture.verb_documents
            limit = int(mixture.context * rng.uniform(0.6, 1.15))
            for _, first, shifts in pack(tagged.document.sentences, limit):
                last = first + len(shifts)
                if rng.random() >= share:
                    continue
                if rng.random() < mixture.alone:
                    drawn += examples[first:last]
                else:
                    drawn.append(_joined(examples[first:last]))
        usages = [
            e[rng.integers(len(e))] for e in self._examples if rng.random() < mixture.examples
        ]
        usages = [usages[i] for i in rng.permutation(len(usages))]
        cut = int(mixture.paired * len(usages))
        paired = sorted(usages[:cut], key=lambda example: example.labels[0].candidates[0])
        for i, example in enumerate(paired):
            opens = i % 2 == 0 and rng.random() < mixture.clauses
            ending = _JOINTS[rng.integers(len(_JOINTS))] if opens else "."
            paired[i] = example._replace(text=example.text.rstrip(".") + ending)
        drawn += [_joined(paired[i : i + 2]) for i in range(0, cut, 2)] + usages[cut:]
        drawn += [example for example in self._definitions if rng.random() < mixture.definitions]
        return [example for example in drawn if example.labels]

    def passages(self, documents: Sequence[TaggedDocument]) -> list[Example]:
        """Documents, packed as they will be in use."""
        passages = []
        for tagged in documents:
            sentences, examples = tagged.document.sentences, self._labelled(tagged, self.counts)
            for _, first, shifts in pack(sentences, self.mixture.context):
                passages.append(_joined(examples[first : first + len(shifts)]))
        return passages

    def usages(self) -> list[Example]:
        """Each of WordNet's example sentences that is drawn, once."""
        return [variants[0] for variants in self._examples]

    def _labelled(self, tagged: TaggedDocument, counts: np.ndarray) -> list[Example]:
        prior = self.mixture.prior * np.log(counts + 1.0)
        return [
            Example(
                s.text, list(self._labels(s, tagged.gold, prior)), word_classes(s, tagged.complete)
            )
            for s in tagged.document.sentences
        ]

    def _labels(
        self, sentence: Sentence, gold: Mapping[str, set[str]], prior: np.ndarray
    ) -> Iterator[Label]:
        for target in sentence.targets or ():
            written = sentence.text[target.start : target.end]
            rows = rivals(written, target.lemma, target.pos, self.wordnet)
            right = [row for row in rows if self.wordnet.keys[row] in gold[str(target.id)]]
            offsets = prior[rows]
            yield Label(target.start, target.end, rows, right, (offsets - offsets.max()).tolist())


def word_classes(sentence: Sentence, complete: bool) -> list[tuple[int, ...]]:
    """`(start, end, tag, continues a multiword, shape)` for each word as raw text splits them."""
    words = split_words(sentence.text)
    targets = {target.start for target in sentence.targets or ()}
    classes = {}
    for start, end, tag in sentence.words or ():
        if tag == "r" and start not in targets and " " not in sentence.text[start:end]:
            tag = "function"  # SemCor's untagged adverbs are particles and parts of idioms
        if tag == "function" and not complete:
            tag = ""  # where only verbs have senses, adverbs and numerals look like this too
        for i, part in enumerate(split_words(sentence.text[start:end])):
            joins = NO_CLASS if tag == "name" else int(i > 0)
            classes[start + part.start] = TAGS.index(tag) if tag else NO_CLASS, joins
    return [
        (word.start, word.end, *classes[word.start], shape)
        for word, shape in zip(words, shapes(sentence.text, words), strict=True)
        if word.start in classes
    ]


def _function_words(documents: Sequence[TaggedDocument]) -> set[str]:
    """The common words that are nearly always function words."""
    seen = Counter(
        (sentence.text[start:end].lower(), tag == "function")
        for tagged in documents
        if tagged.complete
        for sentence in tagged.document.sentences
        for start, end, tag in sentence.words or ()
    )
    return {word for (word, closed), n in seen.items() if closed and n > 20 + 9 * seen[word, False]}


def _with_function_words(example: Example, closed: set[str]) -> Example:
    """Without these, the tagger would learn that a short sentence holds only content words."""
    text, [label], extras = example
    words, tag = split_words(text), TAGS.index("function")
    more = [
        (start, end, tag, NO_CLASS, shape)
        for (start, end, _), shape in zip(words, shapes(text, words), strict=True)
        if text[start:end].lower() in closed and not label.start <= start < label.end
    ]
    return Example(text, [label], [*extras, *more])


def _joined(examples: Sequence[Example]) -> Example:
    labels, extras, by = [], [], 0
    for example in examples:
        labels += [x._replace(start=x.start + by, end=x.end + by) for x in example.labels]
        extras += [(start + by, end + by, *rest) for start, end, *rest in example.extras]
        by += len(example.text) + 1
    return Example(" ".join(example.text for example in examples), labels, extras)
