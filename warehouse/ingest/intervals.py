"""Set what a source holds from one release until the next.

Loading, replacing and dropping are all this one operation, which is why their order cannot matter:
to drop a release is to set its span to the state of the release before it.
"""

from datetime import date
from typing import NamedTuple

from ...queries import identifier, sql_text
from ..storage.connection import Connection
from ..storage.session import Session


class Tables(NamedTuple):
    versioned: tuple[str, ...] = ()
    per_release: tuple[str, ...] = ()


SOURCES = {
    "go": Tables(("terms", "term_parents", "term_ancestors", "term_successors")),
    "goa": Tables(
        ("annotations", "annotation_dates", "proteins", "isoforms", "cited_terms"),
        ("annotation_counts",),
    ),
    "groups": Tables((), ("groups", "genomes", "members", "member_accessions", "presence")),
    "group-terms": Tables((), ("given_terms",)),
    "taxonomy": Tables(("taxa", "merged_taxa")),
    "accessions": Tables(("secondary_accessions",)),
}
_BOOKKEEPING = ("releases", "release_files", "rejected_rows", "load_notices")


def fact_columns(db: Connection, table: str) -> list[str]:
    """A versioned table's columns, quoted, without the two of its interval."""
    return [identifier(row[0]) for row in db.execute(f"describe store.{table}").fetchall()[:-2]]


class Span:
    """The days from one release of a source until its next, inside a write transaction."""

    def __init__(self, session: Session, source: str, day: date) -> None:
        self.session, self.db, self.source, self.date = session, session.db, source, day
        self.is_loaded, self.following = session.rows(
            "load/neighbours", source=source, release=day
        )[0]
        self.changes = 0
        session.set(source=source, release=day)
        self.db.execute("set variable following = ?::date", [self.following])

    def set_state(self, table: str, staged: str, within: str = "true") -> None:
        """Make a versioned table hold the rows of the query `staged`, where `within` is true.

        `staged` must not repeat a row. Most cannot, and looking for repeats here slows each load.
        """
        changes = sql_text("load/changes").format(staged=staged, **self._names(table, within))
        self._apply(changes, table, within)

    def apply_changes(self, table: str, within: str) -> None:
        """Apply the relation `changes`, shaped as in `load/changes`."""
        if count := self.db.execute("select count(*) from changes").fetchall()[0][0]:
            self._changed(count)
            self.db.execute(sql_text("load/splice").format(**self._names(table, within)))

    def set_rows(self, table: str, staged: str) -> int:
        """Make a per-release table hold the rows of the query `staged`, and count them."""
        if self.is_loaded:
            query = sql_text("load/differences").format(table=table, staged=staged)
            self._changed(self.db.execute(query).fetchall()[0][0])
            self._delete_rows(table)
        insert = f"insert into store.{table} select getvariable('release'), * from ({staged}\n)"
        return self.db.execute(insert).fetchall()[0][0]

    def erase(self) -> None:
        """Leave what loading only the other releases would have left."""
        for table in SOURCES[self.source].versioned:
            self._apply(sql_text("load/undo").format(**self._names(table, "true")), table, "true")
        for table in SOURCES[self.source].per_release:
            self._delete_rows(table)
        self.forget()

    def forget(self) -> None:
        for table in _BOOKKEEPING:
            self.db.execute(
                f"delete from store.{table} where source = ? and release = ?",
                [self.source, self.date],
            )

    def _apply(self, changes: str, table: str, within: str) -> None:
        self.db.execute(f"create temp table changes as\n{changes}")
        self.apply_changes(table, within)
        self.db.execute("drop table changes")

    def _changed(self, count: int) -> None:
        self.changes += count

    def _delete_rows(self, table: str) -> None:
        self.db.execute(f"delete from store.{table} where release = ?", [self.date])

    def _names(self, table: str, within: str) -> dict[str, str]:
        columns = fact_columns(self.db, table)
        return {
            "table": table,
            "within": within,
            "columns": ", ".join(columns),
            "columns_of_either": ", ".join(
                f"coalesce(added.{column}, stored.{column}) as {column}" for column in columns
            ),
            "first_column": columns[0],
            "same_fact": " and ".join(
                f"stored.{column} is not distinct from added.{column}" for column in columns
            ),
        }
