"""The stacked ensemble, `best`."""
