"""What the network was looking at, and weighing, when it chose one step of a tree."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from model.network.decoder import Scores, Tables
from model.network.network import Network
from model.network.search import Hypothesis, Move, Search
from model.symbolic.catalogue import Variant
from model.symbolic.labels import solution_text
from model.symbolic.quantities import Problem
from model.symbolic.tree import Node, Span

_FORMULAS_SHOWN = 5


@dataclass(frozen=True)
class Insight:
    attention: list[tuple[Span, float]]  # each token of the encoder's text, with its share
    formulas: list[tuple[Variant, float]]  # the likeliest, and always the step's own
    mechanisms: dict[str, float]  # FOMAS's three; empty without that guide


class _WatchedSearch(Search):
    """Keeps the scores of every node, which with a width of 1 are those of one tree."""

    seen: dict[str, Scores]

    def _advance(self, live: list[Hypothesis], moves: list[Move], scores: Scores) -> list[Hypothesis]:
        if isinstance(node := live[0].pending[0], Node) and node.variant:
            self.seen.setdefault(solution_text(node), scores)
        return super()._advance(live, moves, scores)


def _likeliest(variants: Sequence[Variant], chances: list[float], own: str | None) -> list[tuple[Variant, float]]:
    ranked = sorted(zip(variants, chances, strict=False), key=lambda entry: -entry[1])
    return [entry for place, entry in enumerate(ranked) if place < _FORMULAS_SHOWN or entry[0].id == own]


@torch.inference_mode()
def insight_into(network: Network, tables: Tables, problem: Problem, tree: Node, step: Node) -> Insight | None:
    """The network is led down the tree, whoever made it. None if the tree has a formula that it has not learnt."""
    variants, decoder = network.actions.variants, network.decoder
    if not {item.variant for item in tree.steps()} <= {variant.id for variant in variants}:
        return None
    search = _WatchedSearch(decoder, decoder.context(network([problem]), tables), [problem], 1)
    search.seen = {}
    search.run([tree])
    scores = search.seen[solution_text(step)]
    spans = network.encoder.tokenizer(problem.encoder_text, return_offsets_mapping=True).offset_mapping
    assert scores.attention is not None
    weights = [] if scores.mechanisms is None else scores.mechanisms[0].tolist()
    return Insight(
        list(zip(spans, scores.attention[0].tolist(), strict=True)),
        _likeliest(variants, scores.log_probabilities[0].exp().tolist(), step.variant),
        dict(zip(("selected", "inherited", "direct"), weights, strict=False)),
    )
