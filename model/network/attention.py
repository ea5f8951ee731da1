"""Attention that gives a text the same bits alone and in a batch, for the encoders that packed.py does not cover.

Padding changes the order of a sum, and so its last bit. In float32 that is harmless, but each int8 layer would round
the difference up into a larger one.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface, AttentionMaskInterface

UNPADDED = "unpadded"


def _token_counts(attention_mask: Tensor, **_: Any) -> Tensor:
    return attention_mask.sum(-1)[:, None, None, None]  # with a mask's four dimensions


def _text_by_text(
    module: nn.Module,
    query: Tensor,  # [batch, heads, tokens, width / heads]
    key: Tensor,
    value: Tensor,
    counts: Tensor,
    scaling: float | None = None,
    position_bias: Tensor | None = None,
    **_: Any,
) -> tuple[Tensor, None]:
    seen = torch.zeros_like(query)
    for row, count in enumerate(counts.flatten().tolist()):
        own = slice(row, row + 1), slice(None), slice(count)
        bias = None if position_bias is None else position_bias[..., :count, :count]
        seen[own] = scaled_dot_product_attention(query[own], key[own], value[own], bias, scale=scaling)
    return seen.transpose(1, 2), None


AttentionInterface.register(UNPADDED, _text_by_text)
AttentionMaskInterface.register(UNPADDED, _token_counts)
