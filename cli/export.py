"""`export`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .history import Clade
from .options import AsOf, text_option
from .output import Format, Output
lazy from ..warehouse import Pin, Warehouse, exports
lazy from ..warehouse.exports import export_arff, export_arrays
lazy from ..warehouse.exports.annotations import export_gaf, gaf_blocks
lazy from ..warehouse.exports.tables import relation_query, replacing

HELP = """Write annotations, relations, snapshots or a run's methods for other tools.

Example: phylovault export gaf --as-of 2013 -o 2013.gaf.gz
"""

Snapshot = Annotated[str, Argument(help="The snapshot's name.")]
File = Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write.")]
FileOrStdout = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Write here, not to stdout.")
]


def gaf(
    warehouse: "Warehouse",
    path: FileOrStdout = None,
    as_of: AsOf = None,
    evidence: Annotated[
        str | None, text_option("SET", "Only this set, or SQL condition. Default: every row.")
    ] = None,
    clade: Clade = None,
) -> None:
    """Write the annotations of a date as GAF 2.2.

    Example: phylovault export gaf --as-of 2013 -o 2013.gaf.gz
    """
    if path:
        export_gaf(warehouse, path, as_of=as_of, evidence=evidence, clade=clade)
    else:
        sys.stdout.buffer.writelines(gaf_blocks(warehouse, as_of, evidence, clade))


def table(
    relation: Annotated[str, Argument(help="One of those that `schema` lists.")],
    warehouse: "Warehouse",
    pin: "Pin",
    output: Output,
) -> None:
    """Write a whole relation: as CSV, unless the format or the file's name says otherwise.

    Example: phylovault export table group_terms --as-of 2013 -o labels.parquet
    """
    query = relation_query(relation)
    if output.is_text_table and not output.format:
        output = Output(Format.csv, output.path)
    output.write_query(warehouse, query, pin=pin)


def arff(snapshot: Snapshot, warehouse: "Warehouse", path: File) -> None:
    """Write a snapshot's training rows as ARFF, for CLUS-HMC.

    Example: phylovault export arff bacteria -o bacteria.arff
    """
    export_arff(warehouse, snapshot, path)


def arrays(snapshot: Snapshot, warehouse: "Warehouse", path: File) -> None:
    """Write a snapshot as NumPy arrays.

    Example: phylovault export arrays bacteria -o bacteria.npz
    """
    export_arrays(warehouse, snapshot, path)


def methods(
    warehouse: "Warehouse",
    run: Annotated[str, Argument(help="A run, or a snapshot for its newest run.")] = "latest",
    path: FileOrStdout = None,
) -> None:
    """Describe a run in a paragraph for a methods section.

    Example: phylovault export methods latest
    """
    paragraph = exports.methods(warehouse, run)
    if not path:
        print(paragraph)
        return
    with replacing(path) as draft:
        draft.write_text(paragraph + "\n", encoding="utf-8")


COMMANDS = (gaf, table, arff, arrays, methods)
