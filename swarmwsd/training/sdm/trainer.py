"""Training the Semantic Diffusion Model on the shared loop."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from swarmwsd.encoders import HubEncoder
from swarmwsd.lexicon import Inventory
from swarmwsd.training.loop import History, fit
from swarmwsd.training.losses import MASKED, class_balanced_weights, focal_loss, margin_loss
from swarmwsd.training.sdm.examples import Batch, Example, label_tables, make_batches
from swarmwsd.training.sdm.graph import build_graph
from swarmwsd.training.sdm.model import SemanticDiffusionModel, load_encoder
from swarmwsd.training.sdm.settings import SDMSettings

Draw = Callable[[np.random.Generator], Sequence[Example]]
SecondTask = Callable[[int], torch.nn.Module]


def train_sdm(
    inventory: Inventory,
    examples: Sequence[Example] | Draw,
    settings: SDMSettings,
    *,
    development: Sequence[Example] = (),
    forms: Sequence[tuple[str, str]] = (),
    second_task: SecondTask | None = None,
    checkpoint: Path | None = None,
    encoder: HubEncoder | None = None,
) -> tuple[SemanticDiffusionModel, History]:
    """Train a model for `inventory`.

    Args:
        examples: the training set, or a function that draws one for each epoch.
        development: picks the best epoch, by accuracy.
        forms: more (form, lemma) edges for the graph, such as a morphological analyser's.
        second_task: given the encoder's width, makes a module that turns the vectors and classes
            of `Example.extras` into a loss. It is trained too, and kept as `model.second_task`.
        encoder: what `load_encoder(settings)` gives, if it is already open.
    """
    torch.manual_seed(settings.schedule.seed)
    sample = examples(np.random.default_rng(0)) if callable(examples) else examples
    encoder = encoder or load_encoder(settings)
    graph = build_graph(inventory, encoder, settings, sample, forms)
    model = SemanticDiffusionModel(inventory, encoder, graph, settings)
    if second_task:
        model.second_task = second_task(encoder.dimensions)
    spread = [Example(e.text, e.labels) for e in sample[:: len(sample) // 64 + 1]]
    model.centre([w for batch in make_batches(encoder, spread, 1) for w in batch.windows])
    return model, fit_sdm(model, examples, development=development, checkpoint=checkpoint)


def fit_sdm(
    model: SemanticDiffusionModel,
    examples: Sequence[Example] | Draw,
    *,
    development: Sequence[Example] = (),
    checkpoint: Path | None = None,
) -> History:
    """Train `model` on from where it is, by its `settings`."""
    inventory, encoder, settings = model.inventory, model.encoder, model.settings
    sample = examples(np.random.default_rng(0)) if callable(examples) else examples

    def batches(rng: np.random.Generator) -> list[Batch]:
        drawn = examples(rng) if callable(examples) else examples
        shuffled = [drawn[i] for i in rng.permutation(len(drawn))]
        made = make_batches(encoder, shuffled, settings.batch_tokens)
        return [made[i] for i in rng.permutation(len(made))]

    answers = [label.gold[0] for example in sample for label in example.labels]
    counts = np.bincount(answers, minlength=len(inventory.keys))
    weights = class_balanced_weights(counts, settings.beta)
    held_out = make_batches(encoder, development, settings.batch_tokens)
    data = hashlib.sha256(repr([(e.text, e.labels) for e in sample]).encode()).hexdigest()
    run = partial(
        fit,
        model,
        batches,
        rates={"transformer": settings.schedule.learning_rate, "": settings.head_rate},
        fingerprint=repr((settings, inventory.identity, encoder.identity, data)),
    )
    if settings.pretraining_epochs:
        run(
            partial(_loss, model, None),
            replace(settings.schedule, epochs=settings.pretraining_epochs, patience=None),
            checkpoint=checkpoint and checkpoint.with_suffix(".glosses.pt"),
            description="Gloss pretraining",
        )
    return run(
        partial(_loss, model, weights),
        settings.schedule,
        validate=partial(_validate, model, held_out) if held_out else None,
        checkpoint=checkpoint,
    )


def _loss(model: SemanticDiffusionModel, weights: np.ndarray | None, batch: Batch) -> torch.Tensor:
    """The joint loss, or with no class `weights` the context-to-gloss alignment alone."""
    settings, pooled = model.settings, model.pool(batch.windows)
    rows, *tables = label_tables(batch.labels)
    gold, offsets = (torch.from_numpy(table).to(pooled.device) for table in tables)
    scores = model(pooled[batch.is_label], rows)
    margin = margin_loss(scores.gloss, gold, settings.margin)
    if weights is None:
        return margin + focal_loss((settings.scale * scores.gloss).clamp_min(MASKED), gold)
    own = torch.from_numpy(weights[[label.gold[0] for label in batch.labels]]).to(pooled.device)
    loss = focal_loss(scores.logits + offsets, gold, gamma=settings.gamma, weights=own)
    loss = loss + settings.margin_weight * margin
    if settings.contrast:
        right = torch.zeros_like(scores.everything).scatter_add(1, scores.slots, gold.float()) > 0
        shift = torch.zeros_like(scores.everything).scatter_add(1, scores.slots, offsets)
        loss = loss + settings.contrast * focal_loss(scores.everything + shift, right)
    if len(batch.extras):
        extras = torch.from_numpy(batch.extras).to(pooled.device)
        loss = loss + model.second_task(pooled[~batch.is_label], extras)
    return loss


def _validate(model: SemanticDiffusionModel, batches: Sequence[Batch]) -> dict[str, float]:
    right, loss, total = 0, 0.0, 0
    for batch in batches:
        _, gold, offsets = label_tables(batch.labels)
        logits = model.logits(batch) + offsets
        right += int(gold[np.arange(len(gold)), logits.argmax(1)].sum())
        loss += focal_loss(torch.from_numpy(logits), torch.from_numpy(gold)).item() * len(gold)
        total += len(gold)
    return {"score": right / total, "dev_loss": loss / total}
