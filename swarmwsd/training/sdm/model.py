"""The network, which is also a `Scorer`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from swarmwsd.encoders import HubEncoder
from swarmwsd.encoders.hub import Window, device
from swarmwsd.fitness import Choices
from swarmwsd.lexicon import Inventory
from swarmwsd.training.dropout import set_dropout
from swarmwsd.training.losses import MASKED
from swarmwsd.training.sdm.examples import Batch, Example, Label, label_tables, make_batches
from swarmwsd.training.sdm.graph import SenseGraph
from swarmwsd.training.sdm.settings import SDMSettings
from swarmwsd.training.tuned import TunedEncoder, pool_targets


class Scores(NamedTuple):
    """For n targets with up to k candidates, which between them have u concepts.

    `logits` and `gloss` (the gloss cosines) are (n, k), `MASKED` in padding. `everything` (n, u)
    scores each target against each concept, and `slots` (n, k) indexes it.
    """

    logits: torch.Tensor
    gloss: torch.Tensor
    everything: torch.Tensor
    slots: torch.Tensor


def load_encoder(settings: SDMSettings, name: str | None = None) -> TunedEncoder:
    """The base encoder, or a saved one, with its embeddings and lowest layers frozen."""
    # On a CPU, plain attention trains faster than the fused kernel.
    attention = "eager" if device() == "cpu" else None
    encoder = TunedEncoder(
        name or settings.base, max_length=settings.max_length, attn_implementation=attention
    )
    encoder.frozen = settings.frozen_layers * settings.cache_frozen
    set_dropout(encoder.model, settings.dropout)
    for part, parameter in encoder.model.named_parameters():
        layer = next((int(piece) for piece in part.split(".") if piece.isdigit()), -1)
        parameter.requires_grad_(layer >= settings.frozen_layers)
    return encoder


class SemanticDiffusionModel(nn.Module):
    """Scores a target's vector against each candidate's gloss vector and graph vector."""

    def __init__(
        self, inventory: Inventory, encoder: HubEncoder, graph: SenseGraph, settings: SDMSettings
    ) -> None:
        super().__init__()
        self.inventory, self.encoder = inventory, encoder
        self.graph, self.settings = graph, settings
        self.transformer = encoder.model
        h = encoder.dimensions
        self.context_map, self.graph_map = _identity(h), _identity(h)
        self.gloss_map = nn.Sequential(nn.Linear(3 * h, 2 * h), nn.GELU(), _zero(2 * h, h))
        if settings.free_dimensions:
            self.free = nn.Parameter(torch.zeros(graph.sharing.shape[1], settings.free_dimensions))
            self.free_map = nn.Linear(settings.free_dimensions, h, bias=False)
        if settings.pair_head:
            self.pair_head = _zero(3 * h, 1)
        if graph.hops:
            self.first_hop = _identity(h)
        self.register_buffer("gloss_centre", torch.zeros(h))
        self.to(device())

    def centre(self, windows: Sequence[Window]) -> None:
        """Before training, remove the offset that all of an encoder's vectors share."""
        with torch.no_grad():
            self.context_map.bias.copy_(-self.pool(windows).mean(0))
            if self.settings.live_glosses:
                some = np.unique(np.linspace(0, len(self.graph.views) - 1, 64).astype(int))
                self.gloss_centre.copy_(self._encode_glosses(some).mean(0))

    def pool(self, windows: Sequence[Window]) -> torch.Tensor:
        """(spans, h): the encoder's vector of each target."""
        return pool_targets(self.encoder, windows, self.settings.sentence_weight)

    def contexts(self, pooled: torch.Tensor) -> torch.Tensor:
        """(n, h) unit vectors from the encoder's target vectors."""
        return functional.normalize(self.context_map(pooled).float(), dim=-1)

    def senses(self, concepts: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        """The gloss vectors and the fused vectors of `concepts`, each (u, h)."""
        views = self._tensor(self.graph.views[concepts])
        gloss, lemmas, node = views.unbind(1)
        if self.settings.live_glosses:
            gloss = functional.normalize(self._encode_glosses(concepts) - self.gloss_centre, dim=-1)
        if self.graph.hops:
            hop, features = self.graph.hops
            near = np.unique(hop[concepts].indices)
            hidden = functional.leaky_relu(self.first_hop(self._tensor(features[near])), 0.5)
            node = functional.normalize(self._gather(hop[concepts][:, near], hidden), dim=-1)
        spread = gloss.shape[-1] ** 0.5  # the map works on entries of about 1
        learned = self.gloss_map(torch.cat([gloss, lemmas, node], -1) * spread).float() / spread
        if self.settings.free_dimensions:
            learned = learned + self.free_map(self._gather(self.graph.sharing[concepts], self.free))
        gloss = functional.normalize(gloss + learned, dim=-1)
        node = functional.normalize(self.graph_map(node).float(), dim=-1)
        return gloss, torch.lerp(gloss, node, self.settings.graph_weight)

    def forward(self, pooled: torch.Tensor, rows: np.ndarray) -> Scores:
        """Score target vectors (n, h) against the inventory rows (n, k), where -1 is padding."""
        settings, padding = self.settings, self._tensor(rows < 0)
        filled = np.where(rows < 0, rows[:, :1], rows)
        concepts, places = np.unique(self.inventory.concepts[filled], return_inverse=True)
        slots = self._tensor(places.reshape(rows.shape))
        contexts, (glosses, fused) = self.contexts(pooled), self.senses(concepts)
        with torch.autocast(contexts.device.type, enabled=False):
            everything = settings.scale * contexts @ fused.T
            logits = everything.gather(1, slots)
            gloss = (contexts @ glosses.T).gather(1, slots).masked_fill(padding, MASKED)
            if settings.pair_head:
                left, right = torch.broadcast_tensors(contexts[:, None], glosses[slots])
                pair = self.pair_head(torch.cat([left, right, left * right], -1))
                logits = logits + settings.scale * pair[..., 0]
            logits = logits.masked_fill(padding, MASKED)
            if settings.rerank and not self.training:
                logits = self._rerank(logits, contexts, concepts, slots)
        return Scores(logits, gloss, everything, slots)

    def logits(self, batch: Batch) -> np.ndarray:
        """(labels, k) scores, without gradients."""
        with torch.no_grad():
            pooled = self.pool(batch.windows)[batch.is_label]
            return self(pooled, label_tables(batch.labels)[0]).logits.cpu().numpy()

    def score(self, choices: Choices) -> np.ndarray:
        """Each sentence is encoded on its own, so no other text affects its scores."""
        scores = np.zeros(len(choices))
        for sentence_id in np.unique(choices.sentence_ids):
            labels, starts = [], {}
            for i in np.flatnonzero(choices.sentence_ids == sentence_id).tolist():
                rows = choices.senses[choices.starts[i] : choices.starts[i + 1]].tolist()
                target = choices.targets[i][1]
                labels.append(Label(target.start, target.end, rows, ()))
                starts[id(labels[-1])] = choices.starts[i]
            example = Example(choices.document.sentences[sentence_id].text, labels)
            for batch in make_batches(self.encoder, [example], self.settings.batch_tokens):
                for label, logits in zip(batch.labels, self.logits(batch), strict=True):
                    start, size = starts[id(label)], len(label.candidates)
                    scores[start : start + size] = logits[:size]
        return scores

    def _rerank(
        self,
        logits: torch.Tensor,
        contexts: torch.Tensor,
        concepts: np.ndarray,
        slots: torch.Tensor,
    ) -> torch.Tensor:
        """Reorder the best few by how well their neighbours in the graph fit the context."""
        around = self.graph_map(self._tensor(self.graph.neighbours[concepts]))
        fit = (contexts @ functional.normalize(around, dim=-1).T).gather(1, slots)
        values, top = logits.topk(min(self.settings.rerank_top, logits.shape[1]))
        fit = fit.gather(1, top)
        lead = fit - fit.masked_fill(values <= MASKED, 1.0).amin(-1, keepdim=True)
        return logits.scatter_add(1, top, self.settings.scale * self.settings.rerank * lead.relu())

    def _encode_glosses(self, concepts: np.ndarray) -> torch.Tensor:
        glosses = self.inventory.glossary().glosses
        return self.encoder.pool(self.encoder.text_windows([glosses[c].text for c in concepts]))

    def _gather(self, weights: Any, table: torch.Tensor) -> torch.Tensor:
        """The sparse matrix `weights` times `table`."""
        ids, starts = (self._tensor(a.astype(np.int64)) for a in (weights.indices, weights.indptr))
        return functional.embedding_bag(
            ids,
            table.float(),
            starts[:-1],
            mode="sum",
            per_sample_weights=self._tensor(weights.data),
        )

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(array).to(self.context_map.weight.device)


def _zero(inputs: int, outputs: int) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


def _identity(size: int) -> nn.Linear:
    layer = _zero(size, size)
    nn.init.eye_(layer.weight)
    return layer
