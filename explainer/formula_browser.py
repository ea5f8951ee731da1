"""The catalogue as the Formulas tab shows it: each formula with its card, an example, and its places on the map."""

import re
from dataclasses import dataclass
from itertools import groupby

from explainer.cards import Card, card_of
from explainer.working import Working
from model.data.bank import training_lines
from model.formula_map import read_map
from model.paths import CHECKPOINTS
from model.symbolic.catalogue import catalogue


@dataclass(frozen=True)
class Entry:
    id: str
    category: str
    equation: str
    card: Card
    example: Working | None
    places: list[tuple[str, float, float]]  # each variant's wording, and where it lies on the map


def _examples(language: str) -> dict[str, Working]:
    """For each variant, a plain problem of the bank that uses it: few steps, and a story of usual length."""
    usual = {"en": 100, "zh": 35}[language]
    best: dict[str, tuple[tuple[int, int], Working]] = {}
    for _, line in training_lines(language):
        _topic, text, solution = line.split("\t")
        variants = re.findall(r"([\w.]+)\(", solution)
        awkwardness = len(variants), abs(len(text) - usual)
        for variant in variants:
            if variant not in best or awkwardness < best[variant][0]:
                best[variant] = awkwardness, Working(text, solution.strip())
    return {variant: working for variant, (_, working) in best.items()}


def entries(language: str) -> list[Entry]:
    examples, places, found = _examples(language), read_map(CHECKPOINTS / language), []
    for formula, group in groupby(catalogue(language).values(), key=lambda variant: variant.formula):
        variants = sorted(group, key=lambda variant: variant.unknown != formula.subject)
        example = next((examples[item.id] for item in variants if item.id in examples), None)
        dots = [(item.wording(language), *places[item.id]) for item in variants if item.id in places]
        card = card_of(variants[0], language)
        found.append(Entry(formula.id, formula.category, variants[0].wording(language), card, example, dots))
    return found
