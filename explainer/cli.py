"""The `explainer` command. Heavy imports wait until a command needs them."""

import json
import sys
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from explainer.engine import Engine
from explainer.stored_commands import corrections, models
from explainer.worksheet_commands import FILE, printable, publish, read_with_warnings
from model.commands import device_option, plain_errors
from model.shelf import shelves


class _ServeByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ("--help", "--version")):
            args = ["serve", *args]
        return super().parse_args(ctx, args)


@click.group("explainer", cls=_ServeByDefault)
@click.version_option(package_name="word-problem-explainer", prog_name="explainer")
def main() -> None:
    """Explains math word problems, step by step. With no command, it opens the app."""


@main.command(context_settings={"show_default": True})
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=7860, help="0 picks a free one.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option("--root-path", default="", help="The path prefix that a reverse proxy strips, such as /maths.")
@device_option
def serve(host: str, port: int, no_browser: bool, device: str, root_path: str = "") -> None:
    """Start the app."""
    from explainer.web import server

    with plain_errors():
        server.serve(host, port, not no_browser, device, root_path)


def _as_text(record: dict[str, Any]) -> str:
    if not record["answer"]:
        return f"Not solved. {record['message']}"
    sure = record["status"] == "confident"
    lines = [f"{'' if sure else 'Unsure. '}{record['message']}", ""] if record["message"] else []
    lines += ["From your correction.", ""] if record["source"] == "correction" else []
    for number, step in enumerate(record["steps"], 1):
        lines += [f"{number}. {step['formula']}", f"   {step['work']}", f"   {step['sentence']}"]
    checked = "" if any(check["result"] == "failed" for check in record["checks"]) else "  (arithmetic checked)"
    lines += ["", f"{'Answer' if sure else 'Possible answer'}: {record['answer']['text']}{checked}"]
    lines += [f"Or: {other['expression']} → {other['answer']['text']}" for other in record["alternatives"] if not sure]
    return "\n".join(lines)


def _solve_file(file: Path, as_json: bool, engine: Engine, use_corrections: bool) -> None:
    from explainer.record import to_record
    from explainer.worksheets.solving import solve_items

    items = read_with_warnings(file).items
    is_quiet = sys.stdout.isatty() or not sys.stderr.isatty()  # on a terminal the results are the progress
    results = tqdm(solve_items(items, engine, use_corrections), total=len(items), unit="problem", disable=is_quiet)
    for place, (item, record) in enumerate(zip(items, map(to_record, results), strict=True), 1):
        heading = printable(f"[{item.label or place}] {item.text}")
        click.echo((json.dumps(record) if as_json else f"{heading}\n\n{_as_text(record)}\n").encode(errors="replace"))


@main.command(context_settings={"ignore_unknown_options": True})  # a pasted problem may start with a dash
@click.argument("text", required=False)
@click.option("--file", type=FILE, help="Solve every problem of a worksheet, in place of TEXT.")
@click.option("--answer", help="The answer from your key. The solver looks for a working that reaches it.")
@click.option("--expression", help="Your own working, such as '10 - 1.25*6'. The solver only names its formulas.")
@click.option("--json", "as_json", is_flag=True, help="Print the whole record as JSON.")
@click.option("--svg", type=click.Path(dir_okay=False, path_type=Path), help="Write the tree to this file.")
@click.option("--no-corrections", is_flag=True, help="Use the model alone, without looking up a saved correction.")
@device_option
def solve(
    text: str | None,
    file: Path | None,
    answer: str | None,
    expression: str | None,
    as_json: bool,
    svg: Path | None,
    no_corrections: bool,
    device: str,
) -> None:
    """Solve one problem, or a whole worksheet."""
    from explainer.drawing import draw
    from explainer.record import to_record
    from model.symbolic.measures import Measures

    if (text is None) == (file is None):
        raise click.UsageError("Give either TEXT or --file.")
    if file and (answer or expression or svg):
        raise click.UsageError("--answer, --expression and --svg are for one problem, and do not go with --file.")
    with plain_errors():
        for news in filter(None, (shelf.news() for shelf in shelves())):
            click.echo(news, err=True)
        if file:
            return _solve_file(file, as_json, Engine(device), not no_corrections)
        result = Engine(device).solve(text or "", answer, expression, not no_corrections)
    record = to_record(result)
    output = json.dumps(record) if as_json else _as_text(record)
    click.echo(output.encode())  # as UTF-8: a Windows pipe has no − or ≈ otherwise
    if svg and not result.tree:
        click.echo(f"There is no tree, so {svg} was not written.", err=True)
    elif svg and result.tree:
        try:
            svg.write_text(draw(Measures(result.tree, result.problem)), "utf-8")
        except OSError as error:
            raise click.FileError(str(svg), error.strerror) from error


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("text")
@click.option("--expression", required=True, help="The right working, such as '10 - 1.25*6'.")
@device_option
def correct(text: str, expression: str, device: str) -> None:
    """Save the right working of a problem. The model names its formulas."""
    from explainer.draft import Draft
    from explainer.record import to_record
    from model.corrections.store import Store

    with plain_errors():
        store, engine = Store(), Engine(device)
        store.corrections()  # a file that cannot be read is named before the model loads
        draft = Draft(engine.solve(text)).typing(expression, engine.solver_for(text))
        correction_id = draft.save(store, engine.solver_for(text))
    record = to_record(draft.result)
    if draft.warning:
        click.echo(draft.warning, err=True)
        record["message"] = record["message"] if record["status"] != "confident" else None
    click.echo(f"{_as_text(record)}\nSaved as correction {correction_id}.".encode())


main.add_command(publish)
main.add_command(corrections)
main.add_command(models)
