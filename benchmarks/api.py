"""The same work through phylovault's Python API."""

from pathlib import Path
from typing import Any

import pandas  # noqa: F401

from phylovault import etl
from phylovault.warehouse import Warehouse
from phylovault.warehouse.history import cache  # noqa: F401

from .measure import Cost, timed

QUESTIONS = 15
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


def examples(db: Path, year: int) -> list[list[str]]:
    """For some evenly spaced groups: a protein, the group, and one of the protein's terms."""
    query = """
        with some_members as materialized (
            from member_proteins where group_id::integer % $step = 1
        )
        select distinct on (group_id) protein, group_id, term
        from selected_annotations join some_members using (protein)
        order by group_id::integer, md5(protein || term)
        limit $count
    """
    step = value(db, "select count(distinct group_id) from group_members") // QUESTIONS
    found = Warehouse(db).sql(query, {"count": QUESTIONS, "step": step}, as_of=year)
    return found.to_numpy().tolist()


def in_a_row(question: str, db: Path, asked: list[tuple[Any, ...]]) -> list[Cost]:
    with Warehouse(db).hold():
        return [timed(globals()[question], db, *each) for each in asked]


def coverage(db: Path) -> list[list[int]]:
    return Warehouse(db).coverage()[COUNTS].to_numpy().tolist()


def timeline(db: Path, _: range, protein: str) -> None:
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
