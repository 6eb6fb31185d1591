"""Which groups evolve together, and a picture of their profiles beside the tree."""
