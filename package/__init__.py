"""A time-versioned warehouse of GO annotations and groups, with gene function prediction."""

__version__ = "0.2.0"
