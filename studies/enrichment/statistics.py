"""Fisher's one-sided test and Benjamini and Hochberg's correction.

Importing SciPy's takes longer than a whole command may. The tests hold these to its results.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import exp, lgamma, log, log1p
from typing import NamedTuple


class Counts(NamedTuple):
    """A term's genes in the list and in the rest of the background, and the size of each."""

    listed: int
    n_listed: int
    others: int
    n_others: int

    @property
    def total(self) -> int:
        return self.listed + self.others

    @property
    def fold(self) -> float:
        if not self.listed:
            return 0.0
        return self.listed * (self.n_listed + self.n_others) / (self.n_listed * self.total)


@lru_cache(2**16)
def log_p(counts: Counts) -> float:
    """The natural logarithm of the chance that a random list has the term as often, or more."""
    listed, n_listed, others, n_others = counts
    if listed == 0 or others == n_others:
        return 0.0
    if counts.fold < 1:  # The other tail is the one whose terms shrink.
        return log1p(-exp(log_p(Counts(others + 1, n_others, listed - 1, n_listed))))
    tail = step = 1.0
    for more in range(min(n_listed - listed, others)):
        step *= (n_listed - listed - more) * (others - more)
        step /= (listed + more + 1) * (n_others - others + more + 1)
        if (tail := tail + step) * 1e-17 > step:
            break
    ways = _log_choose(n_listed, listed) + _log_choose(n_others, others)
    return min(ways - _log_choose(n_listed + n_others, counts.total) + log(tail), 0.0)


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


def q_values(p_values: Sequence[float]) -> list[float]:
    adjusted, least = [1.0] * len(p_values), 1.0
    falling = sorted(range(len(p_values)), key=p_values.__getitem__, reverse=True)
    for larger, at in enumerate(falling):
        adjusted[at] = least = min(least, p_values[at] * len(falling) / (len(falling) - larger))
    return adjusted
