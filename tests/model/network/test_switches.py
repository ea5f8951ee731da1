from dataclasses import replace

import pytest
import torch

from model.data.bank import read_line
from model.insight import insight_into
from model.network.knowledge import KnowledgeSystem
from model.network.network import Network
from model.network.search import Search
from model.training import Loss

PENS = read_line(
    "1",
    "a\t6 pens at $2, paid with $20. Find the change.\tchange.change(paid=20, cost=cost.total(price=2, quantity=6))",
)


@pytest.fixture(scope="module")
def switched(tiny_config, tiny_encoder):
    """Networks with the same weights."""

    def make(**switches):
        torch.manual_seed(0)
        network = Network(replace(tiny_config, **{"guide": "fomas"} | switches), tiny_encoder).eval()
        for vectors in network.named_vectors().values():
            vectors.read_all(network.encoder.read)
        return network

    return make


def inner_step(network):
    return insight_into(network, network.decoder.tables(), PENS.problem, PENS.solution, PENS.solution.steps()[0])


@pytest.mark.parametrize("part", ["legality", "flexibility"])
def test_a_pretraining_objective_can_be_left_out(switched, monkeypatch, part):
    knowledge, judged, legality = switched(**{part: False}).decoder.knowledge, [], KnowledgeSystem.legality

    def watched(self, leaves):
        judged.append(legality(self, leaves))
        judged[-1].retain_grad()
        return judged[-1]

    monkeypatch.setattr(KnowledgeSystem, "legality", watched)
    knowledge.pretrain(epochs=1)
    assert (judged[0].grad != 0).tolist() == [flag == (part == "flexibility") for flag in knowledge.is_prototype]


@pytest.mark.parametrize(("part", "mechanism"), [("selection", "selected"), ("inheritance", "inherited")])
def test_a_mechanism_can_be_left_out(switched, part, mechanism):
    whole, ablated = inner_step(switched()), inner_step(switched(**{part: False}))
    assert whole.mechanisms[mechanism] > 0 == ablated.mechanisms[mechanism]
    assert whole.formulas[0][1] != ablated.formulas[0][1]


@pytest.mark.parametrize("guided", [True, False])
def test_only_guided_goals_draw_on_the_concepts(switched, guided):
    decoder = switched(guided_goals=guided).decoder
    decoder.tables().slots.sum().backward()
    assert (decoder.knowledge.concepts.offsets.grad is not None) == guided


@pytest.mark.parametrize("guide", ["fomas", "intersolver"])
def test_alpha_and_lambda_scale_the_formula_loss(switched, guide):
    none, half, full = (
        Loss(switched(guide=guide, formula_loss_weight=weight))([PENS]).item() for weight in (0, 0.5, 1)
    )
    assert full - none == pytest.approx(2 * (half - none), rel=1e-3) and half > none


@pytest.mark.parametrize("beta", [0, 0.2])
def test_beta_weighs_the_goal_in_formula_selection(switched, beta):
    network = switched(goal_attention_weight=beta)
    Loss(network)([PENS]).sum().backward()
    assert bool(network.decoder.fomas.goal_attention.query.weight.grad.any()) == bool(beta)


@pytest.mark.parametrize("goal_match", [True, False])
def test_the_goal_match_lets_selection_tell_goals_apart_without_attention(switched, goal_match):
    network = switched(goal_attention_weight=0, goal_match=goal_match)
    selected = []
    for step in PENS.solution.steps():
        insight = insight_into(network, network.decoder.tables(), PENS.problem, PENS.solution, step)
        selected.append(insight.mechanisms["selected"] / insight.mechanisms["direct"])
    assert (selected[0] != pytest.approx(selected[1], abs=1e-6)) == goal_match


def test_a_sure_labelling_becomes_the_label(switched):
    decoder = (network := switched()).decoder
    context = decoder.context(network([PENS.problem]), decoder.tables())
    search = Search(decoder, context, [PENS.problem], 2).run([PENS.solution.bare()])
    best = max(range(2), key=lambda place: search.finished[place].log_probability)
    assert search.losses(sure_from=0.5) == -search.objectives[best] != search.losses()
