"""A quantised BERT encoder on ONNX Runtime, without torch."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from swarmwsd.text import Sentence
from swarmwsd.text.passages import Passage, join, pack

LONGEST = 190
"""Tokens in one pass. Longer passages are read in windows that overlap by twice `MARGIN`."""
MARGIN = 32


class Reading(NamedTuple):
    """The vectors `states` (tokens, h) of some sentences' tokens.

    `offsets` (tokens, 2) and `shifts` (sentences,) count characters as if the sentences were
    joined by spaces.
    """

    states: np.ndarray
    offsets: np.ndarray
    shifts: np.ndarray

    def means(self, spans: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
        """For `spans` (n, 3) of sentence index, start and end, the mean of their tokens' `values`.

        Those are the `states` unless given. A span with no token gets the next one's.
        """
        values = self.states if values is None else values
        starts, ends = (spans[:, 1:] + self.shifts[spans[:, :1]]).T
        first = np.minimum(np.searchsorted(self.offsets[:, 1], starts, "right"), len(values) - 1)
        sizes = np.maximum(np.searchsorted(self.offsets[:, 0], ends) - first, 1)
        total, rows = values[first], np.arange(len(first))
        for step in range(1, sizes.max(initial=0)):
            rows = rows[sizes[rows] > step]
            total[rows] += values[first[rows] + step]
        return total / sizes[:, None].astype(np.float32)


class OnnxEncoder:
    """Reads sentences in passages of up to `context` characters.

    Each passage is one unpadded pass on one thread. That keeps its int8 results independent of
    other text and of the number of cores, and uses several cores better than splitting a pass.
    """

    def __init__(self, folder: Path, context: int) -> None:
        self.folder, self.context = folder, context
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is only text
        self._opening, self._closing = self._tokenizer.encode("").ids

    @cached_property
    def _session(self) -> Any:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        return onnxruntime.InferenceSession(
            str(self.folder / "encoder.onnx"), options, providers=["CPUExecutionProvider"]
        )

    def read(self, sentences: Sequence[Sentence]) -> Reading:
        """Encode one or more sentences."""
        passages, session = list(pack(sentences, self.context)), self._session
        shifts = np.array(join(sentences, 0, len(sentences)).shifts)

        def encode(passage: Passage) -> tuple[np.ndarray, np.ndarray]:
            text = passage.text.encode(errors="replace").decode()  # a lone surrogate becomes ?
            encoding = self._tokenizer.encode(text, add_special_tokens=False)
            ids, offsets = encoding.ids or [self._closing], encoding.offsets or [(0, 0)]
            parts, done = [], 0
            while done < len(ids):
                left = max(min(done - MARGIN, len(ids) - LONGEST), 0)
                right = left + LONGEST
                window = np.array([[self._opening, *ids[left:right], self._closing]])
                states = session.run(None, {"ids": window})[0][0, 1:-1]
                end = len(ids) if right >= len(ids) else right - MARGIN
                parts.append(states[done - left : end - left])
                done = end
            return np.concatenate(parts), np.array(offsets) + shifts[passage.first]

        threads = min(len(passages), cores())
        if threads > 1:
            with ThreadPoolExecutor(threads) as pool:
                encoded = list(pool.map(encode, passages))
        else:
            encoded = [encode(passage) for passage in passages]
        states, offsets = (np.concatenate(arrays) for arrays in zip(*encoded, strict=True))
        return Reading(states, offsets, shifts)


def cores() -> int:
    """`OMP_NUM_THREADS`, which joblib sets in its workers, or the cores this process may use."""
    if (limit := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
        return int(limit)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
