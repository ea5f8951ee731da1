"""The stored worksheets. Every step of a review is written at once, so it survives a reload or a restart."""

import json
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter
from sqlite_utils import Database

from explainer.worksheets.database import SCHEMA, InDatabase
from explainer.worksheets.outcome import Outcome, Row
from explainer.worksheets.sheet import Item, Sheet, as_draft
from model.corrections.database import damaged
from model.errors import InputError

_OUTCOME = TypeAdapter(Outcome)
_MOST_LEFT_OUT = 200
_MOST_TITLE = 200


@dataclass(frozen=True)
class Worksheet:
    id: int
    title: str
    created_at: datetime
    draft: str | None  # while the teacher is checking the split
    left_out: tuple[str, ...]
    warnings: tuple[str, ...]
    link: str | None  # the secret part of the students' address
    size: int


def whole(text: str) -> str:
    """Without the half of an emoji that a cut text may end in, which SQLite cannot hold."""
    return text.encode(errors="replace").decode()


@lru_cache(maxsize=5000)
def _read_outcome(stored: str) -> Outcome:
    return _OUTCOME.validate_json(stored)


def _written(outcome: Outcome) -> str:
    return whole(json.dumps(asdict(outcome), ensure_ascii=False))


def _content(item: Item) -> tuple[str, ...]:
    return tuple(" ".join((part or "").split()) for part in (item.text, item.answer, item.expression))


class Worksheets(InDatabase):
    def all(self, where: str = "1", *values: object) -> list[Worksheet]:
        """The newest first."""
        size = "(SELECT count(*) FROM problems WHERE worksheet = worksheets.id)"
        with self._transaction() as db:
            rows = list(db.query(f"SELECT *, {size} AS size FROM worksheets WHERE {where} ORDER BY -id", values))
        for row in rows:
            row |= {name: tuple(json.loads(row[name])) for name in ("left_out", "warnings")}
            row["created_at"] = datetime.fromisoformat(row["created_at"])
        return [Worksheet(**row) for row in rows]

    def get(self, worksheet: int) -> Worksheet:
        if not 0 < worksheet < 2**63 or not (found := self.all("id = ?", worksheet)):
            raise InputError("That worksheet is no longer there.")
        return found[0]

    def add(self, sheet: Sheet, as_a_draft: bool = False) -> int:
        row = {
            "title": whole(sheet.title),
            "created_at": datetime.now(UTC).isoformat(),
            "draft": whole(as_draft(sheet.items)) if as_a_draft else None,
            "left_out": json.dumps([line[:300] for line in sheet.left_out[:_MOST_LEFT_OUT]]),
            "warnings": json.dumps(sheet.warnings),
        }
        with self._transaction(write=True) as db:
            worksheet = int(db.table("worksheets").insert(row).last_pk or 0)
            self._set_items(db, worksheet, () if as_a_draft else sheet.items)
        return worksheet

    def keep_draft(self, worksheet: int, title: str, draft: str) -> None:
        """Only while it is a draft: a keystroke that arrives late must not reopen the split."""
        with self._transaction(write=True) as db:
            values = [whole(title.strip()[:_MOST_TITLE]), whole(draft), worksheet]
            db.execute("UPDATE worksheets SET title = ?, draft = ? WHERE id = ? AND draft IS NOT NULL", values)

    def reopen_split(self, worksheet: int) -> None:
        draft = as_draft([row.item for row in self.rows(worksheet)])
        with self._transaction(write=True) as db:
            db.execute("UPDATE worksheets SET draft = coalesce(draft, ?) WHERE id = ?", [draft, worksheet])

    def accept_split(self, worksheet: int, items: Sequence[Item]) -> None:
        """A problem that is unchanged keeps its result, its approval and its link."""
        self.get(worksheet)
        with self._transaction(write=True) as db:
            db.execute("UPDATE worksheets SET draft = NULL WHERE id = ?", [worksheet])
            self._set_items(db, worksheet, items)

    def _set_items(self, db: Database, worksheet: int, items: Sequence[Item]) -> None:
        earlier: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
        for row in self._rows(db, worksheet):
            earlier[_content(row.item)].append(row.id)
        for place, item in enumerate(items, 1):
            if same := earlier[_content(item)]:
                db.execute("UPDATE problems SET place = ?, label = ? WHERE id = ?", [place, item.label, same.popleft()])
            else:
                values = [part and whole(part) for part in (item.label, item.text, item.answer, item.expression)]
                columns = "worksheet, place, label, text, answer, expression"
                db.execute(f"INSERT INTO problems ({columns}) VALUES (?, ?, ?, ?, ?, ?)", [worksheet, place, *values])
        for gone in (row for rows in earlier.values() for row in rows):
            db.execute("DELETE FROM problems WHERE id = ?", [gone])

    def rows(self, worksheet: int) -> list[Row]:
        with self._transaction() as db:
            return self._rows(db, worksheet)

    def _rows(self, db: Database, worksheet: int) -> list[Row]:
        return [
            self._row(row) for row in db.query("SELECT * FROM problems WHERE worksheet = ? ORDER BY place", [worksheet])
        ]

    def _row(self, stored: dict[str, Any]) -> Row:
        item = Item(stored["text"], stored["answer"], stored["expression"], stored["label"])
        row = Row(stored["id"], stored["place"], item, approved=bool(stored["approved"]))
        try:
            return replace(row, outcome=_read_outcome(stored["outcome"])) if stored["outcome"] else row
        except ValueError as error:
            raise damaged(self.path, SCHEMA) from error

    def waiting(self, worksheet: int, most: int) -> list[Row]:
        query = "SELECT * FROM problems WHERE worksheet = ? AND outcome IS NULL ORDER BY place LIMIT ?"
        with self._transaction() as db:
            return [self._row(row) for row in db.query(query, [worksheet, most])]

    def record(self, solved: Sequence[Row]) -> None:
        """The solver's outcomes, which never overwrite the teacher's."""
        with self._transaction(write=True) as db:
            for row in solved:
                values = [row.outcome and _written(row.outcome), row.approved, row.id]
                db.execute("UPDATE problems SET outcome = ?, approved = ? WHERE id = ? AND outcome IS NULL", values)

    def review(self, row: int, outcome: Outcome, approved: bool = True) -> None:
        with self._transaction(write=True) as db:
            values = [_written(outcome), approved, row]
            if not db.execute("UPDATE problems SET outcome = ?, approved = ? WHERE id = ?", values).rowcount:
                raise InputError("That problem is no longer in the worksheet.")

    def delete(self, worksheet: int) -> None:
        with self._transaction(write=True) as db:
            db.execute("DELETE FROM worksheets WHERE id = ?", [worksheet])
            for table in ("problems", "published", "tallies"):
                db.execute(f"DELETE FROM {table} WHERE worksheet = ?", [worksheet])
