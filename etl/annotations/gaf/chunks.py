"""A file as chunks of whole lines, decompressed in the background while the last is scanned."""

from collections.abc import Iterator
from contextlib import closing
from itertools import repeat, takewhile
from pathlib import Path

from ...background import map_ahead
from ...files import LONGEST_LINE, open_bytes, too_long, truncated
from .scanner import FEWEST_COLUMNS

CHUNK_BYTES = 2**21
_CHUNKS_AHEAD = 8


def gaf_chunks(path: Path, spare_memory: int) -> Iterator[bytes]:
    """Valid UTF-8 in which every line, the last too, ends with a line feed alone."""
    size = min(CHUNK_BYTES, spare_memory // 400)  # Each thread has several in hand, and their rows.
    with open_bytes(path) as stream:

        def read(_: object) -> bytes:
            chunk, rest = stream.read(size), stream.readline(LONGEST_LINE)
            if len(rest) == LONGEST_LINE:
                raise too_long(path)
            return _plain(chunk + rest)

        with closing(map_ahead(read, repeat(None), threads=1, ahead=_CHUNKS_AHEAD)) as chunks:
            for chunk in takewhile(bool, chunks):
                yield chunk if chunk.endswith(b"\n") else _completed(path, chunk)


def _plain(chunk: bytes) -> bytes:
    if b"\r" in chunk:
        chunk = chunk.replace(b"\r\n", b"\n") if b"\n" in chunk else chunk.replace(b"\r", b"\n")
    # Old releases hold the odd Latin-1 byte in a name, which must not cost the release.
    return chunk if chunk.isascii() else chunk.decode("utf-8-sig", "replace").encode()


def _completed(path: Path, chunk: bytes) -> bytes:
    """Editors may drop the last line feed, but a last row that is also short was cut."""
    *earlier, last = chunk.rsplit(b"\n", 2)
    expected = max([FEWEST_COLUMNS - 1, *(line.count(b"\t") for line in earlier[-1:])])
    if last.strip() and not last.startswith(b"!") and last.count(b"\t") < expected:
        raise truncated(path)
    return chunk + b"\n"
