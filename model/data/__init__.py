"""Training and evaluation examples, and a reader for each source of them."""
