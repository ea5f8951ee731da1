"""Readers for the public Chinese data sets."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from model.data.downloads import public_file, read_public_file
from model.data.example import Example
from model.data.formula_labels import formulas_by_label
from model.data.public import example_of, solved_side
from model.errors import InputError
from model.symbolic.arithmetic import evaluate
from model.symbolic.binding import readings_of
from model.symbolic.chinese.reading import ASKS_PERCENT
from model.symbolic.quantities import Problem, read_problem
from model.symbolic.tree import Node, number, operation

TEST_FILES = ("math23k_f/test23k_processed.json", "intermwp/test.json")
VALIDATION_FILE = "math23k/valid23k_processed.json"


def _read(text: str) -> Problem:
    # Math23K ends sentences with a full-width point, and stands "=" for 是 before a blank.
    return read_problem(re.sub(r"(?<!\d)．|．(?!\d)", "。", text))


def tree_of(equation: str) -> Node | None:
    equation = re.sub(r"(\d+)\((\d+/\d+)\)", r"{\1 \2}", equation.replace("[", "(").replace("]", ")"))
    return solved_side(equation.replace("{", "[").replace("}", "]").replace("*100%", ""))


def in_full(tree: Node, problem: Problem) -> Node:
    """The data sets write 28 for 28万."""

    def scaled(leaf: Node) -> Node:
        sizes = (replace(leaf, value=leaf.value * scale) for scale in (1, 10**4, 10**8))
        return next((item for item in sizes if readings_of(item, problem)), leaf)

    return tree.map_leaves(scaled) if re.search("[万亿]", problem.text) else tree


def converted(example_id: str, text: str, tree: Node | None) -> Iterator[Example]:
    """With our convention for "what percent", which is 35 where theirs is 0.35. Nothing if it has no value."""
    try:
        problem = _read(text)
    except InputError:
        return
    if tree is None:
        return
    if re.search(ASKS_PERCENT, problem.clean_text):
        tree = replace(operation("*", tree, number(100)), formulas=("as_percent",))
    answer = float(evaluate(tree))
    yield example_of(example_id, problem, in_full(tree, problem), answer)


def _rows(name: str, data_dir: Path) -> list[dict[str, Any]]:
    return list(json.loads(read_public_file(name, data_dir)))


def _math23k_rows(data_dir: Path) -> list[dict[str, Any]]:
    objects = zipfile.Path(public_file("math23k/Math_23K.zip", data_dir), "Math_23K.json").read_text("utf-8")
    return list(json.loads("[" + re.sub(r"\}\s*\{", "},{", objects) + "]"))


def _without(rows: list[dict[str, Any]], names: tuple[str, ...], data_dir: Path) -> list[dict[str, Any]]:
    """The rows that none of these files holds, by id or by text."""
    others = [row for name in names for row in _rows(name, data_dir)]
    taken = {str(row["id"]) for row in others} | {row["original_text"] for row in others}
    return [row for row in rows if str(row["id"]) not in taken and row["original_text"] not in taken]


def _math23k_examples(rows: list[dict[str, Any]]) -> Iterator[Example]:
    for row in rows:
        yield from converted(f"math23k:{row['id']}", row["original_text"], tree_of(row["equation"]))


def math23k(data_dir: Path) -> Iterator[Example]:
    """The training split, less every test problem, and less those that `intermwp` has with labels."""
    reserved = (*TEST_FILES, VALIDATION_FILE, "intermwp/valid.json")
    return _math23k_examples(_without(_math23k_rows(data_dir), reserved, data_dir))


def math23k_validation(data_dir: Path) -> Iterator[Example]:
    return _math23k_examples(_without(_rows(VALIDATION_FILE, data_dir), TEST_FILES, data_dir))


def interpreted(node: Mapping[str, Any], numbers: list[str], formulas: Mapping[int, list[str]]) -> Node | None:
    if not node["left"]:
        leaf = tree_of(numbers[int(node["op"][1:])] if node["op"].startswith("N") else node["op"])
        return number(Fraction(evaluate(leaf))) if leaf and leaf.children else leaf  # (1/5) is one number, not a step
    left, right = (interpreted(node[side], numbers, formulas) for side in ("left", "right"))
    allowed = tuple(formulas.get(node["logic"], ()))
    return replace(operation(node["op"], left, right), formulas=allowed) if left and right else None


def intermwp(data_dir: Path) -> Iterator[Example]:
    """The valid split, each labelled operator held to the formulas that cover its label."""
    formulas = formulas_by_label("intermwp")
    for row in _without(_rows("intermwp/valid.json", data_dir), (*TEST_FILES, VALIDATION_FILE), data_dir):
        tree = interpreted(row["interpretation"], row["nums"].split(), formulas)
        yield from converted(f"intermwp:{row['id']}", row["original_text"], tree)


def unbiasedmwp(data_dir: Path) -> Iterator[Example]:
    """The train split, less the stories of Math23K's test and validation problems, on which it draws."""

    def story(text: str) -> str:
        return re.sub(r"\W", "", text)[:16]

    taken = {story(row["original_text"]) for name in (*TEST_FILES, VALIDATION_FILE) for row in _rows(name, data_dir)}
    for index, row in enumerate(csv.DictReader(io.StringIO(read_public_file("unbiasedmwp/train.csv", data_dir)))):
        if story(row["Text"]) not in taken:
            numbers = {f"n{place}": written for place, written in enumerate(row["Numbers"].split())}
            numbers |= {f"x{place}": written for place, written in enumerate(row["Constants"].split(), 1)}
            symbols = (numbers.get(symbol, symbol) for symbol in row["Equation"].split())
            yield from converted(f"unbiasedmwp:{index}", row["Text"], tree_of(" ".join(symbols)))
