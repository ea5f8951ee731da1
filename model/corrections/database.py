"""Opens the SQLite file, keeps its schema up to date, and says in plain words why it cannot be used."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sqlite_utils import Database, Migrations

from model.errors import StorageError

_WAIT_SECONDS = 30  # for another program's write to end


@dataclass(frozen=True)
class Schema:
    migrations: Migrations
    holds: str  # for messages
    checked_before_writing: bool = True


migrations = Migrations("explainer")
CORRECTIONS = Schema(migrations, "corrections")


# A released migration is never edited. A change of schema is a new one, with a new fixture in tests/.
@migrations(name="001_corrections")
def _first_tables(db: Database) -> None:
    history = "added_by INTEGER NOT NULL, removed_by INTEGER"  # rows of `changes`, which is what undo goes by
    db.execute("CREATE TABLE changes (id INTEGER PRIMARY KEY AUTOINCREMENT, description TEXT NOT NULL)")
    db.execute(f"CREATE TABLE formulas (id TEXT NOT NULL, equation TEXT NOT NULL, {history})")
    db.execute(
        f"""CREATE TABLE corrections (
            id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL, solution TEXT NOT NULL,
            model_said TEXT NOT NULL, actions TEXT NOT NULL, mends TEXT NOT NULL, sentences TEXT NOT NULL,
            own_formulas TEXT NOT NULL, saved_at TEXT NOT NULL, {history})"""
    )


def damaged(path: Path, schema: Schema = CORRECTIONS) -> StorageError:
    return StorageError(
        f"The {schema.holds} in {path} are damaged, and the file was left as it is. "
        "Put a backup in its place, or move it away to start afresh."
    )


def _explained(error: sqlite3.Error | OSError, path: Path, schema: Schema) -> StorageError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if isinstance(error, OSError):
        cause = f"its folder cannot be used ({error.strerror})"
    elif code == sqlite3.SQLITE_FULL:
        cause = "the disk is full"
    elif code == sqlite3.SQLITE_IOERR:
        cause = "the disk is full or failing"
    elif code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
        cause = "the file or its folder is read-only"
    elif code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        cause = "another program has locked it"
    else:
        return damaged(path, schema)
    return StorageError(f"Cannot use {path}: {cause}. Nothing was changed.")


def _applied(db: Database, migrations: Migrations) -> set[str]:
    """Quicker than `migrations.applied`, since every student's page and every solve asks."""
    if migrations.migrations_table not in db.table_names():
        return set()
    query = f"SELECT name FROM {migrations.migrations_table} WHERE migration_set = ?"
    return {name for (name,) in db.execute(query, [migrations.name])}


@cache
def _names_of(migrations: Migrations) -> set[str]:
    return {migration.name for migration in migrations.pending(Database(memory=True))}


def _refuse_unknown(db: Database, path: Path, applied: set[str], known: set[str]) -> None:
    if applied - known:
        raise StorageError(f"{path} was made by a newer version of this program, and was left as it is. Upgrade.")
    if not applied and db.table_names():
        raise StorageError(f"{path} is another program's database, and was left as it is. Move it away.")


@contextmanager
def transaction(path: Path, write: bool = False, schema: Schema = CORRECTIONS) -> Iterator[Database]:
    """All or nothing, and on disk when the block ends. Reading creates no file."""
    migrations, known = schema.migrations, _names_of(schema.migrations)
    try:
        if write:
            path.parent.mkdir(parents=True, exist_ok=True)
        is_new = not (write or (path.exists() and path.stat().st_size))
        # A rollback journal, not WAL: the data is then always in one file, which can be copied or be read-only.
        with closing(sqlite3.connect(":memory:" if is_new else path, _WAIT_SECONDS)) as connection:
            db = Database(connection, execute_plugins=False)
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("PRAGMA fullfsync = ON")  # macOS
            db.execute("BEGIN IMMEDIATE" if write or known - _applied(db, migrations) else "BEGIN")
            applied = _applied(db, migrations)  # again, now that no other program can change it
            _refuse_unknown(db, path, applied, known)
            if write and schema.checked_before_writing and db.execute("PRAGMA quick_check").fetchall() != [("ok",)]:
                raise damaged(path, schema)
            if applied != known:
                migrations.apply(db)
            yield db
            connection.commit()
    except (sqlite3.Error, OSError) as error:
        raise _explained(error, path, schema) from error
