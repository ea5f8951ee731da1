"""`explainer corrections` and `explainer models`. Neither imports torch."""

from pathlib import Path

import click

from explainer.worksheet_commands import printable
from model.commands import plain_errors
from model.shelf import shelves, use_anywhere


@click.group()
def corrections() -> None:
    """List, delete, export and import the saved corrections."""


@corrections.command("list")
def list_corrections() -> None:
    """One a line, newest first: number, date, problem and working."""
    from model.corrections.store import Store

    with plain_errors():
        stored = Store().corrections()
        for number, item in stored.items():
            text = printable(item.text)
            working = item.expression or "no numeric answer"
            click.echo(f"{number}\t{item.saved_at.astimezone():%Y-%m-%d}\t{text}\t{working}".encode())
    if not stored:
        click.echo("No corrections are saved.", err=True)


@corrections.command()
@click.argument("correction_id", metavar="ID", type=int)
def delete(correction_id: int) -> None:
    """Delete one. The app's Corrections tab can undo it."""
    from model.corrections.store import Store

    with plain_errors():
        Store().delete(correction_id)
    click.echo(f"Deleted correction {correction_id}.")


@corrections.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
def export(file: Path) -> None:
    """Write them all to FILE, as JSON Lines."""
    from model.corrections.exchange import exported
    from model.corrections.store import Store, counted

    store = Store()
    if file.resolve() == store.path.resolve():
        raise click.ClickException(f"{file} is the database itself. Choose another name.")
    with plain_errors():
        lines, count = exported(store), len(store.corrections())
    try:
        with click.open_file(file, "wb") as output:
            output.write(lines.encode())
    except OSError as error:
        raise click.FileError(str(file), error.strerror) from error
    click.echo(f"Exported {counted(count, 'correction')}.", err=True)


@corrections.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def import_corrections(file: Path) -> None:
    """Add those of an export. With one bad line, nothing is added."""
    from model.corrections.exchange import import_file
    from model.corrections.store import Store

    with plain_errors():
        click.echo(import_file(file, Store()))


@click.group()
def models() -> None:
    """List the models, and choose one."""


@models.command("list")
def list_models() -> None:
    """A star marks the one in use for each language."""
    with plain_errors():
        for shelf in shelves():
            for model in shelf.models():
                click.echo(f"{'*' if model == shelf.in_use() else ' '} {model.name}\t{model.summary}")
            if news := shelf.news():
                click.echo(news, err=True)


@models.command()
@click.argument("name")
def use(name: str) -> None:
    """Switch to the model NAME, in a running app too. `shipped` means those that come with the program."""
    with plain_errors():
        click.echo(f"Now using {' and '.join(model.name for model in use_anywhere(name))}.")
