"""A teacher's corrections: what one is, where they are kept, and when one applies. Nothing here imports torch."""
