"""A checkpoint's `config.json`, which can be read without torch."""

import json
from pathlib import Path
from typing import Any

from model.errors import InputError

FORMAT = 1


def write_settings(folder: Path, settings: dict[str, Any]) -> None:
    (folder / "config.json").write_text(json.dumps(settings, indent=1, ensure_ascii=False) + "\n", "utf-8")


def read_settings(folder: Path) -> dict[str, Any]:
    if not all((folder / name).is_file() for name in ("config.json", "weights.safetensors")):
        raise InputError(f"{folder} is not a checkpoint: it needs config.json and weights.safetensors.")
    try:
        settings: dict[str, Any] = json.loads((folder / "config.json").read_text("utf-8"))
    except ValueError as error:
        raise InputError(f"{folder / 'config.json'} is damaged.") from error
    if settings["format"] > FORMAT:
        raise InputError(f"The checkpoint in {folder} was made by a newer version of this program. Upgrade to use it.")
    return settings


def language_in(folder: Path) -> str:
    return str(read_settings(folder)["network"]["language"])
