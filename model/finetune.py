"""`python -m model.finetune`: learn the stored corrections, and switch to the new model if the guard holds."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click
from tqdm import tqdm

from model.checkpoint_files import read_settings, write_settings
from model.commands import device_option, plain_errors
from model.corrections.correction import Correction
from model.corrections.store import Store, counted
from model.data.example import Example
from model.errors import ExplainerError
from model.shelf import Shelf, digest, shelves
from model.symbolic.arithmetic import evaluate
from model.symbolic.tree import Node

if TYPE_CHECKING:
    from model.tuning import Plan, Progress


class GuardFailed(ExplainerError):
    """The new model was worse on other problems, and was not kept."""


def _example(correction: Correction) -> Example:
    solution = correction.solved
    answer = float(evaluate(solution)) if isinstance(solution, Node) else None
    return Example(correction.lesson, correction.problem, solution, answer)


def _to_learn(store: Store, shelf: Shelf) -> list[Correction]:
    stored = store.corrections().values()
    return [item for item in stored if item.problem.quantities and item.problem.language == shelf.language]


def finetune(store: Store, shelf: Shelf, progress: Progress, device: str = "auto", plan: Plan | None = None) -> str:
    """Say what was done. It always starts from the shipped model, so a deleted correction is forgotten."""
    corrections = _to_learn(store, shelf)
    if not corrections:
        hint = f" To forget what was learnt, use the model {shelf.shipped().name}." if shelf.in_use().base else ""
        return f"There is nothing new to learn: no correction of a problem with numbers is stored.{hint}"
    formulas, base = store.formulas(), digest(shelf.shipped_folder)
    lessons = tuple(sorted([item.lesson for item in corrections] + [formula.id for formula in formulas]))
    with shelf.one_run_at_a_time():
        if twins := [model for model in shelf.models() if (model.base, model.lessons) == (base, lessons)]:
            hint = "" if shelf.in_use() in twins else f" Now using {shelf.use(twins[-1].name).name}."
            return f"There is nothing new to learn: {twins[-1].name} has learnt these corrections.{hint}"
        progress("Loading the model", 0)
        from model.checkpoint import Checkpoint  # torch takes seconds to import, and there may be nothing to do
        from model.tuning import Plan, tune

        plan = plan or Plan()
        checkpoint = Checkpoint.load(shelf.shipped_folder, own_formulas=[formula.equation for formula in formulas])
        report = tune(checkpoint, [*map(_example, corrections)], plan, device, progress)
        if not report.guard_holds:
            raise GuardFailed(
                f"{report}\nThe new model was worse on other problems, so {shelf.in_use().name} stays in use. "
                "Your corrections still apply. Check them for a mistake, or for two that contradict each other."
            )

        def write(folder: Path, name: str) -> None:
            summary = f"{datetime.now():%Y-%m-%d %H:%M}, {counted(len(corrections), 'correction')} on {checkpoint.name}"
            tuning = {"base": base, "lessons": lessons, "summary": summary, "plan": asdict(plan)} | asdict(report)
            checkpoint.name = name
            checkpoint.save(folder)
            write_settings(folder, read_settings(folder) | {"tuning": tuning})

        model = shelf.use(shelf.add(write).name)
    return f"{report}\nThe guard holds. Now using {model.name}."


def finetune_all(store: Store, progress: Progress, device: str = "auto", plan: Plan | None = None) -> str:
    """Each language that has corrections, in turn. One's failure does not hold up the other."""
    waiting = [shelf for shelf in shelves() if _to_learn(store, shelf) or shelf.in_use().base] or [Shelf()]
    outcomes: list[str] = []
    failure: ExplainerError | None = None
    for place, shelf in enumerate(waiting):

        def overall(doing: str, done: float, place: int = place) -> None:
            progress(doing, (place + done) / len(waiting))

        try:
            outcomes.append(finetune(store, shelf, overall, device, plan))
        except ExplainerError as error:
            outcomes.append(str(failure := error))
    if failure:
        raise type(failure)("\n".join(outcomes))
    return "\n".join(outcomes)


@contextmanager
def _progress(as_json: bool) -> Iterator[Progress]:
    if as_json:
        yield lambda doing, done: click.echo(json.dumps({"doing": doing, "done": round(done, 3)}), err=True)
        return
    with tqdm(total=1, bar_format="{percentage:3.0f}%|{bar:30}| {elapsed} {desc}", leave=False, delay=0.01) as bar:

        def show(doing: str, done: float) -> None:
            bar.set_description_str(doing, refresh=False)
            bar.update(done - bar.n)

        yield show


@click.command(context_settings={"show_default": True})
@device_option
@click.option("--json-progress", is_flag=True, help="Report progress as JSON lines on standard error, for a program.")
def main(device: str, json_progress: bool) -> None:
    """Learn the stored corrections. The old model stays in use until the new one has passed its guard."""
    with plain_errors(), _progress(json_progress) as progress:
        outcome = finetune_all(Store(), progress, device)
    click.echo(outcome)


if __name__ == "__main__":
    main()
