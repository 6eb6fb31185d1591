"""Times each feature beside its peer. Run it with `python -m benchmarks`."""
