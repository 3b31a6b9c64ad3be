"""A BERT encoder as an int8 ONNX graph of fused operators, for one unpadded sequence."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

_RUNTIME = "com.microsoft"
WEIGHT_LEVELS = 63
"""Seven-bit weights: with eight, products can saturate on processors without VNNI."""


def bert_graph(bert: Any, sample: Sequence[Sequence[int]]) -> onnx.ModelProto:
    """`ids` (1, n) -> `states` (1, n, h), the last layer of a transformers `BertModel`.

    A layer's input is quantised with one scale, which a few large values would use up. After a norm
    they lie in some channels, found on the `sample` of token ids. After GELU, in some tokens.
    """
    graph, config, peaks = _Graph(), bert.config, _input_peaks(bert, sample)
    weights = {name: tensor.float().cpu().numpy() for name, tensor in bert.state_dict().items()}

    def pair(name: str) -> tuple[np.ndarray, np.ndarray]:
        return weights[f"{name}.weight"], weights[f"{name}.bias"]

    def add_and_norm(x: str, skip: str, name: str) -> str:
        total = graph.node("Add", x, skip)  # the fused SkipLayerNormalization is much slower
        parameters = pair(f"{name}.LayerNorm")
        return graph.node("LayerNormalization", total, *parameters, epsilon=config.layer_norm_eps)

    def even_channels(x: str, *names: str) -> str:
        weight, bias = map(np.concatenate, zip(*map(pair, names), strict=True))
        factors = np.sqrt(peaks[names[0]] / np.abs(weight).max(axis=0))
        return graph.linear(graph.node("Mul", x, 1 / factors), weight * factors, bias)

    def even_tokens(x: str, name: str) -> str:
        weight, bias = pair(name)
        sizes = graph.node("Max", graph.node("ReduceMax", x, axes=[-1]), np.ones(1, np.float32))
        product = graph.linear(graph.node("Div", x, sizes), weight)
        return graph.node("Add", graph.node("Mul", product, sizes), bias)

    codes, scales = _quantise(weights["embeddings.word_embeddings.weight"], 127)
    words = graph.node("Cast", graph.node("Gather", codes, "ids"), to=TensorProto.FLOAT)
    words = graph.node("Mul", words, graph.node("Gather", scales[:, None], "ids"))
    places = weights["embeddings.position_embeddings.weight"][:256]
    places = (places + weights["embeddings.token_type_embeddings.weight"][0])[None]
    length = graph.node("Shape", "ids", start=1)
    places = graph.node("Slice", places, np.array([0]), length, np.array([1]))
    state = add_and_norm(words, places, "embeddings")
    for index in range(config.num_hidden_layers):
        layer = f"encoder.layer.{index}"
        parts = (f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
        projected = graph.split(even_channels(state, *parts), 3)
        mixed = graph.fused("MultiHeadAttention", *projected, num_heads=config.num_attention_heads)
        mixed = graph.linear(mixed, *pair(f"{layer}.attention.output.dense"))
        state = add_and_norm(mixed, state, f"{layer}.attention.output")
        inner = graph.fused("Gelu", even_channels(state, f"{layer}.intermediate.dense"))
        outer = even_tokens(inner, f"{layer}.output.dense")
        state = add_and_norm(outer, state, f"{layer}.output")
    graph.nodes[-1].output[0] = "states"
    ids = helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "n"])
    states = helper.make_tensor_value_info(
        "states", TensorProto.FLOAT, [1, "n", config.hidden_size]
    )
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", [ids], [states], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=8,
    )


class _Graph:
    """Collects nodes. Each method returns its output's name; arrays become constants."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [f"v{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def fused(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        return self.node(operator, *inputs, domain=_RUNTIME, **attributes)

    def linear(self, x: str, weight: np.ndarray, bias: np.ndarray | str = "") -> str:
        codes, scales = _quantise(weight, WEIGHT_LEVELS)
        return self.fused("DynamicQuantizeMatMul", x, codes.T.copy(), scales, "", bias)

    def split(self, x: str, parts: int) -> list[str]:
        first = self.node("Split", x, axis=-1)
        self.nodes[-1].output.extend(f"{first}.{part}" for part in range(1, parts))
        return list(self.nodes[-1].output)

    def _constant(self, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)


def _input_peaks(bert: Any, sample: Sequence[Sequence[int]]) -> dict[str, np.ndarray]:
    """For each linear layer, each input channel's largest size in a sequence, on average."""
    peaks: dict[str, list[np.ndarray]] = {}

    def record(name: str, _: Any, inputs: tuple[torch.Tensor]) -> None:
        peaks.setdefault(name, []).append(inputs[0][0].abs().amax(0).cpu().numpy())

    with ExitStack() as hooks, torch.no_grad():
        for name, module in bert.named_modules():
            if isinstance(module, torch.nn.Linear):
                hooks.enter_context(module.register_forward_pre_hook(partial(record, name)))
        for ids in sample:
            bert(torch.tensor([ids], device=bert.device))
    return {name: np.mean(seen, axis=0) for name, seen in peaks.items()}


def _quantise(matrix: np.ndarray, levels: int) -> tuple[np.ndarray, np.ndarray]:
    """Symmetric int8 codes, and a scale for each row."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-9) / levels
    return np.round(matrix / scales[:, None]).astype(np.int8), scales.astype(np.float32)
