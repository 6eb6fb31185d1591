"""The groups that evolve with a query's groups, or with each group."""

import logging
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits
lazy import pandas as pd

from ...common.dates import When
from ...common.errors import InputError, WarehouseError
from ...common.progress import progress
from ...models.links.changes import blocks
from ...models.links.scoring import Groups, Scorer
from ...models.links.search import Pairs, best_pairs, every_pair, partners_of_query
from ...models.links.significance import P_VALUES, q_values
from ...models.threads import Map, threads
from ...warehouse import Pin, Session, Warehouse
from ...warehouse.history.lookup import require_groups
from ...warehouse.storage.connection import memory_of, threads_of
from ..cluster import on_cluster
from .budget import Budget, plan_budget
from .profiles import count_groups_and_genomes, read_profiles
from .question import Question
lazy from ...etl.id_lists import Ids

log = logging.getLogger("phylovault")

LEAST_GENOMES = 3

ROWS_PER_BATCH = 2**17
_TEXTS = ("group_id", "group_name", "partner", "partner_name")
_NUMBERS = dict.fromkeys(("score", "p_value", "q_value"), pa.float64())


def links(
    warehouse: Warehouse,
    groups: str | Sequence[str] = (),
    *,
    term: str | None = None,
    all: bool = False,
    among: Ids | None = None,
    top: int | None = None,
    scheduler: str | None = None,
    as_of: When | None = None,
    go_as_of: When | None = None,
    groups_as_of: When | None = None,
    evidence: str = Pin.evidence,
    vote: str = Pin.vote,
    profile: str | None = None,
    line: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """The groups that are gained and lost together with others, with the phylogeny taken out.

    Args:
        warehouse: A warehouse that holds groups.
        groups: The query, as group ids, names or members. Each partner comes once, beside the
            group of the query that it is closest to.
        term: Add this term's groups to the query.
        all: In place of a query, give each group's best partners.
        among: With `all`, pair only these groups: a list or a file. Without `top`, every pair.
        top: The partners to keep: by default 20 for a query, and 10 for each group with `all`.
        scheduler: With `all`, the address of a Dask scheduler to compute on.
        as_of, go_as_of, groups_as_of, evidence, vote, profile, line: As in `Pin`.

    Returns:
        `group_id`, `group_name`, `partner`, `partner_name`, `score`, `p_value` and `q_value`.
    """
    pin = Pin(as_of, go_as_of, groups_as_of, evidence, vote, profile, line)
    question = Question([groups] if isinstance(groups, str) else [*groups], term, all, among, top)
    with finding_links(warehouse, question, pin, scheduler) as found, warehouse.read() as session:
        table = found.batches(session).read_all()
    return table.cast(pa.schema(dict.fromkeys(_TEXTS, pa.large_string()) | _NUMBERS)).to_pandas()


@dataclass(frozen=True)
class Links:
    """Pairs that wait in `files`, since their q-values are known only once all are scored."""

    files: list[Path]
    named: np.ndarray  # The numbers of the groups that the pairs may hold, in order.
    q_values: np.ndarray
    day: date
    release: date
    asked: np.ndarray

    def batches(self, session: Session) -> pa.RecordBatchReader:
        session.set(as_of=self.day, groups_as_of=self.release)
        names = session.arrow("lookup/group_names", group_nos=self.named.tolist())
        texts = names["group_id"].combine_chunks(), names["name"].combine_chunks()
        place_of = np.zeros(self.named[-1] + 1, np.int32)
        place_of[self.named] = np.arange(len(self.named))
        schema = pa.schema(dict.fromkeys(_TEXTS, pa.dictionary(pa.int32(), pa.string())) | _NUMBERS)

        def batch(rows: np.ndarray) -> pa.RecordBatch:
            ends = (_arrow(place_of[rows[end]]) for end in ("group", "partner"))
            columns = [pa.DictionaryArray.from_arrays(end, text) for end in ends for text in texts]
            numbers = rows["score"], P_VALUES[rows["level"]], self.q_values[rows["level"]]
            return pa.record_batch([*columns, *map(_arrow, numbers)], schema=schema)

        parts = (rows for file in self.files for rows in blocks(np.load(file), ROWS_PER_BATCH))
        return pa.RecordBatchReader.from_batches(schema, map(batch, parts))


def _arrow(values: np.ndarray) -> pa.Array:
    """`pa.array` would import pandas, which takes as long as a query."""
    buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


@contextmanager
def finding_links(
    warehouse: Warehouse, question: Question, pin: Pin, scheduler: str | None = None
) -> Iterator[Links]:
    """Answer a question. The answer lasts for the block, and does not hold the warehouse."""
    if scheduler and not question.all:
        raise InputError("--scheduler is for --all. A query is quick enough here.")
    with tempfile.TemporaryDirectory(prefix="phylovault-links-") as folder:
        yield _find(warehouse, question, pin, scheduler, Path(folder))


def _find(
    warehouse: Warehouse, question: Question, pin: Pin, scheduler: str | None, folder: Path
) -> Links:
    with warehouse.read(pin) as session:
        session.keep_to_pinned_day()
        day, release = session.day, require_groups(session)
        n_groups, n_genomes = count_groups_and_genomes(session)
        if n_genomes < LEAST_GENOMES:
            raise WarehouseError(
                f"comparing profiles needs at least {LEAST_GENOMES} genomes, and the groups "
                f"release has {n_genomes}."
            )
        rows = question.rows(session, n_groups)
        limits = memory_of(session.db), threads_of(session.db)
        budget = plan_budget(question, len(rows), n_groups, n_genomes, *limits)
        profiles = read_profiles(session)
    # Our threads share the work out, in blocks that are the same for any number of them.
    with threadpool_limits(1), threads(budget.threads) as spread:
        varies = profiles.varies(rows)
        log.info("Comparing %s groups on %s", f"{n_groups:,}", profiles.tree_in_words())
        scorer = Scorer(profiles.packed, profiles.tree(), spread)
        rows = rows if question.wants_every_pair else rows[varies]
        if question.all:
            named, n_pairs = rows, len(rows) * (len(rows) - 1) // 2
            parts = _all_pairs(scorer, rows, question, budget, spread, scheduler)
        else:
            pairs = partners_of_query(scorer, rows, question.n_partners, spread)
            named = np.array(sorted({*rows.tolist(), *pairs.table["partner"].tolist()}))
            n_pairs, parts = (
                len(rows) * (np.count_nonzero(scorer.n_changes) - len(rows)),
                [(0, pairs)],
            )
        files, counts = {}, np.zeros(len(P_VALUES), int)
        for position, pairs in parts:
            files[position] = folder / f"{position}.npy"
            np.save(files[position], pairs.table)
            counts += pairs.counts
    return Links(
        [files[at] for at in sorted(files)],
        named,
        q_values(counts, int(n_pairs)),
        day,
        release,
        rows,
    )


def _all_pairs(
    scorer: Scorer,
    rows: np.ndarray,
    question: Question,
    budget: Budget,
    spread: Map,
    scheduler: str | None,
) -> Iterator[tuple[int, Pairs]]:
    """Each task's position and pairs, as they finish."""

    def run(
        title: str, work: Callable[..., Any], shared: tuple[Any, ...], tasks: Iterable[Any]
    ) -> Iterator[tuple[int, Any]]:
        jobs = [(*shared, *task) for task in tasks]
        finished = (
            on_cluster(scheduler, work, jobs, shared)
            if scheduler
            else enumerate(spread(lambda job: work(*job), jobs))
        )
        with progress(title, len(jobs)) as advance:
            for result in finished:
                yield result
                advance(1)

    near = dict(run("Finding neighbours", Scorer.with_neighbours, (scorer,), zip(blocks(rows))))
    shared = scorer, scorer.chance(rows), Groups.joined(near.pop(at) for at in sorted(near))
    size = budget.rows_per_task
    parts = [slice(start, start + size) for start in range(0, len(rows), size)]
    if question.wants_every_pair:
        return run("Scoring pairs", every_pair, shared, zip(parts))
    return run("Scoring pairs", best_pairs, shared, ((part, question.n_partners) for part in parts))
