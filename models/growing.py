"""Growing one tree.

A tree is its nodes in preorder: the genome that a node tests, or LEAF. The child where the
genome is present comes first.

The split search scores all candidate genomes of a node at once. Each row gets a *mark*, an
integer with one bit a candidate. A mark is spread over the lanes of a vector, and that vector is
added to the counters of each of the row's terms.
"""

from typing import NamedTuple

import numpy as np

from .bits import ROWS_PER_STRIPE, STRIPE, Profiles, partition, place_in_stripe, transpose_squares
from .compiling import kernel, step
from .lanes import as_floats, gather_bits, lanes_dtype, load, spread, store

Array = np.ndarray

LEAF = -1
MAX_LANES = 64
# A node with more than this share of all rows reads whole genomes; a smaller one reads its rows.
LARGE_SHARE = 1 / 16


class Labels(NamedTuple):
    """The distinct sets of terms as sparse rows. Groups are sorted by their set."""

    set_of_row: Array
    starts: Array
    terms: Array
    n_terms: int


class Settings(NamedTuple):
    n_genomes: int
    max_features: int
    min_samples_leaf: int
    term_weights: Array


class Search(NamedTuple):
    """Working memory for growing one tree."""

    genomes: Array  # all genomes; a node's candidates are shuffled to the front
    offsets: Array  # per lane: its candidate's byte in a packed row
    masks: Array  # per lane: its candidate's bit in that byte
    squares: Array  # the candidates' columns, being turned into marks
    marks: Array  # the node's marks that are not 0
    marked_rows: Array  # and their rows
    counts: Array  # per term, and last for all rows: the weight that has each lane's genome
    deviations: Array  # per lane: Σ over terms of weight × deviation²
    present: Array  # per open term: its count on the present side of the best split
    open_terms: Array  # (term, count) of terms that some but not all rows of a node have
    pending: Array  # nodes to come: their range of rows, range of open terms, and weight


def new_search(n_rows: int, n_terms: int, settings: Settings) -> Search:
    width = min(MAX_LANES, -(-settings.max_features // 16) * 16)
    counter = np.uint16 if n_rows < 2**16 else np.int32  # a bootstrap sample weighs n_rows
    max_depth = min(n_rows, settings.n_genomes) + 2
    return Search(
        genomes=np.arange(settings.n_genomes, dtype=np.uint32),
        offsets=np.zeros(width, np.int64),
        masks=np.zeros(1, lanes_dtype(np.uint8, width)),
        squares=_aligned(ROWS_PER_STRIPE, np.dtype(np.uint64)),
        marks=np.empty(n_rows + 1, np.uint64),
        marked_rows=np.empty(n_rows + 1, np.uint32),
        counts=_aligned(n_terms + 1, lanes_dtype(counter, width)),
        deviations=np.zeros(1, lanes_dtype(np.float32, width)),
        present=np.zeros(n_terms, np.uint32),
        open_terms=np.empty((max_depth * n_terms, 2), np.uint32),
        pending=np.empty((max_depth, 5), np.int64),
    )


def _aligned(size: int, dtype: np.dtype) -> Array:
    """Zeros that start on a cache line."""
    memory = np.zeros(size * dtype.itemsize + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size * dtype.itemsize].view(dtype)


@step
def draw(state: Array, bound: int) -> np.uint64:
    """A number below `bound` from SplitMix64, whose stream depends on no library's version."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = (state[0] ^ state[0] >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> 27) * np.uint64(0x94D049BB133111EB)
    return (mixed >> 32) * np.uint64(bound) >> 32


@kernel
def bootstrap(state: Array, n_rows: int) -> Array:
    """How often each row is drawn."""
    weights = np.zeros(n_rows, np.uint8)  # 256 draws of one row have a chance below 1e-500
    for _ in range(n_rows):
        weights[draw(state, n_rows)] += 1
    return weights


@kernel
def grow_tree(
    profiles: Profiles,
    labels: Labels,
    weights: Array,
    rows: Array,
    settings: Settings,
    search: Search,
    state: Array,
    nodes: Array,
    bounds: Array,
) -> tuple[int, int]:
    """Fill `nodes`, and sort `rows` by leaf, between `bounds`. Returns nodes and leaves used."""
    open_terms, pending = search.open_terms, search.pending
    _push(pending, 0, 0, len(rows), 0, _open_root(labels, weights, rows, search), len(weights))
    n_pending, n_nodes, n_leaves = 1, 0, 0
    while n_pending:
        n_pending -= 1
        start, end = pending[n_pending, 0], pending[n_pending, 1]
        first, last = pending[n_pending, 2], pending[n_pending, 3]
        weight = pending[n_pending, 4]
        genome, present_weight = LEAF, 0
        if last > first and weight >= 2 * settings.min_samples_leaf:
            genome, present_weight = _best_split(
                profiles,
                labels,
                weights,
                rows[start:end],
                open_terms[first:last],
                weight,
                settings,
                search,
                state,
            )
        nodes[n_nodes] = genome
        n_nodes += 1
        if genome == LEAF:
            n_leaves += 1
            bounds[n_leaves] = end
            continue
        absent_weight = weight - present_weight
        middle = partition(rows, start, end, profiles.by_genome[genome], search.marked_rows)
        absent_last, present_last = _divide_terms(
            search, first, last, present_weight, absent_weight
        )
        _push(pending, n_pending, middle, end, first, absent_last, absent_weight)
        _push(pending, n_pending + 1, start, middle, last, present_last, present_weight)
        n_pending += 2
    return n_nodes, n_leaves


@step
def _push(
    pending: Array, at: int, start: int, end: int, first: int, last: int, weight: int
) -> None:
    pending[at, 0], pending[at, 1] = start, end
    pending[at, 2], pending[at, 3] = first, last
    pending[at, 4] = weight


@step
def _keep_if_open(open_terms: Array, at: int, term: int, count: int, weight: int) -> int:
    """A term that all of a node's rows have, or none, adds nothing to any gain below it."""
    open_terms[np.uint64(at), 0], open_terms[np.uint64(at), 1] = term, count
    return at + ((count > 0) & (count < weight))


@step
def _open_root(labels: Labels, weights: Array, rows: Array, search: Search) -> int:
    totals = search.present
    for row in rows:
        label_set = labels.set_of_row[row]
        for i in range(labels.starts[label_set], labels.starts[label_set + 1]):
            totals[labels.terms[i]] += weights[row]
    n_open = 0
    for term in range(labels.n_terms):
        n_open = _keep_if_open(search.open_terms, n_open, term, totals[term], len(weights))
    return n_open


@step
def _divide_terms(
    search: Search, first: int, last: int, present_weight: int, absent_weight: int
) -> tuple[int, int]:
    """Put the absent child's open terms in place of its parent's, and the other's after them."""
    terms, absent_at, present_at = search.open_terms, first, last
    for i in range(np.uint64(last - first)):
        term, count = terms[np.uint64(first) + i, 0], np.int64(terms[np.uint64(first) + i, 1])
        present = np.int64(search.present[i])
        present_at = _keep_if_open(terms, present_at, term, present, present_weight)
        absent_at = _keep_if_open(terms, absent_at, term, count - present, absent_weight)
    return absent_at, present_at


@step
def _best_split(
    profiles: Profiles,
    labels: Labels,
    weights: Array,
    rows: Array,
    terms: Array,
    weight: int,
    settings: Settings,
    search: Search,
    state: Array,
) -> tuple[int, int]:
    """The genome that gains most, or LEAF, and the weight of the rows that have it."""
    genomes, counts = search.genomes, search.counts
    for i in range(settings.max_features):
        other = np.uint64(i) + draw(state, settings.n_genomes - i)
        genomes[i], genomes[other] = genomes[other], genomes[i]

    best_gain, best_genome, best_weight = 0.0, LEAF, 0
    for first in range(0, settings.max_features, MAX_LANES):
        candidates = genomes[first : min(first + MAX_LANES, settings.max_features)]
        if len(rows) > LARGE_SHARE * len(weights):
            n_marked = _mark_by_genome(profiles.by_genome, rows, candidates, search)
        else:
            n_marked = _mark_by_group(profiles.by_group, rows, candidates, search)
        _count(labels, weights, terms, n_marked, search)
        _sum_deviations(terms, weight, settings.term_weights, search)

        best_lane = -1
        for lane in range(len(candidates)):
            present = np.int64(counts[labels.n_terms]["lanes"][lane])
            gain = search.deviations[0]["lanes"][lane] / np.float64(present * (weight - present))
            allowed = min(present, weight - present) >= settings.min_samples_leaf
            gain = gain if allowed else 0.0
            if gain > best_gain:
                best_gain, best_lane = gain, lane
        if best_lane >= 0:
            best_genome = np.int64(candidates[best_lane])
            best_weight = np.int64(counts[labels.n_terms]["lanes"][best_lane])
            for i in range(len(terms)):
                search.present[i] = counts[terms[i, 0]]["lanes"][best_lane]
    return best_genome, best_weight


@step
def _mark_by_group(by_group: Array, rows: Array, candidates: Array, search: Search) -> int:
    masks = search.masks[0]["lanes"]
    masks[:] = 0
    for lane in range(len(candidates)):
        search.offsets[lane] = candidates[lane] >> 3
        masks[lane] = 128 >> (candidates[lane] & 7)
    n_marked = 0
    for row in rows:
        mark = gather_bits(by_group, row, search.offsets, search.masks)
        n_marked = _keep_if_marked(search, n_marked, row, mark)
    return n_marked


@step
def _mark_by_genome(by_genome: Array, rows: Array, candidates: Array, search: Search) -> int:
    squares, n_marked, stripe_end = search.squares, 0, 0
    for row in rows:
        if row >= stripe_end:
            first_word = np.int64(row) // ROWS_PER_STRIPE * STRIPE
            stripe_end = (first_word + STRIPE) * 64
            squares[len(candidates) * STRIPE :] = 0
            for lane in range(len(candidates)):
                for column in range(STRIPE):
                    word = by_genome[candidates[lane], np.uint64(first_word + column)]
                    squares[np.uint64(lane * STRIPE + column)] = word
            transpose_squares(squares)
        n_marked = _keep_if_marked(search, n_marked, row, squares[place_in_stripe(row)])
    return n_marked


@step
def _keep_if_marked(search: Search, at: int, row: int, mark: np.uint64) -> int:
    search.marks[np.uint64(at)], search.marked_rows[np.uint64(at)] = mark, row
    return at + (mark != 0)


@step
def _count(labels: Labels, weights: Array, terms: Array, n_marked: int, search: Search) -> None:
    """Fill `counts` for the open terms. Rows with the same terms are adjacent, and added once."""
    counts, rows = search.counts, search.marked_rows
    total = run = zeros = spread(counts, np.uint64(0), 0)
    for i in range(len(terms)):
        store(counts, terms[i, 0], zeros)
    for i in range(n_marked):
        run = run + spread(counts, search.marks[i], weights[rows[i]])
        label_set = labels.set_of_row[rows[i]]
        if i + 1 == n_marked or labels.set_of_row[rows[np.uint64(i + 1)]] != label_set:
            for j in range(labels.starts[label_set], labels.starts[label_set + 1]):
                store(counts, labels.terms[j], load(counts, labels.terms[j]) + run)
            total, run = total + run, zeros
    store(counts, labels.n_terms, total)


@step
def _sum_deviations(terms: Array, weight: int, term_weights: Array, search: Search) -> None:
    """The gain is Σ w·(left·n − total·n_left)² / (n·n_left·n_right); this sums its numerator.

    Written so, no large numbers cancel in float32, and a useless split gains exactly 0.
    """
    present = as_floats(load(search.counts, len(term_weights)))
    summed = spread(search.deviations, np.uint64(0), 0)
    for i in range(len(terms)):
        term, count = terms[i, 0], terms[i, 1]
        deviation = as_floats(load(search.counts, term)) * weight - present * count
        summed = summed + deviation * deviation * term_weights[term]
    store(search.deviations, 0, summed)
