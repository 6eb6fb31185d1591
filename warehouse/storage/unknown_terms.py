"""Annotations that give no labels because the ontology in force lacks their terms."""

import logging
from collections.abc import Sequence
from datetime import date
from typing import Any

from ...common.errors import WarehouseError, listing
from ...queries import sql_text
from .connection import Connection, Relation

log = logging.getLogger("phylovault")

_FEWEST_TO_REFUSE = 5  # A handful of rows says little about an ontology.


def count(db: Connection, day: date) -> Relation:
    """One row about a day's releases, for `tell`."""
    [(terms, cited)] = db.execute(sql_text("warehouse/unknown_terms"), {"day": day}).fetchall()
    params = {"day": day, "terms": terms, "cited": cited}
    return db.sql(sql_text("warehouse/unknown_term_rows"), params=params)


def tell(counts: Sequence[tuple[Any, ...]], *, is_chosen: bool) -> None:
    """Warn once for all days. Refuse an ontology that lacks most terms, unless it `is_chosen`."""
    lacking = [row for row in dict.fromkeys(counts) if row[0]]
    for _, terms, cited, _, ontology, _ in lacking:
        if not is_chosen and 2 * terms > cited and terms >= _FEWEST_TO_REFUSE:
            raise WarehouseError(
                f"the ontology of {ontology} lacks {terms:,} of the {cited:,} terms that the "
                "annotations cite, so most labels would be missing. If it is a slim, drop it with "
                f"`releases drop go {ontology}`; then load a full GO release of their time. "
                f"To label with it all the same, give --go-as-of {ontology}."
            )
    if lacking:
        *_, release, _, later = lacking[-1]
        rows = listing(f"{row[0]:,} annotation{'s' * (row[0] > 1)} of {row[3]}" for row in lacking)
        remedy = f"Load a GO release of about {release}"
        log.warning(
            "%s cite terms that the ontology in force lacks, and give no labels. %s. "
            "`unresolved_terms` lists the terms.",
            rows,
            f"{remedy}, or give --go-as-of {later}" if later else remedy,
        )
