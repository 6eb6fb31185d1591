"""Kernel ridge regression of all terms on profile similarity, with exact leave-one-out scores.

The cost is cubic in the rows, so a large snapshot is halved along its main axis of variation
until each part is small enough. Each part is solved alone, and without the profiles whose labels
say least: a third of eggNOG's hold 2% of a term's groups.

Work is cut into fixed panels, one BLAS thread each, so the result does not depend on the threads.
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
MAX_PART, MAX_SOLVED = 16_384, 10_240
PANEL = 512
N_ROUTING_AXES = 32


class Ridge(NamedTuple):
    """Rows with one profile are solved as one, with their mean labels and a smaller penalty."""

    planes: Array  # a heap of cuts: a direction, then the value at which to cut
    first_rows: Array  # per solved profile: its first row
    parts: Array  # per solved profile
    means: Array  # parts × terms
    coefficients: Array  # float16, solved profiles × terms


def fit_ridge(
    views: Views, packed: Array, labels: Array, run: Map, advance: Callable[[float], None]
) -> tuple[Ridge, Array]:
    """The model, and each row's scores from the other profiles. `advance` gets shares of work."""
    first_rows, profile_of_row = distinct_rows(packed)
    planes, parts = _cut(_routing_places(views, packed[first_rows], run))
    n_parts, rarity = len(planes) + 1, (labels.sum(axis=0) + 1.0) ** -0.7
    means, solved, coefficients = np.empty((n_parts, labels.shape[1]), np.float32), [], []
    scores = np.empty(labels.shape, np.float32)
    for part in range(n_parts):
        rows = np.flatnonzero(parts[profile_of_row] == part)
        profiles, place, sizes = np.unique(
            profile_of_row[rows], return_inverse=True, return_counts=True
        )
        members = sparse.csr_array((np.ones(len(rows), np.float32), (place, np.arange(len(rows)))))
        sums = members @ labels[rows]
        kept, rest = np.split(np.argsort(-(sums @ rarity), kind="stable"), [MAX_SOLVED])
        targets = sums[kept] / sizes[kept, None].astype(np.float32)
        means[part] = targets.mean(axis=0)
        known = list(run(views.features, _panels(packed[first_rows[profiles[kept]]])))
        weights, sums[kept] = _regress(
            known, targets, PENALTY / sizes[kept], run, lambda share: advance(share / n_parts)
        )
        others = packed[first_rows[profiles[rest]]]
        sums[rest] = means[part] + _weigh(views, others, known, weights, run)
        scores[rows] = sums[place]
        solved.append(profiles[kept])
        coefficients.append(weights.astype(np.float16))
    solved = np.concatenate(solved)
    return Ridge(planes, first_rows[solved], parts[solved], means, np.vstack(coefficients)), scores


def predict_ridge(ridge: Ridge, views: Views, training: Array, packed: Array, run: Map) -> Array:
    """Scores of `packed` profiles, given the packed `training` profiles."""
    places, node = _routing_places(views, packed, run), np.zeros(len(packed), np.intp)
    for _ in range(len(ridge.planes).bit_length()):
        plane = ridge.planes[node]
        node = 2 * node + 1 + ((places * plane[:, :-1]).sum(axis=1) > plane[:, -1])
    parts = node - len(ridge.planes)
    scores = ridge.means[parts]
    for part in np.unique(parts):
        own, rows = ridge.parts == part, parts == part
        known = list(run(views.features, _panels(training[ridge.first_rows[own]])))
        weights = ridge.coefficients[own].astype(np.float32)
        scores[rows] += _weigh(views, packed[rows], known, weights, run)
    return scores


def _weigh(
    views: Views, packed: Array, known: list[list[Array]], weights: Array, run: Map
) -> Array:
    """The similarities of profiles to the `known` ones, times their weights."""

    def weigh(profiles: Array) -> Array:
        features, pairs = views.features(profiles), zip(known, _panels(weights), strict=True)
        return np.sum([similarity(features, panel) @ own for panel, own in pairs], axis=0)

    return np.vstack(list(run(weigh, _panels(packed))))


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
) -> tuple[Array, Array]:
    """The coefficients of the centred targets, and each row's left-out scores."""
    factor = _inverse_factor(panels, penalties, run, advance)
    centred = targets - targets.mean(axis=0)
    solution, diagonal = _solve(
        factor, np.column_stack([centred, np.ones_like(centred[:, 0])]), run
    )
    # The mean holds a share of each row's own targets, which must be left out as well.
    solution, mean_effect = np.hsplit(solution, [-1])
    residuals = (solution + mean_effect * centred / max(len(targets) - 1, 1)) / diagonal[:, None]
    return solution, targets - residuals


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
