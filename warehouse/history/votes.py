"""Which groups have a term, and why. Both read only the annotations that bear on the question."""

import logging

from ...queries.labelling import VOTE_RULES
from ..storage.connection import Relation
from ..storage.session import Session
from .lookup import find_group, go_id, group_names, label_term, named, require_groups

log = logging.getLogger("phylovault")


def why(session: Session, group: str, term: str) -> tuple[str, Relation]:
    """The verdict in words, and the rows behind it."""
    session.keep_to_pinned_day()
    session.check_terms()
    group_no = find_group(session, group)
    keys = session.value("votes/own_members", group_no=group_no)
    term_no = label_term(session, term, group_no, keys)
    asked = {"group_no": group_no, "term_no": term_no, "keys": keys}
    session.run("votes/implying", labels=[term_no])
    [vote] = session.rows("votes/own_vote", **asked)
    votes, voters, needed, has_term, is_given, annotated, name = vote
    reasons = [f"{votes:,} of {voters:,} voters have it" if voters else "no member votes"]
    if is_given:
        reasons = ["it follows from the terms loaded for the group", *(reasons if votes else [])]
    elif voters:
        reasons.append(f"it needs {needed:,}")
    subject = named(*group_names(session, [group_no])[group_no])
    outcome = f"{'has' if has_term else 'lacks'} {named(go_id(term_no), name)}"
    verdict = f"Group {subject} {outcome}: {', and '.join(reasons)}."
    if not has_term and 0 < annotated < needed:
        suggest_other_vote(session.get("vote"), "too few members have any term")
    session.run("votes/why", votes=votes, voters=voters, has_term=has_term, **asked)
    return verdict, session.db.table("findings")


def term_groups(session: Session, term: str) -> Relation:
    session.keep_to_pinned_day()
    require_groups(session)
    session.check_terms()
    if not find_labels(session, [label_term(session, term)]):
        suggest_other_vote(session.get("vote"))
    return session.relation("votes/term_groups")


def find_labels(session: Session, labels: list[int]) -> int:
    """Fill `found_labels` with the groups that have these terms, and give its number of rows."""
    session.run("votes/implying", labels=labels)
    return session.value("votes/labels")


def suggest_other_vote(vote: str, sign: str = "few groups pass the vote") -> None:
    if VOTE_RULES[vote.lower()].voters != "annotated":
        log.warning("%s; to count annotated members only, give --vote annotated", sign)
