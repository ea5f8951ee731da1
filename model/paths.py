"""Where the shipped data is, and where a user's own data goes."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel carries both folders inside this package; a checkout has them beside it.
_SHIPPED = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent

ASSETS = _SHIPPED / "assets"
CHECKPOINTS = _SHIPPED / "checkpoints"


def home() -> Path:
    """The folder for everything that a user stores."""
    return Path(os.environ.get("EXPLAINER_HOME") or platformdirs.user_data_dir("explainer"))
