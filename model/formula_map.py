"""`python -m model.formula_map`: lay a checkpoint's learnt formula vectors out on a plane, with t-SNE."""

import json
from pathlib import Path

import click

from model.commands import FOLDER, plain_errors
from model.errors import InputError
from model.shelf import digest

_FILE = "formula_map.json"


def read_map(folder: Path) -> dict[str, tuple[float, float]]:
    """Each variant's place, from 0 to 1. Empty where the map is missing, or is that of other weights."""
    stored = json.loads((folder / _FILE).read_text("utf-8")) if (folder / _FILE).exists() else {}
    return stored["places"] if stored.get("weights") == digest(folder) else {}


def write_map(folder: Path) -> None:
    """Of FOMAS's knowledge system, as in its paper; without that guide, of InterSolver's formula vectors."""
    from model.checkpoint import Checkpoint  # the app reads maps without torch or scikit-learn

    try:
        from sklearn.manifold import TSNE
    except ImportError:
        raise InputError("Drawing the map needs scikit-learn: pip install scikit-learn") from None
    network = Checkpoint.load(folder).network
    tables = network.decoder.tables()
    if (vectors := tables.formula_texts if tables.formula_trees is None else tables.formula_trees) is None:
        raise InputError("This checkpoint has no formula guide, and so no formula vectors.")
    points = TSNE(perplexity=15, metric="cosine", random_state=0).fit_transform(vectors.detach().numpy()).astype(float)
    points = ((points - points.min(0)) / (points.max(0) - points.min(0))).round(3).tolist()
    places = {variant.id: point for variant, point in zip(network.actions.variants, points, strict=True)}
    (folder / _FILE).write_text(json.dumps({"weights": digest(folder), "places": places}) + "\n", "utf-8")


@click.command()
@click.option("--checkpoint", type=FOLDER, required=True, help=f"{_FILE} is written into it.")
def main(checkpoint: Path) -> None:
    """Make the map that the app's Formulas tab shows."""
    with plain_errors():
        write_map(checkpoint)


if __name__ == "__main__":
    main()
