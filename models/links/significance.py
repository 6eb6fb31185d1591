"""p-values for the cosine of two groups' changes, and q-values for many pairs.

What chance gives depends on how common two groups are and on how often they change. So groups
fall into classes, and a pair is compared with a sample of pairs from the same two classes. Nearly
all of those are unrelated, and they went through the true tree, whatever tree is used here. Beyond
the sample's reach, the p-value falls as it would if changes fell on the tree at random.
"""

import math

import numpy as np

from .changes import LENGTH, effective_changes
from .tree import Array

PREVALENCES = (0.02, 0.1, 0.3, 0.7, 0.9, 0.98)
CHANGES = (3, 7, 18, 50, 140, 400)
LEAST_PER_CLASS, SAMPLE_PER_CLASS = 16, 64
TAIL_SHARE, LEAST_TAIL_PAIRS = 0.01, 20

STEPS = 2000
COSINES = np.linspace(-1, 1, 2 * STEPS + 1)
# A p-value is held as a level, its place here, so that counts of levels give exact q-values.
LEVELS_PER_DECADE = 100
FAR_TAIL_LEVEL = 3 * LEVELS_PER_DECADE
_GRADES_PER_HALVING, _FINEST = 4, 16
_Z = np.linspace(-6, 37, 2000)
_LEVEL_OF_Z = -LEVELS_PER_DECADE * np.log10([math.erfc(z / math.sqrt(2)) / 2 for z in _Z])
_DIGITS = np.round(10 ** (2 - np.arange(LEVELS_PER_DECADE) / LEVELS_PER_DECADE), 1)
P_VALUES = np.array([f"{d}e-{power + 2}" for power in range(300) for d in _DIGITS.tolist()], float)


def classify(prevalences: Array, n_changes: Array) -> Array:
    """Each group's class, from 0. Within a band of prevalence, small classes join the next."""
    bands, paces = np.digitize(prevalences, PREVALENCES), np.digitize(n_changes, CHANGES)
    bands[n_changes == 0] = len(PREVALENCES) + 1
    classes, first = np.zeros(len(bands), np.uint8), 0
    for band in np.flatnonzero(np.bincount(bands)):
        sizes = np.bincount(own := paces[bands == band])
        numbers, size = np.empty(len(sizes), int), 0
        for pace in range(len(sizes)):
            if min(size, sizes[pace:].sum()) >= LEAST_PER_CLASS:
                first, size = first + 1, 0
            numbers[pace], size = first, size + sizes[pace]
        classes[bands == band], first = numbers[own], first + 1
    return classes


def class_samples(classes: Array) -> list[Array]:
    members = (np.flatnonzero(classes == each) for each in range(classes.max() + 1))
    return [np.random.default_rng(0).permutation(rows)[:SAMPLE_PER_CLASS] for rows in members]


class Chance:
    """The levels of pairs that hold a group of the `wanted` classes, from each class's vectors."""

    def __init__(self, samples: list[Array], wanted: Array) -> None:
        n_joins = samples[0].shape[1]
        self.by_class = np.zeros((len(samples), len(samples), len(COSINES)), np.int16)
        typical = [np.median(effective_changes(each)) for each in samples]
        for done, one in enumerate(wanted):
            for other in set(range(len(samples))) - set(wanted[:done]):
                seen = _steps(samples[one] @ samples[other].T)
                seen = seen[np.triu_indices(len(seen), 1)] if one == other else seen.ravel()
                if samples[one][0].any() and samples[other][0].any():
                    model = _model_z(math.sqrt(typical[one] * typical[other]), n_joins)
                    levels = _levels(seen, model)
                    self.by_class[one, other] = self.by_class[other, one] = levels
        # The far tail is made by the largest changes, which differ much within a class. One
        # event shows at a join and at those above it, so only half of the changes count.
        changes = 2 ** (np.arange(2 * _FINEST + 1)[:, None] / _GRADES_PER_HALVING - 1).clip(0)
        limits = np.interp(_model_z(changes, n_joins), _Z, _LEVEL_OF_Z)
        self.by_grade = np.maximum(limits, FAR_TAIL_LEVEL).astype(np.int16)

    def levels(self, products: Array, classes: tuple[Array, Array], grades: Array) -> Array:
        """`classes` are those of a pair's two groups, and `grades` the sum of theirs."""
        steps = _steps(products)
        pairs = classes[0].astype(np.int32) * len(self.by_class) + classes[1]
        return np.minimum(
            self.by_class.take(pairs * len(COSINES) + steps),
            self.by_grade.take(grades * len(COSINES) + steps),
        )


def grades(vectors: Array) -> Array:
    """How small each vector's largest change is, on a scale of logarithms."""
    largest = np.abs(vectors).max(axis=1).clip(1) / LENGTH
    return np.rint(-_GRADES_PER_HALVING * np.log2(largest)).clip(0, _FINEST).astype(np.int32)


def _steps(products: Array) -> Array:
    """The places in `COSINES` of products of vectors."""
    places = products * np.float32(STEPS / LENGTH**2) + np.float32(STEPS + 0.5)
    return places.astype(np.int32).clip(0, 2 * STEPS)


def _model_z(changes: float | Array, n_joins: int) -> Array:
    """For each cosine, the normal deviate that is as unlikely, by Chernoff's bound.

    Both groups have `changes` equal changes, each a gain or a loss, at joins drawn at random.
    """
    changes = np.minimum(changes, n_joins)
    meet, cosine = changes / n_joins, np.abs(COSINES).clip(max=0.999)
    apart = cosine * (1 - meet)
    tilt = np.log((apart + np.sqrt(apart**2 + meet**2 * (1 - cosine**2))) / (meet * (1 - cosine)))
    exponent = changes * (tilt * cosine - np.log(1 - meet + meet * np.cosh(tilt)))
    return np.sign(COSINES) * np.sqrt(2 * np.maximum(exponent, 0))


def _levels(chance: Array, model_z: Array) -> Array:
    """Each cosine's level: by its rank among `chance`, and past that by the model."""
    levels = np.interp(model_z, _Z, _LEVEL_OF_Z)
    # A pathway may make up much of a small class. Its plainly linked pairs are no sample of chance.
    chance = chance[levels[chance] < LEVELS_PER_DECADE * math.log10(100 * len(chance) + 1)]
    if len(chance) < 4 * LEAST_TAIL_PAIRS:
        return levels
    at_least = np.cumsum(np.bincount(chance, minlength=len(COSINES))[::-1])[::-1]
    last = np.flatnonzero(at_least >= max(LEAST_TAIL_PAIRS, TAIL_SHARE * len(chance)))[-1]
    levels[: last + 1] = LEVELS_PER_DECADE * np.log10(len(chance) / at_least[: last + 1])
    seen_z = np.interp(levels[last], _LEVEL_OF_Z, _Z)
    slope = seen_z / model_z[last] if 0 < seen_z < model_z[last] else 1
    tail_z = np.minimum(seen_z + slope * (model_z - model_z[last]), np.maximum(model_z, seen_z))
    levels[last + 1 :] = np.interp(tail_z[last + 1 :], _Z, _LEVEL_OF_Z)
    return levels


def count_levels(levels: Array) -> Array:
    return np.bincount(levels.ravel(), minlength=len(P_VALUES))


def q_values(counts: Array, n_pairs: int) -> Array:
    """Benjamini and Hochberg's, by level. Pairs beyond those counted are taken to have p = 1."""
    ranks = np.cumsum(counts[::-1])[::-1]
    return np.minimum.accumulate(np.minimum(P_VALUES * n_pairs / np.maximum(ranks, 1), 1))
