import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from model.corrections.exchange import exported, import_file
from model.corrections.store import UNDO_DEPTH, Store
from model.errors import InputError, StorageError

RELEASED = Path(__file__).parent / "released"
POWER = "power = voltage × current"
# Saves corrections, and prints each one's id once it is saved. `{}` is what happens first.
WRITER = """
import os, resource, sys
from pathlib import Path
from model.corrections.correction import Correction, ModelSaid
from model.corrections.store import Store
from model.errors import StorageError
def save(n):
    text, solution = f"Add {{n}} and 1. " + "So it goes. " * 100, f"add_to.end(start={{n}}, added=1)"
    return Store(Path(sys.argv[1])).save(Correction(text, solution, ModelSaid("m", "unsure", 0)))
{}
try:
    for n in range(int(sys.argv[2]), int(sys.argv[3])):
        print(save(n), flush=True)
except StorageError as error:
    sys.exit(str(error))
"""


def writer(store, first, last, setup=""):
    command = [sys.executable, "-B", "-c", WRITER.format(setup), store.path, str(first), str(last)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.fixture
def store(correction):
    store = Store()
    store.save(correction())
    return store


def test_reading_creates_no_file():
    assert (Store().corrections(), Store().formulas(), Store().path.parent.exists()) == ({}, [], False)


def test_a_problem_has_one_correction_and_every_change_can_be_undone(store, correction, pens):
    first = store.corrections()
    second = correction(pens.upper(), "cost.total(price=1.25, quantity=6)", actions=("typed '); DROP TABLE x; --",))
    number = store.save(second)
    assert store.corrections() == {number: second}
    store.delete(number)
    assert store.corrections() == {}
    for expected in ({number: second}, first, {}):
        store.undo(store.last_change())
        assert store.corrections() == expected


def test_undo_leaves_a_change_that_the_teacher_has_not_seen(store):
    seen = store.last_change()
    store.add_formula(POWER)
    with pytest.raises(InputError, match="in the meantime"):
        store.undo(seen)


def test_a_deleted_correction_leaves_the_file_once_it_is_too_old_to_undo(store, correction):
    store.delete(1)
    for number in range(UNDO_DEPTH):
        store.save(correction(f"Add {number} and 1.", f"add_to.end(start={number}, added=1)"))
    with closing(sqlite3.connect(store.path)) as connection:
        assert connection.execute("SELECT count(*), min(id) FROM corrections").fetchone() == (UNDO_DEPTH, 2)


def test_a_formula_in_use_stays(store, correction):
    formula = store.add_formula(POWER)
    number = store.save(correction("6 V, 2 A", f"{formula.id}.result(a=6, b=2)", own_formulas=(POWER,)))
    with pytest.raises(InputError, match="1 correction"):
        store.delete_formula(formula)
    store.delete(number)
    store.delete_formula(formula)
    assert store.formulas() == []


@pytest.mark.parametrize("version", sorted(path.stem for path in RELEASED.glob("*.db")))
def test_what_a_release_stored_opens_whole(version, tmp_path):
    stored, imported = Store(Path(shutil.copy(RELEASED / f"{version}.db", tmp_path))), Store()
    import_file(RELEASED / f"{version}.jsonl", imported)
    assert [*stored.corrections().values()] == [*imported.corrections().values()]
    assert [item.expression for item in stored.corrections().values()] == [None, "20 − 5", "12 × 5", "10 − 1.25 × 6"]
    assert len(stored.formulas()) == len(imported.formulas()) == 2
    stored.undo(stored.last_change())
    assert len(stored.corrections()) == 5


def test_a_kill_in_the_middle_of_a_write_loses_nothing_that_was_saved(store):
    before = store.corrections()
    die_before_commit = """
from model.corrections import store
insert = store._insert
def half_written(db, correction, change):
    db.execute("PRAGMA cache_size = 1")
    for _ in range(300):
        insert(db, correction, change)
    os.kill(os.getpid(), 9)
store._insert = half_written
"""
    size = store.path.stat().st_size
    writer(store, 2, 3, die_before_commit).communicate()
    assert store.path.stat().st_size > size
    assert store.corrections() == before


def test_programs_that_write_at_once_lose_nothing():
    store = Store()
    writers = [writer(store, start, start + 15) for start in (100, 200, 300)]
    saved = [int(line) for process in writers for line in process.communicate()[0].split()]
    assert sorted(saved) == sorted(store.corrections()) == list(range(1, 46))


def test_a_full_disk_is_named_and_loses_nothing(store):
    limit = store.path.stat().st_size + 10_000
    saved, error = writer(store, 2, 99, f"resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))").communicate()
    assert "the disk is full" in error
    assert sorted(store.corrections()) == [1, *map(int, saved.split())]


def test_a_read_only_folder_is_named_and_can_be_read(store):
    with tempfile.TemporaryDirectory() as folder:
        copy = Store(Path(shutil.copy(store.path, folder)))
        Path(folder).chmod(0o555)
        read_it = "print(len(Store(Path(sys.argv[1])).corrections()))"
        as_nobody = "os.setuid(65534)" if os.geteuid() == 0 else ""  # root may write anywhere
        read, error = writer(copy, 2, 3, "\n".join([read_it, as_nobody, read_it])).communicate()
    assert read.split() == ["1", "1"] and "read-only" in error


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda path: path.write_bytes(b"not a database" * 99), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-6000]), "damaged"),
        (lambda path: run_sql(path, "UPDATE corrections SET mends = '{'"), "damaged"),
        (lambda path: run_sql(path, "UPDATE corrections SET solution = 'cost.'"), "damaged"),
        (lambda path: run_sql(path, "INSERT INTO _sqlite_migrations VALUES (9, 'explainer', '999_x', '')"), "newer"),
        (lambda path: run_sql(path, "DROP TABLE _sqlite_migrations"), "another program"),
    ],
)
def test_a_file_that_cannot_be_used_is_left_untouched(store, correction, harm, cause):
    harm(store.path)
    before = store.path.read_bytes()
    for use in (store.corrections, lambda: store.save(correction())):
        with pytest.raises(StorageError, match=cause):
            use()
    assert store.path.read_bytes() == before


def test_importing_twice_adds_nothing(store, correction, tmp_path):
    store.add_formula(POWER)
    store.save(correction("Zoë adds 2\u2028and 3.", "add_to.end(start=2, added=3)"))
    file, colleague = tmp_path / "pool.jsonl", Store(tmp_path / "other.db")
    file.write_bytes(exported(store).replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert str(import_file(file, colleague)) == "Added 2 corrections and 1 formula."
    change = colleague.last_change()
    assert str(import_file(file, colleague)) == "Added 0 corrections. Already here: 2."
    assert (exported(colleague), colleague.last_change()) == (exported(store), change)


def test_of_two_corrections_for_one_problem_the_newer_stays(store, correction):
    rival = correction(solution="cost.total(price=1.25, quantity=6)")
    assert store.merge([replace(rival, saved_at=rival.saved_at - timedelta(1))]).older == 1
    assert str(store.merge([rival])) == "Added 1 correction. In place of an older correction of the problem: 1."
    assert [*store.corrections().values()] == [rival]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("{oops", "not JSON"),
        ("[1]", "not a line"),
        ({"format": 2}, "newer version"),
        ({"text": 5}, "text"),
        ({"text": "\ud83d 6"}, "broken character|text"),
        ({"solution": "magic.x(a=1)"}, "expected a formula"),
        ({"solution": "cost.price(total=6, quantity=0)"}, "divides by zero"),
        ({"expression": "1 + 1"}, "not that of its solution"),
        ({"mends": [{"words": "cats", "number": "1"}]}, "cats"),
        ({"saved_at": "yesterday"}, "saved_at"),
        ({"saved_at": "0001-01-01T00:00:00+05:00"}, "saved_at"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_imported(store, tmp_path, change, cause):
    good, file, empty = exported(store), tmp_path / "pool.jsonl", Store(tmp_path / "other.db")
    file.write_text(good + (change if isinstance(change, str) else json.dumps(json.loads(good) | change)), "utf-8")
    with pytest.raises(InputError, match=f"line 2: .*({cause})"):
        import_file(file, empty)
    assert empty.corrections() == {}
