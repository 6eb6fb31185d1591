"""`sql`, `schema` and `check`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..common.errors import InputError, WarehouseError, suggest
from ..queries import read_query, sql_names, sql_text
from .output import Output
lazy from ..warehouse import Pin, Warehouse
lazy from ..warehouse.storage.connection import damaged

Params = Annotated[
    list[str] | None,
    Option("--param", "-p", metavar="NAME=VALUE", help="Bind $NAME in the query; repeatable."),
]


def named_values(params: list[str] | None) -> dict[str, str]:
    if malformed := [param for param in params or () if "=" not in param]:
        raise InputError(f"--param {malformed[0]} has no value. Write it as NAME=VALUE.")
    return dict(param.split("=", 1) for param in params or ())


def sql(
    warehouse: "Warehouse",
    pin: "Pin",
    output: Output,
    query: Annotated[
        str | None, Argument(help="A query, or a .sql file. Default: standard input.")
    ] = None,
    file: Annotated[Path | None, Option("--file", "-f", help="Read the query from here.")] = None,
    param: Params = None,
) -> None:
    """Run a query on the warehouse as it was at a date.

    Example: phylovault sql "select evidence, count(*) from annotations group by all" --as-of 2013
    """
    if query and query.lower().endswith(".sql"):
        file = Path(query)
    typed = None if query == "-" else query
    text = read_query(file) if file else sys.stdin.read() if typed is None else typed
    output.write_query(warehouse, text, named_values(param), pin)


def schema(
    warehouse: "Warehouse",
    output: Output,
    relation: Annotated[str | None, Argument(help="Show this relation's columns.")] = None,
) -> None:
    """List the relations that SQL can read, or the columns of one.

    Example: phylovault schema group_terms
    """
    known = [name.removeprefix("relations/") for name in sql_names("relations")]
    if relation and relation.lower() not in known:
        raise InputError(f"there is no relation {relation!r}. {suggest(relation, known)}")
    if relation:
        output.write_query(warehouse, sql_text("warehouse/columns"), {"relation": relation})
    else:
        output.write_query(warehouse, sql_text("warehouse/relations"))


def check(warehouse: "Warehouse", output: Output) -> None:
    """Audit the intervals, the row accounting and the snapshots' hashes.

    Example: phylovault check
    """
    found = warehouse.check()
    output.write(found)
    if not found["ok"].all():
        raise WarehouseError(damaged(warehouse.path))
