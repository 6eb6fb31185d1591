"""Why a group has a term or lacks it, and which annotations contradict each other."""

from typing import Any

import pandas as pd

from ..session import Pin
from ..vault import Warehouse
from .lookup import find_group, go_id, label_term


def why(warehouse: Warehouse, group: str | int, term: str, **options: Any) -> pd.DataFrame:
    """One row per member and annotation that bears on the term, or per member without one.

    `votes`, `voters` and `has_term` repeat the outcome, and `attrs["verdict"]` words it.
    """
    with warehouse.read(Pin(**options)) as session:
        group_no, term_no = find_group(session, str(group).strip()), label_term(session, term)
        session.set(group_no=group_no, term_no=term_no, labels=[term_no])
        session.run("history/only_group")
        session.run("history/only_labels")
        [(votes, voters, has_term, name)] = session.rows("history/why_vote")
        rows = session.frame("history/why").assign(votes=votes, voters=voters, has_term=has_term)
    reasons = [f"{votes:,} of {voters:,} voters have it" if voters else "no member votes"]
    if (rows["finding"] == "loaded for the group").any():
        reasons = ["it follows from the terms loaded for the group", *(reasons if votes else [])]
    elif voters:
        reasons.append("half are needed")
    named = f"{go_id(term_no)} ({name})" if name else go_id(term_no)
    outcome = "has" if has_term else "lacks"
    rows.attrs["verdict"] = f"Group {group} {outcome} {named}: {', and '.join(reasons)}."
    return rows


def conflicts(warehouse: Warehouse, **options: Any) -> pd.DataFrame:
    """One row per pair of a NOT annotation and a positive one that it cancels."""
    with warehouse.read(Pin(**options)) as session:
        return session.frame("history/conflicts")
