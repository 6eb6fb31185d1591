"""Which groups are gained and lost together. It needs only NumPy, so a query starts fast."""
