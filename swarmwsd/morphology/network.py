"""The network: characters to words to sentences, with heads for morphemes, lemmas and tags."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from swarmwsd.morphology.branches import MultiBranch
from swarmwsd.morphology.features import SHAPES, UNLABELLED, Batch, Segmenting, Tagging
from swarmwsd.morphology.lemmas import CASINGS, IRREGULAR
from swarmwsd.morphology.segments import IMPOSSIBLE, log_partition
from swarmwsd.morphology.settings import Settings
from swarmwsd.morphology.vocabulary import PLACES, Vocabulary

HEAD_WIDTH = 64
FARTHEST = 12
"""Lengths and distances from the end of a word are told apart up to this."""


class Tagged(NamedTuple):
    """Scores for t tokens, which have p candidate lemmas in all."""

    tags: Tensor
    """(t, tags): log-probabilities."""
    lemmas: Tensor
    """(p, UPOS): log-probabilities given the part of speech."""
    vectors: Tensor
    """(t, d): the fused representation."""


class Segmented(NamedTuple):
    """Scores for w words of n characters in all."""

    spans: Tensor
    """(w, longest word, longest morpheme): see `log_partition`."""
    respellings: Tensor
    """(n, respellings)."""
    vectors: Tensor
    """(n, d): the fused representation."""


def _embedding(count: int, width: int, scale: float = 0.3) -> nn.Embedding:
    layer = nn.Embedding(count, width)
    nn.init.normal_(layer.weight, std=scale)
    return layer


def _sums(rows: Tensor, groups: Tensor, count: int) -> Tensor:
    """(count, d): the sum of the rows (n, d) in each group."""
    return rows.new_zeros(count, rows.shape[1]).index_add_(0, groups, rows)


def _damped(counts: Tensor) -> Tensor:
    """Counts on a log scale, with a wide step from never to once."""
    return counts.log1p() * 0.25 + counts.sign() * 0.5


class CharacterEncoder(nn.Module):
    """A vector for each character, from its word alone."""

    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        super().__init__()
        width, self.forget = settings.characters.width, settings.forget
        self.characters = _embedding(1 + len(vocabulary.characters), width)
        self.shapes = _embedding(1 + len(SHAPES), width)
        self.distances = _embedding(1 + FARTHEST, width, 0.1)
        self.affixes = _embedding(1 + len(vocabulary.affixes), width, 0.02)
        pieces = vocabulary.tokenizer.get_vocab_size() if vocabulary.pieces else 0
        self.pieces = _embedding(pieces, width) if pieces else None
        reach = max(map(len, vocabulary.morphs), default=0)
        self.counts = nn.Linear(1 + len(vocabulary.upos) + 2 * PLACES * reach, width)
        self.encoder = MultiBranch(settings.characters, settings.branches, settings.fusion)

    def forward(self, batch: Batch, counts: Tensor) -> Tensor:
        characters, shapes, _, _, pieces = batch.symbols.unbind(1)
        affixes = batch.symbols[:, 2:4]
        if self.training:
            affixes = affixes * (torch.rand(affixes.shape, device=affixes.device) >= self.forget)
        items = self.characters(characters) + self.shapes(shapes) + self.affixes(affixes).sum(1)
        items = items + self.distances(batch.packing.after.clamp_max(FARTHEST))
        if self.pieces is not None:
            items = items + self.pieces(pieces)
        return self.encoder(items + self.counts(counts), batch.packing)


class Tagger(nn.Module):
    """One distribution over (tag bundle, candidate lemma), so that each informs the other."""

    def __init__(self, vocabulary: Vocabulary, settings: Settings, inputs: int) -> None:
        super().__init__()
        self.smoothing, upos = settings.smoothing, len(vocabulary.upos)
        tags, factors = vocabulary.tag_factors.shape
        self.register_buffer("factors", torch.from_numpy(vocabulary.tag_factors), persistent=False)
        self.register_buffer("upos", torch.from_numpy(vocabulary.tag_upos), persistent=False)
        self.pool = nn.Linear(3 * inputs + factors + 1, settings.words.width)
        self.encoder = MultiBranch(settings.words, settings.branches, settings.fusion)
        width = self.encoder.width
        self.factor_scores = nn.Linear(width + HEAD_WIDTH, factors)
        self.bundle_scores = nn.Sequential(
            nn.Linear(width + HEAD_WIDTH, HEAD_WIDTH), nn.Linear(HEAD_WIDTH, tags)
        )
        self.trust = nn.Linear(width, 2)
        self.sides = nn.Linear(inputs, 2 * HEAD_WIDTH)
        self.heads = _embedding(1 + len(vocabulary.rules.heads), HEAD_WIDTH, 0.1)
        endings = IRREGULAR + 1 + len(vocabulary.rules.ending_ids)
        self.endings = _embedding(endings, HEAD_WIDTH, 0.1)
        self.casings = _embedding(CASINGS, HEAD_WIDTH, 0.1)
        self.evidence = nn.Linear(2 + upos, HEAD_WIDTH)
        self.context = nn.Linear(width, HEAD_WIDTH)
        self.lemma_scores = nn.Linear(HEAD_WIDTH, upos)

    def forward(self, states: Tensor, batch: Batch, task: Tagging) -> Tagged:
        total = task.attested.sum(1, keepdim=True)
        shares = task.attested / total.clamp_min(1)
        first, last = states[batch.packing.before == 0], states[batch.packing.after == 0]
        summed = _sums(states, batch.owners, len(first))
        mean = summed * batch.owners.bincount()[:, None].rsqrt() * 0.5
        known = torch.cat([shares @ self.factors, _damped(total)], 1)
        forms = self.pool(torch.cat([first, last, mean, known], 1))
        vectors = self.encoder(forms.index_select(0, task.forms), task.packing)
        trust = 1 + self.trust(vectors)

        cuts, heads, endings, casings = task.derivations.unbind(1)
        kept, removed = self.sides(states).chunk(2, 1)
        removed = (removed * (batch.packing.before > 0)[:, None]).roll(-1, 0)
        evidence = _damped(torch.cat([task.evidence, task.evidence[:, 1:].sum(1, keepdim=True)], 1))
        hidden = (kept + removed).index_select(0, cuts) + self.evidence(evidence)
        hidden = hidden + self.heads(heads) + self.endings(endings) + self.casings(casings)
        token, candidate = task.pairs
        hidden = hidden.index_select(0, candidate) + self.context(vectors).index_select(0, token)
        hidden = hidden.relu()
        lemmas = self.lemma_scores(hidden)
        lemmas = lemmas + trust[:, :1].index_select(0, token) * evidence[candidate, 1:-1]
        lemmas = lemmas.clamp(-40, 40)  # so that the sum of exponentials needs no shift
        weights = lemmas.exp()
        totals = _sums(weights, token, len(vectors))
        # What the likely lemmas leave of the word says much about its features.
        expected = _sums(hidden * weights.detach().sum(1, keepdim=True), token, len(vectors))
        both = torch.cat([vectors, expected / totals.detach().sum(1, keepdim=True)], 1)

        tags = self.factor_scores(both) @ self.factors.T + self.bundle_scores(both)
        tags = tags + trust[:, 1:] * _damped(task.attested).index_select(0, task.forms)
        tags = (tags + totals.log().index_select(1, self.upos)).log_softmax(1)
        return Tagged(tags, lemmas - totals.log().index_select(0, token), vectors)

    def parts_of_speech(self, scores: Tagged) -> Tensor:
        """(t, UPOS): probabilities."""
        empty = scores.tags.new_zeros(len(scores.tags), scores.lemmas.shape[1])
        return empty.index_add_(1, self.upos, scores.tags.exp())

    def loss(self, scores: Tagged, task: Tagging) -> Tensor:
        """The cross-entropies of the bundle, the part of speech and the lemma, for each token."""
        labelled = task.gold_tags != UNLABELLED
        upos = self.upos[task.gold_tags.clamp_min(0)].where(labelled, UNLABELLED)
        smooth = {"label_smoothing": self.smoothing, "reduction": "sum"}
        loss = functional.cross_entropy(scores.tags, task.gold_tags, **smooth)
        loss += functional.cross_entropy(
            (self.parts_of_speech(scores) + 1e-9).log(), upos, **smooth
        )
        loss -= scores.lemmas[task.gold_pairs, upos[task.pairs[0, task.gold_pairs]]].sum()
        return loss / labelled.sum().clamp_min(1)


class Segmenter(nn.Module):
    """Scores every span of a word as a morpheme, from its two edges and what it spells."""

    def __init__(self, vocabulary: Vocabulary, settings: Settings, inputs: int) -> None:
        super().__init__()
        self.forget = settings.forget
        self.common = vocabulary.common_morphs if settings.lexicon else 0
        self.edges = nn.Linear(inputs, 2 * HEAD_WIDTH)
        self.morphs = _embedding(1 + self.common, HEAD_WIDTH, 0.02)
        self.sizes = _embedding(1 + FARTHEST, HEAD_WIDTH, 0.1)
        self.counts = nn.Linear(PLACES, HEAD_WIDTH)
        self.score = nn.Linear(HEAD_WIDTH, 1)
        self.respellings = nn.Linear(inputs, len(vocabulary.respellings))

    def forward(self, states: Tensor, batch: Batch, task: Segmenting) -> Segmented:
        states, before = states[: len(task.gold_respellings)], batch.packing.before
        reach = batch.spans.shape[1]
        fits = torch.arange(reach, device=states.device) <= before[: len(states), None]
        last, size = fits.nonzero(as_tuple=True)
        morphs = batch.spans[last, size]
        shown = morphs <= self.common
        if self.training:
            shown &= torch.rand(len(morphs), device=morphs.device) >= self.forget
        opening, closing = self.edges(states).chunk(2, 1)
        hidden = opening.index_select(0, last - size) + closing.index_select(0, last)
        hidden = hidden + self.counts(_damped(batch.span_counts[last, size]))
        hidden = hidden + self.morphs(morphs * shown) + self.sizes(size.clamp_max(FARTHEST))
        shape = len(task.lengths), int(task.lengths.max()), reach
        spans = torch.full(shape, IMPOSSIBLE, device=states.device)
        spans[batch.owners[last], before[last], size] = self.score(hidden.relu())[:, 0]
        return Segmented(spans, self.respellings(states), states)

    def loss(self, scores: Segmented, batch: Batch, task: Segmenting) -> Tensor:
        """The cross-entropy of the whole segmentation and its respellings, for each word."""
        last, size = task.gold_spans
        gold = scores.spans[batch.owners[last], batch.packing.before[last], size].sum()
        loss = log_partition(scores.spans, task.lengths).sum() - gold
        loss += functional.cross_entropy(scores.respellings, task.gold_respellings, reduction="sum")
        return loss / len(task.lengths)


class Network(nn.Module):
    """A tagger, a segmenter or both, as the vocabulary's data allows."""

    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        both = bool(vocabulary.tags and vocabulary.morphs)
        self.shares = (settings.segmentation_weight, 1 - settings.segmentation_weight)
        if not (both and settings.joint):
            self.shares = (1.0, 1.0)
        count = 2 if both and not settings.joint else 1
        self.readers = nn.ModuleList(CharacterEncoder(vocabulary, settings) for _ in range(count))
        inputs = self.readers[0].encoder.width
        self.tagger = Tagger(vocabulary, settings, inputs) if vocabulary.tags else None
        self.segmenter = Segmenter(vocabulary, settings, inputs) if vocabulary.morphs else None

    def forward(self, batch: Batch) -> tuple[Tagged | None, Segmented | None]:
        """The scores for the batch's sentences and for its words, if it has any."""
        self._hide_counts(batch)
        lemmas, morphs = _character_counts(batch)
        tagged = segmented = None
        joint = len(self.readers) == 1
        states = self.readers[0](batch, torch.cat([lemmas, morphs], 1)) if joint else None
        if self.tagger and batch.tagging and len(batch.tagging.forms):
            own = states if joint else self.readers[0](batch, torch.cat([lemmas, morphs * 0], 1))
            tagged = self.tagger(own, batch, batch.tagging)
        if self.segmenter and batch.segmenting:
            own = states if joint else self.readers[1](batch, torch.cat([lemmas * 0, morphs], 1))
            segmented = self.segmenter(own, batch, batch.segmenting)
        return tagged, segmented

    def loss(self, batch: Batch, tagged: Tagged | None, segmented: Segmented | None) -> Tensor:
        """Equation 24."""
        terms = []
        if self.segmenter and segmented and batch.segmenting:
            terms.append(self.shares[0] * self.segmenter.loss(segmented, batch, batch.segmenting))
        if self.tagger and tagged and batch.tagging:
            terms.append(self.shares[1] * self.tagger.loss(tagged, batch.tagging))
        return torch.stack(terms).sum()

    def _hide_counts(self, batch: Batch) -> None:
        """Make some forms and morphemes look new in training; all of them without the lexicon."""
        share = self.settings.forget * self.training if self.settings.lexicon else 1.0
        if not share:
            return
        where = batch.spans.device
        batch.span_counts *= torch.rand(*batch.spans.shape, 1, device=where) >= share**2
        if task := batch.tagging:
            draws = torch.rand(len(task.attested), 1, device=where)
            task.attested *= draws >= share
            task.evidence[:, :1] *= (draws >= share)[task.owners]
            task.evidence[:, 1:] *= (draws >= share**2)[task.owners]


def _character_counts(batch: Batch) -> tuple[Tensor, Tensor]:
    """By character: counts of lemmas cut there, and of morphemes that end or start there."""
    count, reach = batch.spans.shape
    lemmas = batch.span_counts.new_zeros(count, 1)
    if task := batch.tagging:
        lemmas = _sums(task.evidence, task.derivations[:, 0], count)
    ending = _damped(batch.span_counts)
    sizes = torch.arange(reach, device=ending.device)
    lasts = torch.arange(count, device=ending.device)[:, None] + sizes
    starting = functional.pad(ending, (0, 0, 0, 0, 0, reach))[lasts, sizes]
    return _damped(lemmas), torch.cat([ending, starting], 1).flatten(1)
