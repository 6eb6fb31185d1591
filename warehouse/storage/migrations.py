"""Bring the tables of an earlier version up to date, in the file or as views in memory.

New tables and columns follow from `queries/schema`. All else is a step in `queries/migrations`: a
statement named after a table gives the rows that replace those for which the statement TABLE_where
is true, or all of them. Other statements prepare temporary tables. Both ways run the same steps.
"""

from collections.abc import Iterator

import duckdb

from ...queries import definitions, identifier, sql_names, sql_text
from .connection import Connection

FORMER_COLUMNS = {"member_no": "seat"}


def steps_from(version: int, target: int) -> list[str]:
    """The statements of each later format, then those that derive stored values from the rules."""
    jobs = [*map(str, range(version + 1, target + 1)), "derived"]
    names = [name for job in jobs for name in sql_names(f"migrations/{job}")]
    return [name for name in names if not name.endswith("_where")]


class InFile:
    """Changes the tables themselves."""

    def __init__(self, db: Connection) -> None:
        self.db = db

    def add_columns(self) -> None:
        for table, column, definition, former in self._missing_columns():
            change = f"rename {former} to {column}" if former else f"add {column} {definition}"
            self.db.execute(f"alter table store.{table} {change}")

    def apply(self, step: str) -> None:
        job, _, table = step.rpartition("/")
        if table not in self._columns(self.db):
            self._prepare(sql_text(step))
            return
        where = sql_text(f"{step}_where") if f"{step}_where" in sql_names(job) else "true"
        self._replace_rows(table, f"({where}\n)", sql_text(step))

    def _prepare(self, script: str) -> None:
        self.db.execute(script)

    def _replace_rows(self, table: str, where: str, query: str) -> None:
        self.db.execute(
            f"create temp table new_rows as\n{query}\n; delete from store.{table} where {where};"
            f"insert into store.{table} by name from new_rows; drop table new_rows"
        )

    def _missing_columns(self) -> Iterator[tuple[str, str, str, str | None]]:
        """Each column that a stored table lacks: the table, its name, its type, a former name."""
        with duckdb.connect() as fresh:
            wanted = self._columns(fresh.execute(definitions.tables()))
        for table, stored in self._columns(self.db).items():
            for column, definition in wanted.get(table, {}).items():
                if column not in stored:
                    former = FORMER_COLUMNS.get(column)
                    yield (
                        table,
                        identifier(column),
                        definition,
                        former if former in stored else None,
                    )

    @staticmethod
    def _columns(db: Connection) -> dict[str, dict[str, str]]:
        return dict(db.execute(sql_text("warehouse/stored_columns")).fetchall())


class InMemory(InFile):
    """Lays views over the tables of a file that cannot be written."""

    def __init__(self, db: Connection) -> None:
        super().__init__(db)
        self._layers = 0
        tables = self._columns(db)
        db.execute("use memory; alter database vault set alias to file; attach ':memory:' as vault")
        db.execute("use vault; create schema store")
        for table in map(identifier, tables):
            db.execute(f"create view store.{table} as from file.store.{table}")

    def add_columns(self) -> None:
        for table, column, definition, former in list(self._missing_columns()):
            kind, _, default = definition.partition(" default ")
            added = (
                f"rename ({former} as {column})"
                if former
                else f", ({default or 'null'})::{kind} as {column}"
            )
            self._cover(table, f"select * {added} from {{}}")

    def _prepare(self, script: str) -> None:
        # The views need these tables, and other cursors cannot see temporary ones.
        self.db.execute(script.replace("create temp ", "create "))

    def _replace_rows(self, table: str, where: str, query: str) -> None:
        rows = f"new_rows_{self._layers}"
        self.db.execute(
            f"create table {rows} as from store.{table} limit 0;insert into {rows} by name\n{query}"
        )
        self._cover(table, f"from {{}} where {where} is not true union all from {rows}")

    def _cover(self, table: str, query: str) -> None:
        """Put a view in a table's place. In its query, `{}` stands for what was there."""
        self._layers += 1
        below = f"{table}_{self._layers}"
        kind = (
            "view"
            if self.db.execute(sql_text("warehouse/is_view"), [table]).fetchall()
            else "table"
        )
        self.db.execute(f"alter {kind} store.{table} rename to {below}")
        self.db.execute(f"create view store.{table} as {query.replace('{}', f'store.{below}', 1)}")
