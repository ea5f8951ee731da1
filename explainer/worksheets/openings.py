"""Refuses a worksheet that is far too long from its opening, without reading the rest."""

from collections.abc import Callable

from explainer.worksheets.sheet import MAX_PROBLEMS, Sheet, TooLong
from model.errors import InputError

ReadOpening = Callable[[int], Sheet]  # of so many characters, bytes or pages
_AIM = 1.1 * MAX_PROBLEMS
_ENOUGH_TO_JUDGE = 10  # problems
_LEAST_GROWTH, _BLIND_GROWTH = 1.25, 30


def problems_in(read_opening: ReadOpening, length: int) -> int:
    """Only being too long is a fault. Any other may come of where it was cut."""
    try:
        return len(read_opening(length).items)
    except TooLong:
        raise
    except InputError:
        return 0


def refuse_by_opening(read_opening: ReadOpening, length: int, whole_length: int) -> None:
    """Starts with `length`. Each opening shows about how long the next must be to pass the limit."""
    while _LEAST_GROWTH * length < whole_length:
        found = problems_in(read_opening, length)
        length = round(length * (max(_AIM / found, _LEAST_GROWTH) if found >= _ENOUGH_TO_JUDGE else _BLIND_GROWTH))
