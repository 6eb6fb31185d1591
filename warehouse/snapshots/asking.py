"""Run the queries with which a user defines a snapshot."""

import logging

from ...common.errors import QueryError, WarehouseError, listing
from ...queries import identifier
from ..storage.session import Session, user_errors

log = logging.getLogger("phylovault")


class EmptySnapshotError(WarehouseError):
    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"the snapshot is empty: {cause}. {remedy}")


def ask(session: Session, option: str, query: str, *columns: str) -> None:
    """Put a user's query into the table `asked`, taking `columns` by name or else by position."""
    try:
        with user_errors("it"):
            session.db.execute("drop table if exists temp.asked")
            result = session.db.sql(session.checked(query))
            names = [name.lower() for name in result.columns]
            if not set(columns) <= set(names) and len(names) != len(columns):
                raise QueryError(f"it gives {listing(names)}, not {' and '.join(columns)}.")
            sources = columns if set(columns) <= set(names) else names
            cells = (
                f"{identifier(a)}::varchar as {b}" for a, b in zip(sources, columns, strict=True)
            )
            session.db.register("answer", result)
            session.db.execute(f"create temp table asked as select {', '.join(cells)} from answer")
    except QueryError as error:
        raise QueryError(f"{option} needs a query for {' and '.join(columns)}: {error}") from None
    if len(columns) == 1 and (unknown := session.rows("snapshot/unknown_names", kind=columns[0])):
        log.warning("%s names unknown ids: %s", option, listing(name for (name,) in unknown))
