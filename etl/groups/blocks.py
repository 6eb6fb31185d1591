"""Read big files that programs wrote, a block of lines at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute
from numpy.typing import NDArray

from ...warehouse.ingest.loading import Load
from ..files import LONGEST_LINE, open_text, too_long, truncated

pc: Any = pyarrow.compute  # Its functions are made at import, out of a type checker's sight.

BLOCK_CHARACTERS = 2**22
# No OMA id holds these marks or small letters, so an edited file reads the same.
AS_OMA_WRITES = str.maketrans(f',;"{ascii_lowercase}', f"   {ascii_uppercase}")


@dataclass(frozen=True)
class Block:
    """Data lines with their numbers. `is_unfinished` if the last has no line end."""

    path: Path
    lines: NDArray[np.int64]
    texts: pa.Array
    is_unfinished: bool

    def matching(self, load: Load, pattern: str, reason: str) -> Block:
        """Count the lines as read, set aside those that do not match, and give the others."""
        load.read += len(self.lines)
        good = pc.match_substring_regex(self.texts, pattern).to_numpy(zero_copy_only=False)
        if good.all():
            return self
        if self.is_unfinished and not good[-1] and good.any():
            raise truncated(self.path)
        for line, text in zip(self.lines[~good], self.texts.filter(~good).to_pylist(), strict=True):
            load.reject(self.path, int(line), reason, text)
        if not good.any() and len(self.lines) > 1000:
            raise load.refusal("Check that the file is of the kind that its name says.")
        return Block(self.path, self.lines[good], self.texts.filter(good), self.is_unfinished)


def line_blocks(
    path: Path, translation: dict[int, int] | None = None, *, quiet: bool = False
) -> Iterator[Block]:
    """A file's lines, trimmed, without comments and empty ones."""
    first = 1
    with open_text(path, quiet=quiet) as reader:
        while text := reader.read(BLOCK_CHARACTERS):
            text += reader.readline(LONGEST_LINE)
            if translation:
                text = text.translate(translation)
            texts = pc.split_pattern(pa.array([text]), "\n").values
            lengths = pc.binary_length(texts).to_numpy()
            if lengths.max() >= LONGEST_LINE:
                raise too_long(path, first + int(lengths.argmax()))
            last = first + len(texts) - 1
            texts = pc.ascii_trim_whitespace(texts)
            is_data = pc.and_not(pc.not_equal(texts, ""), pc.starts_with(texts, "#"))
            lines = first + np.flatnonzero(is_data.to_numpy(zero_copy_only=False))
            if len(lines):
                yield Block(path, lines, texts.filter(is_data), lines[-1] == last)
            first = last
