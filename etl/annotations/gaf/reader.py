"""Feed chunks to the scanner, and hand what it finds to the warehouse in batches."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ....common.errors import InputError
from ....warehouse.ingest.annotations import AnnotationStage
from ....warehouse.ingest.loading import Load
from ....warehouse.storage.connection import spare_memory_of, threads_of
from ...background import map_ahead
from . import scanner
from .interner import Interner
from .row_dates import RowDates

ROWS_PER_BATCH = 2**21
SUPPORT_BYTES_PER_BATCH = 2**28
_BYTES_PER_ROW = 600  # In a shuffled file, nearly every row brings a protein's names.
# So many malformed rows without a good one mean that the file is something else.
_HOPELESS_ROWS = 10_000

_FAULTS = {
    scanner.BAD_TAXON: (scanner.TAXON, "a taxon such as taxon:562"),
    scanner.BAD_TERM: (scanner.TERM, "a GO id such as GO:0006412"),
    scanner.BAD_ID: (scanner.ID, "an id, after a database in column 1"),
    scanner.BAD_EVIDENCE: (scanner.EVIDENCE, "an evidence code such as IDA"),
}


class Reader:
    """Reads the files of one release."""

    def __init__(self, load: Load) -> None:
        self.load, self.stage = load, AnnotationStage(load)
        self._threads = threads_of(load.db)
        self._most_rows = min(ROWS_PER_BATCH, spare_memory_of(load.db) // _BYTES_PER_ROW)
        self._most_support_bytes = min(SUPPORT_BYTES_PER_BATCH, spare_memory_of(load.db) // 10)
        self._scope = _scope(load)
        self._unknown_taxa = 0
        self._dates = RowDates()
        self._subjects = Interner(scanner.SUBJECT_FIELDS)
        self._supports = Interner(scanner.SUPPORT_FIELDS)
        self._aspects = np.zeros(10**7, np.uint8)
        self._rows: list[tuple[NDArray[np.int32], ...]] = []
        self._n_rows = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stage.close()

    def read(self, path: Path, chunks: Iterable[bytes]) -> None:
        first_line, read_before, threads = 1, self.load.read, self._threads

        def scan(chunk: bytes) -> tuple[bytes, scanner.Scanned]:
            return chunk, scanner.scan(chunk, self._scope)

        for chunk, found in map_ahead(scan, chunks, threads=threads, ahead=2 * threads):
            first_line += self._gather(path, chunk, found, first_line)
            if self.load.rejected == self.load.read > _HOPELESS_ROWS:
                self.load.check_rows([path], skip_bad_rows=True)
            if self._n_rows >= self._most_rows:
                self._hand_over_rows()
                if self._supports.size >= self._most_support_bytes:
                    self.stage.add_supports(self._supports.take())
        if self.load.read == read_before:
            raise InputError(f"{path} has no data rows. Nothing was loaded.")

    def finish(self, dated_by: Path | None = None) -> None:
        """Merge the release. `dated_by` is the file whose header dated it, if one did."""
        self._hand_over_rows()
        self._dates.report(self.load, dated_by)
        self.stage.add_supports(self._supports.take())
        self._subjects = self._supports = Interner(())  # Their memory is needed for the merge.
        terms = np.flatnonzero(self._aspects)
        self.stage.merge(terms, self._aspects[terms])
        if len(self._scope) and self._unknown_taxa:
            self.load.notice(
                "unknown taxa",
                f"{self._unknown_taxa:,} rows were kept although the scope's taxonomy does not "
                "know their taxon",
            )

    def _gather(self, path: Path, chunk: bytes, found: scanner.Scanned, first_line: int) -> int:
        """Take in a scanned chunk, and return its number of lines."""
        kept, subjects, lines, rejected, filtered, unknown_taxa = found.tally.tolist()
        subject, term_no, taxon, date, aspect = found.rows.T
        np.maximum.at(self._aspects, term_no, aspect.astype(np.uint8))
        subject = self._subjects.numbers(found.subjects, subjects)[subject]
        support = self._supports.numbers(found.supports, kept)
        self._rows.append((subject, term_no, support, taxon, date))
        self._n_rows += kept
        self._unknown_taxa += unknown_taxa
        self.load.read += kept + rejected + filtered
        self.load.filtered += filtered
        for line, outcome, start, stop in found.faults[:rejected].tolist():
            text = chunk[start:stop].decode()
            self.load.reject(path, first_line + line, _reason(outcome, text), text)
        return lines

    def _hand_over_rows(self) -> None:
        if self._n_rows:
            subject, term, support, taxon, date = map(np.concatenate, zip(*self._rows, strict=True))
            date = self._dates.checked(date)
            self.stage.add_rows(self._subjects.take(), subject, term, support, taxon, date)
        self._rows, self._n_rows = [], 0


def _scope(load: Load) -> NDArray[np.uint8]:
    known = load.db.execute("select taxon, inside from load_scope").fetchnumpy()
    taxa = np.asarray(known["taxon"])
    scope = np.full(taxa.max(initial=-1) + 1, scanner.UNKNOWN, np.uint8)
    scope[taxa] = np.where(known["inside"], scanner.INSIDE, scanner.OUTSIDE)
    return scope


def _reason(outcome: int, line: str) -> str:
    cells = line.split("\t")
    if outcome != scanner.BAD_COLUMNS and len(cells) <= scanner.MOST_COLUMNS:
        column, expected = _FAULTS[outcome]
        return f"column {column + 1} holds {cells[column][:40]!r}, expected {expected}"
    if "\0" in line:
        return "found binary data, expected UTF-8 text"
    return f"found {len(cells)} columns, expected 15 to 17, separated by tabs"
