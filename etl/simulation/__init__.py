"""A simulated archive in the publishers' formats, for the demo, the tests and the benchmarks."""

from .archive import YEARS, Archive, simulate_archive

__all__ = ["YEARS", "Archive", "simulate_archive"]
