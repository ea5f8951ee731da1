"""The schema of `classroom.db`: worksheets, what is published of them, and how students fared."""

from contextlib import AbstractContextManager
from pathlib import Path

from sqlite_utils import Database, Migrations

from model.corrections.database import Schema, transaction
from model.paths import home

migrations = Migrations("classroom")
# Checking the whole file before each write would make every student's click wait for it.
SCHEMA = Schema(migrations, "worksheets", checked_before_writing=False)


# A released migration is never edited. A change of schema is a new one, with a new fixture in tests/.
@migrations(name="001_classroom")
def _first_tables(db: Database) -> None:
    key = "id INTEGER PRIMARY KEY AUTOINCREMENT"
    for statement in (
        f"""TABLE worksheets ({key}, title TEXT NOT NULL, created_at TEXT NOT NULL, draft TEXT,
            left_out TEXT NOT NULL, warnings TEXT NOT NULL, link TEXT UNIQUE)""",
        f"""TABLE problems ({key}, worksheet INTEGER NOT NULL, place INTEGER NOT NULL, label TEXT NOT NULL,
            text TEXT NOT NULL, answer TEXT, expression TEXT, outcome TEXT, approved INTEGER NOT NULL DEFAULT 0)""",
        "INDEX problems_by_worksheet ON problems (worksheet, place)",
        """TABLE published (worksheet INTEGER NOT NULL, problem INTEGER NOT NULL, place INTEGER NOT NULL,
            label TEXT NOT NULL, working TEXT NOT NULL, PRIMARY KEY (worksheet, problem))""",
        """TABLE tallies (worksheet INTEGER NOT NULL, working TEXT NOT NULL, event TEXT NOT NULL,
            count INTEGER NOT NULL, PRIMARY KEY (worksheet, working, event))""",
    ):
        db.execute(f"CREATE {statement}")


class InDatabase:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or home() / "classroom.db"

    def _transaction(self, write: bool = False) -> AbstractContextManager[Database]:
        return transaction(self.path, write, SCHEMA)
