"""The annotations of any date as GAF 2.2."""

from collections.abc import Iterator
from pathlib import Path

from xopen import xopen

from ...common import __version__
from ...common.dates import When
from ...common.errors import WarehouseError
from ...queries import sql_text
from ..storage.file import WarehouseFile
from ..storage.session import Pin
from ..storage.sources import ANNOTATIONS
from .tables import replacing

_ROWS_AT_ONCE = 2**16


def export_gaf(
    warehouse: WarehouseFile,
    path: str | Path,
    *,
    as_of: When | None = None,
    evidence: str | None = None,
    clade: int | str | None = None,
) -> None:
    """Write the annotations in force on `as_of`, compressed if the name of `path` asks for it.

    `evidence`, a set's name or a SQL condition, and `clade` each keep only some of them.
    """
    with replacing(Path(path)) as draft, xopen(draft, "wb", threads=0) as file:
        file.writelines(gaf_blocks(warehouse, as_of, evidence, clade))


def gaf_blocks(
    warehouse: WarehouseFile, as_of: When | None, evidence: str | None, clade: int | str | None
) -> Iterator[bytes]:
    with warehouse.read(Pin(as_of, evidence=evidence or "all")) as session:
        if not (release := session.releases_in_force().get(ANNOTATIONS)):
            early = f" as early as {as_of}" if as_of else ""
            raise WarehouseError(
                f"there is no annotation release{early}. See `phylovault releases`."
            )
        root = None if clade is None else session.taxon(clade)
        header = ["gaf-version: 2.2"]
        header += ["These annotations are simulated."] if release["simulated"] else []
        header += [f"generated-by: phylovault {__version__}"]
        # The release's own date, so that loading the file puts it back where it came from.
        header += [f"date-generated: {release['date']}"]
        header += [f"Evidence: {' '.join(evidence.split())}"] if evidence else []
        header += [f"Clade: taxon {root}"] if root else []
        params = {"release": release["date"], "selected_only": bool(evidence), "clade": root}
        lines = session.db.sql(sql_text("export/gaf"), params=params)
        yield "".join(f"!{line}\n" for line in header).encode()
        for batch in lines.to_arrow_reader(_ROWS_AT_ONCE):
            yield "\n".join([*batch["line"].to_pylist(), ""]).encode()
