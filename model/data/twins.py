"""Finds problems that tell nearly the same story, so that none sits on both sides of a split."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise

from model.data.example import Example

TWIN = 0.5  # the share of their word pairs that two texts must have in common
_SHORTEST_STORY = 10  # words; "What is 15% of 80?" is a twin only of a question with its numbers


def _word_pairs(example: Example) -> set[tuple[str, str]]:
    return set(pairwise(example.wording.split()))


def _numbers(example: Example) -> set[Fraction]:
    return {quantity.value for quantity in example.problem.quantities}


class Twins:
    """Some examples, indexed by their word pairs."""

    def __init__(self, examples: Iterable[Example]) -> None:
        self._examples = list(examples)
        self._sizes: list[int] = []
        self._holders: dict[tuple[str, str], list[int]] = defaultdict(list)
        for row, pairs in enumerate(map(_word_pairs, self._examples)):
            self._sizes.append(len(pairs))
            for pair in pairs:
                self._holders[pair].append(row)

    def of(self, example: Example) -> Example | None:
        """One of them that is this example's twin."""
        pairs = _word_pairs(example)
        shared = Counter(row for pair in pairs for row in self._holders.get(pair, ()))
        twins = (row for row, count in shared.items() if count >= TWIN * (len(pairs) + self._sizes[row] - count))
        is_story = len(example.wording.split()) >= _SHORTEST_STORY
        found = (self._examples[row] for row in twins)
        return next((twin for twin in found if is_story or _numbers(twin) == _numbers(example)), None)
