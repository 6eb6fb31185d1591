"""The life of one protein or one term."""

import re

from ...common.errors import InputError
from ..storage.connection import Relation
from ..storage.session import Session
from .lookup import find_term, match_proteins, sole_protein


def timeline(session: Session, subject: str) -> Relation:
    is_term = re.match(r"\s*GO[:_]", subject, re.IGNORECASE)
    if not is_term and (keys := match_proteins(session, [subject])[subject]):
        key = sole_protein(session, subject, keys)
        return session.relation("history/protein_timeline", key=key)
    try:
        return session.relation("history/term_timeline", term_no=find_term(session, subject))
    except InputError as error:
        if is_term or " " in subject.strip() or str(error).startswith("several"):
            raise
        raise InputError(
            f"no release holds a protein or a term {subject!r}. Give an accession such as "
            "P0A7G6, a gene symbol, a GO id or a term's name."
        ) from None
