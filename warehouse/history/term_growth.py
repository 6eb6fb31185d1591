"""How many groups each term has, release by release, and when it became trainable."""

from collections.abc import Sequence

import pyarrow as pa

from ...common.errors import InputError
from ..storage.file import WarehouseFile
from ..storage.session import Pin
from .cache import Cache, caching, release_days
from .lookup import label_term, require_groups
from .votes import find_labels, suggest_other_vote


def term_counts(warehouse: WarehouseFile, pin: Pin, terms: Sequence[str]) -> pa.Table:
    with caching(warehouse, pin) as cache:
        session = cache.session
        labels = sorted({label_term(session, term) for term in terms})
        if not _count_groups(cache, labels):
            suggest_other_vote(pin.vote)
        return session.arrow("votes/term_counts", labels=labels, days=release_days(session))


def trainable(
    warehouse: WarehouseFile, pin: Pin, min_groups: int, just_short: int | None
) -> pa.Table:
    if min_groups < 1 or (just_short is not None and just_short < 1):
        raise InputError("--min-groups and --just-short must be at least 1.")
    with caching(warehouse, pin) as cache:
        _count_groups(cache, [])
        last_day = release_days(cache.session)[-1]
        found = cache.session.arrow(
            "votes/trainable", min_groups=min_groups, just_short=just_short, last_day=last_day
        )
    if not (found or just_short):
        suggest_other_vote(pin.vote)
    return found


def _count_groups(cache: Cache, labels: list[int]) -> int:
    """Fill `counts` for these terms, or for all, and give its number of rows."""
    session = cache.session
    require_groups(session)

    def count() -> pa.Table:
        if labels:
            find_labels(session, labels)
            return session.arrow("votes/count_found")
        session.run("warehouse/joins_as_written")
        return session.arrow("votes/count_all")

    counts = cache.by_release("Counting each term's groups", ("term groups", labels), count)
    session.db.register("counts", counts)
    return len(counts)
