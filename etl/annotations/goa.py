"""`load goa`: one annotation release, from one or more files."""

from collections.abc import Sequence
from pathlib import Path

from ...common.dates import Day
from ...common.errors import InputError, listing
from ...warehouse import Warehouse
from ...warehouse.ingest.loading import Load, Loaded, load_release
from ...warehouse.storage.connection import spare_memory_of
from ...warehouse.storage.sources import ANNOTATIONS
from ..files import (
    AnyPath,
    existing_file,
    existing_files,
    note_header_date,
    release_date,
    says_simulated,
)
from . import gpad
from .gaf.chunks import gaf_chunks
from .gaf.header import Header, read_header
from .gaf.reader import Reader


def load_goa(
    warehouse: Warehouse,
    paths: AnyPath | Sequence[AnyPath],
    *,
    date: Day | None = None,
    line: str | None = None,
    taxon: int | str | None = None,
    eco: AnyPath | None = None,
    skip_bad_rows: bool = False,
    replace: bool = False,
) -> Loaded:
    """Load GAF or GPAD files, and any GPI that describes a GPAD's proteins, as one release.

    `line` names its line of releases, and `taxon` sets that line's scope.
    `eco` is a file that maps finer ECO ids to evidence codes.
    """
    headers = {file: read_header(file) for file in existing_files(paths)}
    annotated = {file: header for file, header in headers.items() if header.kind != "gpi"}
    if not annotated:
        raise InputError("no GAF or GPAD file was given. A GPI goes with its GPAD, in one load.")
    dates = sorted({header.date for header in annotated.values() if header.date})
    if len(dates) > 1 and date is None:
        raise InputError(
            f"the files are dated {listing(dates)}, but one load is one release. "
            "Load them one by one, or give --date if they do belong together."
        )
    day = release_date(next(iter(annotated)), date, dates[0] if dates else None)
    eco_file = None if eco is None else existing_file(eco)

    def fill(load: Load) -> None:
        codes = gpad.eco_codes() | (gpad.read_eco_mapping(eco_file) if eco_file else {})
        objects = {}
        for file in sorted(headers.keys() - annotated.keys()):
            objects.update(gpad.read_gpi(file, headers[file]))
        with Reader(load) as reader:
            for file, header in annotated.items():
                _note_header(load, file, header)
                if header.kind == "gaf":
                    reader.read(file, gaf_chunks(file, spare_memory_of(load.db)))
                else:
                    if not objects:
                        load.notice("no taxa", f"{file.name} came without a GPI, so it has no taxa")
                    reader.read(file, gpad.gpad_chunks(load, file, objects, codes))
            load.check_rows(list(annotated), skip_bad_rows)
            reader.finish(dated_by=next(iter(annotated)) if date is None else None)

    return load_release(
        warehouse,
        ANNOTATIONS,
        day,
        [*headers, *filter(None, [eco_file])],
        fill,
        replace=replace,
        skip_bad_rows=skip_bad_rows,
        line=line,
        taxon=taxon,
    )


def _note_header(load: Load, file: Path, header: Header) -> None:
    load.simulated |= says_simulated(file)
    note_header_date(load, file, header.date)
    if header.version is None:
        load.notice("version", f"{file.name} states no version, so it was inferred from the rows")
