"""First-order formulas, and exact answers about what follows from them."""
