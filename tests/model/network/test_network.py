import math
from dataclasses import replace

import pytest
import torch

from model.checkpoint import Checkpoint
from model.data.bank import read_line, training_bank
from model.network.config import GUIDES
from model.network.network import Network
from model.network.search import Search
from model.solver import Solver
from model.symbolic.labels import solution_text
from model.symbolic.no_answer import NoAnswer
from model.symbolic.tree import solution_key
from model.training import fit

LINES = [
    "a\t6 pens at $2, paid with $20. Find the change.\tchange.change(paid=20, cost=cost.total(price=2, quantity=6))",
    "a\tSides are 6 and 10, and the height is 4.\ttrapezoid.area(a=6, b=10, height=4)",
    "a\tHow many boxes of 9 are needed for 58?\tgroups_needed.groups(total=58, size=9)",
    "a\tShe spent 35% of it. What percent is left?\trest_percent.rest(used=35)",
    "a\tHow many minutes are 3 hours?\tconversion.small(large=3, factor=60)",
    "a\tWho has 5 dollars?\tno_answer.not_a_number",
]
EXAMPLES = [read_line(str(number), line) for number, line in enumerate(LINES)]


def new_network(config, encoder):
    torch.manual_seed(0)
    network = Network(config, encoder)
    network.study_formulas()
    return network


@pytest.fixture(scope="module")
def untrained(tiny_config, tiny_encoder):
    return Solver(Checkpoint("untrained", new_network(tiny_config, tiny_encoder)), "cpu")


@pytest.mark.parametrize("guide", GUIDES)
def test_each_guide_overfits_a_tiny_set(tiny_config, tiny_encoder, guide):
    network = new_network(replace(tiny_config, guide=guide), tiny_encoder)
    fit(network, [EXAMPLES] * 90, 1e-2, torch.device("cpu"), cool_down=0.3)
    beams = Solver(Checkpoint(guide, network), "cpu").beams([example.problem for example in EXAMPLES])
    written = solution_key if guide == "none" else solution_text
    assert [written(beam.solutions[0][0]) for beam in beams[:-1]] == [
        written(example.solution) for example in EXAMPLES[:-1]
    ]
    assert beams[-1].solutions[0][0] is NoAnswer.not_a_number
    assert all(0.5 < sum(probability for _, probability in beam.solutions) < 1.0001 for beam in beams)


def test_an_unlabelled_tree_is_learnt_with_some_formula(tiny_config, tiny_encoder):
    network = new_network(tiny_config, tiny_encoder)
    bare = [replace(example, solution=example.solution.bare()) for example in EXAMPLES[:3]]
    fit(network, [bare] * 70, 1e-2, torch.device("cpu"), cool_down=0.3)
    beams = Solver(Checkpoint("bare", network), "cpu").beams([item.problem for item in bare])
    trees = [beam.solutions[0][0] for beam in beams]
    assert [solution_key(tree) for tree in trees] == [solution_key(example.solution) for example in bare]
    assert all(tree.variant for tree in trees)


def test_pretraining_tells_real_formulas_from_corrupted_ones(untrained):
    knowledge = untrained.network.decoder.knowledge
    real, corrupted = knowledge.legality(knowledge.leaves), knowledge.legality(knowledge.corrupted_leaves())
    assert (real > corrupted).float().mean() > 0.75


def test_labelling_keeps_the_expression(untrained):
    examples = training_bank("batch1_money")[:30]
    beams = untrained.beams([item.problem for item in examples], 4, [item.solution.bare() for item in examples])
    for example, beam in zip(examples, beams, strict=True):
        assert {solution_key(tree) for tree, _ in beam.solutions} == {solution_key(example.solution)}


def test_a_problem_scores_the_same_alone_and_in_a_batch(untrained):
    problems, targets = [item.problem for item in EXAMPLES[:3]], [item.solution for item in EXAMPLES[:3]]
    together = untrained.beams(problems, 4, targets)[2].solutions[0][1]
    assert untrained.beams(problems[2:], 4, targets[2:])[0].solutions[0][1] == pytest.approx(together, rel=1e-3)


@torch.no_grad()
def test_the_gap_drops_only_trees_far_behind_the_best(engine):
    decoder, problems = (network := engine.load().network).decoder, [EXAMPLES[0].problem]
    context = decoder.context(network(problems), decoder.tables())

    def trees(gap):
        found = Search(decoder, context, problems, 24, gap=gap).run().solutions(0)
        return {solution_text(tree): chance for tree, chance in found if not isinstance(tree, NoAnswer)}

    every, near = trees(math.inf), trees(math.log(50))
    assert {tree for tree, chance in every.items() if chance > 1 / 50} <= near.keys() < every.keys()
