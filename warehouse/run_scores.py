"""A run's scores, one group at a time: in a scratch file while it is trained, then in a table."""

import hashlib
import os
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

lazy import numpy as np
lazy import pyarrow as pa
lazy import pyarrow.parquet as pq
lazy from numpy import ndarray

from .storage.blobs import in_parts, joined
from .storage.session import Session

_BYTES_PER_ROW_GROUP = 2**23


def encode(scores: ndarray) -> Iterator[bytes]:
    """Many scores are 0, so a row lists only the others, after a bit for each term."""
    for row in scores.astype("<f4", copy=False):
        listed = row != 0
        yield np.packbits(listed).tobytes() + row.compress(listed).tobytes()


def decode(encoded: Iterable[bytes], n_rows: int, n_terms: int) -> ndarray:
    scores, width = np.zeros((n_rows, n_terms), np.float32), (n_terms + 7) // 8
    for row, data in zip(scores, encoded, strict=True):
        listed = np.unpackbits(np.frombuffer(data, np.uint8, width)).view(bool).nonzero()
        row[listed] = np.frombuffer(data, "<f4", offset=width)
    return scores


def read_scores(
    session: Session, run: str, rows: ndarray, n_terms: int, held_out: bool = False
) -> ndarray | None:
    """The scores of some snapshot rows, or None for a run of format 1, which stored none."""
    positions = rows.tolist()
    span = {"first": min(positions, default=0), "last": max(positions, default=0)}
    found = joined(
        session.rows("training/scores", run=run, positions=positions, held_out=held_out, **span)
    )
    if positions and not found:
        return None
    return decode(map(found.__getitem__, positions), len(rows), n_terms)


class ScoreFile:
    """Scores on disk beside the warehouse. The file has no name, so a kill leaves nothing."""

    def __init__(self, warehouse: Path, n_rows: int, n_terms: int) -> None:
        self.warehouse, self.n_terms = warehouse, n_terms
        self.file = tempfile.TemporaryFile(dir=warehouse.parent)  # noqa: SIM115
        weakref.finalize(self, self.file.close)
        # For the plain scores and the held-out ones: each row's start and length, or zeros.
        self.spans = np.zeros((2, n_rows, 2), np.int64)

    def checksum(self) -> str:
        digest = hashlib.sha256()
        for data in self._encoded(self.spans.reshape(-1, 2)):
            digest.update(data)
        return digest.hexdigest()

    def write(self, rows: ndarray, encoded: Iterable[bytes], held_out: bool = False) -> None:
        end, spans = self.file.seek(0, os.SEEK_END), self.spans[int(held_out)]
        for row, data in zip(rows.tolist(), encoded, strict=True):
            spans[row] = end, len(data)
            end += self.file.write(data)

    def read(self, rows: ndarray, held_out: bool = False) -> ndarray:
        kind = (self.spans[1, rows, 1] > 0) * int(held_out)
        return decode(self._encoded(self.spans[kind, rows]), len(rows), self.n_terms)

    @contextmanager
    def as_parquet(self, run: str) -> Iterator[Path]:
        """The rows of `store.run_scores`, in a draft that a later command removes after a kill."""
        kinds, rows = self.spans[..., 1].nonzero()
        spans = self.spans[kinds, rows]
        cuts = np.flatnonzero(np.diff(spans[:, 1].cumsum() // _BYTES_PER_ROW_GROUP)) + 1
        keys = {"run": "string", "position": "int32", "held_out": "bool", "part": "int32"}
        schema = pa.schema(keys | {"scores": "large_binary"})
        plain = {"compression": "none", "use_dictionary": ["run"], "write_statistics": False}
        prefix = f"{self.warehouse.name}.pending-"
        with tempfile.TemporaryDirectory(".draft", prefix, self.warehouse.parent) as folder:
            with pq.ParquetWriter(path := Path(folder, "scores.parquet"), schema, **plain) as file:
                for some in np.split(np.arange(len(rows)), cuts):
                    data = b"".join(self._encoded(spans[some]))
                    at, numbers, parts = in_parts(data, spans[some, 1])
                    places = [pa.repeat(run, len(at)), rows[some[at]], kinds[some[at]] > 0, numbers]
                    file.write_table(pa.table([*places, parts], schema=schema))
                    os.utime(folder)  # An old draft counts as abandoned.
            yield path

    def _encoded(self, spans: ndarray) -> Iterator[bytes]:
        for start, length in spans.tolist():
            self.file.seek(start)
            yield self.file.read(length)
