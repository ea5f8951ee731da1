"""Starts a new language's decoder from a trained one: what formulas are, and how trees grow, carries over."""

import torch

from model.network.knowledge import FormulaForest
from model.network.network import Network


@torch.no_grad()
def borrow_decoder(network: Network, lender: Network) -> None:
    """Copy every weight that does not read the encoder. Formulas, concepts and constants keep the lender's vectors."""
    vectors, lent_vectors = network.named_vectors(), lender.named_vectors()
    not_lent = ("encoder.", "norm.", "word.", "root.", "quantity.", "roles.views.", *(f"{name}." for name in vectors))
    lent = {key: weight for key, weight in lender.state_dict().items() if not key.startswith(not_lent)}
    network.load_state_dict(lent, strict=False)
    variants = network.actions.variants
    concept_names = (FormulaForest.of(variants, item.config.language).leaf_names for item in (network, lender))
    translation = dict(zip(*concept_names, strict=True))
    for name in vectors.keys() & lent_vectors.keys():
        own, known = vectors[name](), dict(zip(lent_vectors[name].descriptions, lent_vectors[name](), strict=True))
        for row, key in enumerate(vectors[name].descriptions):
            if (vector := known.get(key, known.get(translation.get(key, key)))) is not None:
                vectors[name].offsets[row] += vector - own[row]
