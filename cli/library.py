"""`library`."""

from typing import Annotated

from typer import Argument, Context

from .options import defers_to_subcommand
from .output import Output
from .query import Params, named_values
lazy from ..warehouse import Pin, Warehouse, history
lazy from ..warehouse.history import named_query

Name = Annotated[str, Argument(help="A query's name, or a .sql file of your own.")]


def library(context: Context, warehouse: "Warehouse", output: Output) -> None:
    """List, read and run ready-made queries.

    Example: phylovault library
    """
    if not defers_to_subcommand(context, warehouse):
        list_(output)


def list_(output: Output) -> None:
    """List the queries, with their parameters.

    Example: phylovault library list
    """
    output.write(history.library())


def show(name: Name, warehouse: "Warehouse") -> None:
    """Print a query, to read it or to copy it.

    Example: phylovault library show iea_confirmation > mine.sql
    """
    print(named_query(name).text, end="")


def run(
    name: Name, warehouse: "Warehouse", pin: "Pin", output: Output, param: Params = None
) -> None:
    """Run a query. Parameters that you leave out take their defaults.

    Example: phylovault library run annotation_survival -p years=3
    """
    query = named_query(name)
    output.write_answer(warehouse, lambda session: query.answer(session, named_values(param)), pin)


COMMANDS = (list_, show, run)
