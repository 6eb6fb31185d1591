"""How many threads, and how many groups in a task, keep a search inside its memory."""

from typing import NamedTuple

from ...common.errors import InputError
from ...models.links.changes import ROWS_PER_BLOCK
from ...models.links.tree import MOST_REFERENCE_GROUPS
from .question import Question

PROGRAM_BYTES = 100 * 10**6
MOST_ROWS_PER_TASK = 2048


class Budget(NamedTuple):
    threads: int
    rows_per_task: int


def plan_budget(
    question: Question, n_rows: int, n_groups: int, n_genomes: int, memory: int, threads: int
) -> Budget:
    """For a question about `n_rows` groups. What cannot fit is refused before any work."""
    n_reference = min(n_groups, MOST_REFERENCE_GROUPS)
    held = PROGRAM_BYTES + n_groups * (n_genomes // 8 + 50) + n_rows * 250
    building_tree = 4 * n_genomes * (n_genomes + 2 * n_reference)
    model = 8 * n_genomes * n_reference
    # Bytes for each group of a task: its vector, its weights, a block's scores and its results.
    results = n_rows if question.wants_every_pair else min(question.n_partners, n_groups)
    per_row = 8 * n_genomes + 4 * n_reference + 40 * ROWS_PER_BLOCK + 80 * results
    if not question.all:
        per_row = 16 * n_rows
    per_thread = ROWS_PER_BLOCK * (12 * n_genomes + 8 * n_reference)

    # Tasks are large enough that vectors are seldom made again, and enough to share out.
    rows = min(MOST_ROWS_PER_TASK, n_rows // (3 * threads) + 64) if question.all else ROWS_PER_BLOCK
    least_rows = 64 if question.all else rows
    needed = held + max(building_tree, model + per_thread + least_rows * per_row)
    if needed > memory:
        raise InputError(
            f"links for {n_groups:,} groups in {n_genomes:,} genomes need about "
            f"{-(-needed // 10**7) * 10:,}MB, more than the {memory / 10**6:,.0f}MB allowed. "
            "Raise --memory."
        )
    spare = memory - held - model
    threads = min(threads, spare // (per_thread + least_rows * per_row))
    return Budget(threads, min(rows, (spare // threads - per_thread) // per_row))
