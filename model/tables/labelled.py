"""MAWPS-F, Math23K-F and InterMWP with their own formula labels, each mapped to the catalogue's formulas."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from model.data import chinese
from model.data.downloads import read_public_file
from model.data.example import Example
from model.data.formula_labels import formulas_by_label
from model.data.public import example_of
from model.symbolic.arithmetic import UndefinedValue
from model.symbolic.quantities import read_problem
from model.symbolic.tree import ARITY, Node, number, operation

# What stands for "none" in training on a list's labels. Between them these have every operator.
PLAIN = ("part_whole", "times_as_many", "power")
FULL_SPLITS = {"math23k_f": "math23k_f/train23k_processed.json", "intermwp": "intermwp/train.json"}
CATEGORIES = {
    "common sense": range(13),
    "geometric": range(13, 83),
    "physical": range(83, 110),
    "financial": range(110, 210),
}


@dataclass(frozen=True)
class Labelled:
    example: Example | None  # None where it cannot be read, which counts as a wrong answer
    solutions: tuple[Node, ...]  # the data set's own; an operator's `formulas` are those that cover its label
    categories: tuple[str, ...] = ()


def listed_formulas(data_set: str) -> set[str]:
    """Those that stand for a label. Any other is "none", or InterMWP's "common-sense step"."""
    return {formula for label, formulas in formulas_by_label(data_set).items() if label for formula in formulas}


class _FormulaList:
    """FOMAS's labels are variants. Each belongs to the formula of the list with the same concepts."""

    def __init__(self, data_set: str, data_dir: Path) -> None:
        lines = read_public_file(f"{data_set}/formula.txt", data_dir).strip().splitlines()
        self._concepts = [self._concepts_in(line) for line in lines]
        self._formulas = formulas_by_label(data_set)

    @staticmethod
    def _concepts_in(formula: str) -> set[str]:
        return {word for word in formula.split() if re.search("[a-z]", word)}

    def _covering(self, label: str) -> tuple[str, ...]:
        if label == "None":
            return PLAIN
        own = self._concepts_in(label)
        likeness = [len(own & other) / len(own | other) for other in self._concepts]
        return tuple(self._formulas[likeness.index(max(likeness)) + 1])

    def tree(self, prefix: Sequence[str], labels: Sequence[str]) -> Node | None:
        symbols = zip(prefix, labels, strict=False)

        def subtree() -> Node:
            symbol, label = next(symbols)
            if symbol in ARITY:
                return replace(operation(symbol, subtree(), subtree()), formulas=self._covering(label))
            return number(Fraction(symbol))

        try:
            return subtree()
        except (ValueError, StopIteration):
            return None


def mawps_f(fold: int, split: str, data_dir: Path) -> Iterator[Labelled]:
    """`split` is `train`, or `dev` for the test fold."""
    formulas = _FormulaList("mawps_f", data_dir)
    for place, row in enumerate(json.loads(read_public_file(f"mawps_f/fold{fold}/{split}.json", data_dir))):
        problem, tree = read_problem(row["question"]), formulas.tree(row["equation"].split(), row["formula"])
        try:
            example = example_of(f"mawps_f:{fold}:{split}:{place}", problem, tree, float(row["answer"]))
        except UndefinedValue:
            example = Example(f"mawps_f:{fold}:{split}:{place}", problem, None, float(row["answer"]))
        yield Labelled(example, (tree,) if tree else ())


def _rows(name: str, data_dir: Path) -> list[dict[str, Any]]:
    is_unlisted = name in FULL_SPLITS.values()  # there is no checksum to download it by
    return list(json.loads((data_dir / name).read_text("utf-8") if is_unlisted else read_public_file(name, data_dir)))


def _chinese(row: dict[str, Any], source: str, tree: Node | None) -> Example | None:
    try:
        return next(chinese.converted(f"{source}:{row['id']}", row["original_text"], tree), None)
    except UndefinedValue:
        return None


def _as_read(trees: Iterable[Node | None], example: Example | None) -> tuple[Node, ...]:
    return tuple(chinese.in_full(tree, example.problem) if example else tree for tree in trees if tree)


def math23k_f(data_dir: Path, name: str = "math23k_f/test23k_processed.json") -> Iterator[Labelled]:
    formulas = _FormulaList("math23k_f", data_dir)
    for row in _rows(name, data_dir):
        numbers = {f"temp_{chr(ord('a') + place)}": str(value) for place, value in enumerate(row["num_list"])}
        prefix = [(numbers | {"PI": "3.14"}).get(symbol, symbol) for symbol in row["target_norm_prefix_template"]]
        tree = formulas.tree(prefix, row["formula"])
        example = _chinese(row, "math23k_f", tree) or _chinese(row, "math23k_f", chinese.tree_of(row["equation"]))
        yield Labelled(example, _as_read([tree], example))


def intermwp(data_dir: Path, name: str = "intermwp/test_full.json") -> Iterator[Labelled]:
    formulas = formulas_by_label("intermwp") | {0: list[str]()}
    for row in _rows(name, data_dir):
        written = row["interpretation"] if isinstance(row["interpretation"], list) else [row["interpretation"]]
        trees = tuple(filter(None, (chinese.interpreted(item, row["nums"].split(), formulas) for item in written)))
        labels = [int(label) for label in re.findall(r'"logic": (\d+)', json.dumps(written[0]))]
        categories = tuple(category for category, ids in CATEGORIES.items() if any(label in ids for label in labels))
        example = _chinese(row, "intermwp", trees[0] if trees else None)
        yield Labelled(example, _as_read(trees, example), categories)
