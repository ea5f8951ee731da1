"""Trees, quantities, formulas and checks. Nothing here imports torch."""
