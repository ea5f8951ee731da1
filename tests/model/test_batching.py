import random

import pytest

from model.batching import MOST_TEXTS, MOST_TOKENS, of_like_length


@pytest.mark.parametrize("seed", range(20))
def test_every_text_is_read_once_in_a_batch_of_bounded_size(seed):
    chance = random.Random(seed)
    counts = {item: int(chance.lognormvariate(4, 2)) + 1 for item in range(seed * 10)}
    batches = list(of_like_length(counts))
    assert [item for batch in batches for item in batch] == sorted(counts, key=counts.get)
    for batch in batches:
        assert len(batch) == 1 or (len(batch) <= MOST_TEXTS and len(batch) * counts[batch[-1]] <= MOST_TOKENS)


def test_one_long_text_does_not_pad_the_rest():
    assert [*map(len, of_like_length(dict.fromkeys(range(40), 30) | {40: 1000}))] == [32, 8, 1]
