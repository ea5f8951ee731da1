"""A T5 encoder's layers, run on texts laid end to end, so that no time is spent on padding."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers.models.t5.modeling_t5 import T5EncoderModel, T5LayerNorm

_TOKENS_AT_ONCE = 320  # more is no quicker, and takes memory


def _normed(vectors: Tensor, norm: T5LayerNorm) -> Tensor:
    return functional.rms_norm(vectors, norm.weight.shape, norm.weight, norm.variance_epsilon)


class PackedT5:
    """For solving on a CPU. As in attention.py, a text gets the same bits whatever it is read with."""

    def __init__(self, model: T5EncoderModel) -> None:
        self._stack, self._heads = model.encoder, model.config.num_heads
        self._layers = [(block.layer[0], block.layer[1]) for block in self._stack.block]
        if model.config.dense_act_fn == "gelu_pytorch_tanh":
            for _, feeding in self._layers:
                feeding.DenseReluDense.act = nn.GELU()  # twice as quick, and it differs far less than int8 rounds

    def __call__(self, token_ids: Tensor, mask: Tensor) -> Tensor:
        """[batch, tokens] → [batch, tokens, width]"""
        longest = mask.shape[1]
        bias = self._layers[0][0].SelfAttention.compute_bias(longest, longest)
        texts_at_once = max(1, _TOKENS_AT_ONCE // longest)
        vectors: list[Tensor] = []
        for ids, is_token in zip(token_ids.split(texts_at_once), mask.split(texts_at_once), strict=True):
            lengths = is_token.sum(-1).tolist()
            vectors += self._read(ids[is_token], lengths, bias).split(lengths)
        return pad_sequence(vectors, batch_first=True)

    def _read(self, token_ids: Tensor, lengths: list[int], bias: Tensor) -> Tensor:
        biases = [bias[..., :length, :length].contiguous() for length in lengths]
        vectors = self._stack.embed_tokens(token_ids)
        for attending, feeding in self._layers:
            attention, normed = attending.SelfAttention, _normed(vectors, attending.layer_norm)
            queries, keys, values = (
                layer(normed).view(1, len(vectors), self._heads, -1).transpose(1, 2).split_with_sizes(lengths, 2)
                for layer in (attention.q, attention.k, attention.v)
            )
            seen = [
                functional.scaled_dot_product_attention(*text, scale=1).transpose(1, 2)
                for text in zip(queries, keys, values, biases, strict=True)
            ]
            vectors += attention.o(torch.cat(seen, 1).view(len(vectors), -1))
            vectors += feeding.DenseReluDense(_normed(vectors, feeding.layer_norm))
        return _normed(vectors, self._stack.final_layer_norm)
