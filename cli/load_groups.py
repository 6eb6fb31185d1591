"""`load oma`, `load groups` and `load group-terms`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .. import etl
from .load import Date, Replace, SkipBadRows
from .options import Line, text_option
from .output import Output
lazy from ..warehouse import Warehouse


def oma(
    folder: Annotated[Path, Argument(help="An OMA release, or OMA standalone's output.")],
    date: Annotated[str, text_option("DATE", "The release's date, or its name: Dec2012.")],
    warehouse: "Warehouse",
    output: Output,
    replace: Replace = False,
    skip_bad_rows: SkipBadRows = False,
) -> None:
    """Load an OMA release: groups, species, accessions, and any pairs, HOGs, names and tree.

    Example: phylovault load oma All.Dec2012 --date Dec2012
    """
    loaded = etl.load_oma(
        warehouse, folder, date=date, replace=replace, skip_bad_rows=skip_bad_rows
    )
    output.write_row(asdict(loaded))


def groups(
    file: Annotated[Path, Argument(help="A group × genome table, OrthoXML, or a tool's output.")],
    date: Date,
    warehouse: "Warehouse",
    output: Output,
    genomes: Annotated[
        Path | None, text_option("FILE", "A table of genome, taxon_id, name, first_released.")
    ] = None,
    accessions: Annotated[
        Path | None, text_option("FILE", "A table of members and their UniProt accessions.")
    ] = None,
    pairs: Annotated[list[Path] | None, text_option("FILE", "Ortholog pairs; repeatable.")] = None,
    paralogs: Annotated[
        list[Path] | None, text_option("FILE", "Paralog pairs; repeatable.")
    ] = None,
    orthoxml: Annotated[Path | None, text_option("FILE", "The HOGs that go with a table.")] = None,
    members: Annotated[
        list[Path] | None, text_option("FILE", "A table of group and member; repeatable.")
    ] = None,
    names: Annotated[
        Path | None, text_option("FILE", "A table of group, name, description.")
    ] = None,
    tree: Annotated[Path | None, text_option("FILE", "A species tree, in Newick.")] = None,
    genomes_in_rows: Annotated[
        bool | None,
        Option("--genomes-in-rows/--genomes-in-columns", help="Default: as the names show."),
    ] = None,
    replace: Replace = False,
    skip_bad_rows: SkipBadRows = False,
) -> None:
    """Load groups: a table, OrthoFinder, FastOMA, Roary, Panaroo, COG, eggNOG and more.

    Example: phylovault load groups Orthogroups.tsv --date 2024-06-01
    """
    loaded = etl.load_groups(
        warehouse,
        file,
        date=date,
        genomes=genomes,
        accessions=accessions,
        pairs=pairs or (),
        paralogs=paralogs or (),
        orthoxml=orthoxml,
        members=members or (),
        names=names,
        tree=tree,
        genomes_in_rows=genomes_in_rows,
        replace=replace,
        skip_bad_rows=skip_bad_rows,
    )
    output.write_row(asdict(loaded))


def group_terms(
    file: Annotated[Path, Argument(help="A table of groups and GO ids, or a pfam2go mapping.")],
    date: Date,
    warehouse: "Warehouse",
    output: Output,
    line: Line = None,
    replace: Replace = False,
    skip_bad_rows: SkipBadRows = False,
) -> None:
    """Load terms for whole groups, which need no vote.

    Example: phylovault load group-terms group-terms.tsv --date 2024-06-01
    """
    loaded = etl.load_group_terms(
        warehouse, file, date=date, line=line, replace=replace, skip_bad_rows=skip_bad_rows
    )
    output.write_row(asdict(loaded))


COMMANDS = (oma, groups, group_terms)
