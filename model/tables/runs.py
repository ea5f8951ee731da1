"""Trains the tables' networks, and keeps each finished run's counts so that a stopped table goes on."""

import hashlib
import json
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import click
from accelerate.utils import set_seed

from model.checkpoint import Checkpoint
from model.data.example import Example
from model.errors import InputError
from model.hardware import choose_device
from model.network.config import Config
from model.network.network import Network
from model.pretrained import fetch_encoder
from model.solver import Solver
from model.symbolic.tree import Node
from model.tables.figures import Figures, accuracy, fomas_counts
from model.tables.labelled import PLAIN, listed_formulas, mawps_f
from model.training import fit, plan_batches

_VALIDATION_SHARE = 1 / 12
_INTERSOLVER_LAMBDA = 0.1
_FOMAS_ALPHA = {"en": 1.0, "zh": 0.5}  # on MAWPS-F the paper's 0.05 validates worse in a run this short


@dataclass(frozen=True)
class Budget:
    encoder: str
    passes: float
    learning_rate: float = 1e-3
    batch_size: int = 16
    seed: int = 0


class Table:
    """A JSON file of figures, written after every run."""

    def __init__(self, path: Path, settings: Figures) -> None:
        self.path, self.content = path, {"settings": settings, "figures": {}, "runs": {}}
        if path.exists():
            self.content = json.loads(path.read_text("utf-8"))
            if self.content["settings"] != settings:
                raise InputError(f"{path} was made with other settings. Delete it, or give another --out.")

    @property
    def runs(self) -> dict[str, Figures]:
        return self.content["runs"]

    def run(self, name: str, work: Callable[[], Figures]) -> Figures:
        if name not in self.runs:
            click.echo(name, err=True)
            started = time.monotonic()
            self.runs[name] = work() | {"minutes": round((time.monotonic() - started) / 60, 1)}
            self.write(self.content["figures"])
        return self.runs[name]

    def write(self, figures: Figures) -> None:
        self.content["figures"] = figures
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text(json.dumps(self.content, indent=1) + "\n", "utf-8")


def trained(config: Config, examples: Sequence[Example | None], budget: Budget, scratch: Path, device: str) -> Solver:
    """From the pretrained encoder alone. The learning rate falls to zero, and the last weights are the ones used."""
    set_seed(budget.seed)
    network = Network(config, fetch_encoder(config.encoder))
    network.study_formulas()
    usable = [example for example in examples if example and isinstance(example.solution, Node)]
    batches = plan_batches([(usable, budget.passes)], budget.batch_size, budget.seed, network.encoder.token_count)
    run = json.dumps([asdict(config), asdict(budget), [example.id for example in usable]])
    scratch.mkdir(parents=True, exist_ok=True)
    state_file = scratch / f"progress-{hashlib.sha256(run.encode()).hexdigest()[:12]}.pt"
    fit(network, batches, budget.learning_rate, choose_device(device), budget.seed, state_file)
    state_file.unlink(missing_ok=True)
    return Solver(Checkpoint("table", network), device)


def as_in_the_papers(data_set: str, guide: str, budget: Budget) -> Config:
    """Without our own role head. On MAWPS-F, with that list's formulas alone."""
    formulas = sorted({*listed_formulas(data_set), *PLAIN}) if data_set == "mawps_f" else ()
    language = "en" if data_set == "mawps_f" else "zh"
    weight = _INTERSOLVER_LAMBDA if guide == "intersolver" else _FOMAS_ALPHA[language]
    return Config(budget.encoder, language, guide, roles=False, formula_loss_weight=weight, formulas=formulas)


def with_goal_match(budget: Budget) -> Config:
    """FOMAS for MAWPS-F with our one addition, which lets it learn with the paper's own α."""
    return replace(as_in_the_papers("mawps_f", "fomas", budget), goal_match=True, formula_loss_weight=0.05)


def mawps_f_run(config: Config, fold: int, budget: Budget, data_dir: Path, scratch: Path, device: str) -> Figures:
    """Trained on the fold alone, less a validation split that is the same for every run."""
    examples = [item.example for item in mawps_f(fold, "train", data_dir)]
    random.Random(fold).shuffle(examples)
    cut = round(len(examples) * _VALIDATION_SHARE)
    solver = trained(config, examples[cut:], budget, scratch, device)
    tested = fomas_counts(solver, list(mawps_f(fold, "dev", data_dir)), "mawps_f")
    return {"validation": accuracy(solver, examples[:cut])} | tested
