"""From the vectors of one word's uses to its named and described senses."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count

import numpy as np

from swarmwsd.formats.samples import Sample
from swarmwsd.induction.clustering import Prototypes, agglomerate, k_means, means
from swarmwsd.induction.contexts import Context, unit
from swarmwsd.induction.results import InducedSense, InducedWord
from swarmwsd.induction.seeding import CrossValidation, cross_validate, seeded
from swarmwsd.induction.settings import Settings
from swarmwsd.text.normalize import Normalizer, plain

KEY_WORDS, EXAMPLES = 8, 3
_SHOWN_REACH = 12


@dataclass
class Point:
    """One context vector (h,), the uses that share it, and their label if any was given."""

    vector: np.ndarray
    uses: list[Sample] = field(default_factory=list)
    label: str = ""


def find_senses(
    word: str, points: Sequence[Point], settings: Settings, normalizer: Normalizer
) -> InducedWord:
    """Cluster and describe `points`. The result's `clusters` follow their order."""
    vectors = np.stack([point.vector for point in points])
    labels = [point.label for point in points]
    prototypes, names, validation = _cluster(vectors, labels, settings)
    groups = prototypes.assign(vectors)
    for i, label in enumerate(labels):
        groups[i] = names.index(label) if label else groups[i]
    sizes = np.bincount(groups, [len(point.uses) for point in points]).astype(int)
    order = [int(group) for group in np.argsort(-sizes, kind="stable") if sizes[group]]
    numbered = (name for n in count(1) if (name := f"{word}.{n}") not in names)
    named = {group: names[group] if group < len(names) else next(numbered) for group in order}

    shown = [_shown(point.uses[0]) for point in points]
    forms = {plain(use.form) for point in points for use in point.uses}
    own = set(normalizer.tokens(" ".join([word, *forms])))
    bags = [set(normalizer.tokens(text)) - own for text in shown]
    everywhere = Counter(chain.from_iterable(bags))
    centres = unit(means(vectors, groups, len(sizes)))
    senses = []
    for group in order:
        members = np.flatnonzero(groups == group)
        typical = members[np.argsort(-(vectors[members] @ centres[group]), kind="stable")]
        senses.append(
            InducedSense(
                named[group],
                int(sizes[group]),
                _key_words([bags[i] for i in members], everywhere, len(bags)),
                [shown[i] for i in _varied(typical, bags)],
                prototypes.vectors[prototypes.senses == group],
            )
        )
    best = np.sort(prototypes.scores(vectors), axis=1)[:, -2:]
    return InducedWord(
        word,
        senses,
        vectors,
        [named[group] for group in groups],
        float(np.median(best[:, -1] - best[:, 0])),
        sum(map(bool, labels)),
        sorted(forms - {plain(word)}),
        validation=validation,
    )


def _cluster(
    vectors: np.ndarray, labels: Sequence[str], settings: Settings
) -> tuple[Prototypes, list[str], CrossValidation | None]:
    """The prototypes, the names of the first senses, and how well labels predict each other."""
    cluster = k_means if settings.method == "word2vec" else agglomerate
    if not any(labels):
        return cluster(vectors, settings.senses, settings.seed), [], None
    known = np.array([bool(label) for label in labels])
    seeds, others, given = vectors[known], vectors[~known], [label for label in labels if label]
    found = None
    named = len(set(given))
    wants_more = settings.senses > named if settings.senses else named == 1
    if wants_more and len(others) >= fewest_contexts(settings):
        free = cluster(others, settings.senses, settings.seed)
        found = unit(means(free.vectors, free.senses, free.senses.max() + 1))
    check = cross_validate(seeds, given, others, found, seed=settings.seed) if named > 1 else None
    return *seeded(seeds, given, others, found), check


def fewest_contexts(settings: Settings) -> int:
    """How many different contexts clustering needs."""
    return max(settings.min_uses, settings.senses or 0, 2)


def _shown(use: Sample) -> str:
    return "".join(Context.of(use.sentence, use.start, use.end, use.form, _SHOWN_REACH))


def _key_words(bags: Sequence[set[str]], everywhere: Counter[str], total: int) -> list[str]:
    """Words common in this sense's contexts, rare in the other senses', and not ubiquitous."""
    inside, rest = Counter(chain.from_iterable(bags)), total - len(bags)

    def telling(word: str) -> float:
        here = inside[word] / len(bags)
        elsewhere = (everywhere[word] - inside[word] + 1) / (rest + 1) if rest else here / 2
        return here * math.log(here / elsewhere) * math.log(1 + total / everywhere[word])

    least = 2 if len(bags) > 5 else 1
    scored = sorted((-telling(w), w) for w, n in inside.items() if n >= least and not w.isdigit())
    return [word for score, word in scored[:KEY_WORDS] if score < 0]


def _varied(ranked: np.ndarray, bags: Sequence[set[str]]) -> Iterator[int]:
    """The first few of `ranked`, passing over near copies such as a news site's boilerplate."""
    chosen: list[set[str]] = []
    for i in ranked.tolist():
        if len(chosen) == EXAMPLES:
            return
        if all(2 * len(bags[i] & bag) <= len(bags[i] | bag) for bag in chosen):
            chosen.append(bags[i])
            yield i
