"""Works out what each subtree measures or counts, from its numbers' units and its formulas' dimensions."""

from dataclasses import dataclass, replace

from model.symbolic import nouns
from model.symbolic.arithmetic import evaluate
from model.symbolic.catalogue import Variant, variant_of
from model.symbolic.quantities import Problem
from model.symbolic.question import read_question
from model.symbolic.tree import Node
from model.symbolic.units import Unit, read_per

POWERS_OF_LENGTH = {"length": 1, "area": 2, "volume": 3}
RATES = ("each", "price")
_UNMEASURED = ("ratio", "percent", "factor", "count")
# In these the result may be another kind of thing than the inputs: "5 more pigeons than gulls".
_CHANGES_NOUN = (
    "compare",
    "times_as_many",
    "ratio",
    "sum_and_times",
    "difference_and_times",
    "common_multiple",
    "mixture",
)


@dataclass(frozen=True)
class Measure:
    unit: Unit | None = None
    noun: str | None = None  # plural
    per: Unit | None = None  # of a counted rate: pages per minute
    understood: bool = False  # the text leaves the noun out, so it is that of the amounts around it
    language: str = "en"  # that it is written in


@dataclass(frozen=True)
class Clash:
    step: Node
    first: Unit
    second: Unit


class Measures:
    """The measure of every step and argument of a labelled tree, and the units that do not go together."""

    def __init__(self, tree: Node, problem: Problem) -> None:
        self.tree, self.problem = tree, problem
        self.clashes: list[Clash] = []
        self._known: dict[Node, Measure] = {}
        self.worked_out = self._inferred(tree)

    def of(self, node: Node) -> Measure:
        """As worked out; for the whole tree, as the question words it where it does."""
        measure = self._as_asked() if node is self.tree else self._inferred(node)
        return measure if self.problem.language == "en" else replace(measure, language=self.problem.language)

    def _as_asked(self) -> Measure:
        question, found = read_question(self.problem), self.worked_out
        if question.form in ("ratio", "percent", "fraction", "discount", "tenths") and not (
            found.unit or question.unit
        ):
            return Measure()
        if question.unit and not (found.unit and found.unit.top == question.unit):
            return Measure(question.unit)
        if question.noun and question.noun != found.noun:
            return Measure(noun=question.noun)
        return found

    def _inferred(self, node: Node) -> Measure:
        if node not in self._known:
            self._known[node] = self._of_step(node) if node.is_step else self._of_leaf(node)
        return self._known[node]

    def _of_leaf(self, leaf: Node) -> Measure:
        if not (quantity := self.problem.quantity_at(leaf)):
            return Measure()
        noun = nouns.noun_of(quantity, self.problem)
        if not noun and leaf.concept == "quantity" and (goods := nouns.goods_bought(quantity, self.problem)):
            return Measure(noun=goods)
        if not noun:
            return Measure(quantity.unit, understood=nouns.leaves_noun_out(quantity, self.problem))
        text = self.problem.clean_text
        per = read_per(text, text.index(noun, quantity.clean_span[1]) + len(noun))
        return Measure(noun=noun, per=per[0] if per else None)

    def _common_unit(self, step: Node, units: list[Unit | None]) -> Unit | None:
        known = [unit for unit in units if unit]
        for unit in known:
            if unit.top != known[0].top:
                self.clashes.append(Clash(step, known[0], unit))
                return None
        return (known[0] if len(set(known)) == 1 else known[0].top) if known else None

    def _of_step(self, step: Node) -> Measure:
        variant, arguments = variant_of(step), step.arguments()
        dimensions = {key: concept.dimension for key, concept in variant.formula.concepts.items()}
        inputs = {key: self._inferred(argument) for key, argument in arguments.items()}
        wanted = dimensions[variant.unknown]
        if wanted == "converted":
            factor, unit = float(evaluate(arguments["factor"])), inputs[variant.inputs[0]].unit
            return Measure(
                unit.scaled(factor if variant.unknown == "large" else 1 / factor) if unit and factor else None
            )
        if rate := next((key for key, dimension in dimensions.items() if dimension in RATES), None):
            return self._of_rate_formula(step, variant, rate, inputs)
        if {"speed", "time"} <= set(dimensions.values()):
            return Measure(self._of_motion(step, {dimensions[key]: item.unit for key, item in inputs.items()}, wanted))
        if wanted in POWERS_OF_LENGTH and variant.formula.category == "geometric":
            return Measure(
                self._of_shape(step, [item.unit for key, item in inputs.items() if dimensions[key] != "ratio"], wanted)
            )
        if wanted == "angle":
            return Measure(Unit.of("°"))
        if wanted in (*_UNMEASURED, "any"):
            self._common_unit(
                step, [item.unit for key, item in inputs.items() if dimensions[key] in ("amount", "money")]
            )
            return Measure()
        alike = {key: item for key, item in inputs.items() if dimensions[key] == wanted}
        return Measure(self._common_unit(step, [item.unit for item in alike.values()]), _common_noun(variant, alike))

    def _of_rate_formula(self, step: Node, variant: Variant, rate: str, inputs: dict[str, Measure]) -> Measure:
        """total = rate × units: the total and the rate share a unit, and the rate's "per" is that of the units."""
        concepts = variant.formula.concepts
        total = concepts["total" if "total" in concepts else variant.formula.subject].dimension
        totals = {key: item for key, item in inputs.items() if key == rate or concepts[key].dimension == total}
        units = next((item.unit for key, item in inputs.items() if key not in totals), None)
        unit = self._common_unit(step, [item.unit and item.unit.top for item in totals.values()])
        rate_unit = inputs[rate].unit if rate in inputs else None
        per = rate_unit.bottom if rate_unit and rate_unit.bottom.powers else inputs.get(rate, Measure()).per
        if per and units and per.dimension == units.dimension:
            self._common_unit(step, [per, units])
        noun = None if unit or total == "money" else _common_noun(variant, totals)
        if variant.unknown != rate:
            return Measure(unit, noun) if concepts[variant.unknown].dimension == total else Measure(per)
        if unit and units and (unit / units).is_everyday:
            return Measure(unit / units)
        return Measure(unit, noun, units if noun and units and not units.bottom.powers else None)

    def _of_motion(self, step: Node, units: dict[str, Unit | None], wanted: str) -> Unit | None:
        speed, length, time = units.get("speed"), units.get("length"), units.get("time")
        if wanted == "speed":
            return length.top / time.top if length and time and (length.top / time.top).is_everyday else None
        if not (speed and speed.bottom.powers):
            return None
        given, expected, result = (
            (time, speed.bottom, speed.top) if wanted == "length" else (length, speed.top, speed.bottom)
        )
        return result if self._common_unit(step, [expected, given]) else None

    def _of_shape(self, step: Node, units: list[Unit | None], wanted: str) -> Unit | None:
        known = [unit for unit in units if unit]
        edges = [Unit.of(unit.powers[0][0]) for unit in known]
        if any(edge.dimension != "length" for edge in edges):  # acres and litres have no edge
            return known[0] if len(set(known)) == 1 and known[0].dimension == wanted else None
        edge = self._common_unit(step, list(edges))
        return edge ** POWERS_OF_LENGTH[wanted] if edge else None


def _common_noun(variant: Variant, inputs: dict[str, Measure]) -> str | None:
    """The noun that all the like inputs share, if the result must share it too."""
    formula = variant.formula
    if formula.id in _CHANGES_NOUN or not all(item.noun or item.understood for item in inputs.values()):
        return None
    # Without the whole's own noun, "12 cows and 5 more" may be animals.
    sums_named_parts = variant.unknown == "whole" and len(inputs) > 1 and all(item.noun for item in inputs.values())
    if "whole" in formula.concepts and not (inputs.get("whole", Measure()).noun or sums_named_parts):
        return None
    found = [item.noun for item in inputs.values() if item.noun]
    if len({nouns.head(noun) for noun in found}) != 1:
        return None
    return found[0] if len(set(found)) == 1 else nouns.head(found[0])
