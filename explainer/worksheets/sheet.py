"""A worksheet split into its problems, and the plain text in which a teacher mends that split."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from model.errors import InputError, TooLarge

MAX_BYTES = 20_000_000
MAX_PROBLEMS = 2000
_FIELD = re.compile(r"(answer|working|答案|算式) ?[:：](.*)", re.IGNORECASE)
_LABEL = re.compile(r"\[([^\[\]]{1,20})\] ")


class NoProblems(InputError):
    """A text or a table in which none were found."""


class TooLong(InputError):
    """Past the limit on problems, or on what that many need."""


@dataclass(frozen=True)
class Item:
    text: str
    answer: str | None = None
    expression: str | None = None
    label: str = ""  # as on the sheet: "3", "3b"


@dataclass(frozen=True)
class Sheet:
    items: tuple[Item, ...]
    title: str = ""
    left_out: tuple[str, ...] = ()  # headings, instructions and the like
    warnings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.items:
            raise NoProblems("No problems were found in it.")
        refuse_too_many(len(self.items))


def refuse_too_many(problems: int) -> None:
    if problems > MAX_PROBLEMS:
        raise TooLong(f"It has more than {MAX_PROBLEMS:,} problems, which is the limit. Split it up.")


def refuse_too_large(size: int, state: str = "") -> None:
    if size > MAX_BYTES:
        raise TooLarge(f"It is larger than {MAX_BYTES // 10**6} MB{state}, which is the limit.")


def as_draft(items: Sequence[Item]) -> str:
    """A blank line between problems, and a problem's answer and working on lines of their own."""

    def paragraph(item: Item) -> str:
        lines = [f"[{item.label}] " * bool(item.label) + " ".join(item.text.split())]
        fields = {"Answer": item.answer, "Working": item.expression}
        return "\n".join(lines + [f"{name}: {' '.join(value.split())}" for name, value in fields.items() if value])

    return "\n\n".join(map(paragraph, items))


def from_draft(draft: str) -> Sheet:
    """What the teacher wrote is taken as it stands: nothing is guessed."""
    refuse_too_large(len(draft))
    items: list[Item] = []
    for paragraph in filter(str.strip, re.split(r"\n[^\S\n]*\n", draft)):
        words, fields = [], {}
        for line in map(str.strip, paragraph.splitlines()):
            if not (field := _FIELD.fullmatch(line)):
                words += line.split()
            elif (name := "answer" if field[1].lower() in ("answer", "答案") else "expression") in fields:
                raise InputError(f"Problem {len(items) + 1} has two lines that start with “{field[1]}”. Remove one.")
            else:
                fields[name] = field[2].strip()
        if not (text := " ".join(words)):
            raise InputError(f"“{paragraph.strip()[:40]}” has no problem. Remove the blank line above it.")
        label = _LABEL.match(text)
        text = text[label.end() :] if label else text
        items.append(
            Item(text, fields.get("answer") or None, fields.get("expression") or None, label[1] if label else "")
        )
        refuse_too_many(len(items))
    return Sheet(tuple(items))
