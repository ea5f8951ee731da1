"""A tree as numbered steps: the formula, the formula with the numbers put in, and one plain sentence."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from explainer.sentences import last_step_words, sentence
from explainer.values import digits_of
from model.symbolic.answer import LastStep, answer_of
from model.symbolic.catalogue import variant_of
from model.symbolic.labels import solution_text
from model.symbolic.measures import Measures
from model.symbolic.printing import leaf_text, number_markup, to_markup, to_text
from model.symbolic.tree import Node


@dataclass(frozen=True)
class Step:
    formula_id: str
    name: str
    formula: str
    work: str
    work_markup: str  # MathML
    sentence: str
    nodes: tuple[Node, ...]  # where it stands in the tree: nowhere for a last step that gives the form asked for

    @property
    def key(self) -> str:
        """What a teacher's wording of this step is stored under."""
        return solution_text(self.nodes[0]) if self.nodes else f"{self.formula_id} {self.work}"


def _ungrouped(node: Node, measures: Measures) -> str:
    return digits_of(node, measures).replace(",", "")  # gcd(1,200, 30) would be misread


def _one_step(node: Node) -> Node:
    """The step's own operators, with each argument shrunk to a leaf that keeps its concept."""
    children = tuple(replace(child, children=()) if child.concept else _one_step(child) for child in node.children)
    return replace(node, children=children)


def _formula_step(nodes: list[Node], measures: Measures) -> Step:
    node = nodes[0]
    variant, arguments = variant_of(node), node.arguments()
    written = {concept: _ungrouped(argument, measures) for concept, argument in arguments.items()}

    def leaf(part: Node) -> str:
        text = written[part.concept].removeprefix("≈ ") if part.concept else leaf_text(part)
        return f"({text})" if "π" in text and " " in text else text

    result = _ungrouped(node, measures)
    sign = "≈" if any("≈" in text for text in (result, *written.values())) else "="
    result, working = result.removeprefix("≈ "), _one_step(node)
    return Step(
        variant.formula.id,
        variant.formula.names[measures.problem.language],
        variant.wording(measures.problem.language),
        f"{to_text(working, leaf)} {sign} {result}",
        f"<math>{to_markup(working, leaf)}<mo>{sign}</mo>{number_markup(result)}</math>",
        sentence(node, measures),
        tuple(nodes),
    )


def _last_step(last: LastStep, answer_text: str, language: str) -> Step:
    name, formula, said = last_step_words(last, answer_text, language)
    sign = "=" if last.is_exact else "≈"
    markup = f"<math>{number_markup(last.before)}<mo>{sign}</mo>{number_markup(last.after)}</math>"
    return Step(f"answer_{last.kind}", name, formula, f"{last.before} {sign} {last.after}", markup, said, ())


def steps_of(measures: Measures, sentences: Mapping[str, str] | None = None) -> list[Step]:
    """A formula of several operators is one step, and a subtree that is used twice is worked out once."""
    distinct: dict[Node, list[Node]] = {}
    for node in measures.tree.steps():
        distinct.setdefault(replace(node, concept=None), []).append(node)
    steps = [_formula_step(nodes, measures) for nodes in distinct.values()]
    answer = answer_of(measures)
    steps += [_last_step(answer.last_step, answer.text, measures.problem.language)] if answer.last_step else []
    return [replace(step, sentence=sentences.get(step.key, step.sentence)) for step in steps] if sentences else steps
