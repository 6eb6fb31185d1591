"""How many groups each term has, release by release, and when it became trainable."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

import pandas as pd
import pyarrow as pa

from ...common.errors import InputError
from ..storage.file import WarehouseFile
from ..storage.session import Pin
from .answers import Answers, answering
from .lookup import label_term, require_groups
from .votes import suggest_other_vote


def term_counts(
    warehouse: WarehouseFile, terms: str | Sequence[str] = (), **options: Any
) -> pd.DataFrame:
    """One row per release and term: the groups that have it. `terms` are ids or names."""
    with answering(warehouse, Pin(**options)) as answers:
        asked = [terms] if isinstance(terms, str) else terms
        _count_groups(answers, sorted({label_term(answers.session, term) for term in asked}))
        return _checked_for_votes(answers.session.frame("history/term_counts"), options)


def trainable(
    warehouse: WarehouseFile, *, min_groups: int = 50, just_short: int | None = None, **options: Any
) -> pd.DataFrame:
    """One row per term that has reached `min_groups`, with the release in which it first did.

    With `just_short`, the terms that lack at most so many groups in the last release.
    """
    if min_groups < 1 or (just_short is not None and just_short < 1):
        raise InputError("--min-groups and --just-short must be at least 1.")
    with answering(warehouse, Pin(**options)) as answers:
        _count_groups(answers, [])
        found = answers.session.frame(
            "history/trainable", min_groups=min_groups, just_short=just_short
        )
    return found if just_short else _checked_for_votes(found, options)


def _count_groups(answers: Answers, labels: list[int]) -> None:
    """Fill `counts` for these terms, or for all."""
    session = answers.session
    require_groups(session)
    session.set(labels=labels)
    if not labels:
        session.run("warehouse/joins_as_written")

    def count(days: list[date]) -> Iterator[pa.Table]:
        for day in days:
            session.set(as_of=day)
            if labels:
                session.run("history/only_labels")
                session.run("history/only_rows_on_labels")
            yield session.arrow("history/count_groups")

    counts = answers.by_release("Counting each term's groups", ("term groups", labels), count)
    session.db.register("counts", counts)


def _checked_for_votes(found: pd.DataFrame, options: dict[str, Any]) -> pd.DataFrame:
    if found.empty or ("groups" in found and not found["groups"].any()):
        suggest_other_vote(Pin(**options).vote)
    return found
