"""Maps the formula labels of MAWPS-F, Math23K-F and InterMWP to the catalogue."""

import tomllib

from model.paths import ASSETS


def formulas_by_label(data_set: str) -> dict[int, list[str]]:
    """For `mawps_f`, `math23k_f` or `intermwp`: the ids of the formulas that cover each label."""
    table = tomllib.loads((ASSETS / "data_sets" / "formula_labels.toml").read_text("utf-8"))[data_set]
    mapping: dict[int, list[str]] = {}
    for labels, formulas in table.items():
        first, _, last = labels.partition("-")
        mapping |= dict.fromkeys(range(int(first), int(last or first) + 1), formulas)
    return mapping
