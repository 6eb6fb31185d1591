"""What a cell of a table of groups says: absence, a count, or the ids of members."""

import re
from collections.abc import Sequence
from functools import lru_cache

# Absence by what a program writes for a missing value. A load says that it read them so.
UNKNOWN = frozenset({"na", "n/a", "#n/a", "nan", "none", "null", "(null)", "<na>", "?"})
_ABSENT = UNKNOWN | {"", "-", "--", "–", "—", "*", ".", "0", "0.0", "false", "absent"}
_DECIMAL = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)(e[-+]?\d+)?%?", re.IGNORECASE)


@lru_cache(4096)
def is_present(cell: str) -> bool | None:
    """What a count or a mark says; None if the cell is neither."""
    word = cell.lower()
    if count := re.fullmatch(r"\+?([0-9]+)(?:[.,]0+)?(?:e\+?0+)?", word):
        return bool(count[1].strip("0"))
    if re.fullmatch(r"[1-9][0-9]{0,2}([., '][0-9]{3})+|[1-9]([.,][0-9]+)?e\+?[0-9]+", word):
        return True
    if word in ("true", "yes", "y", "t", "x", "+", "present"):
        return True
    return False if word in _ABSENT or word in ("no", "n", "f") else None


def names_no_member(cell: str) -> bool:
    return cell.lower() in _ABSENT


def listed_members(cell: str) -> list[str]:
    """Ids between commas or semicolons. A cell with spaces in an id is one FASTA header."""
    ids = [each for each in map(str.strip, re.split("[,;]", cell)) if each]
    return [cell] if any(" " in each for each in ids) else ids


def are_counts(cells: Sequence[str]) -> bool:
    """Whether most of the filled cells are counts or marks."""
    values = [is_present(cell) for cell in cells if cell == "0" or not names_no_member(cell)]
    return 2 * values.count(None) <= len(values)


def are_numeric_ids(cells: Sequence[str]) -> bool:
    """Whether numbers are such as NCBI gives genes: large, never 0, and never repeated."""
    filled = [cell for cell in cells if cell == "0" or not names_no_member(cell)]
    is_numeric = all(cell.isdecimal() and cell != "0" for cell in filled)
    return is_numeric and len(set(filled)) == len(filled) and any(len(cell) > 3 for cell in filled)


def are_measures(cells: Sequence[str]) -> bool:
    """Whether the cells are all numbers, and most that are not 0 have a sign or a fraction."""
    filled = [cell for cell in cells if not names_no_member(cell)]
    return not are_counts(filled) and all(map(_DECIMAL.fullmatch, filled))


def are_remarks(cells: Sequence[str]) -> bool:
    """Whether text describes groups: it repeats, is prose, or cites other databases' classes."""
    filled = [cell for cell in cells if not names_no_member(cell)]
    prose = re.compile(r"[^\d|,;\s]+ \w|(GO:|IPR|PF|COG|EC[: ]|ko:K)\d")
    described = sum(bool(prose.match(cell)) for cell in filled)
    return bool(filled) and (2 * len(set(filled)) <= len(filled) or 2 * described > len(filled))
