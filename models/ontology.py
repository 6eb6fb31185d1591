"""What models need of the ontology: term weights, and the order between terms."""

from collections.abc import Hashable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from statistics import fmean
from typing import TypeVar

Term = TypeVar("Term", bound=Hashable)

DECAY = 0.75


def term_weights(parents: Mapping[Term, Sequence[Term]]) -> dict[Term, float]:
    """Weigh each term 0.75 × the mean weight of its parents. A term without parents weighs 1."""
    weights: dict[Term, float] = {}
    try:
        for term in TopologicalSorter(parents).static_order():
            above = {parent: weights[parent] for parent in parents.get(term, ())}
            weights[term] = DECAY * fmean(above.values()) if above else 1.0
    except CycleError as error:
        cycle = " → ".join(map(str, error.args[1]))
        raise ValueError(f"The ontology has a cycle: {cycle}.") from None
    return weights
