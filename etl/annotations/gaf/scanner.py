"""The compiled GAF scanner: lines of text in, rows of integers out.

A general CSV reader cannot give line numbers for ragged rows, and would build seventeen strings a
row. This builds none: the protein's fields, and the annotation's support, become one record each.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....common.compiling import in_place_kernel, step
from .interner import TAB, Records, add_field, end_record, new_records
from .intrinsics import BLOCK, equal, lowest_bit, separators

Bytes = NDArray[np.uint8]
Numbers = NDArray[np.int64]


def _constants(values: Iterable[int]) -> list[Any]:
    """numba would compile a step anew for each plain integer that it is given."""
    return [np.int64(value) for value in values]


(
    DB, ID, SYMBOL, QUALIFIER, TERM, REFERENCE, EVIDENCE, WITH_FROM, ASPECT, NAME, SYNONYMS,
    OBJECT_TYPE, TAXON, DATE, ASSIGNED_BY, EXTENSION, ISOFORM,
) = _constants(range(17))  # fmt: skip
FEWEST_COLUMNS, MOST_COLUMNS = 15, 17
SHORTEST_ROW = 28  # bytes: the tabs, a GO id, and a letter or two in each required column

SUBJECT_FIELDS = ("protein", "symbol", "name", "synonyms", "object_type")
SUPPORT_FIELDS = (
    *("qualifier", "reference", "evidence", "with_from", "interacting_taxon"),
    *("assigned_by", "extension", "isoform", "id_suffix"),
)
ROW_FIELDS = ("subject", "term_no", "taxon", "date", "aspect")  # An IEA row's date is negated.
UNREADABLE_DATE = 1

# What became of a line. Each outcome from BAD_COLUMNS on is a fault.
KEPT, SKIPPED, OUT_OF_SCOPE, BAD_COLUMNS, BAD_TAXON, BAD_TERM, BAD_ID, BAD_EVIDENCE = range(8)
# Places in the tally.
ROWS, SUBJECTS, LINES, FAULTS, FILTERED, UNKNOWN_TAXA = range(6)
# A taxon's entry in the scope.
UNKNOWN, INSIDE, OUTSIDE = range(3)

LINE_FEED, SPACE, QUOTE, BANG, HASH, COLON, DASH, PIPE, ZERO, NINE = _constants(b'\n "!#:-|09')
_LOWER_CASE = 32
_UNIPROT, _GO, _IEA = (np.frombuffer(word, np.uint8) for word in (b"uniprot", b"go", b"iea"))


class Scanned(NamedTuple):
    """What one chunk of lines holds. `tally` says how much of each array is filled."""

    rows: NDArray[np.int32]  # by ROW_FIELDS
    subjects: Records  # one for each run of rows about one protein
    supports: Records  # one for each row
    faults: NDArray[np.int32]  # line from 0, outcome, start, stop
    tally: Numbers


def scan(chunk: bytes, scope: Bytes) -> Scanned:
    """Scan whole lines. `scope` holds whether each taxon is inside."""
    most_rows = len(chunk) // SHORTEST_ROW + 1
    room = most_rows, len(chunk) + 16 * most_rows + BLOCK  # A record is its fields and padding.
    found = Scanned(
        np.empty((most_rows, len(ROW_FIELDS)), np.int32),
        new_records(*room),
        new_records(*room),
        np.empty((len(chunk) // 2 + 1, 4), np.int32),
        np.zeros(6, np.int64),
    )
    cuts, earlier = np.zeros((2, MOST_COLUMNS + 2), np.int64)
    _scan_lines(np.frombuffer(chunk + bytes(BLOCK), np.uint8), scope, cuts, earlier, found)
    # By columns from here on. The copy is made now, while the rows are in this core's cache.
    return found._replace(rows=np.asfortranarray(found.rows[: found.tally[ROWS]]))


@in_place_kernel
def _scan_lines(data: Bytes, scope: Bytes, cuts: Numbers, earlier: Numbers, found: Scanned) -> None:
    """`cuts` are the separators around a line's columns; `earlier`, those of the last subject."""
    faults, tally = found.faults, found.tally
    cuts[0], columns = -1, 0
    for block in range(0, len(data) - BLOCK, BLOCK):
        marks = separators(data, block)
        while marks:
            at = block + lowest_bit(marks)
            marks &= marks - np.uint64(1)
            columns += 1
            cuts[np.uint64(min(columns, MOST_COLUMNS + 1))] = at
            if _byte(data, at) != LINE_FEED:
                continue
            if columns > MOST_COLUMNS and _first_filled(data, cuts[MOST_COLUMNS]) == LINE_FEED:
                columns = MOST_COLUMNS
            first = _first_filled(data, cuts[0] + 1)
            if first == LINE_FEED or first == BANG or first == HASH:  # noqa: SIM109
                outcome = SKIPPED
            elif FEWEST_COLUMNS <= columns <= MOST_COLUMNS:
                outcome = _scan_row(data, scope, cuts, columns, earlier, found)
            else:
                outcome = BAD_COLUMNS
            if outcome >= BAD_COLUMNS:
                n = tally[FAULTS]
                faults[n, 0], faults[n, 1] = tally[LINES], outcome
                faults[n, 2], faults[n, 3] = cuts[0] + 1, at
                tally[FAULTS] += 1
            tally[FILTERED] += outcome == OUT_OF_SCOPE
            tally[LINES] += 1
            cuts[0], columns = at, 0


@step
def _scan_row(
    data: Bytes, scope: Bytes, cuts: Numbers, columns: int, earlier: Numbers, found: Scanned
) -> int:
    rows, supports, tally, n = found.rows, found.supports, found.tally, found.tally[ROWS]
    start, taxa_end = _column(data, cuts, TAXON)
    taxon_end = _find(data, start, taxa_end, PIPE, PIPE)
    taxon = _taxon(data, start, taxon_end)
    if taxon < 0:
        return BAD_TAXON
    side = scope[taxon] if taxon < len(scope) else UNKNOWN
    if side == OUTSIDE:
        return OUT_OF_SCOPE
    term = _term(data, cuts)
    if term < 0:
        return BAD_TERM
    start, stop = _column(data, cuts, EVIDENCE)
    is_iea = stop - start == 3 and _starts_with(data, start, stop, _IEA)
    if not is_iea and not _is_code(data, start, stop):
        return BAD_EVIDENCE
    day = -_date(data, cuts) if is_iea else _date(data, cuts)

    isoform_start = isoform_stop = 0
    if not (
        _repeats(data, cuts, earlier, DB, QUALIFIER) and _repeats(data, cuts, earlier, NAME, DATE)
    ):
        isoform_start, isoform_stop = _add_subject(data, cuts, found.subjects, tally[SUBJECTS])
        if isoform_start < 0:
            return BAD_ID
        tally[SUBJECTS] += 1
        for cut in range(DATE + 1):  # A row with an isoform is never compared with the next.
            earlier[cut] = 0 if isoform_stop else cuts[cut]

    end = add_field(supports, supports.starts[n], data, cuts[QUALIFIER] + 1, cuts[TERM])
    end = add_field(supports, end, data, cuts[REFERENCE] + 1, cuts[ASPECT])
    end = add_field(supports, end, data, taxon_end + 1, taxa_end)
    end = add_field(supports, end, data, cuts[ASSIGNED_BY] + 1, cuts[columns])
    for _ in range(columns, MOST_COLUMNS):
        end = add_field(supports, end, data, end, end)
    end_record(supports, n, add_field(supports, end, data, isoform_start, isoform_stop))

    start, stop = _column(data, cuts, ASPECT)
    rows[n, 0], rows[n, 1], rows[n, 2], rows[n, 3] = tally[SUBJECTS] - 1, term, taxon, day
    rows[n, 4] = max(_byte(data, start) & ~_LOWER_CASE if start < stop else 0, 1)
    tally[ROWS] += 1
    tally[UNKNOWN_TAXA] += side == UNKNOWN
    return KEPT


@step
def _repeats(data: Bytes, cuts: Numbers, earlier: Numbers, first: int, after: int) -> bool:
    """Whether some columns read as they did before, which in a sorted file they mostly do."""
    length = cuts[after] - cuts[first]
    if length < 8 or length != earlier[after] - earlier[first]:
        return False
    return equal(data, cuts[first] + 1, data, earlier[first] + 1, length)


@step
def _add_subject(data: Bytes, cuts: Numbers, subjects: Records, number: int) -> tuple[int, int]:
    """Returns the bounds of the id if it names an isoform, else zeros; -1 if it is missing."""
    db_start, db_stop = _column(data, cuts, DB)
    start, id_end = _column(data, cuts, ID)
    is_uniprot = _starts_with(data, db_start, db_stop, _UNIPROT)
    stop = _find(data, start, id_end, DASH, COLON)
    if is_uniprot and stop < id_end and _starts_with(data, start, stop, _UNIPROT):
        start = stop + 1  # The database again, as in UniProtKB:P12345.
        stop = _find(data, start, id_end, DASH, COLON)
    # An accession may name an isoform or a chain, as in P12345-2. Other ids stay whole.
    if not (is_uniprot and stop - start in (6, 10) and _byte(data, start + 1) <= NINE):
        stop = id_end
    if start >= stop or db_start >= db_stop:
        return -1, -1
    first = end = subjects.starts[number]
    if not is_uniprot:
        end = add_field(subjects, end, data, db_start, db_stop)
        subjects.text[end - 1] = COLON
    end = add_field(subjects, end, data, start, stop)
    for at in range(stop - start if is_uniprot else 0):
        if 97 <= _byte(data, start + at) <= 122:
            subjects.text[first + at] -= _LOWER_CASE
    for column in (SYMBOL, NAME, SYNONYMS, OBJECT_TYPE):
        field_start, field_stop = _column(data, cuts, column)
        end = add_field(subjects, end, data, field_start, field_stop)
    end_record(subjects, number, end)
    return (start, id_end) if stop < id_end else (0, 0)


@step
def _byte(data: Bytes, at: int) -> int:
    """An unsigned index spares numba its check for a negative one."""
    return int(data[np.uint64(at)])


@step
def _first_filled(data: Bytes, at: int) -> int:
    """The first byte from `at` that is not part of an empty cell."""
    while _byte(data, at) == SPACE or _byte(data, at) == TAB or _byte(data, at) == QUOTE:
        at += 1
    return _byte(data, at)


@step
def _column(data: Bytes, cuts: Numbers, column: int) -> tuple[int, int]:
    """A column's bounds, without spaces around it or the quotes of a spreadsheet."""
    start, stop = cuts[column] + 1, cuts[column + 1]
    while start < stop and _byte(data, start) == SPACE:
        start += 1
    while start < stop and _byte(data, stop - 1) == SPACE:
        stop -= 1
    if _byte(data, start) == QUOTE and stop - start > 1 and _byte(data, stop - 1) == QUOTE:
        return start + 1, stop - 1
    return start, stop


@step
def _find(data: Bytes, start: int, stop: int, either: int, other: int) -> int:
    while start < stop and _byte(data, start) != either and _byte(data, start) != other:
        start += 1
    return start


@step
def _starts_with(data: Bytes, start: int, stop: int, lower_case_word: Bytes) -> bool:
    if stop - start < len(lower_case_word):
        return False
    matches = True
    for at in range(len(lower_case_word)):
        matches &= _byte(data, start + at) | _LOWER_CASE == lower_case_word[at]
    return matches


@step
def _number(data: Bytes, start: int, stop: int) -> int:
    """The value of one to nine digits, or -1."""
    value, valid = 0, 0 < stop - start <= 9
    for at in range(start, stop):
        valid &= ZERO <= _byte(data, at) <= NINE
        value = value * 10 + np.int64(_byte(data, at)) - ZERO
    return int(value) if valid else -1


@step
def _taxon(data: Bytes, start: int, stop: int) -> int:
    """0 for an empty cell, and for a prefix alone."""
    colon = _find(data, start, stop, COLON, COLON)
    start = colon + 1 if colon < stop else start
    return _number(data, start, stop) if start < stop else 0


@step
def _term(data: Bytes, cuts: Numbers) -> int:
    start, stop = _column(data, cuts, TERM)
    if (
        stop - start == 10
        and _starts_with(data, start, stop, _GO)
        and _byte(data, start + 2) == COLON
    ):
        return _number(data, start + 3, stop)
    return -1


@step
def _is_code(data: Bytes, start: int, stop: int) -> bool:
    valid = 2 <= stop - start <= 4
    for at in range(start, stop):
        valid &= 97 <= _byte(data, at) | _LOWER_CASE <= 122
    return valid


@step
def _date(data: Bytes, cuts: Numbers) -> int:
    """YYYYMMDD as a number, from that spelling or YYYY-MM-DD; 0 if the cell is empty."""
    start, stop = _column(data, cuts, DATE)
    if start >= stop:
        return 0
    if stop - start == 8:
        return max(_number(data, start, stop), UNREADABLE_DATE)
    if stop - start < 10 or _byte(data, start + 4) >= ZERO:
        return UNREADABLE_DATE
    year = _number(data, start, start + 4)
    month, day = _number(data, start + 5, start + 7), _number(data, start + 8, start + 10)
    return year * 10_000 + month * 100 + day if min(year, month, day) > 0 else UNREADABLE_DATE
