import json
from dataclasses import replace
from functools import partial

import pytest
from click.testing import CliRunner

from model.symbolic.labels import parse_solution
from model.symbolic.parser import parse
from model.tables import labelled, measures, runs
from model.tables.__main__ import main

LISTED = {"cost", "distance", "circle_area"}
OURS = parse_solution("change.change(paid=10, cost=cost.total(price=2, quantity=3))")


def gold(*formulas):
    """10 − 3 × 2, with its product labelled."""
    tree = parse("10 - 3 * 2")
    return replace(tree, children=(tree.children[0], replace(tree.children[1], formulas=formulas)))


@pytest.mark.parametrize(
    ("tree", "wrong", "labelled", "found"), [(gold("cost"), 0, 1, 1), (gold("distance"), 1, 1, 0), (gold(), 1, 0, 0)]
)
def test_formula_selection(tree, wrong, labelled, found):
    counts = measures.selection_counts(tree, OURS, LISTED)
    assert [counts[name] for name in ("nodes", "named", "wrong", "labelled", "found")] == [5, 1, wrong, labelled, found]


@pytest.mark.parametrize(
    ("ours", "missed"), [("10 - 2*3", None), ("10 + 2*3", "-"), ("10 - 3/2", "*"), ("10 - 2*4", "number")]
)
def test_the_first_miss(ours, missed):
    miss = measures.first_miss(gold("cost"), parse(ours))
    assert (miss and miss.op) == missed


def test_logic_needs_an_accepted_solution_and_takes_the_best():
    assert measures.logic_share([gold("distance")], OURS, LISTED) == 0.5
    assert measures.logic_share([gold("distance"), gold("cost")], OURS, LISTED) == 1
    assert measures.logic_share([parse("10 - 2 - 2 - 2")], OURS, LISTED) is None


def test_intermwps_numbers_are_read_as_ours(monkeypatch):
    def node(op, left=None, right=None):
        return {"op": op, "logic": 0, "left": left, "right": right}

    row = {"id": 1, "original_text": "厂里有25万元，用去(1/5)，用去多少万元？", "nums": "25 (1/5)"}
    rows = json.dumps([row | {"interpretation": node("*", node("N0"), node("N1"))}])
    monkeypatch.setattr(labelled, "read_public_file", lambda *_: rows)
    (item,) = labelled.intermwp(None)
    assert len(item.solutions[0].leaves()) == 2
    assert measures.logic_share(item.solutions, item.example.solution, LISTED) == 1


def test_the_paired_test():
    assert measures.chance_of_such_a_gap("1111110", "0000000") == 2 / 64
    assert measures.chance_of_such_a_gap("10", "01") == 1


def test_a_table_is_written_and_not_run_twice(tiny_encoder, tmp_path, monkeypatch):
    row = {"question": "What do 3.0 pens cost at 2.0 dollars ?", "equation": "* 3.0 2.0", "answer": 6.0}
    rows = json.dumps([row | {"formula": ["total_cost = * total_number unit_cost", "None", "None"]}] * 12)
    formulas = "a = b * c\n" * 5 + "total_cost = unit_cost * total_number"
    monkeypatch.setattr(labelled, "read_public_file", lambda name, _: formulas if name.endswith(".txt") else rows)
    monkeypatch.setattr(runs, "Config", partial(runs.Config, width=32, adapter_rank=4))
    out = tmp_path / "table.json"
    command = [
        "mawps-f",
        "--fold",
        "0",
        "--encoder",
        str(tiny_encoder),
        "--out",
        out,
        "--batch-size",
        "1",
        "--passes",
        "4",
    ]
    command += ["--learning-rate", "0.01"]
    assert CliRunner().invoke(main, command, catch_exceptions=False).exit_code == 0
    figures = json.loads(out.read_text())["figures"]
    assert [figures[guide]["answers"] for guide in ("none", "intersolver", "fomas", "fomas with goal match")] == [
        100
    ] * 4
    assert (figures["fomas"]["selection_recall"], figures["none"]["selection_recall"]) == (100, None)
    assert "fold 0" not in CliRunner().invoke(main, command).stderr
    assert "other settings" in CliRunner().invoke(main, [*command, "--seed", "1"]).stderr
