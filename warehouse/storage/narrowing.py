"""Answer `from group_terms where term = …`, or `where group_id = …`, without the whole vote.

DuckDB cannot carry such a filter down through the vote's aggregates. So the rules are shown only
the rows that bear on it, and the few group terms that result stand in for the relation.
"""

import re
import uuid
from datetime import date
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .session import Session


def narrowed_group_terms(
    session: "Session", day: date | None, wanted: dict[str, str]
) -> str | None:
    """A query for the group terms with the `wanted` value in one column, if that can be quick."""
    name = f"narrowed_{uuid.uuid4().hex}"
    session.set(as_of=day or session.day)
    session.db.begin()  # Rolling back removes the narrowed rules, and keeps variables.
    try:
        session.keep_to_pinned_day()
        if found := session.rows("history/find_group", id=wanted.get("group_id")):
            session.set(group_no=found[0][0])
            session.run("history/only_group")
        elif go_id := re.fullmatch(r"GO:([0-9]{7})", wanted.get("term", "")):
            session.set(labels=[int(go_id[1])])
            session.run("history/only_labels")
            session.run("history/only_rows_on_labels")
        else:
            return None
        session.db.execute(f"set variable {name} = (select list(g) from group_terms g)")
    finally:
        session.db.rollback()
        session.set(as_of=session.day)
    return f"select unnest(getvariable('{name}'), recursive := true)"
