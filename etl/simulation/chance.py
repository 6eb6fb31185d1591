"""Seeded draws of whether and when things happen."""

from collections.abc import Sequence
from random import Random

NEVER = 9999


class Chance(Random):
    """A random number generator that also draws from the archive's years."""

    def __init__(self, seed: str, years: Sequence[int]) -> None:
        super().__init__(seed)
        self.years = years

    def happens(self, probability: float) -> bool:
        return self.random() < probability

    def birth(self, share_in_first_year: float) -> int:
        """The year in which something appears."""
        if self.happens(share_in_first_year):
            return self.years[0]
        return self.choice(self.years[1:] or self.years)

    def change(self, probability: float, after: int = 0) -> int:
        """The year of a change that may never come."""
        if not self.happens(probability):
            return NEVER
        return self.choice([year for year in self.years[1:] if year > after] or [NEVER])
