"""Corrects 20 of the shipped model's misses, runs `python -m model.finetune`, and prints what that cost and gave.

`siblings.tsv` holds pairs of model-written problems: a hard one, then the same reworded with other numbers.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from model.corrections.correction import Correction, ModelSaid
from model.corrections.store import Store
from model.data.bank import read_bank_file, validation_file, written_solution
from model.data.example import Example
from model.scoring import outcomes
from model.shelf import Shelf
from model.solver import Solver

CORRECTIONS = 20


def rightly_solved(solver: Solver, examples: Sequence[Example]) -> set[str]:
    return {outcome.id for outcome in outcomes(solver, examples, "solving") if outcome.right}


def main() -> None:
    pairs = read_bank_file(Path(__file__).with_name("siblings.tsv"))
    shipped = Solver.load(device="cpu")
    right = rightly_solved(shipped, pairs[::2])
    missed = [pair for pair in zip(pairs[::2], pairs[1::2], strict=True) if pair[0].id not in right][:CORRECTIONS]
    corrected, siblings = zip(*missed, strict=True)
    for example in corrected:
        assert example.solution is not None
        said = ModelSaid(shipped.name, "unsure", 0)
        Store().save(Correction(example.problem.text, written_solution(example.solution), said))

    start = time.monotonic()
    subprocess.run([sys.executable, "-m", "model.finetune", "--device", "cpu"], check=True)
    gigabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    print(f"{time.monotonic() - start:.0f} seconds and {gigabytes:.1f} GB, on {os.cpu_count()} cores")

    tuned = Solver.load(Shelf().folder_in_use(), "cpu")
    groups = {"corrected": corrected, "reworded siblings": siblings, "worksheets_en": validation_file("worksheets_en")}
    for name, examples in groups.items():
        before, after = (len(rightly_solved(solver, examples)) for solver in (shipped, tuned))
        print(f"{name}: {before} right before and {after} after, of {len(examples)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["EXPLAINER_HOME"] = home
        main()
