"""`python -m model.evaluate`: score a checkpoint on the validation and test sets."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from model.commands import FOLDER, data_dir_option, device_option, plain_errors
from model.data.splits import (
    CALIBRATION_BY_LANGUAGE,
    EVERY_VALIDATION_SET,
    TEST_SETS,
    TOPIC_SETS,
    VALIDATION_BY_LANGUAGE,
)
from model.paths import CHECKPOINTS
from model.report import draw_reliability, grouped, steps_label, table
from model.scoring import Outcome, outcomes
from model.solver import Solver

SETS = EVERY_VALIDATION_SET | TEST_SETS


def _tables(scored: dict[str, list[Outcome]]) -> str:
    tables = [table("set", scored)]
    for name in filter(scored.get, TOPIC_SETS):
        tables.append(table(f"{name}, topic", grouped(scored[name], lambda item: item.topic)))
        tables.append(table(f"{name}, steps", grouped(scored[name], steps_label)))
    return "\n".join(tables)


@click.command(context_settings={"show_default": True})
@click.option("--checkpoint", type=FOLDER, default=CHECKPOINTS / "en", show_default="the shipped English one")
@click.option(
    "--set",
    "names",
    type=click.Choice(list(SETS)),
    multiple=True,
    help="A set to score. Give it once for each. The default is its language's validation sets.",
)
@click.option(
    "--keys",
    type=click.Choice([*SETS, "none"]),
    show_default="its language's classroom set",
    help="The set that is also solved with right and with wrong answer keys, which is slow.",
)
@click.option("--out", type=FOLDER, default="runs/evaluation", help="For reliability.png and outcomes.jsonl.")
@data_dir_option
@device_option
def main(checkpoint: Path, names: tuple[str, ...], keys: str | None, out: Path, data_dir: Path, device: str) -> None:
    """Print percentages by set, topic and number of steps, each with its 95% interval."""
    with plain_errors():
        solver = Solver.load(checkpoint, device)
        names = names or tuple(VALIDATION_BY_LANGUAGE[solver.language])
        keys, fitted_on = keys or f"classroom_{solver.language}", CALIBRATION_BY_LANGUAGE[solver.language]
        sets = {name: list(SETS[name](data_dir)) for name in names}
        scored = {name: list(outcomes(solver, examples, name, name == keys)) for name, examples in sets.items()}
    click.echo(_tables(scored).encode())  # as UTF-8: a Windows pipe may have no dash otherwise
    out.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps({"set": name} | asdict(item)) + "\n" for name, items in scored.items() for item in items)
    (out / "outcomes.jsonl").write_text("".join(lines), "utf-8")
    by_use: dict[str, list[Outcome]] = {}
    for name, items in scored.items():
        use = "test sets" if name in TEST_SETS else "calibration sets" if name in fitted_on else "classroom sets"
        by_use.setdefault(use, []).extend(items)
    draw_reliability(by_use, out / "reliability.png")
    click.echo(f"The reliability plot and each problem's outcome are in {out}.", err=True)


if __name__ == "__main__":
    main()
