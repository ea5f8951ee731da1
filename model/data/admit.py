"""`python -m model.data.admit`: check a draft of new problems, and write the good ones as a file of the bank."""

from functools import cache
from pathlib import Path

import click

from model.commands import plain_errors
from model.data.bank import line_of, numbered_lines, read_line, reserved
from model.data.example import Example
from model.data.twins import Twins
from model.errors import InputError
from model.symbolic.arithmetic import UndefinedValue, evaluate, same_value
from model.symbolic.parser import parse


def read_draft_line(example_id: str, line: str) -> Example:
    """A bank line with a fourth column: the answer, worked out apart from the solution, or `-` for none."""
    if line.strip().count("\t") != 3:
        raise InputError("Expected a topic, a text, a solution and an answer, separated by tabs.")
    entry, answer = line.strip().rsplit("\t", 1)
    example = read_line(example_id, entry)
    if example.answer is not None and not same_value(example.answer, evaluate(parse(answer)), 2e-3):
        raise InputError(f"The solution gives {example.answer:g}, not {answer}.")
    return example


def sift(draft: Path) -> tuple[list[Example], list[str]]:
    """A draft's good problems, and why each of the others is left out."""
    validation = cache(lambda language: Twins(reserved(language)))
    kept: dict[str, Example] = {}
    complaints = []
    for number, line in numbered_lines(draft):
        try:
            example = read_draft_line(f"{draft.stem}:{number}", line)
            if example.problem.encoder_text in kept:
                raise InputError("It repeats an earlier line.")
            if validation(example.problem.language).of(example):
                raise InputError("It is too like a validation problem. Leave it out.")
            kept[example.problem.encoder_text] = example
        except (InputError, UndefinedValue) as error:
            complaints.append(f"line {number}: {error}")
    return list(kept.values()), complaints


@click.command()
@click.argument("draft", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="The bank file to write.")
def main(draft: Path, out: Path | None) -> None:
    """Check DRAFT, whose lines hold a topic, a text, a solution and an answer, separated by tabs."""
    with plain_errors():
        examples, complaints = sift(draft)
    click.echo("\n".join([*complaints, f"{len(examples):,} good, {len(complaints):,} left out."]))
    if out:
        out.write_text("".join(f"{line_of(example)}\n" for example in examples), "utf-8")


if __name__ == "__main__":
    main()
