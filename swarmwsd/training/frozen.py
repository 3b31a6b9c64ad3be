"""Vectors of a target and its context from an encoder that is not trained."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import safetensors.numpy
import torch
from tqdm import tqdm

from swarmwsd.encoders import HubEncoder
from swarmwsd.encoders.hub import Window, mixed_precision, span_means
from swarmwsd.encoders.steady import unpadded_batches
from swarmwsd.formats.samples import Sample
from swarmwsd.storage import atomic_file

_CHECKPOINT_ROWS, _CHARACTERS_A_TOKEN = 256, 12


def windows_around(encoder: HubEncoder, samples: Sequence[Sample], side: int) -> list[Window]:
    """Up to `side` tokens on each side of each target. The spans are the target and the whole."""
    reach = side * _CHARACTERS_A_TOKEN
    starts = [max(sample.start - reach, 0) for sample in samples]
    texts = [s.sentence[start : s.end + reach] for s, start in zip(samples, starts, strict=True)]
    found = encoder.tokenizer(texts, return_offsets_mapping=True, return_special_tokens_mask=True)
    windows = []
    for i, (sample, start) in enumerate(zip(samples, starts, strict=True)):
        ids, offsets = found["input_ids"][i], found["offset_mapping"][i]
        special = found["special_tokens_mask"][i]
        body = [at for at, flag in enumerate(special) if not flag] or [0]
        first = next((at for at in body if offsets[at][1] > sample.start - start), body[-1])
        last = max([first, *(at for at in body if offsets[at][0] < sample.end - start)]) + 1
        last = min(last, first + side)
        left, right = max(first - side, body[0]), min(last + side, body[-1] + 1)
        kept, shift = ids[: body[0]] + ids[left:right] + ids[body[-1] + 1 :], body[0] - left
        windows.append(Window(kept, [(0, first + shift, last + shift), (1, 0, len(kept))]))
    return windows


def frozen_vectors(
    encoder: HubEncoder, windows: Sequence[Window], layers: Sequence[int], work: Path | None = None
) -> np.ndarray:
    """(n, 2, layers, h) in half precision: the mean of each window's two spans in each layer.

    A batch holds windows of one length, so no padding changes a result. Vectors are kept in the
    folder `work` as they are made, and those already there are not made again.
    """
    keys = [_digest(window) for window in windows]
    prefix = _digest((encoder.identity, list(layers)))
    known: dict[str, np.ndarray] = {}
    for path in work.glob(f"{prefix}-*.safetensors") if work else ():
        known |= safetensors.numpy.load_file(path)
    missing = {key: window for key, window in zip(keys, windows, strict=True) if key not in known}
    fresh: dict[str, np.ndarray] = {}
    names, lengths = list(missing), [len(window.ids) for window in missing.values()]
    batches = [[names[i] for i in batch] for batch in unpadded_batches(lengths)]
    with torch.no_grad(), mixed_precision():
        for batch in tqdm(batches, "Encoding", disable=None, leave=False, delay=2):
            vectors = _encode(encoder, [missing[key] for key in batch], layers)
            fresh |= zip(batch, vectors, strict=True)
            if len(fresh) >= _CHECKPOINT_ROWS or batch is batches[-1]:
                if work:
                    with atomic_file(work / f"{prefix}-{batch[0]}.safetensors") as scratch:
                        safetensors.numpy.save_file(fresh, scratch)
                known |= fresh
                fresh = {}
    return np.stack([known[key] for key in keys])


def _encode(encoder: HubEncoder, windows: list[Window], layers: Sequence[int]) -> np.ndarray:
    model = encoder.model.encoder if encoder.model.config.is_encoder_decoder else encoder.model
    states = model(**encoder.pad([w.ids for w in windows]), output_hidden_states=True).hidden_states
    means = torch.stack([span_means(states[layer].float(), windows) for layer in layers], 1)
    return means.unflatten(0, (-1, 2)).clamp(-6e4, 6e4).half().cpu().numpy()


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:20]
