"""`python -m model.train`: train a checkpoint, go on from one, or repeat the runs that made one."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import click
from accelerate.utils import set_seed

from model.calibrate import calibrate
from model.checkpoint import Checkpoint
from model.checkpoint_files import language_in, read_settings
from model.commands import FOLDER, data_dir_option, device_option, plain_errors
from model.data.bank import training_bank
from model.data.example import Example
from model.data.splits import PUBLIC_TRAINING_SETS, public_training
from model.errors import InputError
from model.hardware import choose_device
from model.network.config import ABLATIONS, ENCODERS, GUIDES, Config
from model.network.network import Network
from model.network.transfer import borrow_decoder
from model.paths import CHECKPOINTS
from model.pretrained import fetch_encoder
from model.training import accelerator_for, fit, plan_batches

_HARDEST = 500


@dataclass(frozen=True)
class Recipe:
    """One training run."""

    # By source: a public data set, or a pattern for the names of the bank's files.
    passes: dict[str, float] = field(default_factory=lambda: {"batch*": 2, "mawps": 2, "gsm8k": 0.5})
    learning_rate: float = 1e-3
    cool_down: float = 1.0  # the share of the run over which the learning rate falls to zero
    batch_size: int = 16
    seed: int = 0
    decoder_from: str | None = None  # a new network's decoder starts from this language's shipped one
    self_label_from: float = 1.0  # the confidence from which the network's own labelling of a bare tree is its label


def _list_hardest(losses: dict[str, float], sources: list[tuple[list[Example], float]], path: Path) -> None:
    """The problems with the highest loss, which is where wrong labels gather."""
    seen = [example for examples, _ in sources for example in examples if example.id in losses]
    hardest = sorted(seen, key=lambda example: -losses[example.id])[:_HARDEST]
    lines = (f"{losses[item.id]:.1f}\t{item.id}\t{' '.join(item.problem.text.split())}\n" for item in hardest)
    path.write_text("".join(lines), "utf-8")


def _sources(recipe: Recipe, language: str, data_dir: Path) -> list[tuple[list[Example], float]]:
    sources = []
    for name, passes in recipe.passes.items():
        examples = public_training(name, data_dir) if name in PUBLIC_TRAINING_SETS else training_bank(name, language)
        if not examples:
            raise InputError(f"{name} is neither a public data set nor a pattern that matches a file of the bank.")
        click.echo(f"{name}: {len(examples):,} problems × {passes:g}", err=True)
        sources.append((examples, passes))
    if not any(round(len(examples) * passes) for examples, passes in sources):
        raise InputError("There is nothing to train on. Check --passes.")
    return sources


def _new_checkpoint(name: str, config: Config, recipe: Recipe) -> Checkpoint:
    network = Network(config, fetch_encoder(config.encoder))
    network.study_formulas()
    if recipe.decoder_from:
        borrow_decoder(network, Checkpoint.load(CHECKPOINTS / recipe.decoder_from).network)
    return Checkpoint(name, network)


def train(recipe: Recipe, start: Config | Path, out: Path, data_dir: Path, device: str = "auto") -> None:
    """Run a recipe on a new network, or on the checkpoint in `start`, and save the result in `out`."""
    set_seed(recipe.seed)
    language = language_in(start) if isinstance(start, Path) else start.language
    accelerator = accelerator_for(choose_device(device))
    with accelerator.local_main_process_first():  # one process downloads for all
        sources = _sources(recipe, language, data_dir)
        checkpoint = Checkpoint.load(start) if isinstance(start, Path) else _new_checkpoint(out.name, start, recipe)
    batches = plan_batches(sources, recipe.batch_size, recipe.seed, checkpoint.network.encoder.token_count)
    recipes = [*checkpoint.recipes, asdict(recipe)]
    # Named after the run, so that only the same run can resume from it.
    run = json.dumps([asdict(checkpoint.network.config), recipes, len(batches)])
    state_file = out / f"progress-{hashlib.sha256(run.encode()).hexdigest()[:12]}.pt"
    out.mkdir(parents=True, exist_ok=True)
    losses = fit(
        checkpoint.network,
        batches,
        recipe.learning_rate,
        choose_device(device),
        recipe.seed,
        state_file,
        recipe.cool_down,
        sure_from=recipe.self_label_from,
    )
    if accelerator.is_main_process:
        Checkpoint(out.name, checkpoint.network, recipes).save(out)
        _list_hardest(losses, sources, out / "hardest.tsv")
        state_file.unlink(missing_ok=True)
    accelerator.wait_for_everyone()


def _recipes_in(folder: Path) -> list[Recipe]:
    return [Recipe(**recipe) for recipe in read_settings(folder)["recipes"]]


def repeat(original: Path, out: Path, data_dir: Path, device: str = "auto") -> None:
    """Run every recipe that `original` records, from scratch, then its calibration. Finished runs are kept."""
    settings = read_settings(original)
    start: Config | Path = Config(**settings["network"])
    for number, recipe in enumerate(settings["recipes"], 1):
        folder = out if number == len(settings["recipes"]) else out / f"run-{number}"
        if not (folder / "config.json").exists() or _recipes_in(folder) != _recipes_in(original)[:number]:
            train(Recipe(**recipe), start, folder, data_dir, device)
        start = folder
    if (sets := settings["calibration"]["sets"]) and accelerator_for(choose_device(device)).is_main_process:
        calibrate(out, sets, data_dir, device)


@click.command(context_settings={"show_default": True})
@click.option("--out", type=FOLDER, default="runs/en", help="The new checkpoint's folder, which also names it.")
@click.option("--start", type=FOLDER, help="Go on from this checkpoint, with its encoder and guide.")
@click.option("--repeat", "original", type=FOLDER, help="Repeat all the runs that made this checkpoint.")
@click.option(
    "--passes",
    type=(str, click.FloatRange(min=0)),
    multiple=True,
    default=list(Recipe().passes.items()),
    metavar="SOURCE PASSES",
    help=f"Give it once for each source: {', '.join(PUBLIC_TRAINING_SETS)}, or a pattern for the bank's file names.",
)
@click.option("--learning-rate", type=click.FloatRange(min=0), default=Recipe.learning_rate)
@click.option(
    "--cool-down",
    type=click.FloatRange(0, 1, min_open=True),
    default=Recipe.cool_down,
    help="The share of the run, at its end, over which the learning rate falls to zero.",
)
@click.option("--batch-size", type=click.IntRange(min=1), default=Recipe.batch_size)
@click.option("--seed", type=click.IntRange(0, 2**31), default=Recipe.seed)
@click.option(
    "--self-label-from",
    type=click.FloatRange(0.5, 1),
    default=Recipe.self_label_from,
    help="An unlabelled tree takes the network's labelling where it is this sure. Else all that fit are summed.",
)
@click.option("--language", type=click.Choice(list(ENCODERS)), default=Config.language, help="Of a new network.")
@click.option("--encoder", help="A Hugging Face name, or a folder.  [default: the language's]")
@click.option(
    "--decoder-from", type=click.Choice(list(ENCODERS)), help="Start a new decoder from this language's shipped one."
)
@click.option("--guide", type=click.Choice(GUIDES), default=Config.guide)
@click.option("--without", type=click.Choice(ABLATIONS), multiple=True, help="A part of FOMAS to leave out.")
@click.option("--formula-loss-weight", default=Config.formula_loss_weight, help="FOMAS's α, and InterSolver's λ.")
@click.option("--goal-attention-weight", default=Config.goal_attention_weight, help="FOMAS's β.")
@click.option("--goal-match", is_flag=True, help="FOMAS also selects a formula by its product with the goal.")
@data_dir_option
@device_option
def main(
    out: Path,
    start: Path | None,
    original: Path | None,
    language: str,
    encoder: str | None,
    guide: str,
    data_dir: Path,
    device: str,
    **recipe: Any,
) -> None:
    """Train the solver. A run that was stopped resumes when the same command is given again."""
    with plain_errors():
        if original:
            repeat(original, out, data_dir, device)
        else:
            recipe["passes"] = dict(recipe["passes"])
            switches: dict[str, Any] = dict.fromkeys(recipe.pop("without"), False)
            for name in ("formula_loss_weight", "goal_attention_weight", "goal_match"):
                switches[name] = recipe.pop(name)
            config = Config(encoder=encoder or ENCODERS[language], language=language, guide=guide, **switches)
            train(Recipe(**recipe), start or config, out, data_dir, device)
    click.echo(f"Saved {out}. Next: python -m model.calibrate --checkpoint {out}, then model.evaluate.", err=True)


if __name__ == "__main__":
    main()
