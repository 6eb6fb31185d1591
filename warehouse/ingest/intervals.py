"""Set what a source's line holds from one release until the next.

Loading, replacing, dropping and moving are all this one operation, which is why their order cannot
matter: to drop a release is to set its span to the state of the release before it.
"""

from datetime import date
from typing import Any

from ...queries import identifier, literal, sql_text
from ..storage.connection import Connection
from ..storage.session import Session
from ..storage.sources import ANNOTATIONS, RECORDS, SOURCES


def fact_columns(db: Connection, table: str) -> list[str]:
    """A versioned table's columns, quoted, without those of its interval and its line."""
    columns = db.table(f"store.{table}").columns
    return [identifier(name) for name in columns[: columns.index("valid_from")]]


class Span:
    """The days from one release of a line until its next, inside a write transaction."""

    def __init__(self, session: Session, source: str, day: date) -> None:
        self.session, self.db, self.source, self.date = session, session.db, source, day
        self.line: str | None = None
        self.is_loaded = False
        self.changes = 0
        self._line_no: int | None = None
        self._following: date | None = None
        self._is_first = False

    def place(self, line: str | None) -> None:
        """Put the span in a line. A source that has no lines takes None."""
        self.line = line
        if self.source == ANNOTATIONS:
            [(self._line_no,)] = self.run("lines/number").fetchall()
        [(self.is_loaded, self._following, self._is_first)] = self.run("load/neighbours").fetchall()

    def run(self, name: str, /, **params: Any) -> Connection:
        """Run a packaged statement, which may name `$source`, `$line` and `$release`."""
        return self._execute(sql_text(name), **params)

    def set_state(self, table: str, staged: str, within: str = "true") -> None:
        """Make a versioned table hold the rows of the query `staged`, where `within` is true.

        `staged` must not repeat a row. Most cannot, and looking for repeats here slows each load.
        """
        if self._is_first:
            self._start(table, f"from ({staged}\n) order by 1")
        else:
            self._apply(self.statement("load/changes", table, within, staged=staged), table, within)

    def apply_changes(self, table: str, within: str) -> None:
        """Apply the relation `changes`, shaped as in `load/changes`."""
        if self._is_first:
            self._start(table, "from changes")
        elif count := self.db.execute("select count(*) from changes").fetchall()[0][0]:
            self._changed(count)
            self._execute(self.statement("load/splice", table, within))

    def set_rows(self, table: str, staged: str) -> int:
        """Make a per-release table hold the rows of the query `staged`, and count them."""
        rows = f"select $release::date, *{', $line' if self.line else ''} from ({staged}\n)"
        if self.is_loaded:
            query = sql_text("load/differences").format(stored=self.rows_of(table), staged=rows)
            self._changed(self._execute(query).fetchall()[0][0])
            self._execute(f"delete {self.rows_of(table)}")
        return self._execute(f"insert into store.{table} {rows}").fetchall()[0][0]

    def erase(self) -> None:
        """Leave what loading only the other releases would have left."""
        for table in SOURCES[self.source].versioned:
            self._apply(self.statement("load/undo", table), table, "true")
        self.delete_rows(*SOURCES[self.source].per_release, *RECORDS)

    def delete_rows(self, *tables: str) -> None:
        for table in tables:
            self.db.execute(f"delete {self.rows_of(table)}")

    def rows_of(self, table: str) -> str:
        """The `from` and `where` of this release's rows, in a table that is not versioned."""
        tests = [f"release = {literal(self.date)}"]
        if table in RECORDS:
            tests.append(f"source = {literal(self.source)}")
        if self.line:
            tests.append(f"{RECORDS.get(table, 'line')} = {literal(self.line)}")
        return f"from store.{table} where {' and '.join(tests)}"

    def statement(self, name: str, table: str, within: str = "true", **parts: str) -> str:
        """A packaged statement, written out for a versioned table and this span's line."""
        columns = fact_columns(self.db, table)
        has_line = self._line_no is not None
        return sql_text(name).format(
            table=table,
            within=f"{within} and line_no = {self._line_no}" if has_line else within,
            line_no=f", {self._line_no}" if has_line else "",
            columns=", ".join(columns),
            columns_of_either=", ".join(
                f"coalesce(added.{column}, stored.{column}) as {column}" for column in columns
            ),
            first_column=columns[0],
            same_fact=" and ".join(
                f"stored.{column} is not distinct from added.{column}" for column in columns
            ),
            release=f"date {literal(self.date)}",
            following=f"date {literal(self._following)}" if self._following else "null::date",
            **parts,
        )

    def _execute(self, script: str, **params: Any) -> Connection:
        own = {"source": self.source, "line": self.line, "release": self.date}
        return self.session.execute(script, **own | params)

    def _start(self, table: str, staged: str) -> None:
        """The first release of a line has nothing to be compared or joined with."""
        [(count,)] = self._execute(self.statement("load/start", table, staged=staged)).fetchall()
        self._changed(count)

    def _apply(self, changes: str, table: str, within: str) -> None:
        self._execute(f"create temp table changes as\n{changes}")
        self.apply_changes(table, within)
        self.db.execute("drop table changes")

    def _changed(self, count: int) -> None:
        self.changes += count
