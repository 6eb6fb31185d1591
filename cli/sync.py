"""`sync` and `organisms`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Option
lazy import pandas as pd

from ..common.errors import PhylovaultError
from .load import SkipBadRows
from .options import Line, text_option
from .output import Output
lazy from ..common.organisms import organisms as known_organisms
lazy from ..etl.sync import sync as sync_releases
lazy from ..warehouse import Warehouse

log = logging.getLogger("phylovault")


def sync(
    years: Annotated[str, text_option("RANGE", "Such as 2013, 2005-2026 or 2005,2010-2012.")],
    warehouse: "Warehouse",
    output: Output,
    organism: Annotated[
        list[str] | None,
        text_option("NAMES", "Such as ecoli,yeast: see `organisms`. Default: all of UniProt-GOA."),
    ] = None,
    monthly: Annotated[bool, Option("--monthly", help="Every release of the organisms.")] = False,
    taxonomy: Annotated[bool, Option("--taxonomy", help="A taxonomy with the organisms.")] = False,
    taxon: Annotated[
        str | None, text_option("TAXON", "Keep this clade only, in this and every later load.")
    ] = None,
    line: Line = None,
    mirror: Annotated[
        str | None, text_option("URL", "A URL or a folder with the publishers' layout.")
    ] = None,
    catalogue: Annotated[
        Path | None, text_option("FILE", "TOML with changes to the URLs and known releases.")
    ] = None,
    pairs: Annotated[
        bool, Option(help="OMA's pairs and HOGs: tens of GB, but the paper's profiles need them.")
    ] = True,
    keep: Annotated[bool, Option("--keep", help="Keep downloads once they are loaded.")] = False,
    download_dir: Annotated[
        Path | None, text_option("DIR", "Default: beside the warehouse.")
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Only list the files, their sizes and the disk needed.")
    ] = False,
    skip_bad_rows: SkipBadRows = False,
) -> None:
    """Download and load each year's annotations: of some organisms, or all of GOA with OMA.

    Run it again to fetch only what is missing.

    Example: phylovault sync --organism ecoli,yeast --years 2005-2026
    """
    report = sync_releases(
        warehouse,
        years,
        organism=organism,
        monthly=monthly,
        taxon=taxon,
        taxonomy=taxonomy,
        line=line,
        mirror=mirror,
        catalogue=catalogue,
        pairs=pairs,
        keep=keep,
        download_dir=download_dir,
        dry_run=dry_run,
        skip_bad_rows=skip_bad_rows,
    )
    files = report.files.assign(date=report.files["date"].dt.date)
    output.write(files.drop(columns="location") if output.is_text_table and not dry_run else files)
    if dry_run:
        log.warning("%s", report.summary)
    if not report.complete:
        raise PhylovaultError("\n".join(report.problems))


def organisms(output: Output) -> None:
    """List the organisms that `sync --organism` fetches from GO's archive.

    Those with only a file in capitals have been in the archive since June 2026.

    Example: phylovault organisms
    """
    table = pd.DataFrame(known_organisms()).set_index(["name", "species"])
    output.write(table.map(lambda items: ", ".join(map(str, items))).reset_index())
