"""`python -m model.calibrate`: fit a checkpoint's confidence on problems that it was not trained on."""

from collections.abc import Sequence
from pathlib import Path

import click
import torch
from torch.nn.utils.rnn import pad_sequence

from model.checkpoint_files import language_in, read_settings, write_settings
from model.commands import FOLDER, data_dir_option, device_option, plain_errors
from model.confidence import UNCALIBRATED, Evidence, evidence, score
from model.data.example import Example
from model.data.splits import CALIBRATION_BY_LANGUAGE, EVERY_VALIDATION_SET
from model.network.layers import IMPOSSIBLE
from model.ranking import Beam, rank, valued_trees
from model.scoring import beams_of, is_right
from model.solver import Solver

_PULL_TO_UNCALIBRATED = 0.5  # keeps the weight of rare evidence finite
_SMALLEST_SCALE = 0.1

Case = tuple[list[Evidence], int]  # a problem's evidence, and the row that is right


def case_of(example: Example, beam: Beam) -> Case:
    candidates = rank(valued_trees(beam, example.problem), example.problem)
    right = (row for row, candidate in enumerate(candidates) if is_right(candidate.tree, example))
    return evidence(candidates, beam, example.problem), next(right, len(candidates))


def fit_weights(cases: Sequence[Case]) -> Evidence:
    """The weights under which the right rows are likeliest."""
    names = list(dict.fromkeys(name for rows, _ in cases for row in rows for name in row))
    tables = [torch.tensor([[float(row.get(name, 0)) for name in names] for row in rows]) for rows, _ in cases]
    amounts = pad_sequence(tables, batch_first=True).double()  # [problems, rows, names]
    is_padding = torch.arange(amounts.shape[1]) >= torch.tensor([len(table) for table in tables])[:, None]
    right = torch.tensor([row for _, row in cases])
    start = amounts.new_tensor([UNCALIBRATED.get(name, 0) for name in names])
    weights = start.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        scores = (amounts @ weights).masked_fill(is_padding, IMPOSSIBLE)
        total = torch.nn.functional.cross_entropy(scores, right, reduction="sum")
        total = total + _PULL_TO_UNCALIBRATED * (weights - start).square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return {name: round(weight, 3) for name, weight in zip(names, weights.tolist(), strict=True)}


def adjusted(weights: Evidence, before: Sequence[Case], after: Sequence[Case]) -> Evidence:
    """The weights for a network that has been changed, from its cases on the same problems before and after.

    Fitting afresh would tune them to these problems alone. So a scale and an offset for "none" are fitted on each
    side, and only their difference is applied.
    """

    def scale_and_offset(cases: Sequence[Case]) -> tuple[float, float]:
        def reduced(row: Evidence) -> Evidence:
            return {"log_probability": score(row, weights), "none": row.get("none", 0)}  # which starts from 1

        fitted = fit_weights([([*map(reduced, rows)], right) for rows, right in cases])
        return max(fitted["log_probability"], _SMALLEST_SCALE), fitted["none"]

    (old_scale, old_offset), (scale, offset) = map(scale_and_offset, (before, after))
    scaled = {name: weight * scale / old_scale for name, weight in weights.items()}
    scaled["none"] = scaled.get("none", 0) + (offset - old_offset) / old_scale
    return {name: round(weight, 3) for name, weight in scaled.items()}


def calibrate(folder: Path, sets: Sequence[str], data_dir: Path, device: str = "auto") -> Evidence:
    """Fit the weights on some validation sets, and store them in the checkpoint."""
    examples = [example for name in sets for example in EVERY_VALIDATION_SET[name](data_dir)]
    beams = beams_of(Solver.load(folder, device), examples, "calibrating")
    weights = fit_weights([case_of(example, beam) for example, beam in beams])
    write_settings(folder, read_settings(folder) | {"calibration": {"sets": list(sets), "weights": weights}})
    return weights


@click.command(context_settings={"show_default": True})
@click.option("--checkpoint", type=FOLDER, required=True, help="Its config.json is rewritten.")
@click.option(
    "--set",
    "sets",
    type=click.Choice(list(EVERY_VALIDATION_SET)),
    multiple=True,
    help="A set to fit on. Give it once for each. The default is its language's, less the classroom sets.",
)
@data_dir_option
@device_option
def main(checkpoint: Path, sets: tuple[str, ...], data_dir: Path, device: str) -> None:
    """Fit the weights that turn the network's probabilities into confidence."""
    with plain_errors():
        sets = sets or CALIBRATION_BY_LANGUAGE[language_in(checkpoint)]
        for name, weight in calibrate(checkpoint, sets, data_dir, device).items():
            click.echo(f"{name:22}{weight:7.3f}")


if __name__ == "__main__":
    main()
