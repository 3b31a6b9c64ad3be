"""The head that tags each word, trained on the same encoder pass as the senses."""

import torch
from torch import nn
from torch.nn import functional

from swarmwsd.fitness.bundled.tagging import SHAPES, TAGS
from swarmwsd.training.bundled.corpus import NO_CLASS


class Tagger(nn.Module):
    """A linear map from a word's vector and letter case to `TAGS` and the multiword logit."""

    def __init__(self, width: int, weight: float = 1.0) -> None:
        super().__init__()
        self.weight = weight
        self.words = nn.Linear(width, len(TAGS) + 1, bias=False)
        self.shapes = nn.Parameter(torch.zeros(len(SHAPES), len(TAGS) + 1))

    def bias(self) -> torch.Tensor:
        """(shapes, outputs). The factor lets so few weights grow as fast as they need to."""
        return 10 * self.shapes

    def forward(self, vectors: torch.Tensor, classes: torch.Tensor) -> torch.Tensor:
        """The loss of word `vectors` (m, h), given `word_classes` (m, 3)."""
        tags, joins, shapes = classes.unbind(1)
        logits = self.words(vectors).float() + self.bias()[shapes]
        known = joins != NO_CLASS
        loss = functional.cross_entropy(
            logits[:, :-1], tags, ignore_index=NO_CLASS, reduction="sum"
        )
        loss = loss + functional.binary_cross_entropy_with_logits(
            logits[known, -1], joins[known].float(), reduction="sum"
        )
        return self.weight * loss / max(len(tags), 512)
