"""Kernel ridge regression of all terms on profile similarity, with exact leave-one-out scores.

The cost is cubic in the rows, so a large snapshot is halved along its main axis of variation
until each part is small enough, and each part is solved alone. Work is cut into fixed panels, one
BLAS thread each: the result does not depend on the threads, and Ctrl-C is noticed between panels.
"""

from collections.abc import Callable
from functools import partial
from math import ceil, log2
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..inputs import distinct_rows
from ..threads import Map
from .features import Views, similarity

Array = np.ndarray

PENALTY = 0.6
MAX_PART = 16_384
PANEL = 512
N_ROUTING_AXES = 32


class Ridge(NamedTuple):
    """Rows with one profile are solved as one, with their mean labels and a smaller penalty."""

    planes: Array  # a heap of cuts: a direction, then the value at which to cut
    first_rows: Array  # per distinct profile: its first row
    parts: Array  # per distinct profile
    means: Array  # parts × terms
    coefficients: Array  # float16, distinct profiles × terms


class LeftOut(NamedTuple):
    scores: Array  # per row, fitted without any row of its profile
    twins: Array  # the rows that share their profile
    twin_scores: Array  # per twin, fitted without that row alone


def fit_ridge(
    views: Views, packed: Array, labels: Array, run: Map, advance: Callable[[float], None]
) -> tuple[Ridge, LeftOut]:
    """The model and its leave-one-out scores. `advance` is given shares of the work."""
    first_rows, profile_of_row = distinct_rows(packed)
    planes, parts = _cut(_routing_places(views, packed[first_rows], run))
    n_parts, n_terms = len(planes) + 1, labels.shape[1]
    means = np.empty((n_parts, n_terms), np.float32)
    coefficients = np.empty((len(parts), n_terms), np.float16)
    twins = np.flatnonzero(np.bincount(profile_of_row)[profile_of_row] > 1)
    scores, twin_scores = (np.empty((len(rows), n_terms), np.float32) for rows in (labels, twins))

    for part in range(n_parts):
        rows = np.flatnonzero(parts[profile_of_row] == part)
        profiles, place, sizes = np.unique(
            profile_of_row[rows], return_inverse=True, return_counts=True
        )
        members = sparse.csr_array((np.ones(len(rows), np.float32), (place, np.arange(len(rows)))))
        sums = members @ labels[rows]
        targets = sums / sizes[:, None].astype(np.float32)
        means[part] = targets.mean(axis=0)
        panels = list(run(views.features, _panels(packed[first_rows[profiles]])))
        coefficients[profiles], left_out, variances = _regress(
            panels, targets, PENALTY / sizes, run, lambda share: advance(share / n_parts)
        )
        scores[rows] = left_out[place]

        # A twin's score moves from that towards the mean of the other rows of its profile.
        rows, place = rows[sizes[place] > 1], place[sizes[place] > 1]
        n_others, variance = sizes[place, None] - 1, variances[place, None]
        surplus = sums[place] - labels[rows] - n_others * scores[rows]
        gain = variance / (n_others * variance + PENALTY)
        twin_scores[np.searchsorted(twins, rows)] = scores[rows] + gain * surplus
    ridge = Ridge(planes, first_rows, parts, means, coefficients)
    return ridge, LeftOut(scores, twins, twin_scores)


def predict_ridge(ridge: Ridge, views: Views, training: Array, packed: Array, run: Map) -> Array:
    """Scores of `packed` profiles, given the packed `training` profiles."""
    places, node = _routing_places(views, packed, run), np.zeros(len(packed), np.intp)
    for _ in range(len(ridge.planes).bit_length()):
        plane = ridge.planes[node]
        node = 2 * node + 1 + ((places * plane[:, :-1]).sum(axis=1) > plane[:, -1])
    parts = node - len(ridge.planes)
    scores = ridge.means[parts]

    def add_scores(known: list[list[Array]], coefficients: list[Array], rows: Array) -> None:
        features = views.features(packed[rows])
        for panel, weights in zip(known, coefficients, strict=True):
            scores[rows] += similarity(features, panel) @ weights

    for part in np.unique(parts):
        own = ridge.parts == part
        known = list(run(views.features, _panels(training[ridge.first_rows[own]])))
        add = partial(add_scores, known, _panels(ridge.coefficients[own].astype(np.float32)))
        list(run(add, _panels(np.flatnonzero(parts == part))))
    return scores


def _panels(rows: Array) -> list[Array]:
    return np.split(rows, range(PANEL, len(rows), PANEL))


def _routing_places(views: Views, packed: Array, run: Map) -> Array:
    return np.vstack(list(run(partial(views.leading_axes, count=N_ROUTING_AXES), _panels(packed))))


def _cut(places: Array) -> tuple[Array, Array]:
    """Halve the rows until no part has more than MAX_PART. Returns the planes and the parts."""
    n_cuts = 2 ** max(0, ceil(log2(len(places) / MAX_PART))) - 1
    planes, node = np.empty((n_cuts, places.shape[1] + 1)), np.zeros(len(places), np.int32)
    for cut in range(n_cuts):
        rows = np.flatnonzero(node == cut)
        direction = np.linalg.eigh(np.atleast_2d(np.cov(places[rows].T)))[1][:, -1]
        along = places[rows] @ direction
        lower, upper = np.array_split(rows[np.argsort(along, kind="stable")], 2)
        node[lower], node[upper] = 2 * cut + 1, 2 * cut + 2
        planes[cut] = *direction, np.median(along)
    return planes, node - n_cuts


def _regress(
    panels: list[list[Array]],
    targets: Array,
    penalties: Array,
    run: Map,
    advance: Callable[[float], None],
) -> tuple[Array, Array, Array]:
    """The coefficients of the centred targets, and each row's left-out scores and variance."""
    factor = _inverse_factor(panels, penalties, run, advance)
    centred = targets - targets.mean(axis=0)
    solution, diagonal = _solve(factor, centred, run)
    # The mean holds a share of each row's own targets, which must be left out as well.
    mean_effect = _solve(factor, np.ones((len(targets), 1), np.float32), run)[0]
    residuals = (solution + mean_effect * centred / max(len(targets) - 1, 1)) / diagonal[:, None]
    return solution, targets - residuals, 1 / diagonal - penalties


def _inverse_factor(
    panels: list[list[Array]], penalties: Array, run: Map, advance: Callable[[float], None]
) -> list[Array]:
    """The lower triangular M with MᵀM = (K + penalties)⁻¹, as panels of rows up to the diagonal.

    M is the inverse of the Cholesky factor L, and grows by one panel at a time. Neither K nor L
    is ever held whole.
    """
    factor: list[Array] = []
    for i, panel in enumerate(panels):
        *earlier, corner = run(partial(similarity, panel), panels[: i + 1])
        kernel = np.hstack([*earlier, corner])
        lower = list(run(partial(_times_transposed, kernel), factor))
        rest = corner + np.diag(_panels(penalties)[i]) - sum(run(lambda x: x @ x.T, lower))
        last = np.tril(np.linalg.inv(np.linalg.cholesky(rest))).astype(np.float32)
        left = run(partial(_new_columns, factor, lower, last), range(i))
        factor.append(np.hstack([*left, last]))
        advance(((i + 1) ** 3 - i**3) / len(panels) ** 3)
    return factor


def _times_transposed(matrix: Array, rows: Array) -> Array:
    return matrix[:, : rows.shape[1]] @ rows.T


def _new_columns(factor: list[Array], lower: list[Array], last: Array, column: int) -> Array:
    return -last @ sum(part @ block for part, block in _down(column, factor, lower))


def _down(column: int, factor: list[Array], others: list[Array]) -> list[tuple[Array, Array]]:
    """The blocks of one panel of the factor's columns, each after its item of `others`."""
    columns = slice(column * PANEL, (column + 1) * PANEL)
    return [(others[i], factor[i][:, columns]) for i in range(column, len(factor))]


def _solve(factor: list[Array], targets: Array, run: Map) -> tuple[Array, Array]:
    """MᵀM·targets, and the diagonal of MᵀM."""
    halfway = list(run(lambda rows: rows @ targets[: rows.shape[1]], factor))
    columns = [_down(column, factor, halfway) for column in range(len(factor))]
    solution = run(lambda pairs: sum(block.T @ part for part, block in pairs), columns)
    diagonal = run(lambda pairs: sum((block**2).sum(axis=0) for _, block in pairs), columns)
    return np.vstack(list(solution)), np.concatenate(list(diagonal))
