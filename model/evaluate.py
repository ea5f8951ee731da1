"""`python -m model.evaluate`: score a checkpoint on the validation and test sets."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import click
from tqdm import tqdm

from model.commands import FOLDER, data_dir_option, device_option, plain_errors
from model.data.example import Example
from model.data.splits import TEST_SETS, VALIDATION_SETS
from model.paths import CHECKPOINTS
from model.solver import Solver
from model.symbolic.answer import answer_of
from model.symbolic.arithmetic import evaluate, same_value
from model.symbolic.catalogue import variant_of
from model.symbolic.labels import solution_text
from model.symbolic.measures import Measures
from model.symbolic.printing import to_text
from model.symbolic.tree import Node

SETS = VALIDATION_SETS | TEST_SETS
_BATCH_SIZE = 16
_TOLERANCE = 1e-4  # the data sets' answers are rounded


@dataclass(frozen=True)
class Outcome:
    id: str
    topic: str
    status: str
    confidence: float
    solution: str | None
    right: bool
    formula_right: bool | None  # None unless the answer is right and the set says which formula to expect


def names_right_formula(tree: Node, example: Example) -> bool | None:
    """Against keywords: some step's formula has one. Against labels: the same set of formulas."""
    variants = [variant_of(step) for step in tree.steps()]
    if example.formula_keywords:
        return any(keyword in variant.wording().lower() for variant in variants for keyword in example.formula_keywords)
    if isinstance(example.solution, Node) and example.solution.variant:
        return {item.formula for item in variants} == {variant_of(step).formula for step in example.solution.steps()}
    return None


def outcomes(solver: Solver, examples: Sequence[Example], name: str = "") -> Iterator[Outcome]:
    by_length = sorted(examples, key=lambda example: len(example.problem.encoder_text))
    for start in tqdm(range(0, len(by_length), _BATCH_SIZE), name, unit="batch", leave=False):
        batch = by_length[start : start + _BATCH_SIZE]
        for example, beam in zip(batch, solver.beams([example.problem for example in batch]), strict=True):
            result = solver.judge(example.problem, beam)
            right, written, formula_right = example.answer is None and result.tree is None, None, None
            if tree := result.tree:
                values = evaluate(tree), answer_of(Measures(tree, example.problem)).value
                right = example.answer is not None and any(
                    same_value(value, example.answer, _TOLERANCE) for value in values
                )
                written = solution_text(tree) if tree.variant else to_text(tree)
                formula_right = names_right_formula(tree, example) if right else None
            yield Outcome(example.id, example.topic, result.status, result.confidence, written, right, formula_right)


def share(flags: Sequence[bool]) -> str:
    """A percentage with its 95% Wilson interval."""
    if not (count := len(flags)):
        return "–"
    rate, z = sum(flags) / count, 1.96
    middle = (rate + z**2 / (2 * count)) / (1 + z**2 / count)
    margin = z * math.sqrt(rate * (1 - rate) / count + z**2 / (4 * count**2)) / (1 + z**2 / count)
    return f"{100 * rate:.1f} ({100 * max(0, middle - margin):.0f}–{100 * (middle + margin):.0f})"


def table_row(name: str, scored: Sequence[Outcome]) -> str:
    columns = (
        [item.right for item in scored],
        [item.formula_right for item in scored if item.formula_right is not None],
        [item.status == "confident" for item in scored],
        [item.right for item in scored if item.status == "confident"],
    )
    return f"| {name} | {len(scored)} | {' | '.join(map(share, columns))} |"


@click.command(context_settings={"show_default": True})
@click.option("--checkpoint", type=FOLDER, default=CHECKPOINTS / "en", show_default="the shipped one")
@click.option(
    "--set",
    "names",
    type=click.Choice(list(SETS)),
    multiple=True,
    default=list(VALIDATION_SETS),
    help="A set to score. Give it once for each. The default is all the validation sets.",
)
@click.option(
    "--details",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write each problem's outcome here, as JSON Lines.",
)
@data_dir_option
@device_option
def main(checkpoint: Path, names: tuple[str, ...], details: Path | None, data_dir: Path, device: str) -> None:
    """Print a table of percentages, each with its 95% interval."""
    everything: list[Outcome] = []
    with plain_errors():
        solver = Solver.load(checkpoint, device)
        click.echo("| set | problems | right | right formula | confident | right when confident |\n" + "|---" * 6 + "|")
        for name in names:
            scored = list(outcomes(solver, list(SETS[name](data_dir)), name))
            click.echo(table_row(name, scored))
            everything += scored
    if details:
        details.write_text("".join(json.dumps(asdict(item)) + "\n" for item in everything), "utf-8")


if __name__ == "__main__":
    main()
