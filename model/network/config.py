"""Everything that decides the network's shape and its losses. It is saved in the checkpoint."""

from collections.abc import Sequence
from dataclasses import dataclass

GUIDES = ("none", "intersolver", "fomas", "combined")
ABLATIONS = ("legality", "flexibility", "selection", "inheritance", "guided_goals")
ENCODERS = {"en": "google/flan-t5-base", "zh": "google-bert/bert-base-chinese"}


@dataclass(frozen=True)
class Config:
    encoder: str = ENCODERS["en"]
    language: str = "en"
    guide: str = "combined"  # one of GUIDES; "combined" is InterSolver and FOMAS together
    adapter_rank: int = 32
    width: int = 256
    heads: int = 4
    dropout: float = 0.1
    roles: bool = True  # our own addition, in roles.py; neither paper has it
    own_formulas: Sequence[str] = ()  # the equations of a teacher's formulas, beside the catalogue's
    formula_loss_weight: float = 1.0  # FOMAS's α, InterSolver's λ
    goal_attention_weight: float = 0.2  # FOMAS's β
    # FOMAS's parts, which its ablations leave out one at a time
    legality: bool = True
    flexibility: bool = True
    selection: bool = True
    inheritance: bool = True
    guided_goals: bool = True
    formulas: Sequence[str] = ()  # the ids of the only formulas of the catalogue to use; all if empty
    goal_match: bool = False  # our own addition to FOMAS's selection; "combined" has its like from InterSolver

    @property
    def uses_intersolver(self) -> bool:
        return self.guide in ("intersolver", "combined")

    @property
    def uses_fomas(self) -> bool:
        return self.guide in ("fomas", "combined")
