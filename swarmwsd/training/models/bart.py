"""Algorithm 1 of the sense classifiers paper: BART, adapted to the user's text through LoRA."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import nn

from swarmwsd.encoders.hub import Window, span_means
from swarmwsd.errors import InputError, require
from swarmwsd.training.classifier import Task
from swarmwsd.training.examples import Examples
from swarmwsd.training.models.encoder import Transformer, TransformerSettings
from swarmwsd.training.neural import BASELINE, padded

_HIDDEN_SHARE, _SPAN_LENGTH = 0.3, 3


@dataclass(frozen=True, kw_only=True)
class BartSettings(TransformerSettings):
    """Attributes:
    lora_rank: train only adapters of this rank; 0 trains every layer that is not frozen.
    pretraining_epochs: epochs of text infilling, if raw text is given.
    encoder_only: classify from the encoder's target tokens, without the decoder.
    """

    lora_rank: int = 8
    pretraining_epochs: int = 1
    encoder_only: bool = False


class Bart(Transformer[BartSettings]):
    """Reads `[TGT] word [/TGT] sentence`, and classifies from the decoder's last state."""

    defaults = BartSettings(
        learning_rate=1e-3, decay="cosine", smoothing=0.05, beta=0.99, thresholds=True
    )
    presets: ClassVar = {
        "baseline": {**BASELINE, "lora_rank": 0, "pretraining_epochs": 0, "learning_rate": 3e-5},
        "encoder-only": {"encoder_only": True},
    }
    marks = ("[", "]")

    @property
    def reads_raw_text(self) -> bool:
        return self.settings.pretraining_epochs > 0

    def choose_bases(self, texts: Sequence[str]) -> list[str]:
        return ["facebook/bart-base"]

    def build(self) -> dict[str, nn.Module]:
        parts, rank = super().build(), self.settings.lora_rank
        if not hasattr(parts["body"], "shared"):
            raise InputError(f"bart needs a BART model as its base; {self.encoder.name} is not one")
        if rank:
            peft = require("peft", "train")
            weights = parts["body"].named_parameters()
            free = [name.removesuffix(".weight") for name, p in weights if p.requires_grad]
            if adapted := [name for name in free if name.endswith(("q_proj", "v_proj"))]:
                config = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=adapted)
                peft.inject_adapter_in_model(config, parts["body"])
        return parts

    def pretrain(self, task: Task) -> None:
        body, epochs = self.encoder.model, self.settings.pretraining_epochs
        if task.raw_text and epochs and any(p.requires_grad for p in body.parameters()):
            room = 3 * self.settings.max_length  # characters; a longer line is cut into passages
            passages = [t[at : at + room] for t in task.texts for at in range(0, len(t), room)]
            texts = [window.ids for window in self.encoder.text_windows(passages)]
            rate = self.settings.learning_rate
            self.fit_unlabelled(task, body, texts, self.infilling_loss, epochs=epochs, rate=rate)

    def infilling_loss(self, texts: list[list[int]]) -> torch.Tensor:
        """BART's own objective: restore text in which runs of tokens became one mask each."""
        body, rng = self.encoder.model, np.random.default_rng(int(torch.randint(1 << 30, ())))
        damaged = [infill(ids, self.encoder.tokenizer.mask_token_id, rng) for ids in texts]
        shifted = padded([[body.config.decoder_start_token_id, *ids[:-1]] for ids in texts])
        whole = self.encoder.pad(texts)
        real = whole["attention_mask"].bool()
        output = body(**self.encoder.pad(damaged), decoder_input_ids=shifted, use_cache=False)
        logits = output.last_hidden_state[real] @ body.shared.weight.T
        return nn.functional.cross_entropy(logits.float(), whole["input_ids"][real])

    def inputs(self, examples: Examples) -> list[Any]:
        windows = super().inputs(examples)
        if not self.settings.marking:
            return windows
        names = [f"[TGT] {sample.word} [/TGT]" for sample in examples.samples]
        prefixes = self.encoder.tokenizer(names, add_special_tokens=False)["input_ids"]
        return [
            Window([ids[0], *prefix, *ids[1:]], [(0, first + len(prefix), last + len(prefix))])
            for prefix, (ids, [(_, first, last)]) in zip(prefixes, windows, strict=True)
        ]

    def features(self, inputs: Sequence[Any]) -> torch.Tensor:
        body, batch = self.encoder.model, self.encoder.pad([ids for ids, _ in inputs])
        if self.settings.encoder_only:
            return span_means(body.encoder(**batch).last_hidden_state.float(), inputs)
        # Found by length, not by id: a sentence may itself contain the text of an end token.
        ends = [Window(ids, [(0, len(ids) - 1, len(ids))]) for ids, _ in inputs]
        return span_means(body(**batch, use_cache=False).last_hidden_state.float(), ends)


def infill(ids: list[int], mask: int, rng: np.random.Generator) -> list[int]:
    """`ids` with about 30% hidden, in runs of Poisson length. The first and last are kept."""
    damaged, at = ids[:1], 1
    while at < len(ids) - 1:
        hidden = rng.random() < _HIDDEN_SHARE / (_SPAN_LENGTH * (1 - _HIDDEN_SHARE) + _HIDDEN_SHARE)
        damaged.append(mask if hidden else ids[at])
        at += rng.poisson(_SPAN_LENGTH) if hidden else 1
    return [*damaged, ids[-1]]
