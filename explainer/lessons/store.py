"""What is published, and how students fared. Only counts are kept: nothing says who a student is."""

import json
import re
import secrets
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache

from explainer.working import WORKING, Working
from explainer.worksheets.database import SCHEMA, InDatabase
from explainer.worksheets.outcome import Row
from model.corrections.database import damaged
from model.errors import InputError


@dataclass(frozen=True)
class Published:
    id: int
    label: str
    working: Working


@dataclass(frozen=True)
class Lesson:
    worksheet: int
    link: str
    title: str
    problems: tuple[Published, ...]


def ready_for_students(rows: Sequence[Row]) -> tuple[Published, ...]:
    return tuple(Published(row.id, row.label, working) for row in rows if (working := row.for_students))


@lru_cache(maxsize=5000)  # a working keeps its tree and its steps, so a class shares them
def _read_working(stored: str) -> Working:
    return WORKING.validate_json(stored)


class Lessons(InDatabase):
    def publish(self, worksheet: int, rows: Sequence[Row]) -> str:
        """A copy of the problems that are ready, in place of any earlier one and under the same link."""
        if not (problems := ready_for_students(rows)):
            raise InputError("Nothing is ready to publish. An unsure problem needs your approval first.")
        with self._transaction(write=True) as db:
            values = [secrets.token_hex(16), worksheet]
            if not db.execute("UPDATE worksheets SET link = coalesce(link, ?) WHERE id = ?", values).rowcount:
                raise InputError("That worksheet is no longer there.")
            db.execute("DELETE FROM published WHERE worksheet = ?", [worksheet])
            for place, item in enumerate(problems, 1):
                values = [worksheet, item.id, place, item.label, json.dumps(asdict(item.working), ensure_ascii=False)]
                db.execute("INSERT INTO published VALUES (?, ?, ?, ?, ?)", values)
            return str(db.table("worksheets").get(worksheet)["link"])

    def withdraw(self, worksheet: int) -> None:
        """The link is gone for good: publishing again makes a new one."""
        with self._transaction(write=True) as db:
            db.execute("UPDATE worksheets SET link = NULL WHERE id = ?", [worksheet])
            db.execute("DELETE FROM published WHERE worksheet = ?", [worksheet])

    def find(self, link: str) -> Lesson | None:
        if not re.fullmatch("[0-9a-f]{32}", link):
            return None
        with self._transaction() as db:
            if not (found := db.execute("SELECT id, title FROM worksheets WHERE link = ?", [link]).fetchone()):
                return None
            query = "SELECT problem, label, working FROM published WHERE worksheet = ? ORDER BY place"
            rows = db.execute(query, [found[0]]).fetchall()
        try:
            problems = tuple(Published(number, label, _read_working(working)) for number, label, working in rows)
        except ValueError as error:
            raise damaged(self.path, SCHEMA) from error
        return Lesson(found[0], link, found[1], problems)

    def count(self, worksheet: int, working: Working, events: Iterable[str]) -> None:
        upsert = "INSERT INTO tallies VALUES (?, ?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1"
        with self._transaction(write=True) as db:
            for event in events:
                db.execute(upsert, [worksheet, working.digest, event])

    def tallies(self, worksheet: int) -> dict[str, Counter[str]]:
        """By the digest of a working, since the steps of another working of the problem are other steps."""
        found: dict[str, Counter[str]] = defaultdict(Counter)
        with self._transaction() as db:
            for row in db.query("SELECT * FROM tallies WHERE worksheet = ?", [worksheet]):
                found[row["working"]][row["event"]] = row["count"]
        return found
