"""The stored corrections and formulas. Every change can be undone."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from textwrap import shorten

from pydantic import TypeAdapter
from sqlite_utils import Database

from model.corrections.correction import Correction, same_problem
from model.corrections.database import damaged, transaction
from model.errors import InputError
from model.paths import home
from model.symbolic.own_formulas import OwnFormula, read_formula

UNDO_DEPTH = 50
CORRECTION = TypeAdapter(Correction)
_JSON_COLUMNS = ("model_said", "actions", "mends", "sentences", "own_formulas")
_COLUMNS = ("text", "solution", "saved_at", *_JSON_COLUMNS)
_TABLES = ("corrections", "formulas")


@dataclass(frozen=True)
class Change:
    id: int
    description: str


@dataclass(frozen=True)
class Merged:
    added: int
    replaced: int  # of those added, in place of an older correction
    present: int  # already here
    older: int  # than another correction of the same problem
    formulas: int

    def __str__(self) -> str:
        parts = [f"Added {counted(self.added, 'correction')}"]
        parts += [f" and {counted(self.formulas, 'formula')}"] * bool(self.formulas)
        parts += [f". In place of an older correction of the problem: {self.replaced}"] * bool(self.replaced)
        parts += [f". Already here: {self.present}"] * bool(self.present)
        parts += [f". Left out, as the problem has a newer correction: {self.older}"] * bool(self.older)
        return "".join(parts) + "."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _quoted(text: str) -> str:
    return f"“{shorten(text, 50, placeholder='…')}”"


class Store:
    """A problem has at most one correction. A removed row stays until its change is too old to undo."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or home() / "corrections.db"

    def corrections(self) -> dict[int, Correction]:
        """By id, the newest first."""
        with suppress(OSError):  # the transaction explains it
            if not self.path.exists():  # or every solve would set up an empty database
                return {}
        with transaction(self.path) as db:
            return self._corrections(db)

    def correction_of(self, text: str) -> Correction | None:
        stored = self.corrections().values()
        return next((item for item in stored if same_problem(item.text) == same_problem(text)), None)

    def formulas(self) -> list[OwnFormula]:
        with transaction(self.path) as db:
            return [read_formula(equation) for equation in _formulas(db).values()]

    def last_change(self) -> Change | None:
        with transaction(self.path) as db:
            return _last_change(db)

    def save(self, correction: Correction) -> int:
        """In place of any earlier correction of its problem. Gives its id."""
        correction.check()
        with self._change(f"saving {_quoted(correction.text)}") as (db, change):
            for row, earlier in self._corrections(db).items():
                if same_problem(earlier.text) == same_problem(correction.text):
                    db.table("corrections").update(row, {"removed_by": change})
            return _insert(db, correction, change)

    def delete(self, correction_id: int) -> None:
        with self._change() as (db, change):
            if not (correction := self._corrections(db).get(correction_id)):
                raise InputError(f"There is no correction number {correction_id}.")
            db.table("corrections").update(correction_id, {"removed_by": change})
            db.table("changes").update(change, {"description": f"deleting {_quoted(correction.text)}"})

    def add_formula(self, typed: str) -> OwnFormula:
        formula = read_formula(typed)
        with self._change(f"adding {_quoted(formula.equation)}") as (db, change):
            _insert_formulas(db, [formula.equation], change)
        return formula

    def delete_formula(self, formula: OwnFormula) -> None:
        with self._change(f"deleting {_quoted(formula.equation)}") as (db, change):
            if users := sum(formula.equation in item.own_formulas for item in self._corrections(db).values()):
                raise InputError(f"This formula is named in {counted(users, 'correction')}, so it must stay.")
            db.execute("UPDATE formulas SET removed_by = ? WHERE id = ? AND removed_by IS NULL", [change, formula.id])

    def merge(self, corrections: Sequence[Correction], equations: Sequence[str] = ()) -> Merged:
        """Add checked corrections as one change. Of two for one problem, the newer stays."""
        added = replaced = present = 0
        with self._change("the import") as (db, change):
            formulas_before = len(_formulas(db))
            held = {same_problem(item.text): (row, item) for row, item in self._corrections(db).items()}
            for correction in sorted(corrections, key=lambda item: item.saved_at, reverse=True):
                row, rival = held.get(problem := same_problem(correction.text), (None, None))
                if rival and rival.lesson == correction.lesson and correction.sentences in ({}, rival.sentences):
                    present += 1
                elif not rival or rival.saved_at < correction.saved_at:
                    db.execute("UPDATE corrections SET removed_by = ? WHERE id = ?", [change, row])
                    held[problem] = (_insert(db, correction, change), correction)
                    added, replaced = added + 1, replaced + bool(rival)
            _insert_formulas(db, equations, change)
            older = len(corrections) - added - present
            return Merged(added, replaced, present, older, len(_formulas(db)) - formulas_before)

    def undo(self, change: Change) -> None:
        """Only the last change, and only if it is the one that the teacher saw."""
        with transaction(self.path, write=True) as db:
            if _last_change(db) != change:
                raise InputError("The corrections have changed in the meantime, so nothing was undone.")
            for table in _TABLES:
                db.table(table).delete_where("added_by = ?", [change.id])
                db.execute(f"UPDATE {table} SET removed_by = NULL WHERE removed_by = ?", [change.id])
            db.table("changes").delete(change.id)

    @contextmanager
    def _change(self, description: str = "") -> Iterator[tuple[Database, int]]:
        with transaction(self.path, write=True) as db:
            change = db.execute("INSERT INTO changes (description) VALUES (?)", [description]).lastrowid or 0
            yield db, change
            if not any(db.table(name).count_where("? IN (added_by, removed_by)", [change]) for name in _TABLES):
                db.table("changes").delete(change)
            db.execute(f"DELETE FROM changes WHERE id NOT IN (SELECT id FROM changes ORDER BY -id LIMIT {UNDO_DEPTH})")
            for table in _TABLES:
                db.table(table).delete_where("removed_by < (SELECT min(id) FROM changes)")

    def _corrections(self, db: Database) -> dict[int, Correction]:
        rows = db.execute(f"SELECT id, {', '.join(_COLUMNS)} FROM corrections WHERE removed_by IS NULL ORDER BY -id")
        try:
            found = [(number, _read_row(*row)) for number, *row in rows.fetchall()]
        except (ValueError, TypeError) as error:
            raise damaged(self.path) from error
        return dict(sorted(found, key=lambda entry: entry[1].saved_at, reverse=True))


@lru_cache(maxsize=50_000)  # every solve reads them all
def _read_row(*values: str) -> Correction:
    row = dict(zip(_COLUMNS, values, strict=True))
    correction = CORRECTION.validate_python(row | {name: json.loads(row[name]) for name in _JSON_COLUMNS})
    correction.check()
    return correction


def _last_change(db: Database) -> Change | None:
    return next((Change(**row) for row in db.table("changes").rows_where(order_by="id DESC", limit=1)), None)


def _formulas(db: Database) -> dict[str, str]:
    return {row["id"]: row["equation"] for row in db.table("formulas").rows_where("removed_by IS NULL")}


def _insert_formulas(db: Database, equations: Sequence[str], change: int) -> None:
    for formula in map(read_formula, equations):
        if formula.id not in _formulas(db):
            db.table("formulas").insert({"id": formula.id, "equation": formula.equation, "added_by": change})


def _insert(db: Database, correction: Correction, change: int) -> int:
    _insert_formulas(db, correction.own_formulas, change)
    row = CORRECTION.dump_python(correction, mode="json") | {"added_by": change}
    return int(db.table("corrections").insert(row).last_pk or 0)
