"""`explainer publish`, and what `explainer solve --file` shares with it."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click
from tqdm import tqdm

from explainer.engine import Engine
from model.commands import device_option, plain_errors

if TYPE_CHECKING:
    from explainer.worksheets.sheet import Sheet

FILE = click.Path(dir_okay=False, path_type=Path)


def read_with_warnings(file: Path) -> Sheet:
    from explainer.worksheets.files import read_file

    sheet = read_file(file)
    for warning in (*sheet.warnings, *(f"Left out: {printable(line)[:100]}" for line in sheet.left_out[:20])):
        click.echo(warning, err=True)
    return sheet


def printable(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


@click.command(context_settings={"show_default": True})
@click.option("--file", type=FILE, required=True, help="The worksheet.")
@click.option("--address", default="http://127.0.0.1:7860", help="Where the app is, for the links that are printed.")
@device_option
def publish(file: Path, address: str, device: str) -> None:
    """Solve a worksheet, and print its student links. Unsure problems wait for your approval in the app."""
    from explainer.lessons.store import Lessons
    from explainer.worksheets.solving import solve_waiting
    from explainer.worksheets.store import Worksheets

    with plain_errors():
        sheet, store = read_with_warnings(file), Worksheets()
        worksheet = store.add(sheet)
        with tqdm(total=len(sheet.items), unit="problem", leave=False, disable=not sys.stderr.isatty()) as bar:
            for count in solve_waiting(worksheet, store, Engine(device)):
                bar.update(count)
        rows = store.rows(worksheet)
        for row in rows:
            if row.outcome and not row.for_students:
                click.echo(
                    printable(f"Not published: problem {row.label} is {row.state}. {row.outcome.message}"), err=True
                )
        link = f"{address.rstrip('/')}/s/{Lessons().publish(worksheet, rows)}"
    ready = [row for row in rows if row.for_students]
    lines = [f"{link}/{row.id}\t{printable(row.label)}. {printable(row.item.text)[:60]}" for row in ready]
    click.echo("\n".join([link, *(lines if len(ready) > 1 else [])]).encode())
    click.echo("The links work while the app runs. Its Worksheets tab has the review and the QR code.", err=True)
