"""The file's format: create it, recognise it, and keep its views those of this version."""

import shutil
import uuid
from pathlib import Path

import duckdb

from ...common.errors import WarehouseError
from ...queries import definitions, identifier, sql_text
from .connection import Connection, Resources, attach, beside, exists

FORMAT = 1


def is_current(db: Connection, path: Path) -> bool:
    """Whether the stored views are this version's. Refuses a file that we cannot read."""
    try:
        [(version, installed)] = db.execute(sql_text("warehouse/format")).fetchall()
    except (duckdb.CatalogException, duckdb.BinderException, ValueError):
        raise WarehouseError(
            f"{path} is a DuckDB file, but not a phylovault warehouse. It was left untouched. "
            "Choose another file with --db."
        ) from None
    if version > FORMAT:
        raise WarehouseError(
            f"{path} has format {version}, and this phylovault reads up to format {FORMAT}. "
            "It was left untouched. Upgrade phylovault to open it."
        )
    return installed == definitions.digest()


def install(db: Connection) -> None:
    """Create missing tables, and define every macro and view anew."""
    db.begin()
    db.execute(";\n".join(definitions.statements()))
    db.execute(sql_text("warehouse/stamp").format(format=FORMAT, digest=definitions.digest()))
    db.commit()


def install_in_memory(db: Connection) -> None:
    """Read a file that cannot be written through this version's macros and views."""
    db.execute("use memory; alter database vault set alias to file; attach ':memory:' as vault")
    db.execute("use vault; create schema store")
    for (table,) in db.execute(sql_text("warehouse/file_tables")).fetchall():
        db.execute(f"create view store.{identifier(table)} as from file.store.{identifier(table)}")
    db.execute(";\n".join(definitions.statements()))


def create(path: Path, resources: Resources) -> None:
    """Build the file aside and move it into place, so that no one sees half a warehouse."""
    draft = beside(path, f"scratch-{uuid.uuid4().hex[:8]}")
    draft.mkdir(parents=True)
    try:
        with resources.connect() as db:
            attach(db, draft / path.name, write=True)
            install(db)
            db.execute("checkpoint")
        if not exists(path):
            (draft / path.name).replace(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
