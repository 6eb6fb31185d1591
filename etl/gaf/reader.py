"""Feed chunks to the scanner, and hand what it finds to the warehouse in batches."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...warehouse.annotations import AnnotationStage
from ...warehouse.loading import Load
from . import scanner
from .interner import Interner
from .words import BLOCK

ROWS_PER_BATCH = 2**22
SUPPORT_BYTES_PER_BATCH = 2**28
# So many malformed rows without a good one mean that the file is something else.
_HOPELESS_ROWS = 10_000

_FAULTS = {
    scanner.BAD_TAXON: (scanner.TAXON, "a taxon such as taxon:562"),
    scanner.BAD_TERM: (scanner.TERM, "a GO id such as GO:0006412"),
    scanner.BAD_ID: (scanner.ID, "an id, after a database in column 1"),
    scanner.BAD_EVIDENCE: (scanner.EVIDENCE, "an evidence code such as IDA"),
    scanner.BAD_DATE: (scanner.DATE, "a date written YYYYMMDD"),
}


class Reader:
    """Reads the files of one release."""

    def __init__(self, load: Load) -> None:
        self.load = load
        self.stage = AnnotationStage(load)
        self._scope = _scope(load)
        self._unknown_taxa = 0
        self._subjects = Interner(scanner.SUBJECT_FIELDS)
        self._supports = Interner(scanner.SUPPORT_FIELDS)
        self._aspects = np.zeros(10**7, np.uint8)
        self._rows: list[NDArray[np.int32]] = []

    def read(self, path: Path, chunks: Iterable[bytes]) -> None:
        first_line = 1
        for chunk in chunks:
            first_line += self._scan(path, chunk, first_line)
            if self.load.rejected == self.load.read > _HOPELESS_ROWS:
                self.load.check_rows([path], skip_bad_rows=True)
            if sum(map(len, self._rows)) >= ROWS_PER_BATCH:
                self._hand_over_rows()
                if self._supports.size >= SUPPORT_BYTES_PER_BATCH:
                    self.stage.add_supports(self._supports.take())

    def finish(self) -> None:
        self._hand_over_rows()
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

    def _scan(self, path: Path, chunk: bytes, first_line: int) -> int:
        most_rows = len(chunk) // scanner.SHORTEST_ROW + 1
        rows = np.empty((most_rows, len(scanner.ROW_FIELDS)), np.int32)
        faults = np.empty((len(chunk) // 2 + 1, 4), np.int64)
        tally = np.zeros(5, np.int64)
        # A record is no longer than its row, plus its padding.
        room = (most_rows, len(chunk) + 16 * most_rows + BLOCK)
        scanner.scan(
            np.frombuffer(chunk + bytes(BLOCK), np.uint8),
            self._subjects.reserve(*room),
            self._supports.reserve(*room),
            self._scope,
            self._aspects,
            np.empty(scanner.MOST_COLUMNS + 1, np.int64),
            rows,
            faults,
            tally,
        )
        kept, lines, rejected, filtered, unknown_taxa = tally.tolist()
        self._rows.append(rows[:kept].copy())
        self._unknown_taxa += unknown_taxa
        self.load.read += kept + rejected + filtered
        self.load.filtered += filtered
        for line, outcome, start, stop in faults[:rejected].tolist():
            text = chunk[start:stop].decode()
            self.load.reject(path, first_line + line, _reason(outcome, text), text)
        return lines

    def _hand_over_rows(self) -> None:
        if len(self._subjects):
            columns = dict(zip(scanner.ROW_FIELDS, np.concatenate(self._rows).T, strict=True))
            self.stage.add_rows(self._subjects.take(), **columns)
        self._rows.clear()


def _scope(load: Load) -> NDArray[np.uint8]:
    known = load.db.execute("select taxon, inside from store.scope").fetchnumpy()
    taxa = np.asarray(known["taxon"])
    scope = np.full(taxa.max(initial=-1) + 1, scanner.UNKNOWN, np.uint8)
    scope[taxa] = np.where(known["inside"], scanner.INSIDE, scanner.OUTSIDE)
    return scope


def _reason(outcome: int, line: str) -> str:
    cells = line.split("\t")
    if outcome != scanner.BAD_COLUMNS:
        column, expected = _FAULTS[outcome]
        return f"column {column + 1} holds {cells[column][:40]!r}, expected {expected}"
    if "\0" in line:
        return "found binary or UTF-16 data, expected UTF-8 text"
    return f"found {len(cells)} columns, expected 15 to 17, separated by tabs"
