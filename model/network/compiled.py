"""The layers of a T5 or BERT encoder as an int8 graph, for solving on a CPU."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.models.t5.modeling_t5 import T5LayerNorm

from model.hardware import hand_back_freed_memory
from model.network.graph import Graph, Value
from model.network.int8 import Int8Matrix

_BERTS = ("bert", "roberta", "xlm-roberta")
_ACTIVATIONS = {"gelu": "Gelu", "gelu_pytorch_tanh": "FastGelu", "relu": "Relu"}
# How many input features stay in float32. Elsewhere they cost more time than they gain precision.
_AFTER_ACTIVATION, _AFTER_BERT_NORM = 32, 4
_TOKENS_AT_ONCE = 128  # on one core; more is no quicker


def _activation(model: PreTrainedModel) -> str | None:
    if model.config.model_type == "t5":
        return _ACTIVATIONS.get(model.config.dense_act_fn)
    return _ACTIVATIONS.get(model.config.hidden_act) if model.config.model_type in _BERTS else None


def can_compile(model: PreTrainedModel) -> bool:
    return _activation(model) is not None


class _Layers(Graph):
    """Each value is [texts, tokens, width]."""

    def __init__(self, model: PreTrainedModel, sizes: Mapping[nn.Module, Tensor], *inputs: Value) -> None:
        super().__init__(*inputs)
        self._model, self._sizes = model, sizes

    def _linear(self, rows: Value, layers: Sequence[nn.Module], in_float: int = 0) -> Value:
        """Layers that read one input are one product."""
        hand_back_freed_memory()
        return self.product(rows, Int8Matrix.of(layers, self._sizes[layers[0]], in_float, in_pairs=True))

    def _activated(self, rows: Value) -> Value:
        return self(str(_activation(self._model)), rows)

    def _attention(self, queries_keys_values: Value, bias: Value = "", **attributes: float) -> Value:
        parts, heads = self.split(queries_keys_values, 3), self._model.config.num_attention_heads
        return self("MultiHeadAttention", *parts, "", "", bias, num_heads=heads, **attributes)

    def t5(self, rows: Value, bias: Value) -> Value:
        def normed(rows: Value, norm: T5LayerNorm) -> Value:
            return self("SimplifiedLayerNormalization", rows, norm.weight, epsilon=norm.variance_epsilon)

        for attending, feeding in (block.layer for block in self._model.encoder.block):
            own, dense = attending.SelfAttention, feeding.DenseReluDense
            inputs = self._linear(normed(rows, attending.layer_norm), [own.q, own.k, own.v])
            rows = self("Add", rows, self._linear(self._attention(inputs, bias, scale=1.0), [own.o]))
            inputs = normed(rows, feeding.layer_norm)
            if self._model.config.is_gated_act:
                gate, content = self.split(self._linear(inputs, [dense.wi_0, dense.wi_1]), 2)
                hidden = self("Mul", self._activated(gate), content)
            else:
                hidden = self._activated(self._linear(inputs, [dense.wi]))
            rows = self("Add", rows, self._linear(hidden, [dense.wo], _AFTER_ACTIVATION))
        return normed(rows, self._model.encoder.final_layer_norm)

    def bert(self, rows: Value) -> Value:
        def added(rows: Value, more: Value, norm: nn.LayerNorm) -> Value:
            return self("LayerNormalization", self("Add", rows, more), norm.weight, norm.bias, epsilon=norm.eps)

        for layer in self._model.encoder.layer:
            own, mixing = layer.attention.self, layer.attention.output
            seen = self._attention(self._linear(rows, [own.query, own.key, own.value], _AFTER_BERT_NORM))
            rows = added(rows, self._linear(seen, [mixing.dense]), mixing.LayerNorm)
            hidden = self._activated(self._linear(rows, [layer.intermediate.dense], _AFTER_BERT_NORM))
            rows = added(rows, self._linear(hidden, [layer.output.dense], _AFTER_ACTIVATION), layer.output.LayerNorm)
        return rows


class CompiledEncoder:
    """Reads only texts of equal length together, so that each gets the same vectors alone and in a batch.

    Padding would change the last bit of a sum, and each int8 layer would round that up into a larger difference.
    """

    def __init__(self, model: PreTrainedModel, sizes: Mapping[nn.Module, Tensor]) -> None:
        """Leaves `model` with no weights."""
        # What stays in torch is copied, or it would keep the whole file of weights mapped.
        if model.config.model_type == "t5":
            self._embed = deepcopy(model.encoder.embed_tokens)
            self._positions = deepcopy(model.encoder.block[0].layer[0].SelfAttention)
            layers = _Layers(model, sizes, "vectors", "bias")
            output = layers.t5("vectors", "bias")
        else:
            self._embed, self._positions = deepcopy(model.embeddings), None
            layers = _Layers(model, sizes, "vectors")
            output = layers.bert("vectors")
        model.to_empty(device="meta")  # now, so that the sessions can have its memory
        # One text is shared out among the cores, but several are quicker with a core each. A session cannot do both.
        cores = torch.get_num_threads()
        self._on_all_cores, self._on_one_core = layers.session(output, cores), layers.session(output, 1)
        self._readers = ThreadPoolExecutor(cores)

    def __call__(self, token_ids: Tensor, mask: Tensor) -> Tensor:
        """[batch, tokens] → [batch, tokens, width]"""
        vectors, lengths = self._embed(token_ids).numpy(), mask.sum(-1).tolist()
        bias = self._positions.compute_bias(max(lengths), max(lengths)).numpy() if self._positions else None
        session, each = (self._on_all_cores, map) if len(lengths) == 1 else (self._on_one_core, self._readers.map)

        def read(rows: list[int]) -> None:
            length = lengths[rows[0]]
            inputs = {} if bias is None else {"bias": bias[..., :length, :length].copy()}
            vectors[rows, :length] = session.run(None, inputs | {"vectors": vectors[rows, :length]})[0]

        list(each(read, _of_equal_length(lengths)))
        return torch.from_numpy(vectors) * mask[..., None]


def _of_equal_length(lengths: list[int]) -> list[list[int]]:
    """The rows in groups, the most work first, so that the cores finish together."""
    groups = []
    for length in set(lengths):
        rows, most = [row for row, own in enumerate(lengths) if own == length], max(1, _TOKENS_AT_ONCE // length)
        groups += [rows[start : start + most] for start in range(0, len(rows), most)]
    return sorted(groups, key=lambda rows: -len(rows) * lengths[rows[0]])
