"""Prints outcomes as Markdown tables, and draws the reliability plot."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure

from model.scoring import Outcome

_BIN_EDGES = (0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.97, 1.001)
# A column counts the outcomes for which this is not None.
_COLUMNS: dict[str, Callable[[Outcome], bool | None]] = {
    "right": lambda item: item.right,
    "right formula": lambda item: item.formula_right,
    "confident": lambda item: item.status == "confident",
    "right when confident": lambda item: item.right if item.status == "confident" else None,
    "found with the key": lambda item: item.found_with_key,
    "confident with a wrong key": lambda item: item.confident_with_wrong_key,
}


def wilson_interval(flags: Sequence[bool]) -> tuple[float, float]:
    """The 95% interval of the share that is true."""
    count, rate, z = len(flags), fmean(flags), 1.96
    middle = (rate + z**2 / (2 * count)) / (1 + z**2 / count)
    margin = z * math.sqrt(rate * (1 - rate) / count + z**2 / (4 * count**2)) / (1 + z**2 / count)
    return max(0, middle - margin), min(1, middle + margin)


def _share(results: Sequence[bool | None]) -> str:
    if not (flags := [flag for flag in results if flag is not None]):
        return "–"
    low, high = wilson_interval(flags)
    return f"{100 * fmean(flags):.1f} ({100 * low:.0f}–{100 * high:.0f})"


def table(heading: str, groups: Mapping[str, Sequence[Outcome]]) -> str:
    """A row of percentages for each group, each with its 95% interval."""
    cells = {name: [_share([*map(column, group)]) for group in groups.values()] for name, column in _COLUMNS.items()}
    columns = {heading: list(groups), "problems": [f"{len(group):,}" for group in groups.values()]}
    columns |= {name: shares for name, shares in cells.items() if set(shares) != {"–"}}
    rows = [list(columns), ["---"] * len(columns), *zip(*columns.values(), strict=True)]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def grouped(scored: Sequence[Outcome], key: Callable[[Outcome], str]) -> dict[str, list[Outcome]]:
    return {name: [item for item in scored if key(item) == name] for name in sorted(set(map(key, scored))) if name}


def steps_label(outcome: Outcome) -> str:
    return "" if not outcome.steps else "4 or more" if outcome.steps > 3 else str(outcome.steps)


def draw_reliability(groups: Mapping[str, Sequence[Outcome]], path: Path) -> None:
    """How often results of each confidence are right, as one line for each group."""
    figure = Figure(figsize=(5.6, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="grey", linestyle="--", linewidth=1)
    for name, scored in groups.items():
        solved = [item for item in scored if item.solution]
        bins = [[item for item in solved if low <= item.confidence < high] for low, high in pairwise(_BIN_EDGES)]
        bins = [items for items in bins if items]
        claimed = [fmean(item.confidence for item in items) for items in bins]
        flags = [[item.right for item in items] for items in bins]
        (line,) = axes.plot(claimed, list(map(fmean, flags)), marker="o", label=f"{name} ({len(solved):,})")
        for confidence, interval in zip(claimed, map(wilson_interval, flags), strict=True):
            axes.plot([confidence] * 2, interval, color=line.get_color(), alpha=0.35)
    axes.set(xlabel="confidence", ylabel="share right, with its 95% interval", xlim=(0, 1.02), ylim=(0, 1.02))
    axes.legend(loc="upper left")
    figure.savefig(path, dpi=110)
