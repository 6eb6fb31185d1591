"""Find the term or the group that a user names."""

import logging
from datetime import date

from ...common.errors import InputError, WarehouseError, listing, suggest
from ..storage.session import Session

log = logging.getLogger("phylovault")


def go_id(term_no: int) -> str:
    return f"GO:{term_no:07}"


def known_term(session: Session, text: str) -> int:
    """The number of a term that any release holds, live or not."""
    return _find(session, text)[0]


def label_term(session: Session, text: str) -> int:
    """The number of the term that stands for this one at the pinned day."""
    term_no, successor_no, is_root = _find(session, text)
    if is_root:
        raise InputError(f"{text} is a root of the ontology, and never a label. Name a term below.")
    if successor_no is None:
        log.warning("%s is obsolete or not yet defined in the ontology in force", go_id(term_no))
    elif successor_no != term_no:
        log.warning("%s now stands for %s", go_id(successor_no), go_id(term_no))
    return successor_no or term_no


def _find(session: Session, text: str) -> tuple[int, int | None, bool]:
    found = session.rows("lookup/term", text=text)
    if len({successor_no or term_no for term_no, successor_no, _ in found}) == 1:
        return found[-1]
    if found:
        ids = listing(go_id(row[0]) for row in found)
        raise InputError(f"several terms are named {text!r}. Give one id: {ids}.")
    names = [name for (name,) in session.rows("lookup/similar_terms", text=text)]
    is_id = any(map(str.isdigit, text)) and " " not in text.strip()
    hint = "An id looks like GO:0006412." if is_id or not names else suggest(text, names)
    raise InputError(f"no release holds the term {text!r}. {hint}")


def require_groups(session: Session) -> date:
    """The date of the groups release in force."""
    if release := session.value("lookup/groups_release"):
        return release
    raise WarehouseError("no groups are loaded. Run `load oma`, `load groups` or `sync`.")


def find_group(session: Session, group: str) -> int:
    if found := session.rows("lookup/group", id=group):
        return found[0][0]
    release = require_groups(session)
    similar = [name for (name,) in session.rows("lookup/similar_groups", id=group)]
    raise InputError(
        f"the groups release of {release} has no group {group!r}. {suggest(group, similar)}"
    )
