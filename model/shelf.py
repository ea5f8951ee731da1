"""The models on this computer: the shipped one, those fine-tuned from it, and which of them is in use."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from model.checkpoint_files import read_settings
from model.errors import InputError, StorageError
from model.paths import CHECKPOINTS, home

_TUNED = "tuned-"
_SHIPPED = "shipped"  # whichever model the installed release has


@dataclass(frozen=True)
class Model:
    name: str
    folder: Path
    base: str | None = None  # the digest of the shipped weights that it was fine-tuned from
    lessons: tuple[str, ...] = ()  # a digest of each correction and formula that it has learnt
    summary: str = "comes with the program"


@cache
def digest(folder: Path) -> str:
    return hashlib.sha256((folder / "weights.safetensors").read_bytes()).hexdigest()[:16]


@cache
def shipped_languages() -> tuple[str, ...]:
    return tuple(sorted(path.parent.name for path in CHECKPOINTS.glob("*/config.json")))


def _model_in(folder: Path) -> Model:
    settings = read_settings(folder)
    if not (tuning := settings.get("tuning")):
        return Model(settings["name"], folder)
    return Model(folder.name, folder, tuning["base"], tuple(tuning["lessons"]), tuning["summary"])


def _flush(path: Path) -> None:
    if path.is_file() or os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(path, os.O_RDWR if path.is_file() else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class Shelf:
    """The models of one language."""

    def __init__(self, shipped: Path = CHECKPOINTS / "en", language: str = "en") -> None:
        self.shipped_folder, self.language = shipped, language
        self.folder = home() / "models" / language
        self._pointer = self.folder / "in-use"
        self._prefix = _TUNED if language == "en" else f"{_TUNED}{language}-"

    @classmethod
    def of(cls, language: str) -> "Shelf":
        return cls(CHECKPOINTS / language, language)

    def shipped(self) -> Model:
        return _model_in(self.shipped_folder)

    def models(self) -> list[Model]:
        """The shipped one, then the fine-tuned ones that can be read, oldest first."""
        found = [self.shipped()]
        for folder in sorted(self.folder.glob(f"{_TUNED}*"), key=lambda path: (len(path.name), path.name)):
            with suppress(InputError):
                found.append(_model_in(folder))
        return found

    def folder_in_use(self) -> Path:
        name = self._pointer.read_text("utf-8", "replace").strip() if self._pointer.is_file() else _SHIPPED
        return self.folder / name if name.startswith(_TUNED) else self.shipped_folder

    def in_use(self) -> Model:
        """The shipped one stands in for one that cannot be read."""
        return next((model for model in self.models() if model.folder == self.folder_in_use()), self.shipped())

    def is_outdated(self, model: Model) -> bool:
        return model.base is not None and model.base != digest(self.shipped_folder)

    def news(self) -> str | None:
        if not self.is_outdated(self.in_use()):
            return None
        return (
            f"This version comes with a better base model, {self.shipped().name}, than the one you fine-tuned. "
            "Press “Learn from my corrections”, or run python -m model.finetune, to learn them on it."
        )

    def use(self, name: str) -> Model:
        models = {model.name: model for model in self.models()}
        if not (model := self.shipped() if name == _SHIPPED else models.get(name)):
            raise InputError(f"There is no model named “{name}”. There are: {', '.join(models)}.")
        with self._writing(), tempfile.TemporaryDirectory(dir=self.folder, prefix=".pointer-") as scratch:
            (pointer := Path(scratch, "in-use")).write_text(model.name if model.base else _SHIPPED, "utf-8")
            _flush(pointer)
            pointer.replace(self._pointer)
            _flush(self.folder)
        return model

    @contextmanager
    def one_run_at_a_time(self) -> Iterator[None]:
        """The system frees the lock when its holder dies."""
        lock = FileLock(self.folder / ".lock", blocking=False)
        with self._writing():
            try:
                lock.acquire()
            except Timeout:
                raise InputError("Another fine-tune is running. Wait for it to end.") from None
        try:
            yield
        finally:
            lock.release()

    def add(self, write: Callable[[Path, str], None]) -> Model:
        """Have `write` fill a folder for a model of a new name, which appears whole or not at all. Needs the lock."""
        name = next(name for number in count(1) if not (self.folder / (name := f"{self._prefix}{number}")).exists())
        unfinished = self.folder / ".unfinished"
        shutil.rmtree(unfinished, ignore_errors=True)
        try:
            with self._writing():
                write(unfinished, name)
                for path in (*unfinished.iterdir(), unfinished):
                    _flush(path)
                unfinished.rename(self.folder / name)
                _flush(self.folder)
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)
        return _model_in(self.folder / name)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            yield
        except OSError as error:
            raise StorageError(f"Cannot write in {self.folder}: {error.strerror}. The model is unchanged.") from error


def shelves() -> list[Shelf]:
    return [Shelf.of(language) for language in shipped_languages()]


def use_anywhere(name: str) -> list[Model]:
    """Switch the language that has a model of this name. `shipped` switches back every one that has been tuned."""
    if name == _SHIPPED:
        tuned = [shelf for shelf in shelves() if shelf.folder_in_use() != shelf.shipped_folder]
        return [shelf.use(name) for shelf in tuned or [Shelf()]]
    owners = {model.name: shelf for shelf in shelves() for model in shelf.models()}
    if name not in owners:
        raise InputError(f"There is no model named “{name}”. There are: {', '.join(owners)}.")
    return [owners[name].use(name)]
