"""Which groups have a term, and why. Both read only the annotations that bear on the question."""

import logging

from ...queries.labelling import VOTE_RULES
from ..storage.connection import Relation
from ..storage.session import Session
from .lookup import find_group, go_id, label_term, require_groups

log = logging.getLogger("phylovault")


def why(session: Session, group: str, term: str) -> tuple[str, Relation]:
    """The verdict in words, and the rows behind it."""
    session.keep_to_pinned_day()
    asked = {"group_no": find_group(session, group.strip()), "term_no": label_term(session, term)}
    session.run("votes/implying", labels=[asked["term_no"]])
    asked["keys"] = session.value("votes/own_members", **asked)
    [(votes, voters, needed, has_term, is_given, name)] = session.rows("votes/own_vote", **asked)
    reasons = [f"{votes:,} of {voters:,} voters have it" if voters else "no member votes"]
    if is_given:
        reasons = ["it follows from the terms loaded for the group", *(reasons if votes else [])]
    elif voters:
        reasons.append(f"it needs {needed:,}")
    named = go_id(asked["term_no"]) + (f" ({name})" if name else "")
    verdict = f"Group {group} {'has' if has_term else 'lacks'} {named}: {', and '.join(reasons)}."
    session.run("votes/why", votes=votes, voters=voters, has_term=has_term, **asked)
    return verdict, session.db.table("findings")


def term_groups(session: Session, term: str) -> Relation:
    session.keep_to_pinned_day()
    require_groups(session)
    if not find_labels(session, [label_term(session, term)]):
        suggest_other_vote(session.get("vote"))
    return session.relation("votes/term_groups")


def find_labels(session: Session, labels: list[int]) -> int:
    """Fill `found_labels` with the groups that have these terms, and give its number of rows."""
    session.run("votes/implying", labels=labels)
    return session.value("votes/labels")


def suggest_other_vote(vote: str) -> None:
    if VOTE_RULES[vote.lower()].voters != "annotated":
        log.warning("few groups pass the vote; if few members are annotated, try --vote annotated")
