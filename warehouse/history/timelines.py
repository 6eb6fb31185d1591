"""The life of one protein or one term."""

import re

from ...common.errors import InputError
from ..storage.connection import Relation
from ..storage.session import Session
from .lookup import known_term


def timeline(session: Session, subject: str) -> Relation:
    subject = subject.strip()
    if not re.match(r"GO[:_]", subject, re.IGNORECASE):
        if _stage_protein(session, subject):
            return session.db.table("intervals")
        if " " not in subject and not session.rows("lookup/term", text=subject):
            raise InputError(
                f"no release holds a protein or a term {subject!r}. Give an accession such as "
                "P0A7G6, a gene symbol, a GO id or a term's name."
            )
    return session.relation("history/term_timeline", term_no=known_term(session, subject))


def _stage_protein(session: Session, text: str) -> bool:
    """Fill `intervals`, if a protein has this id or symbol."""
    if session.value("history/protein_timeline", id=text.removeprefix("UniProtKB:")):
        return True
    found = [protein for (protein,) in session.rows("lookup/symbol", text=text)]
    if len(found) > 1:
        proteins = ", ".join(found[:5]) + ", …" * (len(found) > 5)
        raise InputError(f"several proteins have the symbol {text!r}. Give one id: {proteins}")
    return bool(found and session.value("history/protein_timeline", id=found[0]))
