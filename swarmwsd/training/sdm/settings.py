"""The Semantic Diffusion Model's switches."""

from dataclasses import dataclass, field

from swarmwsd.errors import unknown
from swarmwsd.training.loop import Schedule
from swarmwsd.training.settings import within

PROPAGATIONS = ("appnp", "gcn", "none")


@dataclass(frozen=True, kw_only=True)
class SDMSettings:
    """Every part can be switched off with 0, False or "none".

    Attributes:
        base: the encoder's hub id or folder.
        frozen_layers: how many of its lowest layers stay as they are. Embeddings always do.
        cache_frozen: run those layers once for each text, without dropout.
        sentence_weight: how much of the whole sentence's vector is added to the target's.
        live_glosses: encode a batch's glosses with the encoder being trained. Otherwise they are
            embedded once by the base encoder, which is what makes WordNet affordable.
        pair_head: add a learned classifier over the target and gloss vectors to their cosine.
        propagation: `appnp`, `gcn` (two learned one-hop layers) or `none`.
        word_nodes: put lemmas and word forms in the graph, beside senses and glosses.
        morphology: include the word forms, their edges and character n-gram features.
        cooccurrence: link lemmas that share a sentence more often than by chance.
        context_nodes: link each sense to a node for each of its training examples.
        free_dimensions: the size of a learned vector for each sense, shared with its neighbours.
        graph_weight: the diffused sense vector's share of the fused score.
        rerank: the weight of neighbourhood consistency among the best `rerank_top` senses.
        gamma, beta: the focal loss's exponent, and the class balance's effective-number base.
        margin, margin_weight: the gloss margin loss.
        contrast: the weight of a softmax over all the senses in a batch.
        pretraining_epochs: epochs of the gloss losses alone, before joint training.
        scale: turns cosines into logits.
        head_rate: the learning rate of everything but the encoder.
    """

    base: str = "sentence-transformers/all-MiniLM-L12-v2"
    max_length: int = within(128, 16, 513)
    batch_tokens: int = 512
    dropout: float = within(0.1, 0, 1)
    frozen_layers: int = 0
    cache_frozen: bool = False
    sentence_weight: float = 0.0
    live_glosses: bool = False
    pair_head: bool = False
    propagation: str = "appnp"
    steps: int = 4
    teleport: float = 0.3
    word_nodes: bool = True
    morphology: bool = True
    cooccurrence: bool = True
    context_nodes: bool = False
    free_dimensions: int = 64
    graph_weight: float = 0.5
    rerank: float = 0.0
    rerank_top: int = within(3, 1)
    gamma: float = 0.0
    beta: float = within(0.0, 0, 1)
    margin: float = 0.1
    margin_weight: float = 0.0
    contrast: float = 0.0
    pretraining_epochs: int = 0
    scale: float = 20.0
    head_rate: float = 1e-3
    schedule: Schedule = field(default_factory=Schedule)

    def __post_init__(self) -> None:
        if self.propagation not in PROPAGATIONS:
            raise unknown("propagation", self.propagation, PROPAGATIONS)


PAPER = SDMSettings(
    base="FacebookAI/xlm-roberta-base",
    live_glosses=True,
    pair_head=True,
    steps=10,
    teleport=0.1,
    free_dimensions=0,
    rerank=0.2,
    gamma=2.0,
    beta=0.999,
    margin_weight=0.5,
    pretraining_epochs=3,
    head_rate=2e-4,
    schedule=Schedule(epochs=20, learning_rate=2e-5, patience=5),
)
"""The paper's configuration. It gives no loss or fusion weights; those are usual values."""
