"""Writing releases: the row accounting and the intervals."""
