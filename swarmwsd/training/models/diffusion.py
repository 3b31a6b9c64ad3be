"""The Semantic Diffusion Model, and its graph-convolution baseline, as classifiers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import torch

from swarmwsd.encoders.choose import choose_encoder
from swarmwsd.training import bags
from swarmwsd.training.classifier import Classifier, Fitted, Prediction, Task
from swarmwsd.training.examples import Examples
from swarmwsd.training.models.encoder import one_base
from swarmwsd.training.neural import learned_arrays, load_arrays
from swarmwsd.training.sdm import PAPER, Example, Label, SDMSettings, train_sdm
from swarmwsd.training.sdm.examples import make_batches
from swarmwsd.training.sdm.graph import SenseGraph
from swarmwsd.training.sdm.model import SemanticDiffusionModel, load_encoder
from swarmwsd.training.settings import Settings, changed, flatten


@dataclass(frozen=True, kw_only=True)
class DiffusionSettings(Settings):
    """`prior` weighs each sense's log count, which is added to its score."""

    sdm: SDMSettings
    prior: float = 0.0


_SMALL_DATA = replace(
    PAPER,
    base="",
    frozen_layers=10,
    cache_frozen=True,
    sentence_weight=2.5,
    live_glosses=False,
    pair_head=False,
    steps=4,
    teleport=0.3,
    context_nodes=True,
    free_dimensions=64,
    pretraining_epochs=1,
    scale=10.0,
    head_rate=1e-4,
    schedule=replace(PAPER.schedule, epochs=6, learning_rate=5e-5),
)
_PAPER_PRESET = {**flatten(PAPER), "prior": 0}


class Diffusion(Classifier[DiffusionSettings]):
    """The presets that begin with `no-` are the paper's four ablations."""

    defaults = DiffusionSettings(sdm=_SMALL_DATA, prior=0.7)
    presets: ClassVar = {
        "paper": _PAPER_PRESET,
        "no-diffusion": {"propagation": "none", "rerank": 0},
        "no-focal": {"gamma": 0, "beta": 0},
        "no-pretraining": {"pretraining_epochs": 0},
        "no-morphology": {"morphology": False},
    }
    net: SemanticDiffusionModel

    @property
    def needs_glosses(self) -> bool:
        return not self.settings.sdm.free_dimensions  # nothing else would tell senses apart

    def choose_bases(self, texts: Sequence[str]) -> list[str]:
        return [choose_encoder(texts, "sentences")]

    def fit(self, task: Task) -> Fitted:
        settings = self._own_settings()
        encoder = load_encoder(settings)
        encoder.memo = task.memo
        counts = np.bincount(task.train.senses, minlength=len(self.inventory.keys))
        prior = self.settings.prior * np.log(counts + 0.5, dtype=np.float32)
        self.net, history = train_sdm(
            self.inventory,
            _passages(task.train, prior),
            settings,
            development=_passages(task.dev, prior),
            forms=task.forms,
            encoder=encoder,
            checkpoint=task.checkpoint("training.pt"),
        )
        graph, self.encoders = self.net.graph, [self.net.encoder]
        self.arrays = learned_arrays(self.net) | bags.pack("graph.sharing", graph.sharing)
        self.arrays |= {"graph.views": graph.views, "graph.neighbours": graph.neighbours}
        self.arrays["prior"] = prior
        if graph.hops:
            self.arrays |= {**bags.pack("graph.hop", graph.hops[0]), "graph.nodes": graph.hops[1]}
        return Fitted(history)

    def restore(self) -> None:
        arrays, settings = self.arrays, self._own_settings()
        nodes = arrays.get("graph.nodes")
        graph = SenseGraph(
            arrays["graph.views"],
            arrays["graph.neighbours"],
            bags.unpack("graph.sharing", arrays),
            None if nodes is None else (bags.unpack("graph.hop", arrays), nodes),
        )
        self.encoders = [load_encoder(settings)]
        self.net = SemanticDiffusionModel(self.inventory, self.encoders[0], graph, settings)
        load_arrays(self.net, arrays)

    def predict(self, examples: Examples) -> Prediction:
        encoder, prior = self.net.encoder, self.arrays["prior"]
        passages = _passages(examples, prior)
        places = {id(passage.labels[0]): index for index, passage in enumerate(passages)}
        logits = np.zeros(examples.rows.shape, np.float32)
        vectors = np.zeros((len(examples), encoder.dimensions), np.float32)
        with torch.no_grad():
            for batch in make_batches(encoder, passages, self.settings.sdm.batch_tokens):
                at, pooled = [places[id(x)] for x in batch.labels], self.net.pool(batch.windows)
                logits[at] = self.net(pooled, examples.rows[at]).logits.cpu().numpy()
                vectors[at] = self.net.contexts(pooled).cpu().numpy()
        return Prediction(logits + prior[examples.rows], vectors)

    def _own_settings(self) -> SDMSettings:
        return replace(self.settings.sdm, base=one_base(self.bases))


class Convolution(Diffusion):
    """The same graph under two learned one-hop layers, in place of diffusion."""

    defaults = changed(Diffusion.defaults, {"propagation": "gcn"})
    presets: ClassVar = {"paper": {**_PAPER_PRESET, "propagation": "gcn"}}


def _passages(examples: Examples, prior: np.ndarray) -> list[Example]:
    passages = []
    for sample, rows, gold in zip(examples.samples, examples.rows, examples.senses, strict=True):
        own = rows[rows >= 0].tolist()
        label = Label(sample.start, sample.end, own, [int(gold)], prior[own].tolist())
        passages.append(Example(sample.sentence, [label]))
    return passages
