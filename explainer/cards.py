"""A formula's card: what it means, its other forms, and a figure for geometry."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from model.paths import ASSETS
from model.symbolic.catalogue import Variant, catalogue
from model.symbolic.own_formulas import variants_of_own


@dataclass(frozen=True)
class Card:
    name: str
    meaning: str
    forms: list[str]  # but for the one that the card was opened from
    figure: dict[str, Any] | None  # paths, and labels with their places


@cache
def _figures() -> dict[str, Any]:
    return tomllib.loads((ASSETS / "figures.toml").read_text("utf-8"))


def card_of(variant: Variant, language: str = "en") -> Card:
    formula = variant.formula
    variants = [item for item in catalogue("zh").values() if item.formula.id == formula.id] or variants_of_own(
        formula.id
    )
    forms = [item.wording(language) for item in variants if item.id != variant.id]
    if figure := _figures().get(formula.id):
        figure = figure | {"labels": [(variant.name_of(key, language), x, y) for key, x, y in figure["labels"]]}
    return Card(formula.names[language], formula.meanings.get(language, ""), forms, figure)
