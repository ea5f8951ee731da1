"""Finds the pretrained encoder on this computer, and downloads it the first time."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download, try_to_load_from_cache
from tqdm import tqdm

from model.errors import DownloadError

_FILES = ["config.json", "tokenizer_config.json", "tokenizer.json", "model.safetensors"]
Progress = Callable[[int, int], None]  # bytes so far, bytes in all


def cached_encoder(name: str) -> Path | None:
    """The folder of an encoder that is wholly here already. Asks nothing of the network."""
    if Path(name).is_dir():
        return Path(name)
    found = [try_to_load_from_cache(name, file) for file in _FILES]
    return Path(str(found[0])).parent if all(isinstance(path, str) for path in found) else None


def fetch_encoder(name: str, progress: Progress | None = None) -> Path:
    """The folder of the encoder with this Hugging Face name or path."""
    if folder := cached_encoder(name):
        return folder

    class ReportingBar(tqdm):
        def display(self, *arguments: Any, **options: Any) -> None:
            if progress and self.unit == "B":
                progress(int(self.n), int(self.total or 0))
            super().display(*arguments, **options)

    tqdm.write(f"Downloading the encoder {name}. This happens once.", file=sys.stderr)
    message = f"Could not download the encoder {name} from huggingface.co. Check the connection and the disk space."
    try:
        snapshot_download(name, allow_patterns=_FILES, tqdm_class=ReportingBar)
    except Exception as error:  # the hub, its HTTP client and its transfer library each raise their own kinds
        raise DownloadError(message) from error
    if not (folder := cached_encoder(name)):  # offline, the hub hands back a half-finished download
        raise DownloadError(message)
    return folder
