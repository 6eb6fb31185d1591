"""Growing one tree, a level at a time.

A tree is its nodes in breadth-first order: the genome that a node tests, or LEAF. The child
where the genome is present comes first.

The nodes of one level share their draw of candidate genomes. A row meets one node a level, so
the tree treats it exactly as if each node drew its own. Sharing lets one transposition give
every row a bit mask of the candidates that it has. A node then scores all candidates at once: it
spreads each row's mask over the lanes of a vector, and adds that to the row's terms.
"""

from typing import NamedTuple

import numpy as np

from ...common.compiling import in_place_kernel, kernel, step
from ..simd import PART, as_floats, lanes_dtype, load, new_vectors, prefetch, spread, store
from .bits import ROWS_PER_STRIPE, WORDS, partition
from .labels import Labels
from .masks import fill_masks

Array = np.ndarray

LEAF = -1
MAX_LANES = 64
ROWS_PER_CALL = 1 << 22
ROWS_FETCHED_AHEAD = 6

# A node's ranges of rows and of tallies, and the bootstrap weight of its rows.
NODE = np.dtype([(name, np.int64) for name in ("start", "end", "first", "last", "weight")])
# A term's count in a node. Terms that are alike in all of the node's rows share one tally.
TALLY = np.dtype([("term", "u4"), ("base", "u4"), ("count", "u4"), ("weight", "f4")], align=True)
# A row whose mask is not 0, with its set of terms and that set's range of the listed terms.
GATHERED = np.dtype(
    [("mask", "u8"), ("weight", "u4"), ("set", "u4"), ("first", "u4"), ("last", "u4")], align=True
)


class Settings(NamedTuple):
    n_genomes: int
    max_features: int
    min_samples_leaf: int
    term_weights: Array


class Tree(NamedTuple):
    nodes: Array
    weights: Array  # per training row: how often it was drawn
    rows: Array  # those drawn, sorted so that each node has a range
    ranges: Array


class Memory(NamedTuple):
    """What a thread needs while it grows a tree."""

    genomes: Array  # all genomes, with the level's candidates in front
    masks: Array  # for each 64 candidates, every row's mask
    mask_stripes: Array  # the same, as vectors
    gathered: Array  # of one node
    spare_rows: Array
    counts: Array  # per term, the weight that has each lane's genome; then zeros; then all rows'
    deviations: Array  # per lane: Σ over terms of weight × deviation²
    sides: Array  # per term: its counts where the best split's genome is present, and absent
    gains: Array  # per lane
    stand_in: Array  # per term: the term whose tally it shares in a new node
    place_of: Array  # per term: its tally there
    merged: Array  # the tallies that the new node no longer needs
    tallies: Array  # of this level's nodes, and of the next's
    queue: Array  # all nodes so far


def new_memory(labels: Labels, settings: Settings) -> Memory:
    n_rows, n_terms = len(labels.set_of_row), labels.n_terms
    width = min(MAX_LANES, -(-settings.max_features // PART) * PART)
    n_passes, n_stripes = -(-settings.max_features // MAX_LANES), -(-n_rows // ROWS_PER_STRIPE)
    counter = np.uint16 if n_rows < 2**16 else np.int32  # a bootstrap sample weighs n_rows
    masks = new_vectors(n_passes * n_stripes * 64, np.uint64, WORDS).reshape(n_passes, -1, 64)
    return Memory(
        genomes=np.empty(settings.n_genomes, np.uint32),
        masks=masks.view(np.uint64).reshape(n_passes, -1),
        mask_stripes=masks,
        gathered=np.zeros(n_rows + ROWS_FETCHED_AHEAD, GATHERED),
        spare_rows=np.empty(n_rows, np.uint32),
        counts=new_vectors(n_terms + 2, counter, width),
        deviations=new_vectors(1, np.float32, width),
        sides=np.zeros((2, n_terms + 1), np.uint32),
        gains=np.empty(width),
        stand_in=np.arange(n_terms + 1, dtype=np.uint32),
        place_of=np.empty(n_terms, np.uint32),
        merged=np.empty(n_terms, TALLY),
        tallies=np.empty((2, labels.n_listed + n_terms + 1), TALLY),
        queue=np.empty(2 * n_rows, NODE),
    )


def grow_tree(
    seed: Array, columns: Array, labels: Labels, settings: Settings, memory: Memory
) -> Tree:
    """`seed` is an array of one uint64."""
    state, n_rows = seed.copy(), len(labels.set_of_row)
    weights, rows = bootstrap(state, n_rows)
    nodes, ranges = np.empty(2 * n_rows, np.int32), np.empty((2 * n_rows, 2), np.uint32)
    stripes = columns.view(lanes_dtype(np.uint64, WORDS))
    inputs = columns, stripes, labels, weights, rows, settings, memory, state, nodes, ranges
    n_done, n_nodes, depth = 0, 1, 0
    while n_done < n_nodes:
        n_done, n_nodes, depth = _grow_levels(*inputs, n_done, n_nodes, depth)
    return Tree(nodes[:n_nodes], weights, rows, ranges)


@step
def draw(state: Array, bound: int) -> np.uint64:
    """A number below `bound` from SplitMix64, whose stream depends on no library's version."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = (state[0] ^ state[0] >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> 27) * np.uint64(0x94D049BB133111EB)
    return (mixed >> 32) * np.uint64(bound) >> 32


@kernel
def bootstrap(state: Array, n_rows: int) -> tuple[Array, Array]:
    """How often each row is drawn, and the rows that are."""
    weights = np.zeros(n_rows, np.uint8)  # 256 draws of one row have a chance below 1e-500
    for _ in range(n_rows):
        weights[draw(state, n_rows)] += 1
    drawn, n_drawn = np.empty(n_rows, np.uint32), 0
    for row in range(n_rows):
        drawn[n_drawn] = row
        n_drawn += weights[row] > 0
    return weights, drawn[:n_drawn]


@in_place_kernel
def _grow_levels(
    columns: Array,
    stripes: Array,
    labels: Labels,
    weights: Array,
    rows: Array,
    settings: Settings,
    memory: Memory,
    state: Array,
    nodes: Array,
    ranges: Array,
    level_start: int,
    n_nodes: int,
    depth: int,
) -> tuple[int, int, int]:
    """Fill `nodes`, and sort `rows` so that each node has a range.

    A large tree takes several calls, so that Python can notice Ctrl-C. Each returns the last
    three arguments for the next.
    """
    queue, pause_at = memory.queue, depth + 1 + ROWS_PER_CALL // len(rows)
    if depth == 0:
        _tally_root(labels, weights, rows, settings, memory)
        _enqueue(queue[0], 0, len(rows), 0, labels.n_terms, len(weights))
    while level_start < n_nodes and depth < pause_at:
        _draw_candidates(settings, memory, state)
        level = queue[level_start:n_nodes]
        for batch in range(len(memory.masks)):
            candidates = memory.genomes[batch * MAX_LANES : settings.max_features][:MAX_LANES]
            masks, mask_stripes = memory.masks[batch], memory.mask_stripes[batch]
            fill_masks(columns, stripes, rows, level, candidates, masks, mask_stripes)
        tallies, next_tallies = memory.tallies[depth % 2], memory.tallies[1 - depth % 2]
        level_end, used = n_nodes, 0
        for i in range(level_start, level_end):
            node = queue[i]
            start, end, weight = node["start"], node["end"], node["weight"]
            own = tallies[node["first"] : node["last"]]
            genome, present_weight = LEAF, 0
            if len(own):
                genome, present_weight = _best_split(
                    labels, weights, rows[start:end], own, weight, settings, memory
                )
            nodes[i], ranges[i, 0], ranges[i, 1] = genome, start, end
            if genome == LEAF:
                continue
            middle = partition(rows, start, end, columns[genome], memory.spare_rows)
            for side, is_present in enumerate((True, False)):
                child_weight = present_weight if is_present else weight - present_weight
                first = used
                if child_weight >= 2 * settings.min_samples_leaf:
                    used = _tally_child(own, memory.sides[side], next_tallies, used, memory)
                low, high = (start, middle) if is_present else (middle, end)
                _enqueue(queue[n_nodes], low, high, first, used, child_weight)
                n_nodes += 1
        level_start, depth = level_end, depth + 1
    return level_start, n_nodes, depth


@step
def _enqueue(node: Array, start: int, end: int, first: int, last: int, weight: int) -> None:
    node["start"], node["end"], node["weight"] = start, end, weight
    node["first"], node["last"] = first, last


@step
def _tally_root(
    labels: Labels, weights: Array, rows: Array, settings: Settings, memory: Memory
) -> None:
    totals = memory.sides[0]
    totals[:] = 0
    for row in rows:
        label_set = labels.set_of_row[row]
        for i in range(labels.starts[label_set], labels.starts[label_set + 1]):
            totals[labels.terms[i]] += weights[row]
    for i, term in enumerate(labels.rarest_first):
        base = labels.bases[term]
        totals[term] += totals[base]
        _set_tally(memory.tallies[0, i], term, base, totals[term], settings.term_weights[term])
    for genome in range(settings.n_genomes):
        memory.genomes[genome] = genome


@step
def _tally_child(parent: Array, counts: Array, tallies: Array, at: int, memory: Memory) -> int:
    """Append a child's tallies at `at`, and return their end.

    A term that is no more frequent than its base equals it from here on, so the base takes its
    weight and its place. Terms that no row has are dropped.
    """
    stand_in, place_of, merged = memory.stand_in, memory.place_of, memory.merged
    end, n_merged = np.uint64(at), np.uint64(0)
    for old in parent:
        term, count, weight = old["term"], counts[old["term"]], old["weight"]
        base, differs = stand_in[old["base"]], count > counts[old["base"]]
        # Both are written and at most one is kept, since a branch here would be mispredicted.
        _set_tally(tallies[end], term, base, count, weight)
        merged[n_merged]["base"], merged[n_merged]["weight"] = base, weight
        stand_in[term], place_of[term] = term if differs else base, end
        end += np.uint64(differs)
        n_merged += np.uint64((count > 0) & (not differs))
    for i in range(n_merged):
        tallies[place_of[merged[i]["base"]]]["weight"] += merged[i]["weight"]
    return int(np.int64(end))


@step
def _set_tally(tally: Array, term: int, base: int, count: int, weight: float) -> None:
    tally["term"], tally["base"], tally["count"], tally["weight"] = term, base, count, weight


@step
def _draw_candidates(settings: Settings, memory: Memory, state: Array) -> None:
    genomes = memory.genomes
    for i in range(settings.max_features):
        other = np.uint64(i) + draw(state, settings.n_genomes - i)
        genomes[i], genomes[other] = genomes[other], genomes[i]


@step
def _best_split(
    labels: Labels,
    weights: Array,
    rows: Array,
    tallies: Array,
    weight: int,
    settings: Settings,
    memory: Memory,
) -> tuple[int, int]:
    """The genome that gains most, or LEAF, and the weight of the rows that have it."""
    best_gain, best_genome, best_weight = 0.0, LEAF, 0
    for batch in range(len(memory.masks)):
        n_lanes = min(MAX_LANES, settings.max_features - batch * MAX_LANES)
        _count(labels, weights, rows, tallies, memory.masks[batch], n_lanes, memory)
        _sum_deviations(tallies, weight, memory)
        best_lane, sizes = -1, memory.counts[-1]["lanes"]
        gains, deviations = memory.gains, memory.deviations[0]["lanes"]
        for lane in range(len(gains)):
            present = np.float64(sizes[lane])
            gain = deviations[lane] / (present * (weight - present))
            gains[lane] = gain if min(present, weight - present) >= settings.min_samples_leaf else 0
        for lane in range(n_lanes):
            if gains[lane] > best_gain:
                best_gain, best_lane = gains[lane], lane
        if best_lane >= 0:
            best_genome = np.int64(memory.genomes[batch * MAX_LANES + best_lane])
            best_weight = np.int64(sizes[best_lane])
            for tally in tallies:
                term, count = tally["term"], tally["count"]
                present = memory.counts[term]["lanes"][best_lane]
                memory.sides[0, term], memory.sides[1, term] = present, count - present
    return int(best_genome), int(best_weight)


@step
def _count(
    labels: Labels,
    weights: Array,
    rows: Array,
    tallies: Array,
    masks: Array,
    n_lanes: int,
    memory: Memory,
) -> None:
    """Fill `counts` with the listed terms. Rows with the same terms are adjacent: add them once."""
    counts, gathered = memory.counts, memory.gathered
    n_gathered, own_lanes = np.uint64(0), ~np.uint64(0) >> MAX_LANES - n_lanes
    # Gathered first, without a branch, so that the cache misses of many rows overlap.
    for row in rows:
        mask, label_set, entry = masks[row], labels.set_of_row[row], gathered[n_gathered]
        entry["mask"], entry["weight"], entry["set"] = mask, weights[row], label_set
        entry["first"], entry["last"] = labels.starts[label_set], labels.starts[label_set + 1]
        n_gathered += np.uint64(mask & own_lanes != 0)
    for i in range(ROWS_FETCHED_AHEAD):
        prefetch(labels.terms, gathered[i]["first"])
    total = run = zeros = spread(counts, np.uint64(0), 0)
    for tally in tallies:
        store(counts, tally["term"], zeros)
    for i in range(n_gathered):
        entry, following = gathered[i], i + np.uint64(1)
        prefetch(labels.terms, gathered[i + np.uint64(ROWS_FETCHED_AHEAD)]["first"])
        run = run + spread(counts, entry["mask"], entry["weight"])
        if following == n_gathered or gathered[following]["set"] != entry["set"]:
            for j in range(entry["first"], entry["last"]):
                term = labels.terms[j]
                store(counts, term, load(counts, term) + run)
            total, run = total + run, zeros
    store(counts, len(counts) - 1, total)


@step
def _sum_deviations(tallies: Array, weight: int, memory: Memory) -> None:
    """Complete each term's counts with its base's, and sum the numerator of the gain.

    The gain is Σ w·(left·n − total·n_left)² / (n·n_left·n_right). Written so, no large numbers
    cancel in float32, and a useless split gains exactly 0.
    """
    counts = memory.counts
    sizes = as_floats(load(counts, len(counts) - 1))
    summed = spread(memory.deviations, np.uint64(0), 0)
    for tally in tallies:
        left = load(counts, tally["term"]) + load(counts, tally["base"])
        store(counts, tally["term"], left)
        deviation = as_floats(left) * weight - sizes * tally["count"]
        summed = summed + deviation * deviation * tally["weight"]
    store(memory.deviations, 0, summed)
