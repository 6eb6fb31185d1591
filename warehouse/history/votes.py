"""Which groups have a term and why, and which annotations contradict each other."""

import logging
from typing import TYPE_CHECKING, Any

from ..storage.connection import Relation
from ..storage.file import WarehouseFile
from ..storage.session import Pin, Session
from .lookup import find_group, go_id, label_term, require_groups

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger("phylovault")


def why(warehouse: WarehouseFile, group: str | int, term: str, **options: Any) -> "pd.DataFrame":
    """One row per member and annotation that bears on the term, or per member without one.

    `votes`, `voters` and `has_term` repeat the outcome, and `attrs["verdict"]` words it.
    """
    with warehouse.read(Pin(**options)) as session:
        verdict, rows = why_in(session, group, term)
        frame = rows.df()
    frame.attrs["verdict"] = verdict
    return frame


def why_in(session: Session, group: str | int, term: str) -> tuple[str, Relation]:
    """The verdict and the rows. The session is left narrowed to this group and term."""
    session.keep_to_pinned_day()
    group_no, term_no = find_group(session, str(group).strip()), label_term(session, term)
    session.set(group_no=group_no, term_no=term_no, labels=[term_no])
    session.run("history/only_group")
    session.run("history/only_labels")
    [(votes, voters, has_term, is_given, name)] = session.rows("history/why_vote")
    reasons = [f"{votes:,} of {voters:,} voters have it" if voters else "no member votes"]
    if is_given:
        reasons = ["it follows from the terms loaded for the group", *(reasons if votes else [])]
    elif voters:
        reasons.append("half are needed")
    named = f"{go_id(term_no)} ({name})" if name else go_id(term_no)
    verdict = f"Group {group} {'has' if has_term else 'lacks'} {named}: {', and '.join(reasons)}."
    session.run("history/why", votes=votes, voters=voters, has_term=has_term)
    return verdict, session.db.table("findings")


def term_groups(warehouse: WarehouseFile, term: str, **options: Any) -> "pd.DataFrame":
    """One row per group that has a term. It reads only the annotations that bear on the term."""
    with warehouse.read(Pin(**options)) as session:
        return term_groups_in(session, term).df()


def term_groups_in(session: Session, term: str) -> Relation:
    """The session is left narrowed to this term."""
    session.keep_to_pinned_day()
    require_groups(session)
    session.set(labels=[label_term(session, term)])
    session.run("history/only_labels")
    session.run("history/only_rows_on_labels")
    if not session.value("history/term_groups"):
        suggest_other_vote(session.get("vote"))
    return session.db.table("term_groups")


def suggest_other_vote(vote: str) -> None:
    if vote.lower() == "members":
        log.warning("few groups pass the vote; if few members are annotated, try --vote annotated")


def conflicts(warehouse: WarehouseFile, **options: Any) -> "pd.DataFrame":
    """One row per pair of a NOT annotation and a positive one that it cancels."""
    with warehouse.read(Pin(**options)) as session:
        return session.frame("history/conflicts")
