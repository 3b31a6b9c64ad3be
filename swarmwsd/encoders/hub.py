"""Any transformer encoder, by hub id or folder."""

import hashlib
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from swarmwsd.errors import InputError, require

Span = tuple[int, int]


class Window(NamedTuple):
    """Token ids to encode, and for each span in them its index and range of positions."""

    ids: list[int]
    spans: list[tuple[int, int, int]]


def device() -> str:
    """Where torch models run."""
    return "cuda" if require("torch", "encoders").cuda.is_available() else "cpu"


def mixed_precision(enabled: bool = True) -> AbstractContextManager[Any]:
    """Autocast to bf16 on hardware that computes it natively."""
    torch, kind = require("torch", "encoders"), device()
    if kind == "cuda":
        native = torch.cuda.is_bf16_supported()
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(kind, torch.bfloat16, enabled=enabled and native)


def load_pretrained(loader: Any, name: str | Path, **options: Any) -> Any:
    """`loader.from_pretrained`, from disk if possible, else by an announced download."""
    try:
        return loader.from_pretrained(name, local_files_only=True, **options)
    except (OSError, ValueError) as error:
        if Path(name).exists():
            raise InputError(f"{name} is not a usable encoder folder: {error}") from error
    _announce(name)
    try:
        return loader.from_pretrained(name, **options)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load the encoder {name}: {error}") from error


@cache
def _announce(name: str | Path) -> None:
    print(f"Downloading {name} from huggingface.co", file=sys.stderr)


def length_batches(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Indices grouped by length, each group at most `tokens` tokens once padded."""
    batch: list[int] = []
    for index in np.argsort(lengths, kind="stable").tolist():
        if batch and (len(batch) + 1) * lengths[index] > tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


class HubEncoder:
    """A transformer and its tokenizer. `identity` names the model and revision, for cache keys."""

    def __init__(self, name: str, *, max_length: int = 128, **config: Any) -> None:
        self._torch = require("torch", "encoders")
        transformers = require("transformers", "encoders")
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.name, self.max_length = name, max_length
        # The tokenizer first: once a model's config is on disk, an empty one would be made of it.
        self.tokenizer = load_pretrained(transformers.AutoTokenizer, name)
        if len(self.tokenizer) <= len(self.tokenizer.all_special_ids):
            raise InputError(f"the encoder {name} is on disk without its tokenizer files")
        self.model = load_pretrained(transformers.AutoModel, name, **config).float().to(device())
        self.dimensions: int = self.model.config.hidden_size
        self.identity = f"{name}@{revision(name)}"

    def windows(self, text: str, spans: Sequence[Span]) -> list[Window]:
        """Windows of at most `max_length` tokens that between them hold every span once."""
        encoding = self.tokenizer(
            text, return_special_tokens_mask=True, return_offsets_mapping=True
        )
        ids, special = encoding["input_ids"], encoding["special_tokens_mask"]
        body = [i for i, flag in enumerate(special) if not flag]
        if not body:
            return [Window(ids, [(i, 0, len(ids)) for i in range(len(spans))])]
        head, tail = ids[: body[0]], ids[body[-1] + 1 :]
        ids = ids[body[0] : body[-1] + 1]
        offsets = np.array(encoding["offset_mapping"][body[0] : body[-1] + 1])
        room = self.max_length - len(head) - len(tail)
        windows: dict[int, Window] = {}
        for index, (start, end) in enumerate(spans):
            first = min(int(np.searchsorted(offsets[:, 1], start, "right")), len(ids) - 1)
            last = max(int(np.searchsorted(offsets[:, 0], end)), first + 1)
            stride = max(room // 2, 1)
            left = min(max((first - stride // 2) // stride * stride, 0), max(len(ids) - room, 0))
            window = windows.setdefault(left, Window(head + ids[left : left + room] + tail, []))
            shift = len(head) - left
            window.spans.append((index, first + shift, min(last, left + room) + shift))
        return list(windows.values())

    def pad(self, rows: Sequence[Sequence[int]]) -> dict[str, Any]:
        """Right-padded `input_ids` and `attention_mask` tensors, each (n, longest)."""
        ids = np.full((len(rows), max(map(len, rows))), self.tokenizer.pad_token_id or 0)
        mask = np.zeros_like(ids)
        for i, row in enumerate(rows):
            ids[i, : len(row)], mask[i, : len(row)] = row, 1
        arrays = {"input_ids": ids, "attention_mask": mask}
        return {key: self._torch.from_numpy(a).to(self.model.device) for key, a in arrays.items()}

    def pool(self, windows: Sequence[Window], layers: Sequence[int] = (-1,)) -> Any:
        """A tensor (spans, h), in window order: each span's mean over its tokens and `layers`."""
        batch = self.pad([window.ids for window in windows])
        output = self.model(**batch, output_hidden_states=True)
        states = sum(output.hidden_states[layer].float() for layer in layers) / len(layers)
        return span_means(states, windows)

    def embed_windows(self, windows: Sequence[Window], layers: Sequence[int] = (-1,)) -> np.ndarray:
        """`pool` without gradients, in batches; row i is the span whose index is i."""
        vectors = np.zeros((sum(len(w.spans) for w in windows), self.dimensions), np.float32)
        batches = list(length_batches([len(window.ids) for window in windows], 1024))
        with self._torch.no_grad(), mixed_precision():
            for batch in tqdm(batches, "Encoding", disable=None, leave=False, delay=2):
                chosen = [windows[i] for i in batch]
                rows = [span[0] for window in chosen for span in window.spans]
                vectors[rows] = self.pool(chosen, layers).cpu().numpy()
        return vectors

    def embed_spans(
        self, texts: Sequence[str], spans: Sequence[Sequence[Span]], layers: Sequence[int] = (-1,)
    ) -> np.ndarray:
        """(total spans, h): the vector of each text's each span, in context."""
        windows, done = [], 0
        for text, own in zip(texts, spans, strict=True):
            for ids, placed in self.windows(text, own):
                windows.append(Window(ids, [(done + i, first, last) for i, first, last in placed]))
            done += len(own)
        return self.embed_windows(windows, layers)

    def text_windows(self, texts: Sequence[str], length: int | None = None) -> list[Window]:
        """One window a text, cut at `length` or `max_length`, whose one span is all of it."""
        length = length or self.max_length
        rows = self.tokenizer(list(texts), truncation=True, max_length=length)["input_ids"]
        return [Window(ids, [(i, 0, len(ids))]) for i, ids in enumerate(rows)]

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """(n, h): each text's mean token vector."""
        return self.embed_windows(self.text_windows(texts) if texts else [])


def span_means(states: Any, windows: Sequence[Window]) -> Any:
    """(spans, h): the mean of the token `states` (n, length, h) over each window's each span."""
    torch, length = require("torch", "encoders"), states.shape[1]
    ranges = [
        range(i * length + first, i * length + last)
        for i, window in enumerate(windows)
        for _, first, last in window.spans
    ]
    tokens = torch.tensor([p for r in ranges for p in r], dtype=torch.long, device=states.device)
    starts = torch.tensor(np.cumsum([0, *map(len, ranges)])[:-1], device=states.device)
    return torch.nn.functional.embedding_bag(tokens, states.flatten(0, 1), starts, mode="mean")


def revision(name: str) -> str:
    """The hub commit of a downloaded model, or a digest of a folder's files."""
    if not Path(name).is_dir():
        config = require("huggingface_hub", "encoders").try_to_load_from_cache(name, "config.json")
        return Path(config).parent.name
    digest = hashlib.sha256()
    for path in sorted(path for path in Path(name).iterdir() if path.is_file()):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:20]
