"""The file's format: create it, recognise it, and bring it up to this version."""

import shutil
import uuid
from contextlib import nullcontext, suppress
from pathlib import Path

import duckdb

from ...common.errors import WarehouseError
from ...common.progress import progress
from ...queries import FOLDER, definitions, sql_text
from .connection import Connection, Resources, attach, beside, exists
from .migrations import InFile, InMemory, steps_from

FORMAT = 2


def is_current(db: Connection, path: Path) -> bool:
    """Whether the file's format and views are this version's. Refuses one that we cannot read."""
    try:
        [(version, installed)] = db.execute(sql_text("warehouse/format")).fetchall()
    except duckdb.CatalogException, duckdb.BinderException, ValueError:
        raise WarehouseError(
            f"{path} is a DuckDB file, but not a phylovault warehouse. It was left untouched. "
            "Choose another file with --db."
        ) from None
    if version > FORMAT:
        raise WarehouseError(
            f"{path} has format {version}, and this phylovault reads up to format {FORMAT}. "
            "It was left untouched. Upgrade phylovault to open it."
        )
    return (version, installed) == (FORMAT, definitions.digest())


def upgrade(db: Connection, *, in_memory: bool = False) -> None:
    """Migrate the tables and define every macro and view anew, in one transaction.

    `in_memory` leaves the file as it is, and lets this connection see it as if it were upgraded.
    """
    [(version, _)] = db.execute(sql_text("warehouse/format")).fetchall()
    tables = InMemory(db) if in_memory else InFile(db)
    steps = steps_from(version, FORMAT)
    shown = progress(f"Upgrading the warehouse from format {version} to {FORMAT}", len(steps))
    with shown if version < FORMAT and not in_memory else nullcontext(lambda _: None) as advance:
        db.begin()
        tables.add_columns()
        db.execute(definitions.tables() + definitions.rules())
        for step in steps:
            tables.apply(step)
            advance(1)
        db.execute(definitions.views())
        if not in_memory:
            _stamp(db)
        db.commit()


def create(path: Path, resources: Resources) -> None:
    """Build the file aside and move it into place, so that no one sees half a warehouse."""
    draft = beside(path, f"scratch-{uuid.uuid4().hex[:8]}")
    draft.mkdir(parents=True)
    try:
        # Defining the views takes a second, so an empty warehouse is cached as compiled code is.
        name = f"{FORMAT}-{definitions.digest()[:16]}-{duckdb.__version__}.empty"
        cached = FOLDER / "__pycache__" / name
        try:
            shutil.copyfile(cached, draft / path.name)
        except FileNotFoundError, PermissionError:
            _build(draft / path.name, resources)
            with suppress(OSError):  # The install may be read-only.
                cached.parent.mkdir(exist_ok=True)
                shutil.copyfile(draft / path.name, cached.with_name(draft.suffix)).replace(cached)
        if not exists(path):
            (draft / path.name).replace(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _build(path: Path, resources: Resources) -> None:
    with resources.connect() as db:
        attach(db, path, write=True)
        db.begin()
        db.execute(definitions.tables() + definitions.rules() + definitions.views())
        _stamp(db)
        db.execute("commit; checkpoint")


def _stamp(db: Connection) -> None:
    db.execute(sql_text("warehouse/stamp").format(format=FORMAT, digest=definitions.digest()))
