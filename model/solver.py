"""From a problem's text to a checked, labelled tree, with how sure we are of it."""

import gc
import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import torch

from model import doubts
from model.batching import of_like_length
from model.checkpoint import Checkpoint
from model.confidence import calibrated
from model.corrections.correction import Correction
from model.corrections.recall import Recalled, recall
from model.data.bank import training_sample
from model.errors import InputError
from model.given import read_given
from model.hardware import choose_device, device_name, gpu_memory_explained, hand_back_freed_memory
from model.insight import Insight, insight_into
from model.network.int8 import INT8_SAMPLES
from model.network.search import NEGLIGIBLE, Search
from model.paths import CHECKPOINTS
from model.pretrained import Progress
from model.ranking import Beam, Candidate, rank, valued_trees
from model.result import Result
from model.symbolic.answer_key import AnswerKey
from model.symbolic.arithmetic import UndefinedValue, evaluate, same_value
from model.symbolic.binding import bind, unexplained_numbers
from model.symbolic.checks import Check
from model.symbolic.labels import solution_text
from model.symbolic.no_answer import NoAnswer
from model.symbolic.printing import leaf_text
from model.symbolic.quantities import Problem
from model.symbolic.tree import Node
from model.turns import Turns

BEAM_WIDTH = 24
BEAM_FLOOR = math.log(1e-3)  # a less likely tree is dropped before it is finished or checked
# So is one that is this much less likely than the best. In Chinese that made more results wrong yet confident.
BEAM_GAPS = {"en": math.log(60)}
KEY_BEAM_WIDTH = 300
CONFIDENT = 0.9  # docs/model.md gives how often a result above this is right
WORTH_OFFERING = 0.005
LUCK = 0.04  # the assumed chance that a wrong reading reaches the key
_OWN_STEP_ODDS = 100


class Solver:
    @gpu_memory_explained()
    def __init__(self, checkpoint: Checkpoint, device: str = "auto") -> None:
        self.name, self.calibration = checkpoint.name, checkpoint.calibration
        self.language = checkpoint.network.config.language
        chosen = choose_device(device)
        self.device_name, self.network = device_name(chosen), checkpoint.network.eval().to(chosen)
        self._turns = Turns()  # the tokenizer cannot be shared between threads
        self._read_ahead: dict[Problem, Beam] = {}
        with torch.no_grad():
            self._tables = self.network.decoder.tables()

    @staticmethod
    def load(
        folder: Path = CHECKPOINTS / "en", device: str = "auto", progress: Progress | None = None, int8: bool = True
    ) -> "Solver":
        """`int8` allows the encoder to multiply in 8-bit integers, on a CPU."""
        chosen = choose_device(device)  # refuse a missing device before any download
        checkpoint = Checkpoint.load(folder, progress)
        encoder = checkpoint.network.encoder
        encoder.merge_adapters()
        if int8 and chosen.type == "cpu":
            samples = training_sample(INT8_SAMPLES, 0, checkpoint.network.config.language)
            encoder.solve_in_int8([example.problem.encoder_text for example in samples])
        gc.collect()  # or a request would soon pause to go through all that was imported
        hand_back_freed_memory()
        return Solver(checkpoint, device)

    def beams(
        self, problems: Sequence[Problem], width: int = BEAM_WIDTH, targets: Sequence[Node] | None = None
    ) -> list[Beam]:
        """Each problem's likeliest trees; with `targets`, the likeliest labellings of those."""
        with self._turns.at_once():
            return self._search(problems, width, targets)

    def _search(self, problems: Sequence[Problem], width: int, targets: Sequence[Node] | None = None) -> list[Beam]:
        decoder = self.network.decoder
        floor, gap = BEAM_FLOOR, BEAM_GAPS.get(self.language, math.inf)
        if width > BEAM_WIDTH:
            floor, gap = 1.5 * NEGLIGIBLE, math.inf
        with torch.inference_mode(), gpu_memory_explained():
            context = decoder.context(self.network(problems), self._tables)
            search = Search(decoder, context, problems, width, floor, gap).run(targets)
        roles = context.reading.roles
        return [Beam(search.solutions(row), roles[row] if roles else None) for row in range(len(problems))]

    def solve(
        self,
        text: str,
        answer: str | float | Fraction | None = None,
        expression: str | None = None,
        corrections: Sequence[Correction] = (),
    ) -> Result:
        """With the teacher's `answer`, look for a tree that reaches it; with `expression`, only label that."""
        given = read_given(text, answer, expression)
        recalled = recall(text, corrections) if corrections else None
        problem, key = recalled.problem if recalled else given.problem, given.key
        if given.expression:
            return self.label(problem, bind(given.expression, problem), key)
        if recalled:
            return self._as_corrected(recalled, key)
        return self.with_key(self.read(problem), key) if key else self.read(problem)

    def read(self, problem: Problem) -> Result:
        """The network's own result."""
        return self.judge(problem, self._beam(problem) if self._can_read(problem) else Beam([]))

    def _can_read(self, problem: Problem) -> bool:
        return not doubts.why_unreadable(problem, self.language)

    def read_ahead(self, problems: Sequence[Problem]) -> None:
        """Run the network on problems that are about to be solved, those of like length as one batch."""
        with self._turns.after_others():
            count = self.network.encoder.token_count
            lengths = {item: count(item.encoder_text) for item in problems if self._can_read(item)}
        beams: dict[Problem, Beam] = {}
        for batch in of_like_length(lengths):
            with self._turns.after_others(), suppress(InputError):  # solved alone, one that is too long says so itself
                beams |= zip(batch, self._search(batch, BEAM_WIDTH), strict=True)
        self._read_ahead = beams

    def _beam(self, problem: Problem) -> Beam:
        return self._read_ahead.get(problem) or self.beams([problem])[0]

    def _as_corrected(self, recalled: Recalled, key: AnswerKey | None) -> Result:
        problem, trees = recalled.problem, recalled.solutions
        result = Result(problem, self.name, source="correction", sentences=recalled.sentences)
        if isinstance(trees, NoAnswer):
            return result.noting(doubts.NO_ANSWER_MESSAGES[trees])
        reaching = [tree for tree in trees if key and key.fit(tree, problem)]
        borne_out = reaching
        if not reaching and (len(trees) > 1 or recalled.doubt) and (own := self.read(problem)).status == "confident":
            borne_out = [tree for tree in trees if evaluate(tree) == own.readings[0].value]
        trees = borne_out or trees
        best, *others = rank([Candidate(tree, evaluate(tree), 1 / len(trees)) for tree in trees], problem)
        result = result.showing(best, others, "correction")
        if key and not reaching:
            disagrees = f"Your answer, {key.text}, disagrees with your saved correction. Check the key for a typo."
            return self.with_key(result, key).doubted(disagrees)
        doubt = "It is unclear which of them stands for which." if others else None if borne_out else recalled.doubt
        if doubt:
            result = replace(result, confidence=min(0.5, result.confidence))
            return result.doubted(f"This follows your correction of the problem with other numbers. {doubt}")
        return result

    def judge(self, problem: Problem, beam: Beam) -> Result:
        """The result that a beam amounts to."""
        unsolved = Result(problem, self.name, message=doubts.why_unreadable(problem, self.language))
        if unsolved.message:
            return unsolved
        candidates = calibrated(rank(valued_trees(beam, problem), problem), beam, problem, self.calibration)
        no_answer, reason = doubts.no_answer(beam)
        if not candidates or (no_answer > 0.5 > candidates[0].probability):
            return replace(unsolved, message=reason)
        best, *others = candidates
        offered = [other for other in others if other.probability >= WORTH_OFFERING and not other.failed_checks]
        result = unsolved.showing(best, offered)
        if result.status == "confident" and (best.probability < CONFIDENT or no_answer > 0.5):
            return result.doubted(doubts.why_unsure(candidates, beam, problem))
        return result

    def with_key(self, own: Result, key: AnswerKey) -> Result:
        """The solver's own result, held against the teacher's answer."""
        problem = own.problem
        if not self._can_read(problem):
            return own
        if not (found := self._reaching(key, own)):
            missed = f"No working was found that reaches your answer, {key.text}."
            if not own.tree:
                return replace(own, message=f"{missed} {own.message}")
            return own.doubted(f"{missed} This is the solver's own. Check the key for a typo, and read the steps.")
        result = own.showing(replace(found, probability=_given_key(found.probability)), own.readings)
        if result.status != "confident":
            return result if own.status != "confident" else result.doubted(f"{_disagrees(key)} {result.message}")
        if own.tree and same_value(found.value, own.readings[0].value):
            if result.confidence >= CONFIDENT:
                return result
            if key.fit(found.tree, problem) < 1:
                return result.doubted(f"This working reaches your answer, {key.text}, only when it is rounded.")
            return result.doubted(f"This working reaches your answer, {key.text}, but perhaps only by luck.")
        if own.status == "confident":
            return result.doubted(f"{_disagrees(key)} This working reaches the key, but perhaps only by luck.")
        alone = "It was not the solver's first reading, so read the steps." if own.tree else own.message
        return result.doubted(f"This working reaches your answer, {key.text}. {alone}")

    def _reaching(self, key: AnswerKey, own: Result) -> Candidate | None:
        """The likeliest reading that reaches the key, its probability cut where the key would have to be rounded."""

        def fitting(candidates: Sequence[Candidate]) -> list[Candidate]:
            fits = ((item, key.fit(item.tree, own.problem)) for item in candidates)
            return [replace(item, probability=item.probability * fit) for item, fit in fits if fit]

        found = fitting(own.readings)
        if not any(_given_key(item.probability) >= CONFIDENT for item in found):
            wider = valued_trees(self.beams([own.problem], KEY_BEAM_WIDTH)[0], own.problem)
            known = {item.value for item in found}
            found += rank(fitting([item for item in wider if item.value not in known]), own.problem)
        return max(found, key=lambda item: item.probability, default=None)

    def labellings(self, problem: Problem, bare: Node, width: int = BEAM_WIDTH) -> Beam:
        """Led down a tree that it does not believe in, the network picks odd formulas. So a step counts for more if
        it also stands in one of the network's own trees."""
        own: Counter[str] = Counter()
        for tree, chance in self._beam(problem).solutions:
            own.update({solution_text(step): chance for step in tree.steps()} if isinstance(tree, Node) else {})
        weighed = [
            (tree, chance * math.prod(1 + _OWN_STEP_ODDS * own[solution_text(step)] for step in tree.steps()))
            for tree, chance in self.beams([problem], width, [bare])[0].solutions
            if isinstance(tree, Node)
        ]
        total = sum(weight for _, weight in weighed) or 1
        return Beam([(tree, weight / total) for tree, weight in sorted(weighed, key=lambda item: -item[1])])

    def insight(self, problem: Problem, tree: Node, step: Node) -> Insight | None:
        with self._turns.at_once(), gpu_memory_explained():
            return insight_into(self.network, self._tables, problem, tree, step)

    def label(self, problem: Problem, bare: Node, key: AnswerKey | None = None) -> Result:
        """A teacher's expression, with the formulas that the network picks for it."""
        unsolved = Result(problem, self.name, source="teacher")
        try:
            evaluate(bare)
        except UndefinedValue as error:
            detail = f"The expression has no value: {error}."
            return replace(unsolved, message=detail, checks=(Check("arithmetic", "failed", detail),))
        labelled = rank(valued_trees(self.labellings(problem, bare), problem), problem)
        tree = labelled[0].tree if labelled else bare
        result = unsolved.showing(Candidate(tree, evaluate(tree), 1.0), source="teacher")
        if key and not key.fit(tree, problem):
            return result.doubted(f"Your expression does not come to your answer, {key.text}.")
        if result.message is None and (strangers := dict.fromkeys(map(leaf_text, unexplained_numbers(bare)))):
            return replace(result, message=f"The problem does not mention {', '.join(strangers)}.")
        return result


def _given_key(probability: float) -> float:
    """Bayes' rule: the chance that a reading is right, now that it is known to reach the key."""
    return probability / (probability + LUCK * (1 - probability))


def _disagrees(key: AnswerKey) -> str:
    return f"Your answer, {key.text}, disagrees with a solution that the solver is sure of. Check the key for a typo."
