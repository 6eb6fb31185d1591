"""The `Warehouse`: the file, with every question that it answers."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..common.dates import When
from ..common.errors import PhylovaultError as PhylovaultError
from . import history
from .storage.file import WarehouseFile

if TYPE_CHECKING:
    import pandas as pd


class Warehouse(WarehouseFile):
    """One DuckDB file. It is open only during a call or a `hold`, so this object blocks no one."""

    def check(self) -> "pd.DataFrame":
        """Audit the invariants: one row per check, with `ok` and any `problem`."""
        from .audit import check

        return check(self)

    def coverage(self, by: str | None = None, **options: Any) -> "pd.DataFrame":
        """What each release annotates. See `history.coverage`."""
        return history.coverage(self, by, **options)

    def term_counts(self, terms: str | Sequence[str] = (), **options: Any) -> "pd.DataFrame":
        """Each term's groups, by release. See `history.term_counts`."""
        return history.term_counts(self, terms, **options)

    def term_groups(self, term: str, **options: Any) -> "pd.DataFrame":
        """The groups that have a term. See `history.term_groups`."""
        return history.term_groups(self, term, **options)

    def trainable(self, **options: Any) -> "pd.DataFrame":
        """The terms with enough groups. See `history.trainable`."""
        return history.trainable(self, **options)

    def diff(self, before: When, after: When, **options: Any) -> "pd.DataFrame":
        """Terms gained and lost, by cause. See `history.diff`."""
        return history.diff(self, before, after, **options)

    def why(self, group: str | int, term: str, **options: Any) -> "pd.DataFrame":
        """A group's vote on a term. See `history.why`."""
        return history.why(self, group, term, **options)

    def timeline(self, subject: str) -> "pd.DataFrame":
        """The history of a protein or a term. See `history.timeline`."""
        return history.timeline(self, subject)

    def conflicts(self, **options: Any) -> "pd.DataFrame":
        """The annotations that a NOT cancels. See `history.conflicts`."""
        return history.conflicts(self, **options)
