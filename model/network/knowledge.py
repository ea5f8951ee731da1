"""FOMAS's knowledge system (section 4.1): formulas as operator trees over concept vectors."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from model.network.actions import OPERATORS
from model.network.config import Config
from model.network.layers import Gate, NamedVectors
from model.symbolic.catalogue import Variant
from model.symbolic.printing import leaf_text
from model.symbolic.tree import Node, operation

_SYMBOLS = [*OPERATORS, "="]


@dataclass(frozen=True)
class FormulaForest:
    """Every variant's operator tree, numbered so that one level of all of them is one batch.

    Rows count the leaves first, then the operators level by level.
    """

    leaf_names: list[str]
    leaves_of: list[list[int]]  # for each variant, the rows of its concepts
    levels: list[list[tuple[int, int, int]]]  # operator, left row, right row
    roots: list[int]
    slots: list[list[tuple[int, int]]]  # for each variant's inputs: the concept's row, its operator's row

    @staticmethod
    def of(variants: list[Variant], language: str) -> "FormulaForest":
        def height(node: Node) -> int:
            return 1 + max(map(height, node.children), default=-1)

        equations = [operation("=", Node("concept", concept=item.unknown), item.shape) for item in variants]
        nodes = dict.fromkeys((index, node) for index, tree in enumerate(equations) for node in tree.walk())
        row = {key: number for number, key in enumerate(sorted(nodes, key=lambda key: height(key[1])))}
        forest = FormulaForest([], [[] for _ in variants], [[] for _ in range(max(map(height, equations)))], [], [])
        for index, node in row:
            if node.children:
                left, right = row[index, node.children[0]], row[index, node.children[-1]]
                forest.levels[height(node) - 1].append((_SYMBOLS.index(node.op), left, right))
            elif node.concept:
                forest.leaf_names.append(variants[index].name_of(node.concept, language))
                forest.leaves_of[index].append(row[index, node])
            else:
                forest.leaf_names.append(leaf_text(node).replace("π", "pi"))
        for index, equation in enumerate(equations):
            places = {
                child.concept: (row[index, child], row[index, node])
                for node in equation.walk()
                for child in node.children
            }
            forest.roots.append(row[index, equation])
            forest.slots.append([places[concept] for concept in variants[index].inputs])
        return forest


class KnowledgeSystem(nn.Module):
    leaves: Tensor

    def __init__(self, config: Config, variants: list[Variant], encoder_width: int) -> None:
        super().__init__()
        width = config.width
        self.config = config
        self.forest = FormulaForest.of(variants, config.language)
        self.is_prototype = [variant.unknown == variant.formula.subject for variant in variants]
        names = list(dict.fromkeys(self.forest.leaf_names))
        self.register_buffer("leaves", torch.tensor([*map(names.index, self.forest.leaf_names)]), persistent=False)
        self.concepts = NamedVectors({name: name for name in names}, encoder_width, width)
        self.operators = nn.Embedding(len(_SYMBOLS), width)
        self.node_function = Gate(3, width)
        self.judge = nn.Sequential(
            nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 64), nn.ReLU(), nn.Linear(64, 1)
        )

    def embed(self, leaves: Tensor) -> Tensor:
        """Equation 1, bottom-up: a vector for every row of the forest."""
        vectors = self.concepts()[leaves]
        for level in self.forest.levels:
            operator, left, right = leaves.new_tensor(level).unbind(1)
            vectors = torch.cat([vectors, self.node_function(vectors[left], vectors[right], self.operators(operator))])
        return vectors

    def forward(self) -> tuple[Tensor, Tensor]:
        """Each variant's vector [variants, width], and its inputs' vectors, one after another [slots, width]."""
        vectors = self.embed(self.leaves)
        slots = self.leaves.new_tensor([slot for slots in self.forest.slots for slot in slots])
        return vectors[self.forest.roots], vectors[slots].sum(1)

    def corrupted_leaves(self) -> Tensor:
        """The leaves with one concept of each variant replaced by another, which makes it illegal."""
        rows = [rows[int(torch.randint(len(rows), ()))] for rows in self.forest.leaves_of]
        count = len(self.concepts.descriptions)
        leaves = self.leaves.clone()
        leaves[rows] = (leaves[rows] + torch.randint(1, count, (len(rows),)).to(leaves)) % count
        return leaves

    def legality(self, leaves: Tensor) -> Tensor:
        """The judge's logit that each variant is a real formula."""
        return self.judge(self.embed(leaves)[self.forest.roots])[:, 0]

    def pretrain(self, epochs: int = 100) -> None:
        """Equations 2 to 4: legality on the formulas as taught, flexibility on their other variants."""
        chosen = [self.config.legality if prototype else self.config.flexibility for prototype in self.is_prototype]
        if not any(chosen):
            return
        optimiser = torch.optim.Adam(self.parameters(), lr=1e-3)
        for _ in range(epochs):
            logits = torch.stack([self.legality(self.corrupted_leaves()), self.legality(self.leaves)])[:, chosen]
            binary_cross_entropy_with_logits(logits, logits.new_tensor([[0], [1]]).expand_as(logits)).backward()
            optimiser.step()
            optimiser.zero_grad()
