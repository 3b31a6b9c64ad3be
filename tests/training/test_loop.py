"""The shared training loop and losses."""

import numpy as np
import pytest
import torch

from swarmwsd.errors import SwarmWSDError
from swarmwsd.training.dropout import PooledDropout
from swarmwsd.training.loop import Schedule, fit
from swarmwsd.training.losses import MASKED, class_balanced_weights, focal_loss, margin_loss

X = torch.randn(64, 3, generator=torch.Generator().manual_seed(0))
Y = X @ torch.tensor([[1.0], [-2.0], [0.5]])


def run(schedule, fail_at=None, **options):
    torch.manual_seed(0)
    model = torch.nn.Sequential(PooledDropout(0.05), torch.nn.Linear(3, 1))
    steps = []

    def loss(rows):
        if len(steps) == fail_at:
            raise KeyboardInterrupt
        steps.append(rows)
        return (model(X[rows]) - Y[rows]).square().mean()

    history = fit(model, lambda rng: np.split(rng.permutation(64), 8), loss, schedule, **options)
    return model[1].weight.detach(), history, len(steps)


def test_it_learns():
    weights, history, _ = run(Schedule(epochs=12, learning_rate=0.2, average=0.5))
    assert weights[0].tolist() == pytest.approx([1, -2, 0.5], abs=0.2)
    assert history.epochs[-1]["loss"] < history.epochs[0]["loss"]


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path):
    schedule = Schedule(epochs=3, learning_rate=0.1, average=0.9, checkpoint_seconds=0)
    with pytest.raises(KeyboardInterrupt):
        run(schedule, fail_at=11, checkpoint=tmp_path / "run.pt")
    weights, _, steps = run(schedule, checkpoint=tmp_path / "run.pt")
    assert steps == 24 - 11
    assert torch.equal(weights, run(schedule)[0])


def test_another_runs_or_a_damaged_checkpoint_is_not_resumed(tmp_path):
    schedule, path = Schedule(epochs=1, checkpoint_seconds=0), tmp_path / "run.pt"
    run(schedule, checkpoint=path, fingerprint="one")
    assert run(schedule, checkpoint=path, fingerprint="two")[2] == 8
    path.write_bytes(path.read_bytes()[:200])
    assert run(schedule, checkpoint=path, fingerprint="two")[2] == 8


def test_it_stops_early_and_keeps_the_best_epoch():
    scores = iter([1, 3, 2, 2, 9])
    constant = {"learning_rate": 0.1, "decay": "none", "warmup": 0}
    weights, history, _ = run(
        Schedule(epochs=5, patience=2, **constant), validate=lambda: {"score": next(scores)}
    )
    assert (len(history.epochs), history.best_epoch) == (4, 1)
    assert torch.equal(weights, run(Schedule(epochs=2, **constant))[0])


def test_divergence_is_reported():
    with pytest.raises(SwarmWSDError, match="diverged"):
        run(Schedule(epochs=2, learning_rate=1e30))


def test_losses_match_their_definitions():
    logits = torch.tensor([[2.0, 0.5, MASKED], [0.0, 1.0, 3.0]])
    gold = torch.tensor([[True, False, False], [False, True, False]])
    p = logits.softmax(-1)[gold]
    assert focal_loss(logits, gold, gamma=2) == pytest.approx(-((1 - p) ** 2 * p.log()).mean())
    smoothed = torch.nn.functional.cross_entropy(
        logits[0, :2], torch.tensor(0), label_smoothing=0.1
    )
    assert focal_loss(logits[:1], gold[:1], smoothing=0.1) == pytest.approx(smoothed)
    assert margin_loss(logits, gold, 0.5) == pytest.approx(2.5 / 2)
    weights = class_balanced_weights(np.array([1, 100]), 0.99)
    assert weights[0] / weights[1] == pytest.approx((1 - 0.99**100) / 0.01)
    assert weights @ [1, 100] == pytest.approx(101)
