"""A step's plain sentence: the formula's wording, filled with the nouns and units beside each quantity."""

import re
from collections import defaultdict

from explainer.values import amount_of, digits_of
from explainer.wording import say
from model.symbolic.answer import LastStep
from model.symbolic.arithmetic import evaluate
from model.symbolic.catalogue import Variant, variant_of
from model.symbolic.measures import RATES, Measure, Measures
from model.symbolic.nouns import is_people
from model.symbolic.tree import Node

_PLACEHOLDER = re.compile(r"\{(\w+)(?::(\w+))?\}")
_LAST_STEPS = {
    "rounding": ("Round", "answer = result rounded to {wording}", "Rounded to {wording}, the answer is {answer}."),
    "remainder": (
        "Quotient and remainder",
        "dividend ÷ divisor = quotient, and a remainder",
        "Dividing as far as whole numbers go, the answer is {answer}.",
    ),
    "ratio": (
        "Simplest ratio",
        "ratio = both terms ÷ their common factor",
        "In its simplest form, the ratio is {answer}.",
    ),
    "form": ("Rewrite", "answer = result written as {wording}", "Written as {wording}, the answer is {answer}."),
}


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _from_concept_names(variant: Variant, amounts: dict[str, str], language: str) -> str:
    if language == "zh":
        *told, found = (
            f"{variant.name_of(key, language)}是{amounts[key]}" for key in (*variant.inputs, variant.unknown)
        )
        return f"{'，'.join(told)}，所以{found}。"
    by_name = defaultdict(list)
    for concept in variant.inputs:
        by_name[variant.name_of(concept)].append(amounts[concept])
    given = [f"the {name} is {_listed(values)}" for name, values in by_name.items()]
    return f"{_listed(given)}, so the {variant.name_of(variant.unknown)} is {amounts[variant.unknown]}."


def sentence(step: Node, measures: Measures) -> str:
    """The first of the variant's sentences whose nouns are known, or else one made of its concepts' names."""
    variant, language = variant_of(step), measures.problem.language
    concepts = variant.formula.concepts
    nodes = step.arguments() | {variant.unknown: step}
    amounts = {
        key: amount_of(node, measures, with_per=concepts[key].dimension not in RATES) for key, node in nodes.items()
    }
    alike = {key: measures.of(nodes[key]) for key in variant.inputs if concepts[key].dimension == "amount"}
    if not all(
        item.noun or item.unit or item.understood for item in alike.values()
    ):  # "10 and 14 girls" would count all as girls
        amounts |= {key: digits_of(nodes[key], measures) for key, item in alike.items() if item.noun}
    rate = next((measures.of(node) for key, node in nodes.items() if concepts[key].dimension in RATES), Measure())

    def filling(concept: str, style: str | None) -> str | None:
        """What a placeholder stands for (docs/formulas.md lists the styles); None where it is in doubt."""
        unit, noun = measures.of(nodes[concept]).unit, measures.of(nodes[concept]).noun
        match style:
            case "number":
                return digits_of(nodes[concept], measures)
            case "each":
                per = rate.unit.bottom if rate.unit and rate.unit.bottom.powers else rate.per or unit
                return f"per {per.top.text(plural=False)}" if per else "each"
            case "one" | "many":
                return unit.text(plural=style == "many") if unit and unit.dimension != "money" else None
            case "named":
                return amounts[concept] if unit or noun else None
            case "things":
                return amounts[concept] if noun and not is_people(noun) and evaluate(nodes[concept]) > 1 else None
        return amounts[concept]

    def can_fill(template: str) -> bool:
        return all(filling(concept, style) for concept, style in _PLACEHOLDER.findall(template))

    if template := next(filter(can_fill, variant.sentences(language)), None):
        text = _PLACEHOLDER.sub(lambda placeholder: str(filling(placeholder[1], placeholder[2])), template)
    else:
        text = _from_concept_names(variant, amounts, language)
    text = text.replace("≈ ", say("about ", language))
    return text[0].upper() + text[1:]


def last_step_words(last: LastStep, answer_text: str, language: str = "en") -> list[str]:
    """The name, the formula and the sentence of the step that gives the form asked for."""
    values = {"wording": say(last.wording, language), "answer": answer_text.removeprefix("≈ ")}
    return [say(words, language, **values) for words in _LAST_STEPS[last.kind]]
