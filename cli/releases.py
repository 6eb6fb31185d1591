"""`releases`."""

from typing import Annotated

from typer import Argument, Context

from .options import Lines, defers_to_subcommand, text_option
from .output import Output
lazy from ..warehouse import Pin, Warehouse, drop_release, move_release

Source = Annotated[str, Argument(help="The release's source, as `releases` lists it.")]
Date = Annotated[str, Argument(help="The release's date.")]
ItsLine = Annotated[str | None, text_option("NAME", "Its line, if several have that date.")]


def releases(context: Context, warehouse: "Warehouse", output: Output, line: Lines = None) -> None:
    """List the loaded releases, and where each one's rows went.

    Example: phylovault releases
    """
    if not defers_to_subcommand(context, warehouse):
        output.write_query(warehouse, "from releases", pin=Pin(line=line))


def drop(source: Source, date: Date, warehouse: "Warehouse", line: ItsLine = None) -> None:
    """Drop a release, leaving what loading the others would have left.

    Example: phylovault releases drop goa 2019-07-01
    """
    drop_release(warehouse, source, date, line=line)


def move(
    source: Source,
    date: Date,
    to: Annotated[str, text_option("NAME", "The line to move it to, new or not.")],
    warehouse: "Warehouse",
    line: ItsLine = None,
) -> None:
    """Move a release of annotations or group terms to another line.

    Example: phylovault releases move goa 2017-09-13 --to yeast
    """
    move_release(warehouse, source, date, to=to, line=line)
