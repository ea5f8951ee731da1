"""Why a result is unsure or unsolved, in a teacher's words."""

import re
from collections.abc import Sequence

from model.confidence import unused_quantities
from model.ranking import Beam, Candidate
from model.symbolic.no_answer import NoAnswer
from model.symbolic.quantities import Problem

NO_ANSWER_MESSAGES = {
    NoAnswer.missing_fact: "A fact seems to be missing. Check that the whole problem was pasted.",
    NoAnswer.not_a_number: "This question does not seem to ask for a number, and only those can be solved.",
    NoAnswer.not_a_problem: (
        "This does not look like a word problem in English or Chinese. Check that its question was pasted too."
    ),
    NoAnswer.clock_time: "This seems to be about clock times or dates, which cannot be solved here.",
    NoAnswer.several_answers: "This seems to ask for several answers. Paste the story with one question at a time.",
    NoAnswer.missing_picture: "This seems to need a picture or a table. Add its numbers to the text.",
}
_LANGUAGE_NAMES = {"en": "English", "zh": "Chinese"}
_WORTH_SAYING = 0.1
_MANY_STEPS = 4


def why_unreadable(problem: Problem, language: str = "en") -> str | None:
    """Why the network for this language cannot be asked at all."""
    if "\ufffc" in problem.text:
        return "This holds an equation or an object that could not be read. Type it into the text."
    letters = re.findall(r"[^\W\d_]", problem.clean_text.replace("π", ""))
    if problem.language != language:
        return f"This model solves only problems in {_LANGUAGE_NAMES[language]}."
    if language == "en" and sum(not letter.isascii() for letter in letters) > max(3, len(letters) / 4):
        return "Only problems in English or Chinese can be solved."
    if problem.quantities:
        return None
    if re.search(r"\d:\d\d|\d ?[ap]\.?m\b|o'clock", problem.clean_text):
        return NO_ANSWER_MESSAGES[NoAnswer.clock_time]
    return "No quantities were found in this text. Paste a problem that has its numbers, in digits or in words."


def no_answer(beam: Beam) -> tuple[float, str]:
    """The network's probability that there is no numeric answer, and its likeliest reason."""
    reasons = {solution: chance for solution, chance in beam.solutions if isinstance(solution, NoAnswer)}
    if not reasons:
        return 0, "No way to solve this problem was found."
    return sum(reasons.values()), NO_ANSWER_MESSAGES[max(reasons, key=reasons.__getitem__)]


def why_unsure(candidates: Sequence[Candidate], beam: Beam, problem: Problem) -> str:
    best, *others = candidates
    probability, reason = no_answer(beam)
    doubts = [reason] if probability >= _WORTH_SAYING else []
    if others and others[0].probability >= _WORTH_SAYING * best.probability:
        doubts.append("The solver sees more than one way to read this problem.")
    if unused := unused_quantities(best.tree, problem):
        doubts.append(f"This working does not use {' or '.join(dict.fromkeys(f'“{item.text}”' for item in unused))}.")
    if len(best.tree.steps()) >= _MANY_STEPS:
        doubts.append("The solver makes more mistakes on problems with this many steps.")
    doubts = doubts or ["The solver may have misread how the numbers fit together."]
    return " ".join([*doubts[:2], "Read the steps before you use them."])
