"""Any relation as a file."""

from pathlib import Path
from typing import Any

from ...common.errors import InputError, suggest
from ...queries import identifier, sql_names
from ..storage.file import WarehouseFile
from ..storage.session import Pin
from .tables import format_of, write_table


def relation_query(relation: str) -> str:
    known = [name.removeprefix("relations/") for name in sql_names("relations")]
    if (name := relation.lower().replace("-", "_")) not in known:
        raise InputError(f"there is no relation {relation!r}. {suggest(relation, known)}")
    return f"from {identifier(name)}"


def export_table(warehouse: WarehouseFile, relation: str, path: str | Path, **options: Any) -> None:
    """Write a relation in the format that the file's name implies, or else as CSV."""
    query, format = relation_query(relation), format_of(Path(path))
    with warehouse.read(Pin(**options)) as session:
        rows = session.db.sql(query)
        write_table(session.db, rows, Path(path), "csv" if format == "table" else format)
