"""What a user would do without phylovault: plain DuckDB tables, and goatools."""

import gzip
import re
from itertools import takewhile
from pathlib import Path
from typing import Any

import duckdb
from goatools.obo_parser import GODag

from .measure import Cost, timed


def _connect(db: Path | str = ":memory:", **options: Any) -> duckdb.DuckDBPyConnection:
    return duckdb.connect(db, **options).execute("set enable_progress_bar = false")


def _sql(name: str) -> str:
    return (Path(__file__).parent / "plain" / f"{name}.sql").read_text()


def import_gaf(db: Path, gaf: Path) -> None:
    with gzip.open(gaf) as file:
        skip = len(list(takewhile(lambda line: line.startswith(b"!"), file)))
    year = re.findall(r"(\d{4})-\d\d-\d\d", Path(gaf).name)[0]
    with _connect(db) as plain:
        plain.execute(_sql("import_gaf").format(year=year), {"path": str(gaf), "skip": skip})


def import_taxonomy(db: Path, folder: Path) -> None:
    with _connect(db) as plain:
        plain.execute(_sql("import_taxonomy").format(folder=folder))


def read_ontology(obo: Path) -> None:
    """With `part_of`, which propagation needs."""
    GODag(str(obo), optional_attrs={"relationship"}, load_obsolete=True, prt=None)


def copy_lookups(db: Path, warehouse: Path) -> None:
    with _connect() as both:
        both.execute(f"attach '{db}' as plain; attach '{warehouse}' as ours (read_only)")
        both.execute(_sql("lookups"))


def _ask(db: Path, query: str, **params: Any) -> list[tuple[Any, ...]]:
    with _connect(db, read_only=True) as plain:
        return plain.execute(query, params).fetchall()


def in_a_row(question: str, db: Path, asked: list[tuple[Any, ...]]) -> list[Cost]:
    """While one connection is open, DuckDB gives the next ones its database and its cache."""
    with _connect(db, read_only=True):
        return [timed(globals()[question], db, *each) for each in asked]


def coverage(db: Path, years: range) -> list[list[int]]:
    return [list(_ask(db, _sql("coverage"), release=f"goa_{year}")[0]) for year in years]


def timeline(db: Path, years: range, protein: str) -> None:
    releases = " union all ".join(f"select {year} as year, * from goa_{year}" for year in years)
    _ask(db, _sql("timeline").format(releases=releases), protein=protein)


def why(db: Path, year: int, group: str, term: str) -> None:
    _ask(db, _sql("why"), release=f"goa_{year}", group=group, term=term)


def term_groups(db: Path, year: int, term: str) -> list[str]:
    return [group for (group,) in _ask(db, _sql("term_groups"), release=f"goa_{year}", term=term)]


def snapshot(db: Path, target: Path, memory: str) -> int:
    with _connect(target, config={"memory_limit": memory}) as out:
        out.execute(f"attach '{db}' as plain (read_only); set search_path = 'main,plain.main'")
        return out.execute(_sql("snapshot")).fetchall()[0][0]
