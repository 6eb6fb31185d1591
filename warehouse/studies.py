"""Stored studies. `phylovault.studies` runs them."""

from ..common.errors import InputError, suggest
from .storage.file import WarehouseFile


def drop_study(warehouse: WarehouseFile, name: str) -> None:
    """Its cells stay, since other studies and unfinished ones may share them."""
    with warehouse.write() as session:
        names = [row[0] for row in session.rows("studies/list")]
        if name not in names:
            raise InputError(f"there is no study {name!r}. {suggest(name, names)}")
        for table in ("studies", "study_points", "study_term_sets", "study_findings"):
            session.db.execute(f"delete from store.{table} where study = ?", [name])
