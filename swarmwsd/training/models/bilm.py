"""ELMo's network (Peters et al., 2018): a character CNN under two LSTM language models."""

from collections.abc import Sequence

import torch
from torch import nn

from swarmwsd.training.neural import padded, tensor

_BEGIN, _END, _BYTES, _LONGEST = 257, 258, 16, 40
_WIDTHS = (1, 2, 3, 4, 6)


class BiLM(nn.Module):
    """Gives each word a vector of `2 size` from each of 1 + `layers` levels, and their learned mix.

    Words are read as UTF-8 bytes, so no word and no script is unknown.
    """

    def __init__(self, size: int, layers: int, dropout: float) -> None:
        super().__init__()
        width = size // 2 * len(_WIDTHS)
        self.bytes = nn.Embedding(_END + 1, _BYTES, padding_idx=0)
        self.filters = nn.ModuleList(nn.Conv1d(_BYTES, size // 2, w) for w in _WIDTHS)
        self.highway = nn.Linear(width, 2 * width)
        self.projection = nn.Sequential(nn.Linear(width, size), nn.LayerNorm(size))
        self.lstms = nn.ModuleList(
            nn.ModuleList(nn.LSTM(size, size, batch_first=True) for _ in ("forward", "backward"))
            for _ in range(layers)
        )
        self.dropout = nn.Dropout(dropout)

    def spell(self, words: Sequence[str]) -> torch.Tensor:
        """(words, size), from their characters alone."""
        spelt = [[_BEGIN, *(b + 1 for b in word.encode()[:_LONGEST]), _END] for word in words]
        ids = nn.functional.pad(padded(spelt), (0, max(_WIDTHS) - 1))
        embedded, real = self.bytes(ids).transpose(1, 2), (ids > 0)[:, None]
        maps = (convolve(embedded).relu() for convolve in self.filters)
        pooled = torch.cat([(m * real[..., : m.shape[2]]).amax(2) for m in maps], 1)
        change, gate = self.highway(pooled).chunk(2, 1)
        return self.projection(torch.lerp(pooled, change.relu(), (gate - 1).sigmoid()))

    def forward(self, sentences: Sequence[Sequence[str]]) -> torch.Tensor:
        """(1 + layers, n, length, 2 size). The first half has read forward, the second backward."""
        types: dict[str, int] = {}
        ids = padded([[types.setdefault(w, len(types)) for w in words] for words in sentences])
        # oneDNN's LSTM has no bf16 training kernel on some processors that have bf16.
        with torch.autocast(ids.device.type, enabled=False):
            words = self.spell(list(types))[ids]
            places = torch.arange(ids.shape[1], device=ids.device)
            mirror = (tensor([[len(s) - 1] for s in sentences]) - places).clamp_min(0)
            mirror = mirror[..., None].expand_as(words)
            states, levels = [words, words.gather(1, mirror)], [torch.cat([words, words], 2)]
            for pair in self.lstms:
                both = zip(pair, states, strict=True)
                states = [state + lstm(self.dropout(state))[0] for lstm, state in both]
                levels.append(torch.cat([states[0], states[1].gather(1, mirror)], 2))
        return torch.stack(levels)


class LayerMix(nn.Module):
    """ELMo's task-specific weighted sum of the levels."""

    def __init__(self, levels: int) -> None:
        super().__init__()
        self.weights, self.scale = nn.Parameter(torch.zeros(levels)), nn.Parameter(torch.ones(1))

    def forward(self, levels: torch.Tensor) -> torch.Tensor:
        return self.scale * (levels * self.weights.softmax(0).view(-1, 1, 1, 1)).sum(0)


class LanguageModel(nn.Module):
    """The loss of predicting each word from its left, and from its right, with one softmax."""

    def __init__(self, bilm: BiLM, size: int, vocabulary: Sequence[str]) -> None:
        super().__init__()
        self.bilm, self.output = bilm, nn.Linear(size, len(vocabulary) + 1)
        self.ids = {word: i for i, word in enumerate(vocabulary)}

    def forward(self, sentences: Sequence[Sequence[str]]) -> torch.Tensor:
        """`sentences` each have at least two words."""
        ids = padded([[1 + self.ids.get(w, len(self.ids)) for w in s] for s in sentences]) - 1
        forward, backward = self.bilm(sentences)[-1].chunk(2, 2)
        pairs = ids[:, 1:] >= 0
        states = torch.cat([forward[:, :-1][pairs], backward[:, 1:][pairs]])
        answers = torch.cat([ids[:, 1:][pairs], ids[:, :-1][pairs]])
        return nn.functional.cross_entropy(self.output(states).float(), answers)
