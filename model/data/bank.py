"""The project's own problems: the bank in `assets/bank/` and the classroom sets in `assets/validation/`."""

import io
import json
import random
from fnmatch import fnmatch
from pathlib import Path

from model.data.example import Example
from model.errors import InputError
from model.paths import ASSETS
from model.symbolic.arithmetic import UndefinedValue, evaluate
from model.symbolic.binding import bind, unexplained_numbers
from model.symbolic.labels import parse_solution, solution_text
from model.symbolic.no_answer import NoAnswer
from model.symbolic.parser import parse
from model.symbolic.printing import leaf_text
from model.symbolic.quantities import read_problem
from model.symbolic.tree import Node

BANK = ASSETS / "bank" / "en"
NO_ANSWERS = {f"no_answer.{reason.name}": reason for reason in NoAnswer}


def read_line(example_id: str, line: str) -> Example:
    columns = [column.strip() for column in line.strip().split("\t")]
    if len(columns) != 3:
        raise InputError("Expected a topic, a text and a solution, separated by tabs.")
    topic, text, solution = columns
    problem = read_problem(text)
    if solution in NO_ANSWERS:
        return Example(example_id, problem, NO_ANSWERS[solution], None, topic)
    tree = bind(parse_solution(solution), problem)
    if missing := unexplained_numbers(tree):
        raise InputError(f"{leaf_text(missing[0])} is neither in the text nor a known constant.")
    return Example(example_id, problem, tree, float(evaluate(tree)), topic)


def written_solution(solution: Node | NoAnswer) -> str:
    return solution_text(solution) if isinstance(solution, Node) else f"no_answer.{solution.name}"


def line_of(example: Example) -> str:
    """What `read_line` reads back to the same example."""
    assert example.solution is not None
    return f"{example.topic}\t{example.problem.text}\t{written_solution(example.solution)}"


def numbered_lines(path: Path) -> list[tuple[int, str]]:
    return numbered_lines_in(path.name, path.read_bytes())


def numbered_lines_in(name: str, content: bytes) -> list[tuple[int, str]]:
    """The lines that are not blank."""
    try:
        lines = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read().split("\n")
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text. Save it as UTF-8.") from None
    return [(number, line) for number, line in enumerate(lines, 1) if line.strip()]


def read_bank_file(path: Path) -> list[Example]:
    """One example for each line of topic, text and solution. A bad line is named by its number."""
    examples = []
    for number, line in numbered_lines(path):
        try:
            examples.append(read_line(f"{path.stem}:{number}", line))
        except (InputError, UndefinedValue) as error:
            raise InputError(f"{path.name}, line {number}: {error}") from None
    return examples


def _training_files(language: str) -> list[Path]:
    return sorted((BANK.with_name(language) / "train").glob("*.tsv"))


def training_bank(pattern: str = "*", language: str = "en") -> list[Example]:
    paths = [path for path in _training_files(language) if fnmatch(path.stem, pattern)]
    return [example for path in paths for example in read_bank_file(path)]


def training_lines(language: str = "en") -> list[tuple[str, str]]:
    """Each line with its id, unparsed, as parsing the whole bank takes a minute."""
    paths = _training_files(language)
    return [(f"{path.stem}:{number}", line) for path in paths for number, line in numbered_lines(path)]


def training_sample(count: int, seed: int, language: str = "en") -> list[Example]:
    return [read_line(*line) for line in random.Random(seed).sample(training_lines(language), count)]


def held_out_bank(language: str = "en") -> list[Example]:
    """Never trained on: for validation, calibration and guarding fine-tunes."""
    return read_bank_file(BANK.with_name(language) / "held_out.tsv")


def validation_file(name: str) -> list[Example]:
    """A validation set in the bank's format, written apart from it."""
    return read_bank_file(ASSETS / "validation" / f"{name}.tsv")


def reserved(language: str = "en") -> list[Example]:
    """The project's own validation problems, of which no twin may be trained on."""
    files = [*validation_file(f"worksheets_{language}"), *validation_file(f"no_answer_{language}")]
    return [*classroom(f"classroom_{language}"), *classroom("unanswerable"), *held_out_bank(language), *files]


def classroom(name: str = "classroom_en") -> list[Example]:
    """A validation set of worksheet-style problems, or `unanswerable`."""
    examples = []
    for row in map(json.loads, (ASSETS / "validation" / f"{name}.jsonl").read_text("utf-8").splitlines()):
        problem = read_problem(row["text"])
        tree = bind(parse(row["expression"]), problem) if "expression" in row else None
        topic = row.get("topic") or row["kind"]
        examples.append(Example(row["id"], problem, tree, row.get("answer"), topic, tuple(row.get("formulas", ()))))
    return examples
