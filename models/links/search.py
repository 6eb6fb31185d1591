"""Find the best partners of a few groups among all, or of each group in a list."""

from typing import NamedTuple

import numpy as np

from ..threads import Map
from .changes import blocks
from .scoring import NEIGHBOUR_SCALE, Groups, Scorer
from .significance import P_VALUES, Chance, count_levels
from .tree import Array

LEAST_SHORTLIST = 512
PAIR = np.dtype([("group", "i4"), ("partner", "i4"), ("score", "f8"), ("level", "i2")])
# A pair as one number that sorts by score and then by partner: score, partner and level in bits.
_SCORE_SCALE, _SCORE_SHIFT, _PARTNER_SHIFT = 10**6, 42, 15
_LAST_ROW = 2 ** (_SCORE_SHIFT - _PARTNER_SHIFT) - 1
_NO_PAIR = np.iinfo(np.int64).min


class Pairs(NamedTuple):
    """`table` has the fields of `PAIR`. `counts` are those of the levels of all pairs tested."""

    table: Array
    counts: Array


def partners_of_query(scorer: Scorer, query: Array, top: int, spread: Map = map) -> Pairs:
    """The groups closest to any of the query's, each once, beside the one it is closest to."""
    ours = Groups.joined(spread(scorer.with_neighbours, blocks(query)))
    others = _shortlist(scorer, ours, max(LEAST_SHORTLIST, 5 * top), spread)
    if not len(others):
        return Pairs(np.empty(0, PAIR), count_levels(others))
    chance = scorer.chance(query)

    def closest(rows: Array) -> tuple[Array, ...]:
        _, scores, levels = map(
            np.concatenate,
            zip(*scorer.compare(scorer.with_neighbours(rows), ours, chance), strict=True),
        )
        best = scores.argmax(axis=0), np.arange(len(rows))
        return query[best[0]], _keys(rows, scores[best], levels[best]), count_levels(levels)[None]

    found = spread(closest, blocks(others, 256))
    groups, keys, counts = map(np.concatenate, zip(*found, strict=True))
    best = np.argsort(keys)[::-1][:top]
    return _pairs(groups[best], keys[best], counts.sum(axis=0))


def _shortlist(scorer: Scorer, query: Groups, size: int, spread: Map) -> Array:
    """The groups worth scoring, by a stand-in for their scores that needs no vectors of theirs."""
    vectors = scorer.vectors(query.rows)
    for neighbours, weights in zip(query.neighbours.T, query.weights.T, strict=True):
        vectors += scorer.changes.reference[neighbours] * (weights[:, None] / NEIGHBOUR_SCALE)
    weights = scorer.changes.genome_weights(vectors)

    def highest(packed: Array) -> Array:
        profiles = np.unpackbits(packed, axis=1, count=weights.shape[1])
        return (weights @ profiles.astype(np.float32).T).max(axis=0)

    promise = np.concatenate([*spread(highest, blocks(scorer.packed))])
    allowed = scorer.n_changes > 0
    allowed[query.rows] = False
    rows = np.flatnonzero(allowed)
    promise = promise[rows] / np.sqrt(scorer.n_changes[rows])
    return np.sort(rows[np.argsort(-promise, kind="stable")[:size]])


def best_pairs(scorer: Scorer, chance: Chance, everyone: Groups, part: slice, top: int) -> Pairs:
    """The best partners of a part of the groups. A pair is counted with its earlier group."""
    ours = everyone.part(part)
    best, counts = np.empty((len(ours.rows), 0), np.int64), np.zeros(len(P_VALUES), int)
    for rows, scores, levels in scorer.compare(ours, everyone, chance):
        counts += count_levels(levels[rows[:, None] > ours.rows])
        keys = _keys(rows[:, None], scores, levels)
        keys[rows[:, None] == ours.rows] = _NO_PAIR
        best = np.hstack([best, keys.T])
        if best.shape[1] > top:
            best = np.partition(best, -top)[:, -top:]
    best = np.sort(best)[:, ::-1]
    is_pair = best != _NO_PAIR
    return _pairs(ours.rows.repeat(is_pair.sum(axis=1)), best[is_pair], counts)


def every_pair(scorer: Scorer, chance: Chance, everyone: Groups, part: slice) -> Pairs:
    """The pairs of a part of the groups with all later ones."""
    ours, later = everyone.part(part), everyone.part(slice(part.start, None))
    rows, scores, levels = map(
        np.concatenate, zip(*scorer.compare(ours, later, chance), strict=True)
    )
    is_pair = rows > ours.rows[:, None]
    partners, levels = np.broadcast_to(rows, is_pair.shape)[is_pair], levels.T[is_pair]
    groups, scores = ours.rows.repeat(is_pair.sum(axis=1)), _whole(scores.T[is_pair])
    return Pairs(_table(groups, partners, scores, levels), count_levels(levels))


def _whole(scores: Array) -> Array:
    return np.rint(scores * _SCORE_SCALE).astype(np.int64)


def _keys(partners: Array, scores: Array, levels: Array) -> Array:
    rest = (_LAST_ROW - partners.astype(np.int64)) << _PARTNER_SHIFT
    return _whole(scores) << _SCORE_SHIFT | rest | levels


def _pairs(groups: Array, keys: Array, counts: Array) -> Pairs:
    partners = _LAST_ROW - (keys >> _PARTNER_SHIFT & _LAST_ROW)
    return Pairs(_table(groups, partners, keys >> _SCORE_SHIFT, keys % 2**_PARTNER_SHIFT), counts)


def _table(groups: Array, partners: Array, whole_scores: Array, levels: Array) -> Array:
    return np.rec.fromarrays([groups, partners, whole_scores / _SCORE_SCALE, levels], PAIR)
