"""`python -m model.data.coverage > docs/coverage.md`: what the training bank covers."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby

import click

from model.data.bank import training_bank
from model.data.example import Example
from model.symbolic.catalogue import catalogue
from model.symbolic.no_answer import NoAnswer
from model.symbolic.tree import Node


def _steps(example: Example) -> list[Node]:
    return example.solution.steps() if isinstance(example.solution, Node) else []


def _uses(*formulas: str) -> Callable[[Example], bool]:
    return lambda example: any(str(step.variant).split(".")[0] in formulas for step in _steps(example))


def _leaves_a_number_out(example: Example) -> bool:
    used = {leaf.value for step in _steps(example)[-1:] for leaf in step.leaves()}
    return bool(used) and any(
        item.value != 1 and used.isdisjoint(leaf.value for leaf in item.readings) for item in example.problem.quantities
    )


_KINDS: dict[str, Callable[[Example], object]] = {
    "one step": lambda example: len(_steps(example)) == 1,
    "two steps": lambda example: len(_steps(example)) == 2,
    "three steps or more": lambda example: len(_steps(example)) > 2,
    "no numeric answer": lambda example: isinstance(example.solution, NoAnswer),
    "12 words or fewer": lambda example: len(example.problem.text.split()) <= 12,
    "45 words or more": lambda example: len(example.problem.text.split()) >= 45,
    "a number in words": lambda example: any(not re.search(r"\d", item.text) for item in example.problem.quantities),
    "a blank to fill in": lambda example: "___" in example.problem.text,
    "five numbers or more": lambda example: len(example.problem.quantities) >= 5,
    "a number that is not needed": _leaves_a_number_out,
    "a quotient rounded up or down": _uses("groups_needed", "full_groups", "full_share", "round_up", "round_down"),
    "a remainder": _uses("remainder"),
    "a unit conversion": _uses("conversion"),
}


def variant_counts(examples: Sequence[Example]) -> Counter[str | None]:
    return Counter(variant for example in examples for variant in {step.variant for step in _steps(example)})


def coverage_page(examples: Sequence[Example]) -> str:
    files, counts = Counter(example.id.split(":")[0] for example in examples), variant_counts(examples)
    lines = ["# What the bank covers", ""]
    lines += [f"{len(examples):,} training problems. Made with `python -m model.data.coverage > docs/coverage.md`."]
    lines += ["", "## Kinds", "", "| kind | problems |", "|---|---|"]
    lines += [f"| {kind} | {sum(bool(test(example)) for example in examples):,} |" for kind, test in _KINDS.items()]
    lines += ["", "## Grades and subjects", "", "| file | problems |", "|---|---|"]
    lines += [f"| {name} | {count:,} |" for name, count in files.items()]
    lines += ["", "## Formulas", "", "| formula | problems for each unknown |", "|---|---|"]
    for formula, variants in groupby(catalogue().values(), key=lambda variant: variant.formula):
        unknowns = ", ".join(f"{variant.unknown} {counts[variant.id]:,}" for variant in variants)
        lines.append(f"| {formula.names['en']} (`{formula.id}`) | {unknowns} |")
    return "\n".join(lines) + "\n"


@click.command()
def main() -> None:
    """Print the bank's coverage as Markdown."""
    click.echo(coverage_page(training_bank()).encode(), nl=False)


if __name__ == "__main__":
    main()
