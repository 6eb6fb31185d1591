"""Write a result as a text table, CSV, TSV, JSON or Parquet."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

lazy import pandas as pd
lazy import pyarrow as pa

from ...common.dates import When
from ...common.errors import InputError, suggest
from ...queries import identifier, literal, sql_names
from ..storage.connection import Connection, Relation, on_disk_if_needed
from ..storage.file import WarehouseFile
from ..storage.session import Pin

log = logging.getLogger("phylovault")

_COPY_OPTIONS = {
    "csv": "format csv, header",
    "tsv": "format csv, header, delimiter '\t'",
    "json": "format json, array true",
    "parquet": "format parquet, compression zstd",
}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_FLOATS = ("DOUBLE", "FLOAT")


def format_of(path: Path) -> str:
    """The format that a file's name implies."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix[1:]
    if suffix in ("xlsx", "xls", "ods", "gaf", "html"):
        raise InputError(
            f"a table cannot be written as .{suffix}. Use .csv, .tsv, .json or .parquet."
        )
    return suffix if suffix in _COPY_OPTIONS else "table"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only once it is whole."""
    if path.exists() and not path.is_file() and not path.is_dir():
        yield path  # Such as /dev/null or a pipe.
        return
    path = path.expanduser().resolve()
    if path.is_dir() or not path.parent.is_dir():
        problem = "is a folder" if path.is_dir() else "is in a folder that does not exist"
        raise InputError(f"{path} {problem}. Name a file to write.")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"{path.parent} is read-only. Name a file elsewhere.")
    if path.is_file():
        with path.open("rb") as existing:
            if existing.read(12)[8:] == b"DUCK":
                raise InputError(
                    f"{path} is a database, and is not overwritten. Name another file."
                )
    draft = path.with_name(f".draft-{os.getpid()}-{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def as_relation(db: Connection, rows: pd.DataFrame | pa.Table | dict[str, Any]) -> Relation:
    """Rows for `write_table`. A dict is one row. Only a DataFrame needs pandas imported."""
    if isinstance(rows, dict):
        cells = ", ".join(f"? as {identifier(name)}" for name in rows)
        return db.sql(f"select {cells}", params=list(rows.values()))
    if not hasattr(rows, "select_dtypes"):
        db.from_arrow(rows.__arrow_c_stream__()).to_table("given")
        return db.table("given")
    days = {  # pandas has no date type.
        str(name): column.dt.date
        for name, column in rows.select_dtypes("datetime").items()
        if (column.dropna() == column.dropna().dt.normalize()).all()
    }
    return db.from_df(rows.assign(**days))


def relation_query(relation: str) -> str:
    known = [name.removeprefix("relations/") for name in sql_names("relations")]
    if (name := relation.lower().replace("-", "_")) not in known:
        raise InputError(f"there is no relation {relation!r}. {suggest(relation, known)}")
    return f"from {identifier(name)}"


def export_table(
    warehouse: WarehouseFile,
    relation: str,
    path: str | Path,
    *,
    as_of: When | None = None,
    go_as_of: When | None = None,
    groups_as_of: When | None = None,
    evidence: str = Pin.evidence,
    vote: str = Pin.vote,
    profile: str | None = None,
) -> None:
    """Write a relation in the format that `path` implies, or else as CSV. Options are `Pin`'s."""
    pin = Pin(as_of, go_as_of, groups_as_of, evidence, vote, profile)
    query, format = relation_query(relation), format_of(Path(path))
    with warehouse.read(pin) as session:
        rows = session.db.sql(query)
        write_table(session.db, rows, Path(path), "csv" if format == "table" else format)


def write_table(
    db: Connection, relation: Relation, path: Path, format: str, *, most_rows: int | None = None
) -> None:
    with replacing(path) as draft:
        if format == "table":
            draft.write_text(_text_table(relation, most_rows), encoding="utf-8")
            return
        columns = enumerate(zip(relation.columns, map(str, relation.types), strict=True), 1)
        cells = ", ".join(_cell(f"#{place}", *column, format) for place, column in columns)
        db.register("result", relation)
        copy = f"copy (select {cells} from result) to {literal(draft)} ({_COPY_OPTIONS[format]})"
        if draft.exists():  # A pipe, from which a first try could not be taken back.
            db.execute(copy)
        else:
            on_disk_if_needed(db, lambda: db.execute(copy))


def _cell(value: str, name: str, kind: str, format: str) -> str:
    if format in ("csv", "tsv"):
        # A leading apostrophe keeps a spreadsheet from running text as a formula.
        name = f"'{name}" if name.startswith(_FORMULA_STARTS) else name
        if kind.startswith(("VARCHAR", "ENUM")) and not kind.endswith("]"):
            text, starts = f"{value}::varchar", ", ".join(map(literal, _FORMULA_STARTS))
            is_formula = f"left({text}, 1) in ({starts}) and try_cast({text} as double) is null"
            value = f"if({is_formula}, '''' || {text}, {text})"
    elif format == "json" and kind in _FLOATS:
        value = f"if(isfinite({value}), {value}, null)"  # JSON has no NaN.
    return f"{value} as {identifier(name)}"


def _text_table(relation: Relation, most_rows: int | None) -> str:
    rows = (relation if most_rows is None else relation.limit(most_rows + 1)).fetchall()
    if most_rows and len(rows) > most_rows:
        log.warning("only the first %d rows are shown; --output or a pipe gets all", most_rows)
    columns = []
    for place, name in enumerate(relation.columns):
        values = [row[place] for row in rows[:most_rows]]
        cells = [name, *map(_text, values)]
        width = max(map(len, cells))
        cells.insert(1, "-" * width)
        is_numeric = any(type(value) in (int, float) for value in values)
        columns.append([cell.rjust(width) if is_numeric else cell.ljust(width) for cell in cells])
    return "".join("  ".join(line).rstrip() + "\n" for line in zip(*columns, strict=True))


def _text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.4f}".rstrip("0").rstrip(".") if abs(value) >= 1e-3 else f"{value:.3g}"
    text = str(value)
    return text if text.isprintable() else " ".join(text.replace("\x1b", " ").split())
