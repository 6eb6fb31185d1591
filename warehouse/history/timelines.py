"""The life of one protein or one term."""

import re
from typing import TYPE_CHECKING

from ...common.errors import InputError
from ..storage.connection import Relation
from ..storage.file import WarehouseFile
from ..storage.session import Session
from .lookup import known_term

if TYPE_CHECKING:
    import pandas as pd


def timeline(warehouse: WarehouseFile, subject: str) -> "pd.DataFrame":
    """A protein's annotations with their intervals, or the events in the life of a term.

    `subject` is a protein's id or symbol, or a term's id or name.
    """
    with warehouse.read() as session:
        return timeline_in(session, subject).df()


def timeline_in(session: Session, subject: str) -> Relation:
    subject = subject.strip()
    if not re.match(r"GO[:_]", subject, re.IGNORECASE):
        if _stage_protein(session, subject):
            return session.db.table("intervals")
        if " " not in subject and not session.rows("history/find_term", text=subject):
            raise InputError(
                f"no release holds a protein or a term {subject!r}. Give an accession such as "
                "P0A7G6, a gene symbol, a GO id or a term's name."
            )
    return session.relation("history/term_timeline", term_no=known_term(session, subject))


def _stage_protein(session: Session, text: str) -> bool:
    """Fill `intervals`, if a protein has this id or symbol."""
    if session.value("history/protein_timeline", id=text.removeprefix("UniProtKB:")):
        return True
    found = [protein for (protein,) in session.rows("history/find_symbol", text=text)]
    if len(found) > 1:
        proteins = ", ".join(found[:5]) + ", …" * (len(found) > 5)
        raise InputError(f"several proteins have the symbol {text!r}. Give one id: {proteins}")
    return bool(found and session.value("history/protein_timeline", id=found[0]))
