"""Readers for the public English data sets. Their trees carry no formula labels."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from model.data.downloads import read_public_file
from model.data.example import Example
from model.errors import InputError
from model.symbolic.arithmetic import UndefinedValue, Value, evaluate, same_value
from model.symbolic.binding import bind, readings_of, unexplained_numbers
from model.symbolic.parser import parse
from model.symbolic.quantities import Problem, read_problem
from model.symbolic.tree import Node

_UNUSABLE = (InputError, UndefinedValue)


def _respelt(tree: Node, problem: Problem) -> Node:
    """0.6666666666666666 as the text's 2/3."""

    def exact(leaf: Node) -> Node:
        close = (item.leaf for item in problem.quantities if same_value(item.value, leaf.value))
        return leaf if readings_of(leaf, problem) else next(close, leaf)

    return tree.map_leaves(exact)


def example_of(example_id: str, problem: Problem, tree: Node | None, answer: float) -> Example:
    """Keeps the tree only if it reaches the answer with the text's numbers and known constants."""
    if tree is not None:
        tree = bind(_respelt(tree, problem), problem)
        if not tree.children or unexplained_numbers(tree) or not same_value(evaluate(tree), answer, 1e-4):
            tree = None
    return Example(example_id, problem, tree, answer)


def solved_side(equation: str) -> Node | None:
    """The right side of `x = 56 * 9`; None for an equation that still has to be solved."""
    sides = sorted(equation.split("="), key=lambda side: not re.fullmatch(r"\s*[A-Za-z_]+\s*", side))
    try:
        tree = parse(sides[-1])
        evaluate(tree)
    except _UNUSABLE:
        return None
    return tree


def mawps(data_dir: Path) -> Iterator[Example]:
    for row in json.loads(read_public_file("mawps/mawps_source.json", data_dir)):
        tree = solved_side(row["lEquations"][0])
        yield example_of(f"mawps:{row['iIndex']}", read_problem(row["sQuestion"]), tree, float(row["lSolutions"][0]))


def svamp(data_dir: Path) -> Iterator[Example]:
    for row in json.loads(read_public_file("svamp/SVAMP.json", data_dir)):
        problem = read_problem(f"{row['Body'].rstrip('. ')}. {row['Question']}")
        yield example_of(f"svamp:{row['ID']}", problem, solved_side(row["Equation"]), row["Answer"])


def chain_notes(worked_answer: str, problem: Problem) -> Node | None:
    """Join GSM8K's `<<48/2=24>>` notes into one tree, each result standing for its own working."""
    results: dict[Value, Node] = {}
    unused: set[Value] = set()

    def expanded(leaf: Node) -> Node:
        if leaf.value in unused or (leaf.value in results and not readings_of(leaf, problem)):
            unused.discard(leaf.value)
            return results[leaf.value]
        return leaf

    tree = None
    for note in re.findall(r"<<([^=<>]+)=", worked_answer):
        if (step := solved_side(note)) is None:
            return None
        if step.children:
            tree = step.map_leaves(expanded)
            value = evaluate(tree)
            results[value] = tree
            unused.add(value)
    return tree if len(unused) == 1 else None  # a result left unused means a step done in the head


def gsm8k(data_dir: Path, split: str = "train") -> Iterator[Example]:
    for index, row in enumerate(
        map(json.loads, read_public_file(f"gsm8k/{split}.jsonl", data_dir).strip().split("\n"))
    ):
        problem = read_problem(row["question"])
        answer = float(row["answer"].split("####")[1].replace(",", ""))
        yield example_of(f"gsm8k_{split}:{index}", problem, chain_notes(row["answer"], problem), answer)


def math23k_en(data_dir: Path) -> Iterator[Example]:
    """The training problems that survived translation, less those that any Chinese test or validation set holds."""
    reserved = {
        str(row["id"])
        for name in ("math23k/valid23k_processed.json", "math23k_f/test23k_processed.json", "intermwp/test.json")
        for row in json.loads(read_public_file(name, data_dir))
    }
    texts, equations = (json.loads(read_public_file(f"math23k_en/{name}.json", data_dir)) for name in ("mwp", "eqs"))
    for number, (text, (equation, *_)) in enumerate(zip(texts, equations, strict=True), 1):
        # Its "what percent" answers are 0.35 where ours are 35, and its mixed numbers are ambiguous.
        unfit = re.search(r"percent|\brate\b|discount|\d \(|=", text + equation[3:], re.IGNORECASE)
        if str(number) in reserved or unfit or not text.endswith("?") or (tree := solved_side(equation)) is None:
            continue
        problem = read_problem(re.sub(r"\( (\d+) / (\d+) \)", r"\1/\2", text).replace(" ' ", "'"))
        example = example_of(f"math23k:{number}", problem, tree, float(evaluate(tree)))
        if isinstance(example.solution, Node):
            constants = {leaf.value for leaf in example.solution.leaves() if leaf.span is None}
            if constants <= {1, 2}:  # any other is usually a numeral lost in translation
                yield example
