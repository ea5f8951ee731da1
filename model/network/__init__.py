"""The encoder, the tree decoder, its formula guides and the beam search."""
