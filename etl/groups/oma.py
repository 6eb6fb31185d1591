"""OMA's groups file: a number, a fingerprint and members whose ids start with their genome."""

import re
from pathlib import Path

import pyarrow as pa

from ...common.errors import InputError
from ...warehouse.ingest.loading import Load
from ..files import open_bytes
from .blocks import AS_OMA_WRITES, line_blocks, pc
from .staging import count_repeated_rows, no_rows

OMA_ID = "[A-Z0-9]{5}[0-9]{5,}"
GROUP_ROW = rf"^[A-Z]*\d+(\s+[A-Za-z/-]+)?(\s+{OMA_ID})+$"


def read_oma_groups(path: Path, load: Load) -> None:
    rows = 0
    for block in line_blocks(path, AS_OMA_WRITES):
        rows += len(block.lines)
        good = block.matching(load, GROUP_ROW, "expected a group number, a fingerprint and OMA ids")
        fields = pc.ascii_split_whitespace(good.texts)
        load.session.offer(block=pa.table({"line": good.lines, "fields": fields}))
        load.session.run("groups/oma_members")
        load.kept += len(good.lines)
    if not rows:
        raise no_rows(path)
    _check_count(load, path, rows)
    count_repeated_rows(load, path, "group")


def _check_count(load: Load, path: Path, rows: int) -> None:
    """Plain text has no trailer, so the header's count is all that can show a cut between rows."""
    with open_bytes(path, quiet=True) as stream:
        stated = re.search(rb"This release has (\d{1,12}) groups", stream.read(2048))
    if stated and rows < int(stated[1]):
        shortfall = f"its header counts {int(stated[1]):,} groups, but it has {rows:,}"
        if path.suffix.lower() not in (".gz", ".bz2", ".xz"):
            raise InputError(
                f"{path} is truncated: {shortfall}. Nothing was loaded. Fetch it again, "
                "or delete that comment if you cut the file on purpose."
            )
        load.notice("count", f"{path.name} may be incomplete: {shortfall}")
