"""From scores to predictions. Applying what is fitted here needs only NumPy, so it starts fast."""
