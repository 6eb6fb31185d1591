"""A time-versioned warehouse of GO annotations and groups, with gene function prediction."""

# The install puts the other folders inside this one, which a checker of the clone cannot see.
from .common import __version__ as __version__  # pyright: ignore[reportMissingImports]
