"""The same work through phylovault's Python API."""

from pathlib import Path
from typing import Any

import pandas  # noqa: F401

from phylovault import etl
from phylovault.etl import goa, obo, taxonomy  # noqa: F401  (imports are not timed)
from phylovault.warehouse import Warehouse
from phylovault.warehouse.history import covered, timelines, votes  # noqa: F401

COUNTS = [
    "proteins_annotated",
    "proteins",
    "members_annotated",
    "groups_annotated",
    "terms_annotated",
]


def load(source: str, db: Path, path: Path, **options: Any) -> None:
    getattr(etl, f"load_{source}")(Warehouse(db), path, **options)


def forget_answers(db: Path) -> None:
    with Warehouse(db).write() as session:
        session.db.execute("delete from store.answers")


def examples(db: Path, year: int) -> tuple[str, str, str]:
    """A protein, its group, and one of its terms, from the middle of the warehouse."""
    found = Warehouse(db).sql(
        "select protein, group_id, term from member_proteins join selected_annotations "
        "using (protein) where group_id = (select (count(*) // 2)::varchar from groups) "
        "order by all limit 1",
        as_of=year,
    )
    return tuple(found.iloc[0])


def coverage(db: Path) -> list[list[int]]:
    return Warehouse(db).coverage()[COUNTS].to_numpy().tolist()


def timeline(db: Path, protein: str) -> None:
    Warehouse(db).timeline(protein)


def why(db: Path, year: int, group: str, term: str) -> None:
    Warehouse(db).why(group, term, as_of=year)


def term_groups(db: Path, year: int, term: str) -> list[str]:
    return sorted(Warehouse(db).term_groups(term, as_of=year)["group_id"])


def value(db: Path, query: str) -> Any:
    return Warehouse(db).sql(query).iloc[0, 0]


def create(db: Path) -> None:
    with Warehouse(db).write(create=True):
        pass
