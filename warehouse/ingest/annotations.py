"""Merge an annotation release into the history, one range of proteins at a time.

Rows wait on disk as integers, so memory stays bounded whatever the release's size and order.
"""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...common.errors import InputError, listing
from ...common.progress import progress
from ...queries import sql_text
from ..storage.connection import set_aside, spare_memory_of
from . import lines
from .fact_matching import ALONE, REPEATED, match
from .loading import Load
from .protein_keys import protein_keys
from .sorted_runs import ROWS_PER_BLOCK, SortedRuns

ROWS_PER_RANGE = 2**23  # staged and stored together
_BYTES_PER_ROW = 300
_PROGRAM_BYTES = 240 * 10**6  # The libraries, the compiled code and the chunks being scanned.
_SAMPLED_A_BATCH = 5_000
MOST_ROWS_WITH_SYNONYMS = 1_500_000  # Any one organism has fewer.

Numbers = NDArray[np.int32]

_FACT = {
    "protein_key": pa.int64(),
    "term_no": pa.int32(),
    "support_no": pa.int32(),
    "taxon": pa.int32(),
}
_PROTEIN = {"protein_key": pa.int64()} | dict.fromkeys(
    ["protein", "symbol", "name", "object_type"], pa.large_string()
)


class _Comparison(NamedTuple):
    """One range's staged annotations, against the stored ones."""

    changes: pa.Table  # as in `load/changes`, in the order of the proteins
    dated: pa.Table  # the staged rows that have a GAF date
    relations: pa.Table  # the staged rows whose support is ever spelt as acting upstream
    supports: Numbers  # of each distinct staged row
    taxa: Numbers  # likewise
    n_staged: int
    fingerprint: int


class AnnotationStage:
    """Takes a release's rows in batches, then merges them.

    A second thread does what needs no database, while this one reads on or runs SQL.
    """

    def __init__(self, load: Load) -> None:
        self._load, self._session, self._db = load, load.session, load.db
        set_aside(self._db, _PROGRAM_BYTES)
        self._facts = SortedRuns(load.scratch / "facts", pa.schema(_FACT | {"date": pa.int32()}))
        self._proteins = SortedRuns(load.scratch / "proteins", pa.schema(_PROTEIN))
        self._supports_staged = 0
        self._isoforms: list[pa.Table] = []
        self._synonyms: list[pa.Table] = []
        self._n_rows = 0
        # Samples, from which to tell the release's line.
        self._rows_by_taxon: Counter[int] = Counter()
        self._some_proteins: list[str] = []
        self._n_proteins = 0
        self._worker = ThreadPoolExecutor(1)
        self._written: Future[None] = self._worker.submit(lambda: None)
        self._session.run("load/stage_annotations")

    def close(self) -> None:
        self._worker.shutdown()

    def add_rows(
        self,
        subjects: pa.Table,
        subject: Numbers,
        term_no: Numbers,
        support: Numbers,
        taxon: Numbers,
        date: Numbers,
    ) -> None:
        """`subject` numbers a row of `subjects`, and `support` one of the next `add_supports`."""
        keys, first_support = (
            protein_keys(self._session, subjects["protein"]),
            self._supports_staged,
        )
        subjects = subjects.add_column(0, "protein_key", [keys])
        self._n_rows += len(subject)
        self._synonyms.append(subjects.select(["protein_key", "synonyms"]))
        if self._n_rows > MOST_ROWS_WITH_SYNONYMS:
            self._synonyms = [self._synonyms[0].schema.empty_table()]

        def write() -> None:
            self._proteins.add(subjects.select(list(_PROTEIN)))
            columns = [keys[subject], term_no, support + first_support, taxon, date]
            self._facts.add(pa.table(columns, [*_FACT, "date"]))
            self._sample(subjects["protein"], keys, taxon)

        self._written.result()
        self._written = self._worker.submit(write)

    def _sample(self, proteins: pa.ChunkedArray, keys: NDArray[np.int64], taxa: Numbers) -> None:
        step = len(taxa) // _SAMPLED_A_BATCH + 1
        self._rows_by_taxon.update(
            {taxon: n * step for taxon, n in Counter(taxa[::step].tolist()).items() if taxon}
        )
        sampled = np.arange(0, len(proteins), len(proteins) // _SAMPLED_A_BATCH + 1)
        self._some_proteins += proteins.take(sampled).to_pylist()
        self._n_proteins += len(pa.array(keys).unique())

    def _choose_line(self) -> None:
        session, load = self._session, self._load
        session.offer(
            sampled_proteins=pa.table({"protein": pa.array(set(self._some_proteins), pa.string())})
        )
        shares = lines.organisms(session, self._rows_by_taxon)
        compare = partial(
            lines.compare_annotations, session, load.request, shares, self._n_proteins
        )
        load.choose_line(compare, load.origin or lines.name_for(shares))
        if not self._n_proteins:
            raise InputError(
                f"no row of {listing(load.request.files)} is inside the scope of the line "
                f"{load.line}, taxon {load.scope.taxon}. Nothing was loaded."
            )

    def add_supports(self, supports: pa.Table) -> None:
        numbers = np.arange(len(supports)) + self._supports_staged
        self._supports_staged += len(supports)
        self._session.offer(raw_supports=supports.append_column("staged_no", [numbers]))
        self._session.run("load/stage_supports")
        isoforms = self._session.arrow("load/isoforms")
        keys = [protein_keys(self._session, names) for names in isoforms.columns]
        self._isoforms.append(pa.table(keys, ["isoform_key", "entry_key"]))
        self._db.unregister("raw_supports")

    def merge(self, terms: NDArray[np.intp], aspects: NDArray[np.uint8]) -> None:
        """`terms` are the GO numbers that the rows cite, and `aspects` their letters."""
        load = self._load
        self._session.run("load/new_supports")
        supports = self._session.arrow("load/support_numbers")
        uses = np.zeros(supports["support_no"].to_numpy().max(initial=-1) + 1, np.int64)
        fingerprint = 0
        self._written.result()
        self._choose_line()
        ranges = list(self._ranges())
        with progress("Merging into the history", len(ranges)) as advance:
            for low, high in ranges:
                found = self._merge_range(low, high, supports)
                load.kept += len(found.supports)
                load.duplicate += found.n_staged - len(found.supports)
                np.add.at(uses, found.supports, 1)
                fingerprint += found.fingerprint
                advance(1)
        used = np.flatnonzero(uses)
        self._session.offer(
            staged_terms=pa.table({"term_no": terms, "aspect": aspects}),
            support_uses=pa.table({"support_no": used, "annotations": uses[used]}),
            staged_isoforms=pa.concat_tables(self._isoforms),
            staged_synonyms=pa.concat_tables(self._synonyms),
        )
        load.set_state("isoforms", "select distinct * from staged_isoforms")
        load.set_state("cited_terms", sql_text("load/cited_terms"))
        load.set_rows("annotation_counts", sql_text("load/annotation_counts"))
        if load.changes or load.may_replace or not load.is_loaded:  # Alone, they are no conflict.
            load.set_state("synonyms", sql_text("load/synonyms"))
        load.fingerprint = f"{load.kept}:{fingerprint % 2**64:x}"

    def _ranges(self) -> Iterator[tuple[int, int]]:
        query = self._load.statement("load/sample_keys", "annotations", every=str(ROWS_PER_BLOCK))
        stored = self._db.sql(query).to_arrow_table()["protein_key"]
        sample = np.sort(np.concatenate([stored.to_numpy(), *self._facts.first_keys]))
        rows = min(ROWS_PER_RANGE, spare_memory_of(self._db) // _BYTES_PER_ROW)
        step = max(rows // ROWS_PER_BLOCK, 1)
        for low, above in pairwise([-(2**62), *np.unique(sample[step::step]).tolist(), 2**63 - 1]):
            yield low, above - 1

    def _merge_range(self, low: int, high: int, supports: pa.Table) -> _Comparison:
        load, within = self._load, f"protein_key between {low} and {high}"
        stored = self._db.sql(load.statement("load/stored_annotations", "annotations", within))
        comparing = self._worker.submit(
            _compare, self._facts.between(low, high), stored.to_arrow_table(), supports
        )
        self._session.offer(staged_proteins=self._proteins.between(low, high))
        self._db.execute(load.statement("load/unsettled_proteins", "proteins", within))
        unsettled = f"{within} and protein_key in (from unsettled_proteins)"
        load.set_state("proteins", sql_text("load/proteins"), unsettled)

        found = comparing.result()
        self._session.offer(
            staged_dates=found.dated,
            staged_relations=found.relations,
            staged_taxa=pa.table({"taxon": found.taxa}),
        )
        self._session.run("load/count_taxa")
        load.set_state("published_relations", sql_text("load/published_relations"), within)
        load.set_state("annotation_dates", sql_text("load/annotation_dates"), within)
        self._session.offer(changes=found.changes)
        load.apply_changes("annotations", within)
        self._db.unregister("changes")
        return found


def _compare(staged: pa.Table, stored: pa.Table, supports: pa.Table) -> _Comparison:
    support_nos, is_upstream = (column.to_numpy() for column in supports.columns)
    spelling = staged["support_no"].to_numpy()
    staged = staged.set_column(2, "support_no", [support_nos[spelling]])
    related = np.flatnonzero(np.isin(support_nos, support_nos[is_upstream])[spelling])
    both = pa.concat_tables([staged.select(list(_FACT)), stored], promote_options="default")
    # Always new, writable arrays, so that the kernel is compiled for one signature only.
    protein, term, support, taxon = (np.array(both[name].to_numpy()) for name in _FACT)
    order, outcomes = np.argsort(protein, kind="stable"), np.full(len(both), ALONE, np.uint8)
    room = np.empty(4 * len(both) + 32, np.int64)
    fingerprint = match(protein, term, support, taxon, order, len(staged), outcomes, room)
    distinct = outcomes[: len(staged)] != REPEATED
    return _Comparison(
        changes=both.take(order[outcomes[order] == ALONE]).combine_chunks(),
        dated=staged.filter(staged["date"].to_numpy() > 0).combine_chunks(),
        relations=staged.take(related).append_column(
            "is_upstream", [is_upstream[spelling[related]]]
        ),
        supports=support[: len(staged)][distinct],
        taxa=taxon[: len(staged)][distinct],
        n_staged=len(staged),
        fingerprint=int(fingerprint),
    )
