"""A BERT encoder as an int8 ONNX graph of fused operators, for one unpadded sequence."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

_RUNTIME = "com.microsoft"
WEIGHT_LEVELS = 63
"""Seven-bit weights: with eight, products can saturate on processors without VNNI."""


def bert_graph(bert: Any) -> onnx.ModelProto:
    """`ids` (1, n) -> `states` (1, n, h), the last layer of a transformers `BertModel`."""
    graph, config = _Graph(), bert.config
    weights = {name: tensor.float().cpu().numpy() for name, tensor in bert.state_dict().items()}

    def pair(name: str) -> tuple[np.ndarray, np.ndarray]:
        return weights[f"{name}.weight"], weights[f"{name}.bias"]

    def add_and_norm(x: str, skip: str, name: str) -> str:
        parameters = pair(f"{name}.LayerNorm")
        return graph.fused(
            "SkipLayerNormalization", x, skip, *parameters, epsilon=config.layer_norm_eps
        )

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
        parts = (pair(f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
        projected = [graph.linear(state, *part) for part in parts]
        mixed = graph.fused("MultiHeadAttention", *projected, num_heads=config.num_attention_heads)
        mixed = graph.linear(mixed, *pair(f"{layer}.attention.output.dense"))
        state = add_and_norm(mixed, state, f"{layer}.attention.output")
        inner = graph.fused("Gelu", graph.linear(state, *pair(f"{layer}.intermediate.dense")))
        outer = graph.linear(inner, *pair(f"{layer}.output.dense"))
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

    def linear(self, x: str, weight: np.ndarray, bias: np.ndarray) -> str:
        codes, scales = _quantise(weight, WEIGHT_LEVELS)
        return self.fused("DynamicQuantizeMatMul", x, codes.T.copy(), scales, "", bias)

    def _constant(self, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)


def _quantise(matrix: np.ndarray, levels: int) -> tuple[np.ndarray, np.ndarray]:
    """Symmetric int8 codes, and a scale for each row."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-9) / levels
    return np.round(matrix / scales[:, None]).astype(np.int8), scales.astype(np.float32)
