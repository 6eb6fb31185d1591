"""The errors that a user can cause and mend. Each names the place, the cause and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches


class PhylovaultError(Exception):
    """The parent of every error that the command line prints without a traceback."""


class InputError(PhylovaultError):
    """A file or an option cannot be read as given."""


class QueryError(PhylovaultError):
    """A user's SQL is refused or fails."""


class WarehouseError(PhylovaultError):
    """The warehouse cannot be opened, or its content rules the request out."""


class LockedError(WarehouseError):
    """Another program holds the warehouse file."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the closest known name, or lists the first few."""
    names = list(known)
    by_lower_case = {each.lower(): each for each in names}
    if close := get_close_matches(name.lower(), by_lower_case, n=1):
        return f"Did you mean {by_lower_case[close[0]]!r}?"
    return f"Choose from {listing(names, 15)}." if names else "There are none yet."


def listing(items: Iterable[object], most: int = 5) -> str:
    """The first few items, and how many more there are."""
    words = [str(item) for item in items]
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest
