"""Finds a public data file in the data folder, and downloads it if it is not there."""

import tomllib
from pathlib import Path

import pooch

from model.errors import DownloadError
from model.paths import ASSETS


def public_file(name: str, data_dir: Path) -> Path:
    """A file named in `assets/data_sets/sources.toml`, checked against its SHA-256."""
    source = tomllib.loads((ASSETS / "data_sets" / "sources.toml").read_text("utf-8"))[name]
    path = data_dir / name
    try:
        pooch.retrieve(source["url"], source["sha256"], path.name, path.parent, progressbar=True)
    except (OSError, ValueError) as error:
        raise DownloadError(f"Could not download {source['url']} to {path}: {error}") from error
    return path


def read_public_file(name: str, data_dir: Path) -> str:
    return public_file(name, data_dir).read_text("utf-8")
