"""`load goa`: one annotation release, from one or more files."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ...queries.errors import InputError, WarehouseError, listing
from ...warehouse import Warehouse
from ...warehouse.dates import Day
from ...warehouse.loading import Load, Loaded, load_release
from ..files import AnyPath, existing_file, note_header_date, release_date, says_simulated
from . import gpad
from .chunks import gaf_chunks
from .header import Header, read_header
from .reader import Reader


def load_goa(
    warehouse: Warehouse,
    paths: AnyPath | Sequence[AnyPath],
    *,
    date: Day | None = None,
    taxon: int | str | None = None,
    eco: AnyPath | None = None,
    skip_bad_rows: bool = False,
    replace: bool = False,
) -> Loaded:
    """Load GAF or GPAD files, and any GPI that describes a GPAD's proteins, as one release.

    `taxon` sets the warehouse's scope. `eco` is a file that maps finer ECO ids to evidence codes.
    """
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    headers = {file: read_header(file) for file in map(existing_file, given)}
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
        codes = gpad.ECO_CODES | (gpad.read_eco_mapping(eco_file) if eco_file else {})
        objects = {}
        for file in sorted(headers.keys() - annotated.keys()):
            objects.update(gpad.read_gpi(file, headers[file]))
        reader = Reader(load)
        for file, header in annotated.items():
            _note_header(load, file, header)
            read_before = load.read
            is_gaf = header.kind == "gaf"
            reader.read(
                file, gaf_chunks(file) if is_gaf else gpad.gpad_chunks(load, file, objects, codes)
            )
            if load.read == read_before:
                raise InputError(f"{file} has no data rows. Nothing was loaded.")
        load.check_rows(list(annotated), skip_bad_rows)
        reader.finish()

    return load_release(
        warehouse,
        "goa",
        day,
        [*headers, *filter(None, [eco_file])],
        fill,
        replace=replace,
        skip_bad_rows=skip_bad_rows,
        prepare=None if taxon is None else partial(_set_scope, taxon),
    )


def _note_header(load: Load, file: Path, header: Header) -> None:
    load.simulated |= says_simulated(file)
    note_header_date(load, file, header.date)
    if header.version is None:
        load.notice("version", f"{file.name} states no version, so it was inferred from the rows")


def _set_scope(asked: int | str, load: Load) -> None:
    session = load.session
    scope = session.value("warehouse/scope")
    taxon = scope if str(asked) == str(scope) else session.taxon(asked)
    if taxon == scope:
        return
    if "goa" in session.releases_in_force():
        present = f"those of taxon {scope}" if scope else "those of all taxa"
        raise WarehouseError(
            f"this warehouse's annotations are {present}, so a release of taxon {taxon} would "
            "look like a mass withdrawal or gain. Leave out --taxon, or use a new --db."
        )
    session.set(taxon=taxon)
    session.run("load/set_scope")
