"""Stands in for an encoder that is not being trained, so that each text is encoded only once."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from model.network.encoder import Encoder


class FrozenEncoder(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self._encode = encoder.forward  # not the module, whose adapters would then count as parameters
        self._known: dict[str, tuple[Tensor, Tensor]] = {}
        self.token_count = encoder.token_count

    def use_bfloat16(self) -> None:
        """There is nothing left to multiply."""

    def forward(self, texts: Sequence[str]) -> tuple[Tensor, Tensor, Tensor]:
        if new := [text for text in texts if text not in self._known]:
            with torch.no_grad():
                for text, vectors, mask, offsets in zip(new, *self._encode(new), strict=True):
                    self._known[text] = vectors[mask], offsets[mask]
        rows, spans = zip(*(self._known[text] for text in texts), strict=True)
        masks = [row.new_ones(len(row), dtype=torch.bool) for row in rows]
        return pad_sequence([*rows], True), pad_sequence(masks, True), pad_sequence([*spans], True)
