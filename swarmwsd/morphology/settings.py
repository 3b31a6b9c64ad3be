"""The shape of a morphological model and how it is trained: presets and ablations."""

from dataclasses import dataclass, replace
from typing import Any

from swarmwsd.errors import InputError, unknown

BRANCHES = ("cnn", "bilstm", "transformer")
FUSIONS = ("learned", "average")


@dataclass(frozen=True, kw_only=True)
class Sizes:
    """The sizes of one multi-branch encoder. The defaults are those of the paper's section 3.3.

    Attributes:
        width: of the input, the Transformer and the fused output.
        maps: feature maps for each convolution kernel.
        hidden: LSTM units in each direction.
    """

    width: int = 256
    maps: int = 128
    hidden: int = 128
    lstm_layers: int = 2
    transformer_layers: int = 4
    heads: int = 8
    feed_forward: int = 1024
    dropout: float = 0.1
    lstm_dropout: float = 0.2

    def __post_init__(self) -> None:
        if self.heads < 1 or self.width % (2 * self.heads):
            raise InputError("the width must be a multiple of twice the number of heads")


CHARACTER_SIZES = Sizes(
    width=96,
    maps=32,
    hidden=96,
    lstm_layers=1,
    transformer_layers=1,
    heads=2,
    feed_forward=128,
    dropout=0.2,
)
WORD_SIZES = Sizes(
    width=160,
    maps=32,
    transformer_layers=1,
    heads=4,
    feed_forward=192,
    dropout=0.3,
    lstm_dropout=0.3,
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Everything that training needs besides the data.

    Attributes:
        characters: the encoder over a word's characters.
        words: the encoder over a sentence's words.
        joint: segmentation and classification share the character encoder.
        pieces: the size of a BPE vocabulary whose pieces are added to the characters; 0 for none.
        lexicon: the model sees affixes, and how often each lemma, tag and morpheme was attested.
        forget: in training, the share of affixes and attested counts that are hidden.
        segmentation_weight: that task's share of the loss when both are trained.
        epochs: None chooses them from the size of the data.
        batch: sentences in a step. A step holds four times as many words of a segmentation list.
        select: keep the epoch with the best development `accuracy`, or the lowest `loss`.
        holdout: the share of the training data set aside for a task with no development data.
    """

    characters: Sizes = CHARACTER_SIZES
    words: Sizes = WORD_SIZES
    branches: tuple[str, ...] = BRANCHES
    fusion: str = "learned"
    joint: bool = True
    pieces: int = 0
    lexicon: bool = True
    forget: float = 0.3
    smoothing: float = 0.05
    segmentation_weight: float = 0.6
    epochs: int | None = None
    batch: int = 24
    learning_rate: float = 4e-3
    weight_decay: float = 0.1
    warmup: float = 0.04
    average: float = 0.995
    patience: int | None = None
    select: str = "accuracy"
    holdout: float = 0.05
    seed: int = 0

    def __post_init__(self) -> None:
        choices = [
            *(("branch", name, BRANCHES) for name in self.branches),
            ("fusion", self.fusion, FUSIONS),
            ("criterion", self.select, ("accuracy", "loss")),
        ]
        for kind, name, known in choices:
            if name not in known:
                raise unknown(kind, name, known)
        if not self.branches:
            raise InputError(f"keep at least one branch of: {', '.join(BRANCHES)}")
        if self.batch < 1 or (self.epochs is not None and self.epochs < 1):
            raise InputError("the epochs and the batch size must be at least 1")
        if not 0 <= self.holdout < 1:
            raise InputError(f"holdout is a share from 0 to below 1, not {self.holdout}")
        if self.seed < 0:
            raise InputError("the seed cannot be negative")


PRESETS = {
    "default": Settings(),
    "paper": Settings(
        characters=Sizes(),
        words=Sizes(),
        pieces=32_000,
        lexicon=False,
        forget=0.0,
        smoothing=0.0,
        epochs=30,
        batch=32,
        learning_rate=1e-4,
        weight_decay=0.01,
        warmup=0.1,
        average=0.0,
        patience=5,
        select="loss",
    ),
}
ABLATIONS: dict[str, dict[str, Any]] = {
    "no-transformer": {"branches": ("cnn", "bilstm")},
    "no-bilstm": {"branches": ("cnn", "transformer")},
    "no-cnn": {"branches": ("bilstm", "transformer")},
    "transformer-only": {"branches": ("transformer",)},
    "no-fusion": {"fusion": "average"},
    "no-multitask": {"joint": False},
    "no-lexicon": {"lexicon": False},
}
"""The variants of the paper's section 4.4, and one for what this model adds to the paper's."""


def preset(name: str = "default", *ablations: str, **changes: Any) -> Settings:
    """A preset's settings, with ablations applied and fields changed.

    >>> preset("paper", "no-cnn", "no-bilstm", epochs=2).branches
    ('transformer',)
    """
    if name not in PRESETS:
        raise unknown("preset", name, PRESETS)
    settings = PRESETS[name]
    for ablation in ablations:
        if ablation not in ABLATIONS:
            raise unknown("ablation", ablation, ABLATIONS)
        switches = dict(ABLATIONS[ablation])
        kept = switches.get("branches", BRANCHES)
        switches["branches"] = tuple(branch for branch in settings.branches if branch in kept)
        settings = replace(settings, **switches)
    return replace(settings, **changes)
