"""What a user asks of `links`, and the groups that it names."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...common.errors import InputError, listing
from ...etl.id_lists import Ids, read_ids
from ...warehouse.history.lookup import find_groups, label_term, match_groups
from ...warehouse.storage.session import Session

log = logging.getLogger("phylovault")

TOP_FOR_QUERY, TOP_FOR_ALL = 20, 10


@dataclass(frozen=True)
class Question:
    groups: Sequence[str] = ()
    term: str | None = None
    all: bool = False
    among: Ids | None = None
    top: int | None = None

    def __post_init__(self) -> None:
        if self.among is not None and not self.all:
            raise InputError("--among lists the groups for --all. Add --all.")
        if bool(self.groups or self.term) == self.all:
            raise InputError("name some groups or a --term, or else ask for --all.")
        if self.top is not None and self.top < 1:
            raise InputError(f"--top must be at least 1, not {self.top}.")

    @property
    def wants_every_pair(self) -> bool:
        return self.among is not None and self.top is None

    @property
    def n_partners(self) -> int:
        return self.top or (TOP_FOR_ALL if self.all else TOP_FOR_QUERY)

    def rows(self, session: Session, n_groups: int) -> np.ndarray:
        """The numbers of the query's groups, or of those to pair with each other."""
        if self.all:
            return np.arange(n_groups) if self.among is None else _listed(session, self.among)
        rows = find_groups(session, self.groups)
        if self.term:
            session.check_terms()
            found = session.rows("links/term_groups", term_no=label_term(session, self.term))
            if not found:
                raise InputError(
                    f"no group has the term {self.term!r}. Try a more general term, "
                    "--evidence all or --vote annotated."
                )
            rows += [row for (row,) in found]
        return np.array(sorted(set(rows)))


def _listed(session: Session, among: Ids) -> np.ndarray:
    found = match_groups(session, read_ids(among, groups_first=True))
    rows = sorted({row for rows in found.values() for row in rows})
    if len(rows) < 2:
        raise InputError(
            f"--among needs at least two groups, and {listing(found)} name {len(rows)}. "
            "List group ids or gene names."
        )
    if unknown := [text for text, rows in found.items() if not rows]:
        log.warning("these name no group, and are left out: %s", listing(unknown))
    if shared := [text for text, rows in found.items() if len(rows) > 1]:
        log.warning("each of these names several groups, all taken: %s", listing(shared))
    return np.array(rows)
