import pytest

from model.data.formula_labels import formulas_by_label
from model.data.public import chain_notes
from model.symbolic.catalogue import catalogue
from model.symbolic.printing import to_text
from model.symbolic.quantities import read_problem


@pytest.mark.parametrize(
    ("data_set", "labels"), [("mawps_f", range(1, 19)), ("math23k_f", range(1, 52)), ("intermwp", range(210))]
)
def test_no_formula_label_is_unmapped(data_set, labels):
    mapping, known = formulas_by_label(data_set), {variant.formula.id for variant in catalogue().values()}
    assert sorted(mapping) == list(labels)
    assert all(formulas and set(formulas) <= known for formulas in mapping.values())


@pytest.mark.parametrize(
    ("notes", "tree"),
    [("<<4*9=36>>36, then <<36-5=31>>31", "4 × 9 − 5"), ("<<4*9=36>>36, then <<9-5=4>>4", None), ("no notes", None)],
)
def test_calculator_notes_chain_into_one_tree(notes, tree):
    chained = chain_notes(notes, read_problem("There are 4 crates of 9 melons, and 5 melons are bad."))
    assert (chained and to_text(chained)) == tree
