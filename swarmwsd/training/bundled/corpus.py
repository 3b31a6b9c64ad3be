"""The bundled model's training text: SemCor, and WordNet's examples and definitions."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from swarmwsd.fitness.bundled.tagging import TAGS, shapes
from swarmwsd.formats.semcor import TaggedDocument
from swarmwsd.lexicon import WordNet
from swarmwsd.lexicon.english import base_forms, readings
from swarmwsd.text import Sentence
from swarmwsd.text.passages import pack
from swarmwsd.text.words import split_words
from swarmwsd.training.sdm import Example, Label

NO_CLASS = -100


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
            word, so that a neighbouring sentence does not overrule a word's own.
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
        self._examples, self._definitions = _dictionary_examples(wordnet)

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
        paired = [example._replace(text=example.text.rstrip(".") + ".") for example in paired]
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
            Example(s.text, list(self._labels(s, tagged.gold, prior)), word_classes(s))
            for s in tagged.document.sentences
        ]

    def _labels(
        self, sentence: Sentence, gold: Mapping[str, set[str]], prior: np.ndarray
    ) -> Iterator[Label]:
        for target in sentence.targets or ():
            written = sentence.text[target.start : target.end]
            rows = _rivals(written, target.lemma, target.pos, self.wordnet)
            right = [row for row in rows if self.wordnet.keys[row] in gold[str(target.id)]]
            offsets = prior[rows]
            yield Label(target.start, target.end, rows, right, (offsets - offsets.max()).tolist())


def concept_definitions(wordnet: WordNet) -> list[Example]:
    """Each concept as `synonyms: definition`, labelled on the synonyms."""
    rows = np.unique(wordnet.concepts, return_index=True)[1].tolist()
    examples = []
    for row, gloss in zip(rows, wordnet.glossary().glosses, strict=True):
        before, names = "to " * (wordnet.sense(row).pos == "v"), ", ".join(gloss.lemmas[:4])
        label = Label(len(before), len(before + names), [row], [row])
        examples.append(Example(f"{before}{names}: {gloss.definition}", [label]))
    return examples


def word_classes(sentence: Sentence) -> list[tuple[int, ...]]:
    """`(start, end, tag, continues a multiword, shape)` for each word as raw text splits them."""
    words = split_words(sentence.text)
    targets = {target.start for target in sentence.targets or ()}
    classes = {}
    for start, end, tag in sentence.words or ():
        if tag == "r" and start not in targets and " " not in sentence.text[start:end]:
            tag = "function"  # SemCor's untagged adverbs are particles and parts of idioms
        for i, part in enumerate(split_words(sentence.text[start:end])):
            joins = NO_CLASS if tag == "name" else int(i > 0)
            classes[start + part.start] = TAGS.index(tag) if tag else NO_CLASS, joins
    return [
        (word.start, word.end, *classes[word.start], shape)
        for word, shape in zip(words, shapes(sentence.text, words), strict=True)
        if word.start in classes
    ]


def _rivals(written: str, lemma: str, pos: str, wordnet: WordNet) -> list[int]:
    """The senses of `lemma`, then those of any other that the form fits, as *found* fits *find*."""
    lemmas = [lemma, *readings(written, wordnet).get(pos, ())]
    return list(dict.fromkeys(row for word in lemmas for row in wordnet.candidates(word, pos)))


def _joined(examples: Sequence[Example]) -> Example:
    labels, extras, by = [], [], 0
    for example in examples:
        labels += [x._replace(start=x.start + by, end=x.end + by) for x in example.labels]
        extras += [(start + by, end + by, *rest) for start, end, *rest in example.extras]
        by += len(example.text) + 1
    return Example(" ".join(example.text for example in examples), labels, extras)


def _dictionary_examples(wordnet: WordNet) -> tuple[list[list[Example]], list[Example]]:
    """For each example sentence its variants, and a definition for each sense that has neither."""
    rows_of: dict[int, list[int]] = {}
    for row, concept in enumerate(wordnet.concepts.tolist()):
        rows_of.setdefault(concept, []).append(row)
    examples, definitions = [], []
    for concept, gloss in enumerate(wordnet.glossary().glosses):
        rows = {wordnet.sense(row).lemma: row for row in rows_of[concept]}
        pos = wordnet.sense(rows_of[concept][0]).pos
        ambiguous = [lemma for lemma in rows if len(wordnet.candidates(lemma, pos)) > 1]
        used: set[str] = set()
        for text in gloss.examples:
            if not (found := _find(text, rows, pos, wordnet)):
                continue
            start, end, lemma = found
            if lemma in ambiguous:
                variants = [(text[start:end], lemma)]
            else:  # nothing to learn from it, but an ambiguous synonym can take its place
                plain = text[start:end].lower().replace(" ", "_") == lemma
                variants = [(other.replace("_", " "), other) for other in ambiguous if plain]
            used.update(lemma for _, lemma in variants)
            if variants:
                examples.append(
                    [
                        _single(text[:start], form, text[end:], rows[w], wordnet)
                        for form, w in variants
                    ]
                )
        for lemma in (lemma for lemma in ambiguous if lemma not in used):
            form = lemma.replace("_", " ")
            before = "to " if pos == "v" else ""
            single = _single(before, form, f": {gloss.definition}", rows[lemma], wordnet)
            definitions.append(single._replace(extras=()))
    return examples, definitions


def _find(
    text: str, lemmas: Mapping[str, int], pos: str, wordnet: WordNet
) -> tuple[int, int, str] | None:
    """The longest stretch of `text` that is a form of one of `lemmas`."""
    words = split_words(text)
    for length in sorted({len(split_words(lemma)) for lemma in lemmas}, reverse=True):
        for first, last in zip(words, words[max(length, 1) - 1 :], strict=False):
            form = text[first.start : last.end].lower().replace(" ", "_")
            if any(form[0] == lemma[0] for lemma in lemmas) or pos == "v":
                for lemma in base_forms(form, pos, wordnet):
                    if lemma in lemmas:
                        return first.start, last.end, lemma
    return None


def _single(before: str, form: str, after: str, row: int, wordnet: WordNet) -> Example:
    sense, text, start = wordnet.sense(row), before + form + after, len(before)
    label = Label(start, start + len(form), _rivals(form, sense.lemma, sense.pos, wordnet), [row])
    words = split_words(text)
    extras = [
        (word.start, word.end, TAGS.index(sense.pos), int(word.start > start), shape)
        for word, shape in zip(words, shapes(text, words), strict=True)
        if label.start <= word.start < label.end
    ]
    return Example(text, [label], extras)
