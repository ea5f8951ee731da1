"""Groups texts for the network to read together."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

MOST_TEXTS = 32
MOST_TOKENS = 4096  # with padding, so that long texts do not take all the memory

Item = TypeVar("Item")


def of_like_length(token_counts: Mapping[Item, int]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    for item in sorted(token_counts, key=token_counts.__getitem__):
        if batch and (len(batch) == MOST_TEXTS or (len(batch) + 1) * token_counts[item] > MOST_TOKENS):
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch
