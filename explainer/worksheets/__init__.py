"""A whole worksheet: read, split into problems, solved and kept."""
