"""`load` and `releases`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .. import etl
from .options import Line, text_option
from .output import Output
from .process import do_without_pandas
lazy from ..warehouse import Warehouse

HELP = """Load one release, in one transaction.

Example: phylovault load goa goa_uniprot_all.gaf.gz
"""

Date = Annotated[str, text_option("YYYY-MM-DD", "The release's date.")]
OwnDate = Annotated[str | None, text_option("YYYY-MM-DD", "Default: from the file's header.")]
Replace = Annotated[bool, Option("--replace", help="Replace other content loaded for that date.")]
SkipBadRows = Annotated[
    bool, Option("--skip-bad-rows", help="Load even if over 0.1% of the rows are malformed.")
]


def go(
    file: Annotated[Path, Argument(help="An OBO file.")],
    warehouse: "Warehouse",
    output: Output,
    date: OwnDate = None,
    replace: Replace = False,
    skip_bad_rows: SkipBadRows = False,
) -> None:
    """Load a Gene Ontology release.

    Example: phylovault load go go-basic.obo
    """
    loaded = etl.load_go(warehouse, file, date=date, replace=replace, skip_bad_rows=skip_bad_rows)
    output.write(asdict(loaded))


def goa(
    files: Annotated[list[Path], Argument(help="GAF or GPAD files, and any GPI, of one release.")],
    warehouse: "Warehouse",
    output: Output,
    date: OwnDate = None,
    line: Line = None,
    taxon: Annotated[
        str | None, text_option("TAXON", "Keep this clade only, in every load of this line.")
    ] = None,
    eco: Annotated[
        Path | None, text_option("FILE", "Maps ECO ids newer than ours to codes.")
    ] = None,
    replace: Replace = False,
    skip_bad_rows: SkipBadRows = False,
) -> None:
    """Load an annotation release.

    Example: phylovault load goa goa_uniprot_all.gaf.gz --taxon 2
    """
    do_without_pandas()
    loaded = etl.load_goa(
        warehouse,
        files,
        date=date,
        line=line,
        taxon=taxon,
        eco=eco,
        replace=replace,
        skip_bad_rows=skip_bad_rows,
    )
    output.write(asdict(loaded))


def annotations(
    files: Annotated[list[Path], Argument(help="One release: a file for each genome, or for all.")],
    date: Date,
    warehouse: "Warehouse",
    output: Output,
    line: Line = None,
    genome: Annotated[
        str | None, text_option("NAME", "The files' genome. Default: from each file's name.")
    ] = None,
    replace: Replace = False,
    skip_bad_rows: SkipBadRows = False,
) -> None:
    """Load the output of eggNOG-mapper, InterProScan, Bakta or gene2go, or a table of terms.

    Example: phylovault load annotations *.emapper.annotations --date 2025-06-01
    """
    do_without_pandas()
    loaded = etl.load_annotations(
        warehouse,
        files,
        date=date,
        line=line,
        genome=genome,
        replace=replace,
        skip_bad_rows=skip_bad_rows,
    )
    output.write(asdict(loaded))


def taxonomy(
    dump: Annotated[Path, Argument(help="NCBI's taxdmp, as a zip, a tar.gz or a folder.")],
    date: Date,
    warehouse: "Warehouse",
    output: Output,
    replace: Replace = False,
) -> None:
    """Load an NCBI taxonomy release.

    Example: phylovault load taxonomy taxdmp_2024-01-01.zip --date 2024-01-01
    """
    do_without_pandas()
    output.write(asdict(etl.load_taxonomy(warehouse, dump, date=date, replace=replace)))


def constraints(
    files: Annotated[list[Path], Argument(help="GO's tables or OBO, and its taxon groupings.")],
    date: Date,
    warehouse: "Warehouse",
    output: Output,
    replace: Replace = False,
    skip_bad_rows: SkipBadRows = False,
) -> None:
    """Load GO's taxon constraints, so that no term is predicted where it cannot occur.

    Example: phylovault load constraints only_in_taxon.tsv never_in_taxon.tsv --date 2026-06-22
    """
    loaded = etl.load_constraints(
        warehouse, files, date=date, replace=replace, skip_bad_rows=skip_bad_rows
    )
    output.write(asdict(loaded))


def accessions(
    file: Annotated[Path, Argument(help="UniProt's sec_ac.txt.")],
    date: Date,
    warehouse: "Warehouse",
    output: Output,
    replace: Replace = False,
    skip_bad_rows: SkipBadRows = False,
) -> None:
    """Load secondary accessions, so that old groups still join new annotations.

    Example: phylovault load accessions sec_ac.txt --date 2024-01-24
    """
    loaded = etl.load_accessions(
        warehouse, file, date=date, replace=replace, skip_bad_rows=skip_bad_rows
    )
    output.write(asdict(loaded))


COMMANDS = (go, goa, annotations, taxonomy, constraints, accessions)
