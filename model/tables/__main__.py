"""`python -m model.tables`: one command for each of the papers' tables."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from model.commands import FOLDER, data_dir_option, device_option, plain_errors
from model.data import chinese
from model.data.example import Example
from model.data.splits import public_training
from model.network.config import ABLATIONS, ENCODERS
from model.shelf import digest
from model.solver import Solver
from model.tables import labelled
from model.tables.figures import Figures, accuracy, fomas_counts, fomas_figures, intermwp_figures
from model.tables.measures import chance_of_such_a_gap
from model.tables.runs import Budget, Table, as_in_the_papers, mawps_f_run, trained, with_goal_match

_GUIDES = ("none", "intersolver", "fomas")
_MATCHED = "fomas with goal match"
_ENGLISH = Budget("FacebookAI/roberta-base", passes=3)
_CHINESE = Budget(ENCODERS["zh"], passes=10, batch_size=24)
Command = Callable[..., None]


@click.group(context_settings={"show_default": True})
def main() -> None:
    """Train and score as the papers do, and write the figures as JSON. A stopped command goes on where it was."""


def _table_command(name: str, budget: Budget) -> Callable[[Command], click.Command]:
    options = [
        click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=f"runs/tables/{name}.json"),
        click.option("--encoder", default=budget.encoder, help="A Hugging Face name, or a folder."),
        click.option("--passes", type=click.FloatRange(0, min_open=True), default=budget.passes),
        click.option("--learning-rate", type=click.FloatRange(0), default=budget.learning_rate),
        click.option("--batch-size", type=click.IntRange(1), default=budget.batch_size),
        click.option("--seed", type=click.IntRange(0, 2**31), default=budget.seed),
        data_dir_option,
        device_option,
    ]

    def add(command: Command) -> click.Command:
        for option in reversed(options):
            command = option(command)
        return main.command(name)(command)

    return add


def _finish(table: Table, figures: Figures) -> None:
    table.write(figures)
    click.echo(json.dumps(figures, indent=1))


def _against(runs: list[Figures], reference: list[Figures]) -> Figures:
    ours, theirs = ("".join(run["outcomes"] for run in side) for side in (runs, reference))
    return fomas_figures(runs) | {"p": round(chance_of_such_a_gap(ours, theirs), 3)}


@_table_command("mawps-f", _ENGLISH)
@click.option("--fold", "folds", type=click.IntRange(0, 4), multiple=True, default=tuple(range(5)))
def mawps_f(out: Path, folds: tuple[int, ...], data_dir: Path, device: str, **settings: Any) -> None:
    """The baseline, InterSolver, and FOMAS without and with our goal match. `p` is against the baseline."""
    budget = Budget(**settings)
    configs = {guide: as_in_the_papers("mawps_f", guide, budget) for guide in _GUIDES}
    configs[_MATCHED] = with_goal_match(budget)
    runs = {name: list[Figures]() for name in configs}
    with plain_errors():
        table = Table(out, asdict(budget))
        for fold in folds:
            for name, config in configs.items():
                work = partial(mawps_f_run, config, fold, budget, data_dir, out.parent, device)
                runs[name].append(table.run(f"{name}, fold {fold}", work))
        _finish(table, {"folds": folds} | {name: _against(runs[name], runs["none"]) for name in runs})


@_table_command("ablations", _ENGLISH)
@click.option("--fold", type=click.IntRange(0, 4), default=0)
def ablations(out: Path, fold: int, data_dir: Path, device: str, **settings: Any) -> None:
    """FOMAS with our goal match, less each of its five parts, on one fold of MAWPS-F. `p` is against the whole."""
    budget, runs = Budget(**settings), {}
    whole = with_goal_match(budget)
    switches: dict[str, dict[str, Any]] = {_MATCHED: {}}
    switches |= {f"without {part}": {part: False} for part in ABLATIONS}
    with plain_errors():
        table = Table(out, asdict(budget))
        for name, switch in switches.items():
            work = partial(mawps_f_run, replace(whole, **switch), fold, budget, data_dir, out.parent, device)
            runs[name] = table.run(f"{name}, fold {fold}", work)
        _finish(table, {name: _against([run], [runs[_MATCHED]]) for name, run in runs.items()})


def _chinese_training(data_set: str, data_dir: Path, is_whole: bool) -> list[Example | None]:
    if is_whole:
        return [item.example for item in getattr(labelled, data_set)(data_dir, labelled.FULL_SPLITS[data_set])]
    return [*public_training("math23k", data_dir), *public_training("intermwp", data_dir)]


def _chinese_validation(data_set: str, data_dir: Path, is_whole: bool) -> list[Example | None]:
    if is_whole and data_set == "intermwp":  # its training split holds some of Math23K's validation problems
        return [item.example for item in labelled.intermwp(data_dir, "intermwp/valid.json")]
    return [*chinese.math23k_validation(data_dir)]


def _chinese_table(data_set: str, guide: str, score: Callable[[Solver, Path], Figures]) -> Command:
    @click.option("--guide", type=click.Choice(_GUIDES), default=guide)
    @click.option("--checkpoint", type=FOLDER, help="Score this one, such as checkpoints/zh, and train nothing.")
    def command(out: Path, guide: str, checkpoint: Path | None, data_dir: Path, device: str, **settings: Any) -> None:
        budget = Budget(**settings)
        is_whole = not checkpoint and (data_dir / labelled.FULL_SPLITS[data_set]).exists()

        def work() -> Figures:
            if checkpoint:
                solver = Solver.load(checkpoint, device)
            else:
                examples = _chinese_training(data_set, data_dir, is_whole)
                solver = trained(as_in_the_papers(data_set, guide, budget), examples, budget, out.parent, device)
            validation = accuracy(solver, _chinese_validation(data_set, data_dir, is_whole))
            return {"validation": validation} | score(solver, data_dir)

        with plain_errors():
            if checkpoint:
                table, name = Table(out, {"weights": digest(checkpoint)}), checkpoint.name
            else:
                table, name = Table(out, asdict(budget) | {"labelled_training_split": is_whole}), guide
            table.run(name, work)
            _finish(table, {name: run["figures"] for name, run in table.runs.items()})

    command.__doc__ = f"Its test split. Trains on {labelled.FULL_SPLITS[data_set]} if that is in --data-dir."
    return command


def _on_math23k_f(solver: Solver, data_dir: Path) -> Figures:
    counts = fomas_counts(solver, list(labelled.math23k_f(data_dir)), "math23k_f")
    return counts | {"figures": fomas_figures([counts])}


def _on_intermwp(solver: Solver, data_dir: Path) -> Figures:
    return {"figures": intermwp_figures(solver, list(labelled.intermwp(data_dir)))}


_table_command("math23k-f", _CHINESE)(_chinese_table("math23k_f", "fomas", _on_math23k_f))
_table_command("intermwp", _CHINESE)(_chinese_table("intermwp", "intersolver", _on_intermwp))

if __name__ == "__main__":
    main()
