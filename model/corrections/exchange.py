"""Corrections as JSON Lines, so that colleagues can pool them. docs/corrections.md gives the format."""

import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from model.corrections.correction import Correction
from model.corrections.store import CORRECTION, Merged, Store
from model.data.bank import numbered_lines_in
from model.errors import InputError, TooLarge
from model.symbolic.own_formulas import own_equations, read_formula
from model.symbolic.tree import Node

FORMAT = 1
MAX_BYTES = 20_000_000


def exported(store: Store) -> str:
    """Oldest first. A formula that no correction names has a line of its own."""
    corrections = list(reversed(store.corrections().values()))
    named = {equation for item in corrections for equation in item.own_formulas}
    lines: list[dict[str, Any]] = [
        {"formula": item.equation} for item in store.formulas() if item.equation not in named
    ]
    for item in corrections:
        lines.append({"text": item.text, "expression": item.expression} | CORRECTION.dump_python(item, mode="json"))
    return "".join(json.dumps({"format": FORMAT} | line, ensure_ascii=False) + "\n" for line in lines)


def _read_line(line: str) -> Correction | str:
    """A correction, or a formula's equation."""
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        raise InputError("It is not JSON.") from None
    if not isinstance(entry, dict) or not isinstance(entry.get("format"), int):
        raise InputError("It is not a line of an export of corrections.")
    if entry["format"] > FORMAT:
        raise InputError("It was made by a newer version of this program. Upgrade to import it.")
    if isinstance(entry.get("formula"), str):
        return read_formula(entry["formula"]).equation
    try:
        correction = CORRECTION.validate_python(entry)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
    if "saved_at" not in entry:
        raise InputError("saved_at: Field required.")
    correction.check()
    if entry.get("expression", correction.expression) != correction.expression:
        raise InputError(f"Its expression is not that of its solution, which is {correction.expression}.")
    if isinstance(correction.solved, Node) and set(own_equations(correction.solved)) - set(correction.own_formulas):
        raise InputError("Its solution names a formula that own_formulas lacks.")
    return correction


def import_file(path: Path, store: Store) -> Merged:
    with path.open("rb") as file:
        return import_content(path.name, file.read(MAX_BYTES + 1), store)


def import_content(name: str, content: bytes, store: Store) -> Merged:
    """Every line, or none."""
    if len(content) > MAX_BYTES:
        raise TooLarge(f"{name} is larger than {MAX_BYTES // 10**6} MB, which is the limit.")
    entries = []
    for number, line in numbered_lines_in(name, content):
        try:
            entries.append(_read_line(line))
        except InputError as error:
            raise InputError(f"{name}, line {number}: {error} Nothing was imported.") from None
    corrections = [entry for entry in entries if isinstance(entry, Correction)]
    return store.merge(corrections, [entry for entry in entries if isinstance(entry, str)])
