"""Scores a network on a labelled test set, and adds the counts up to the papers' figures."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from model.data.example import Example
from model.scoring import TOLERANCE, beams_of
from model.solver import Solver
from model.symbolic.arithmetic import evaluate, same_value
from model.symbolic.tree import Node
from model.tables import measures
from model.tables.labelled import CATEGORIES, Labelled, listed_formulas

Figures = dict[str, Any]
_LED_TOGETHER = 16


def percent(part: float, whole: float) -> float | None:
    return round(100 * part / whole, 2) if whole else None


def _solved(solver: Solver, examples: Sequence[Example | None]) -> list[tuple[Node | None, bool]]:
    """Each problem's tree, and whether its value is right."""
    trees = {
        example.id: measures.likeliest(beam) for example, beam in beams_of(solver, [*filter(None, examples)], "scoring")
    }

    def judged(example: Example | None) -> tuple[Node | None, bool]:
        if not (example and (tree := trees[example.id])) or example.answer is None:
            return None, False
        return measures.as_a_share(tree, example.problem), same_value(evaluate(tree), example.answer, TOLERANCE)

    return [*map(judged, examples)]


def accuracy(solver: Solver, examples: Sequence[Example | None]) -> float | None:
    return percent(sum(is_right for _, is_right in _solved(solver, examples)), len(examples))


def _led_down(solver: Solver, problems: Sequence[Labelled]) -> Iterator[tuple[Node, Node]]:
    """Each gold tree that is one of ours, with the network's likeliest labelling of it."""

    def unlabelled(node: Node) -> Node:
        return Node(node.op, tuple(map(unlabelled, node.children))) if node.children else node

    usable = [
        (item.solutions[0], item.example.problem, unlabelled(item.example.solution))
        for item in problems
        if item.solutions and item.example and isinstance(item.example.solution, Node)
    ]
    for start in range(0, len(usable), _LED_TOGETHER):
        golds, texts, targets = zip(*usable[start : start + _LED_TOGETHER], strict=True)
        for gold, beam in zip(golds, solver.beams(texts, targets=targets), strict=True):
            if isinstance(tree := beam.solutions[0][0], Node):
                yield gold, tree


def fomas_counts(solver: Solver, problems: Sequence[Labelled], data_set: str) -> Figures:
    listed, solved = listed_formulas(data_set), _solved(solver, [item.example for item in problems])
    counts = Counter({"missed_at_a_formula": 0})
    for item, (tree, is_right) in zip(problems, solved, strict=True):
        if tree and item.solutions and not is_right:
            miss = measures.first_miss(measures.in_their_terms(item.solutions[0]), measures.in_their_terms(tree))
            counts["missed_at_a_formula"] += bool(miss and listed.intersection(miss.formulas))
    for gold, ours in _led_down(solver, problems) if solver.network.actions.with_formulas else ():
        counts.update(measures.selection_counts(gold, ours, listed), trees=1)
    return {"outcomes": "".join(str(int(is_right)) for _, is_right in solved), "counts": dict(counts)}


def fomas_figures(runs: Sequence[Figures]) -> Figures:
    """Of one run, or of several folds together."""
    outcomes = "".join(run["outcomes"] for run in runs)
    counts = sum((Counter(run["counts"]) for run in runs), Counter[str]())
    return {
        "problems": len(outcomes),
        "answers": percent(outcomes.count("1"), len(outcomes)),
        "selection_trees": counts["trees"],
        "selection_accuracy": percent(counts["nodes"] - counts["wrong"], counts["nodes"]),
        "selection_precision": percent(counts["found"], counts["named"]),
        "selection_recall": percent(counts["found"], counts["labelled"]),
        "pif": percent(counts["missed_at_a_formula"], outcomes.count("0")),
    }


def intermwp_figures(solver: Solver, problems: Sequence[Labelled]) -> Figures:
    listed, solved = listed_formulas("intermwp"), _solved(solver, [item.example for item in problems])
    scored = [
        (item.categories, is_right, measures.logic_share(item.solutions, tree, listed) if tree else None)
        for item, (tree, is_right) in zip(problems, solved, strict=True)
    ]

    def figures(category: str | None) -> Figures:
        rows = [(is_right, share) for categories, is_right, share in scored if category in (None, *categories)]
        return {
            "problems": len(rows),
            "value_accuracy": percent(sum(is_right for is_right, _ in rows), len(rows)),
            "formula_accuracy": percent(sum(share is not None for _, share in rows), len(rows)),
            "logic_accuracy": percent(sum(share == 1 for _, share in rows), len(rows)),
            "logic_score": percent(sum(share or 0 for _, share in rows), len(rows)),
        }

    return {"all": figures(None)} | {category: figures(category) for category in CATEGORIES}
