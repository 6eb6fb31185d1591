"""The command line. Commands only connect options to the library, and import it when they run."""

from .app import main

__all__ = ["main"]
