"""Our FOMAS and InterSolver, measured as their papers measure them."""
