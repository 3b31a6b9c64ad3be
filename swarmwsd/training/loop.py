"""The one training loop: AdamW, warm-up and decay, checkpoints, resuming and early stopping."""

import hashlib
import math
import pickle
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from tqdm import tqdm

from swarmwsd.encoders.hub import device, mixed_precision
from swarmwsd.errors import InputError, SwarmWSDError
from swarmwsd.storage import atomic_file

Batch = TypeVar("Batch")
CHECKPOINT_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """How long and how fast to learn.

    Attributes:
        warmup: the share of all steps over which the rate rises from 0.
        decay: `linear`, `cosine` or `none`: how it then falls.
        patience: stop after this many epochs below the best development score.
        average: if above 0, the decay of a moving average of the weights, which is what is kept.
        half_precision: compute in bf16 where the hardware does so natively.
    """

    epochs: int = 3
    learning_rate: float = 1e-4
    weight_decay: float = 0.01
    warmup: float = 0.06
    decay: str = "linear"
    clip: float = 1.0
    patience: int | None = None
    average: float = 0.0
    half_precision: bool = True
    checkpoint_seconds: float = 120.0
    seed: int = 0

    def __post_init__(self) -> None:
        if self.epochs < 0 or not self.learning_rate > 0:
            raise InputError("epochs cannot be negative, and the learning rate must be above 0")
        if self.decay not in ("linear", "cosine", "none"):
            raise InputError(f"decay must be linear, cosine or none, not {self.decay!r}")

    def rate(self, progress: float) -> float:
        """The share of the full learning rate at `progress` in (0, 1)."""
        if progress < self.warmup:
            return progress / self.warmup
        left = (1 - progress) / (1 - self.warmup)
        return {"linear": left, "cosine": math.sin(left * math.pi / 2) ** 2}.get(self.decay, 1.0)


@dataclass
class History:
    """For each finished epoch: `loss`, and whatever validation returned."""

    epochs: list[dict[str, float]] = field(default_factory=list)
    best_epoch: int = -1
    seconds: float = 0.0


def fit(
    model: torch.nn.Module,
    batches: Callable[[np.random.Generator], Sequence[Batch]],
    loss: Callable[[Batch], torch.Tensor],
    schedule: Schedule,
    *,
    validate: Callable[[], Mapping[str, float]] | None = None,
    rates: Mapping[str, float] | None = None,
    checkpoint: Path | None = None,
    fingerprint: str = "",
    description: str = "Training",
) -> History:
    """Train `model` in place, and leave it in evaluation mode with its best weights.

    Args:
        batches: one epoch's batches, drawn with the generator it is given and nothing else.
        validate: development metrics after each epoch; the highest `score` is best.
        rates: learning rates for the parameters whose names start with each key.
        checkpoint: a file to save progress in and to resume from; the caller removes it.
        fingerprint: identifies the data and model. A checkpoint of another one is not resumed.
    """
    run = _Run(model.to(device()), schedule, rates or {})
    identity = hashlib.sha256(repr((CHECKPOINT_VERSION, fingerprint, schedule, rates)).encode())
    torch.manual_seed(schedule.seed)
    if checkpoint:
        run.resume(checkpoint, identity.hexdigest())
    history, saved = run.history, time.monotonic()
    while not run.finished:
        epoch = len(history.epochs)
        plan = batches(np.random.default_rng([schedule.seed, epoch]))
        model.train()
        steps = range(len(run.losses), len(plan))
        for step in tqdm(steps, f"{description} {epoch + 1}", disable=None, leave=False, delay=1):
            run.step(loss, plan[step], (epoch + (step + 0.5) / len(plan)) / schedule.epochs)
            if checkpoint and time.monotonic() - saved >= schedule.checkpoint_seconds:
                run.save(checkpoint, identity.hexdigest())
                saved = time.monotonic()
        run.close_epoch(validate)
    if checkpoint and history.seconds >= schedule.checkpoint_seconds:
        run.save(checkpoint, identity.hexdigest())
    model.load_state_dict(run.best, strict=False)
    model.eval()
    return history


class _Run:
    """The state of one training run: all that a checkpoint holds."""

    def __init__(
        self, model: torch.nn.Module, schedule: Schedule, rates: Mapping[str, float]
    ) -> None:
        self.model, self.schedule = model, schedule
        self.trained = {name: p for name, p in model.named_parameters() if p.requires_grad}
        self.frozen = dict(model.named_parameters()).keys() - self.trained.keys()
        groups: dict[tuple[float, float], list[torch.Tensor]] = {}
        for name, parameter in self.trained.items():
            own = (rate for prefix, rate in rates.items() if name.startswith(prefix))
            decay = schedule.weight_decay if parameter.ndim > 1 else 0.0
            groups.setdefault((next(own, schedule.learning_rate), decay), []).append(parameter)
        self.optimizer = torch.optim.AdamW(
            [{"params": ps, "peak": rate, "weight_decay": wd} for (rate, wd), ps in groups.items()],
            fused=True,
        )
        self.history = History()
        self.losses: list[float] = []
        self.best: dict[str, torch.Tensor] = {}
        self.averaged = {n: p.detach().clone() for n, p in self.trained.items() if schedule.average}
        self.steps = 0

    @property
    def finished(self) -> bool:
        """A tie counts as a gain: accuracy is often flat in the first epochs."""
        done = len(self.history.epochs)
        idle = done - 1 - self.history.best_epoch
        return done >= self.schedule.epochs or idle >= (self.schedule.patience or math.inf)

    def step(self, loss: Callable[[Batch], torch.Tensor], batch: Batch, progress: float) -> None:
        began = time.monotonic()
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * self.schedule.rate(progress)
        with mixed_precision(self.schedule.half_precision):
            value = loss(batch)
        if not torch.isfinite(value):
            raise SwarmWSDError(
                "training diverged: the loss is not finite; lower the learning rate"
            )
        value.backward()
        torch.nn.utils.clip_grad_norm_(self.trained.values(), self.schedule.clip, foreach=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.steps += 1
        for name, average in self.averaged.items():
            share = max(1 - self.schedule.average, 9 / (self.steps + 10))
            average.lerp_(self.trained[name].detach(), share)
        self.losses.append(value.item())
        self.history.seconds += time.monotonic() - began

    def close_epoch(self, validate: Callable[[], Mapping[str, float]] | None) -> None:
        history = self.history
        record = {"loss": float(np.mean(self.losses)) if self.losses else 0.0}
        self.losses = []
        self._swap_average()
        if validate:
            self.model.eval()
            with torch.no_grad(), mixed_precision(self.schedule.half_precision):
                record |= {name: float(value) for name, value in validate().items()}
        if (
            not (validate and self.best)
            or record["score"] >= history.epochs[history.best_epoch]["score"]
        ):
            self.best = {name: tensor.clone() for name, tensor in self._weights().items()}
            history.best_epoch = len(history.epochs)
        self._swap_average()
        history.epochs.append(record)

    def save(self, path: Path, identity: str) -> None:
        state = {
            "identity": identity,
            "weights": self._weights(),
            "optimizer": self.optimizer.state_dict(),
            "random": torch.get_rng_state(),
            "history": vars(self.history),
            **{name: getattr(self, name) for name in ("losses", "best", "averaged", "steps")},
        }
        with atomic_file(path) as scratch:
            torch.save(state, scratch)

    def resume(self, path: Path, identity: str) -> None:
        """Take up a checkpoint. One that is missing, damaged or of another run is passed over."""
        try:
            state: dict[str, Any] = torch.load(path, map_location=device(), weights_only=True)
        except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):
            return
        if state.get("identity") != identity:
            return
        self.model.load_state_dict(state["weights"], strict=False)
        self.optimizer.load_state_dict(state["optimizer"])
        torch.set_rng_state(state["random"].cpu())
        self.history = History(**state["history"])
        for name in ("losses", "best", "averaged", "steps"):
            setattr(self, name, state[name])

    def _weights(self) -> dict[str, torch.Tensor]:
        return {n: tensor for n, tensor in self.model.state_dict().items() if n not in self.frozen}

    def _swap_average(self) -> None:
        for name, average in self.averaged.items():
            self.averaged[name], self.trained[name].data = self.trained[name].data, average
