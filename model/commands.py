"""What the command lines share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from model.errors import ExplainerError
from model.paths import home

FOLDER = click.Path(file_okay=False, path_type=Path)

device_option = click.option(
    "--device",
    type=click.Choice(["auto", "cuda", "mps", "cpu"]),
    default="auto",
    help="Where the network runs. The default is the first of these that is there.",
)
data_dir_option = click.option(
    "--data-dir",
    type=FOLDER,
    default=lambda: home() / "data",
    help="Where the public data sets are, or are downloaded to.  [default: EXPLAINER_HOME/data]",
)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Show our own errors as their message, without a traceback."""
    try:
        yield
    except ExplainerError as error:
        raise click.ClickException(str(error)) from error
