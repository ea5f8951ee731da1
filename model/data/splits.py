"""Which examples are trained on, which validate, and which only test."""

from collections.abc import Callable, Iterable
from pathlib import Path

from model.data import bank, chinese, public
from model.data.example import Example
from model.data.twins import Twins
from model.paths import ASSETS
from model.symbolic.tree import Node

MAX_TRAINING_OPERATORS = 6  # longer public trees are slow to train on and rare on worksheets
PUBLIC_TRAINING_SETS = {"mawps": public.mawps, "gsm8k": public.gsm8k, "math23k_en": public.math23k_en}
CHINESE_TRAINING_SETS = {"math23k": chinese.math23k, "intermwp": chinese.intermwp, "unbiasedmwp": chinese.unbiasedmwp}
PUBLIC_TRAINING_SETS |= CHINESE_TRAINING_SETS


def _held_out_ids() -> set[str]:
    return set((ASSETS / "data_sets" / "held_out_ids.txt").read_text("utf-8").split())


def held_out_public(name: str, data_dir: Path) -> list[Example]:
    held_out = _held_out_ids()
    return [example for example in PUBLIC_TRAINING_SETS[name](data_dir) if example.id in held_out]


def public_training(name: str, data_dir: Path) -> list[Example]:
    """A public set's usable trees, less its held-out problems and their copies with other numbers."""
    examples, held_out = list(PUBLIC_TRAINING_SETS[name](data_dir)), _held_out_ids()
    reserved = {example.wording for example in examples if example.id in held_out}
    if name in CHINESE_TRAINING_SETS:
        validation = Twins(bank.reserved("zh"))
        examples = [example for example in examples if not validation.of(example)]
    return [
        example
        for example in examples
        if isinstance(example.solution, Node)
        and example.wording not in reserved
        and len(example.solution.leaves()) <= MAX_TRAINING_OPERATORS + 1
    ]


def _unanswerable(language: str) -> list[Example]:
    return [example for example in bank.classroom("unanswerable") if example.problem.language == language]


Reader = Callable[[Path], Iterable[Example]]
VALIDATION_SETS: dict[str, Reader] = {
    "classroom_en": lambda _: bank.classroom(),
    "unanswerable": lambda _: _unanswerable("en"),
    "worksheets_en": lambda _: bank.validation_file("worksheets_en"),
    "no_answer_en": lambda _: bank.validation_file("no_answer_en"),
    "bank": lambda _: bank.held_out_bank(),
    "mawps": lambda data_dir: held_out_public("mawps", data_dir),
    "gsm8k": lambda data_dir: held_out_public("gsm8k", data_dir),
}
CHINESE_VALIDATION_SETS: dict[str, Reader] = {
    "classroom_zh": lambda _: bank.classroom("classroom_zh"),
    "unanswerable_zh": lambda _: _unanswerable("zh"),
    "worksheets_zh": lambda _: bank.validation_file("worksheets_zh"),
    "no_answer_zh": lambda _: bank.validation_file("no_answer_zh"),
    "bank_zh": lambda _: bank.held_out_bank("zh"),
    "math23k": chinese.math23k_validation,
}
VALIDATION_BY_LANGUAGE = {"en": VALIDATION_SETS, "zh": CHINESE_VALIDATION_SETS}
EVERY_VALIDATION_SET = VALIDATION_SETS | CHINESE_VALIDATION_SETS
# The classroom sets stay out of calibration, so that they can judge it.
CALIBRATION_SETS = ("worksheets_en", "no_answer_en", "bank", "mawps", "gsm8k")
CALIBRATION_BY_LANGUAGE = {"en": CALIBRATION_SETS, "zh": ("worksheets_zh", "no_answer_zh", "bank_zh", "math23k")}
TOPIC_SETS = ("classroom_en", "worksheets_en", "worksheets_zh")
TEST_SETS: dict[str, Reader] = {"svamp": public.svamp, "gsm8k_test": lambda data_dir: public.gsm8k(data_dir, "test")}
