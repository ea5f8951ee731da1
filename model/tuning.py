"""Teaches a checkpoint a teacher's corrections, and measures what that did to them and to other problems."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import cast

import torch

from model.batching import of_like_length
from model.calibrate import adjusted, case_of
from model.checkpoint import Checkpoint
from model.corrections.recall import pattern
from model.data.bank import held_out_bank, training_sample
from model.data.example import Example
from model.hardware import choose_device, gpu_memory_explained
from model.network.encoder import Encoder
from model.network.frozen import FrozenEncoder
from model.network.network import Network
from model.ranking import Beam
from model.scoring import beams_of, is_right
from model.solver import Solver
from model.training import fit

Progress = Callable[[str, float], None]  # what is being done, and the share of the whole that is done
Beams = list[tuple[Example, Beam]]
ALLOWED_LOSS = 0.01  # of the guard's problems: fewer right, or more that are wrong yet confident
GENTLER = 0.7  # of the change in the weights. It costs the guard about half as much, and teaches nearly as well


@dataclass(frozen=True)
class Plan:
    passes: int = 18  # over the corrections
    fewest_steps: int = 40
    corrections_per_batch: int = 4
    replayed_per_batch: int = 20
    replayed: int = 600  # distinct problems of the bank, at most
    guarded: int | None = None  # how many of the held-out problems; None for all
    learning_rate: float = 4e-4
    seed: int = 0


@dataclass(frozen=True)
class Tally:
    problems: int
    right: int
    wrong_yet_confident: int

    @staticmethod
    def of(beams: Beams, solver: Solver) -> "Tally":
        results = [(example, solver.judge(example.problem, beam)) for example, beam in beams]
        wrong = [result for example, result in results if not is_right(result.tree, example)]
        return Tally(len(beams), len(beams) - len(wrong), sum(result.status == "confident" for result in wrong))


@dataclass(frozen=True)
class Report:
    corrections: tuple[Tally, Tally]  # before and after
    guard: tuple[Tally, Tally]

    @property
    def guard_holds(self) -> bool:
        before, after = self.guard
        loss = max(before.right - after.right, after.wrong_yet_confident - before.wrong_yet_confident)
        return loss <= ALLOWED_LOSS * before.problems

    @property
    def learnt(self) -> int:
        """How many more of the corrections are solved rightly."""
        return self.corrections[1].right - self.corrections[0].right

    def __str__(self) -> str:
        def right(before: Tally, after: Tally) -> str:
            return f"{before.right} right before and {after.right} after, of {before.problems}"

        before, after = self.guard
        return (
            f"Your corrections: {right(*self.corrections)}.\n"
            f"Held-out problems, as a guard: {right(before, after)}. "
            f"Wrong yet confident: {before.wrong_yet_confident} before and {after.wrong_yet_confident} after."
        )


def _endless(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    while examples:
        yield from chance.sample(examples, len(examples))


def _batches(lessons: Sequence[Example], corrected: set[str], plan: Plan, language: str) -> list[list[Example]]:
    """Each holds a few corrections among problems replayed from the bank, which keep the rest in mind."""
    taught = min(len(lessons), plan.corrections_per_batch)
    steps = max(plan.fewest_steps, len(lessons) * plan.passes // plan.corrections_per_batch)
    sample = training_sample(min(plan.replayed, steps * plan.replayed_per_batch), plan.seed, language)
    replayed = [example for example in sample if pattern(example.problem) not in corrected]
    chance = random.Random(plan.seed)
    new, old = _endless(lessons, chance), _endless(replayed, chance)
    return [[*islice(new, taught), *islice(old, plan.replayed_per_batch)] for _ in range(steps)]


@contextmanager
def _encoder_frozen(network: Network) -> Iterator[None]:
    encoder = network.encoder
    encoder.merge_adapters()  # the adapters' own weights stay as they are, for saving
    network.encoder = cast(Encoder, FrozenEncoder(encoder))
    try:
        yield
    finally:
        network.encoder = encoder


@gpu_memory_explained()
def tune(checkpoint: Checkpoint, lessons: Sequence[Example], plan: Plan, device: str, progress: Progress) -> Report:
    """Train everything above the encoder, in place, and adjust the calibration.

    If the guard fails, a gentler change is tried, which counts if it keeps half of what was learnt.
    """
    network = checkpoint.network.to(choose_device(device))
    corrected = {pattern(example.problem) for example in lessons}
    held_out = held_out_bank(network.config.language)
    guard = [example for example in held_out if pattern(example.problem) not in corrected][: plan.guarded]
    batches = _batches(lessons, corrected, plan, network.config.language)
    calibration = checkpoint.calibration

    def measure(doing: str, start: float, end: float) -> tuple[Beams, Beams]:
        solver, beams = Solver(checkpoint, device), []
        for examples in (lessons, guard):
            for example, beam in beams_of(solver, examples):
                beams.append((example, beam))
                progress(doing, start + (end - start) * len(beams) / (len(lessons) + len(guard)))
        return beams[: len(lessons)], beams[len(lessons) :]

    def tallies(measured: tuple[Beams, Beams]) -> list[Tally]:
        judge = Solver(checkpoint, device)
        return [Tally.of(beams, judge) for beams in measured]

    def compare(after: tuple[Beams, Beams]) -> Report:
        checkpoint.calibration = adjusted(calibration, cases_before, [case_of(*entry) for entry in after[1]])
        return Report(*zip(tallies_before, tallies(after), strict=True))

    with _encoder_frozen(network):
        before = measure("Testing the model as it is", 0.05, 0.3)
        tallies_before, cases_before = tallies(before), [case_of(*entry) for entry in before[1]]
        texts = dict.fromkeys(example.problem.encoder_text for batch in batches for example in batch)
        groups = list(of_like_length({text: network.encoder.token_count(text) for text in texts}))
        for done, group in enumerate(groups):
            network.encoder(group)
            progress("Reading problems to practise on", 0.3 + 0.25 * done / len(groups))

        def learning(done: float) -> None:
            progress("Learning", 0.55 + 0.33 * done)

        shipped = {weights: weights.detach().clone() for weights in network.parameters() if weights.requires_grad}
        fit(network, batches, plan.learning_rate, choose_device(device), plan.seed, progress=learning)
        report = compare(measure("Testing the new model", 0.88, 0.96))
        if report.guard_holds:
            return report
        with torch.no_grad():
            for weights, old in shipped.items():
                weights.lerp_(old, 1 - GENTLER)
        gentler = compare(measure("Testing the new model", 0.96, 1))
    return gentler if gentler.learnt >= report.learnt / 2 else report
