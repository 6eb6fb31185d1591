"""Train a model on a snapshot, then predict, explain and evaluate."""
