"""The forms in which a question may ask for its answer. `discount` is 八折, and `tenths` is 二成."""

from typing import Literal

AskedForm = Literal[
    "percent", "ratio", "remainder", "fraction", "mixed number", "improper fraction", "decimal", "discount", "tenths"
]
