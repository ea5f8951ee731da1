"""The formula catalogue: the TOML files in `assets/formulas/`, and the variants derived from them."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from model.paths import ASSETS
from model.symbolic.algebra import satisfies, solve_for
from model.symbolic.parser import parse
from model.symbolic.printing import leaf_text, to_text
from model.symbolic.tree import Node

CATEGORIES = ("common_sense", "geometric", "physical", "financial")
LANGUAGES = ("en", "zh")
# How a formula is written for a child, in each language.
_AS_TAUGHT = {
    r"^ceil\((.*)\)$": (r"\1, rounded up", r"\1，向上取整"),
    r"^floor\((.*)\)$": (r"\1, rounded down", r"\1，向下取整"),
    r"^mod\((.*), (.*)\)$": (r"what is left of \1 ÷ \2", r"\1 ÷ \2 余下的数"),
    r"^(.*)\^\(1/2\)$": (r"√\1", r"√\1"),
    r"^(.*)\^\(1/3\)$": (r"∛\1", r"∛\1"),
    r"\^2(?![\d.])": ("²", "²"),
    r"\^3(?![\d.])": ("³", "³"),
}


@dataclass(frozen=True)
class Concept:
    names: Mapping[str, str]  # by language
    dimension: str


@dataclass(frozen=True, eq=False)
class Formula:
    id: str
    category: str
    names: Mapping[str, str]  # by language
    use: str  # when it applies
    subject: str  # the concept on the left of the equation as it is taught
    concepts: Mapping[str, Concept]
    sentences: Mapping[str, Any] = field(repr=False)  # by language, then by unknown
    languages: tuple[str, ...] = LANGUAGES  # of the problems that use it
    meanings: Mapping[str, str] = field(default_factory=dict, repr=False)  # for a child, by language


@dataclass(frozen=True, eq=False)
class Variant:
    """A formula solved for one of its concepts."""

    formula: Formula = field(repr=False)
    unknown: str
    shape: Node = field(repr=False)

    @property
    def id(self) -> str:
        return f"{self.formula.id}.{self.unknown}"

    @property
    def inputs(self) -> list[str]:
        return [concept for concept in self.formula.concepts if concept != self.unknown]

    def name_of(self, concept: str, language: str = "en") -> str:
        return self.formula.concepts[concept].names[language]

    def wording(self, language: str = "en") -> str:
        """`total cost = unit price × quantity`"""

        def word(leaf: Node) -> str:
            return self.name_of(leaf.concept, language) if leaf.concept else leaf_text(leaf)

        right_side = to_text(self.shape, word)
        for typed, written in _AS_TAUGHT.items():
            if not typed.startswith("^") or self.shape.op not in "+-*/":  # in a × b^(1/2) the root is b's alone
                right_side = re.sub(typed, written[LANGUAGES.index(language)], right_side)
        return f"{self.name_of(self.unknown, language)} = {right_side}"

    def sentences(self, language: str = "en") -> list[str]:
        """The templates for a step's sentence, the most particular first."""
        templates = self.formula.sentences.get(language, {}).get(self.unknown, [])
        return [templates] if isinstance(templates, str) else templates

    def apply(self, arguments: Mapping[str, Node]) -> Node:
        """The labelled tree with a subtree put in for each input."""

        def fill(node: Node, inherited: bool) -> Node:
            if node.concept:
                return arguments[node.concept].playing(node.concept)
            if not node.children:
                return node
            children = tuple(fill(child, True) for child in node.children)
            return Node(node.op, children, variant=self.id, inherited=inherited)

        return fill(self.shape, False)


def read_variants(formula_id: str, category: str, entry: Mapping[str, Any]) -> list[Variant]:
    """The variants of one catalogue entry. A shape that sympy cannot prove is a ValueError."""
    concepts = {
        key: Concept({language: concept[language] for language in LANGUAGES}, concept["dimension"])
        for key, concept in entry["concepts"].items()
    }
    subject, right_side = (side.strip() for side in entry["equation"].split("="))
    definition = parse(right_side, concepts)
    formula = Formula(formula_id, category, entry["name"], entry["use"], subject, concepts, entry.get("sentences", {}))
    formula = replace(formula, languages=tuple(entry.get("languages", LANGUAGES)), meanings=entry.get("meaning", {}))
    # Concepts with one name, such as the parts of a whole, need one variant between them.
    distinct = {concept.names["en"]: key for key, concept in concepts.items()}
    variants = []
    for unknown in entry.get("unknowns", distinct.values()):
        if unknown == subject:
            shape = definition
        elif unknown in entry.get("shapes", {}):
            shape = parse(entry["shapes"][unknown], concepts)
            if not satisfies(unknown, shape, subject, definition):
                raise ValueError(f"The shape of {formula_id}.{unknown} does not follow from its equation.")
        else:
            shape = solve_for(unknown, subject, definition, list(concepts))
        variants.append(Variant(formula, unknown, shape))
    return variants


@cache
def _every_variant() -> dict[str, Variant]:
    return {
        variant.id: variant
        for category in CATEGORIES
        for formula_id, entry in tomllib.loads((ASSETS / "formulas" / f"{category}.toml").read_text("utf-8")).items()
        for variant in read_variants(formula_id, category, entry)
    }


@cache
def catalogue(language: str = "en") -> dict[str, Variant]:
    """The variants that problems in this language use, by their ids."""
    return {key: variant for key, variant in _every_variant().items() if language in variant.formula.languages}


_added: dict[str, Variant] = {}


def make_known(variants: Iterable[Variant]) -> None:
    """Let trees name these variants of a teacher's own formulas. An id always means one formula, so none is removed."""
    _added.update({variant.id: variant for variant in variants})


def variant_named(variant_id: str) -> Variant | None:
    return _every_variant().get(variant_id) or _added.get(variant_id)


def variant_of(step: Node) -> Variant:
    return _every_variant().get(str(step.variant)) or _added[str(step.variant)]
