"""The compiled GAF scanner: lines of text in, rows of integers out.

A general CSV reader cannot give line numbers for ragged rows, and would build seventeen strings a
row. This builds none: the protein's fields and the annotation's support are each interned whole.
"""

import numpy as np
from numpy.typing import NDArray

from .interner import TAB, Records, append, free_space, inlined, intern, kernel
from .words import BLOCK, lowest_bit, separators

Bytes = NDArray[np.uint8]
Numbers = NDArray[np.int64]

(
    DB, ID, SYMBOL, QUALIFIER, TERM, REFERENCE, EVIDENCE, WITH_FROM, ASPECT, NAME, SYNONYMS,
    OBJECT_TYPE, TAXON, DATE, ASSIGNED_BY, EXTENSION, ISOFORM,
) = range(17)  # fmt: skip
FEWEST_COLUMNS, MOST_COLUMNS = 15, 17
SHORTEST_ROW = 28  # bytes: the tabs, a GO id, and a letter or two in each required column

SUBJECT_FIELDS = ("protein", "symbol", "name", "object_type")
SUPPORT_FIELDS = (
    *("qualifier", "reference", "evidence", "with_from", "interacting_taxon"),
    *("assigned_by", "extension", "isoform", "id_suffix"),
)
ROW_FIELDS = ("subject", "term_no", "support", "taxon", "date")

# What became of a line. Each outcome from BAD_COLUMNS on is a fault.
(
    KEPT, SKIPPED, OUT_OF_SCOPE, BAD_COLUMNS, BAD_TAXON, BAD_TERM, BAD_ID, BAD_EVIDENCE, BAD_DATE,
) = range(9)  # fmt: skip
# Places in the tally, which counts within one call.
ROWS, LINES, FAULTS, FILTERED, UNKNOWN_TAXA = range(5)
# A taxon's entry in the scope.
UNKNOWN, INSIDE, OUTSIDE = range(3)

LINE_FEED, SPACE, QUOTE, BANG, HASH, COLON, DASH, PIPE, ZERO, NINE = b'\n "!#:-|09'
_LOWER_CASE = 32
_UNIPROT, _GO, _IEA = (np.frombuffer(word, np.uint8) for word in (b"uniprot", b"go", b"iea"))


@kernel
def scan(
    data: Bytes,
    subjects: Records,
    supports: Records,
    scope: Bytes,
    aspects: Bytes,
    cuts: Numbers,
    rows: NDArray[np.int32],
    faults: Numbers,
    tally: Numbers,
) -> None:
    """Scan whole lines, followed by a block of padding.

    Fills `rows` by ROW_FIELDS, `faults` with (line, outcome, start, stop), and `aspects` by term.
    `cuts` is room for the positions of the separators around one line's columns.
    """
    cuts[0], columns = -1, 0
    for block in range(0, len(data) - BLOCK, BLOCK):
        found = separators(data, block)
        while found:
            at = block + lowest_bit(found)
            found &= found - np.uint64(1)
            columns += 1
            cuts[min(columns, MOST_COLUMNS)] = at
            if data[at] != LINE_FEED:
                continue
            if _is_blank_or_comment(data, cuts[0] + 1):
                outcome = SKIPPED
            elif FEWEST_COLUMNS <= columns <= MOST_COLUMNS:
                for missing in range(columns + 1, MOST_COLUMNS + 1):
                    cuts[missing] = at
                outcome = _scan_row(data, cuts, subjects, supports, scope, aspects, rows, tally)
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


@inlined
def _scan_row(
    data: Bytes,
    cuts: Numbers,
    subjects: Records,
    supports: Records,
    scope: Bytes,
    aspects: Bytes,
    rows: NDArray[np.int32],
    tally: Numbers,
) -> int:
    start, taxa_end = _column(data, cuts, TAXON)
    taxon_end = _find(data, start, taxa_end, PIPE, PIPE)
    taxon = _taxon(data, start, taxon_end)
    if taxon < 0:
        return BAD_TAXON
    verdict = scope[taxon] if taxon < len(scope) else UNKNOWN
    if verdict == OUTSIDE:
        return OUT_OF_SCOPE
    term = _term(data, cuts)
    if term < 0:
        return BAD_TERM
    start, stop = _column(data, cuts, EVIDENCE)
    if not _is_code(data, start, stop):
        return BAD_EVIDENCE
    day = 0 if _starts_with(data, start, stop, _IEA) else _date(data, cuts)
    if day < 0:
        return BAD_DATE

    db_start, db_stop = _column(data, cuts, DB)
    start, id_end = _column(data, cuts, ID)
    is_uniprot = _starts_with(data, db_start, db_stop, _UNIPROT)
    # Old files put an isoform, as in P12345-2, in the accession's column.
    stop = _find(data, start, id_end, DASH, COLON) if is_uniprot else id_end
    if start >= stop or db_start >= db_stop:
        return BAD_ID
    first = end = free_space(subjects)
    if not is_uniprot:
        end = append(subjects, end, data, db_start, db_stop)
        subjects.text[end - 1] = COLON
    end = append(subjects, end, data, start, stop)
    if is_uniprot:
        for at in range(first, end):
            subjects.text[at] -= _LOWER_CASE * (97 <= subjects.text[at] <= 122)
    for column in (SYMBOL, NAME, OBJECT_TYPE):
        field_start, field_stop = _column(data, cuts, column)
        end = append(subjects, end, data, field_start, field_stop)
    subject = intern(subjects, end)

    end = append(supports, free_space(supports), data, cuts[QUALIFIER] + 1, cuts[TERM])
    end = append(supports, end, data, cuts[REFERENCE] + 1, cuts[ASPECT])
    end = append(supports, end, data, taxon_end + 1, taxa_end)
    for column in (ASSIGNED_BY, EXTENSION, ISOFORM):
        end = append(supports, end, data, cuts[column] + 1, cuts[column + 1])
    end = append(supports, end, data, start if stop < id_end else id_end, id_end)
    support = intern(supports, end)

    start, stop = _column(data, cuts, ASPECT)
    aspects[term] = max(aspects[term], data[start] & ~_LOWER_CASE if start < stop else 0, 1)
    n = tally[ROWS]
    rows[n, 0], rows[n, 1], rows[n, 2], rows[n, 3], rows[n, 4] = subject, term, support, taxon, day
    tally[ROWS] += 1
    tally[UNKNOWN_TAXA] += verdict == UNKNOWN
    return KEPT


@inlined
def _is_blank_or_comment(data: Bytes, at: int) -> bool:
    while data[at] == SPACE or data[at] == TAB or data[at] == QUOTE:
        at += 1
    return data[at] == LINE_FEED or data[at] == BANG or data[at] == HASH


@inlined
def _column(data: Bytes, cuts: Numbers, column: int) -> tuple[int, int]:
    """A column's bounds, without spaces around it or the quotes of a spreadsheet."""
    start, stop = cuts[column] + 1, cuts[column + 1]
    while start < stop and data[start] == SPACE:
        start += 1
    while start < stop and data[stop - 1] == SPACE:
        stop -= 1
    if data[start] == QUOTE and stop - start > 1 and data[stop - 1] == QUOTE:
        return start + 1, stop - 1
    return start, stop


@inlined
def _find(data: Bytes, start: int, stop: int, either: int, other: int) -> int:
    while start < stop and data[start] != either and data[start] != other:
        start += 1
    return start


@inlined
def _starts_with(data: Bytes, start: int, stop: int, lower_case_word: Bytes) -> bool:
    if stop - start < len(lower_case_word):
        return False
    matches = True
    for at in range(len(lower_case_word)):
        matches &= data[start + at] | _LOWER_CASE == lower_case_word[at]
    return matches


@inlined
def _number(data: Bytes, start: int, stop: int) -> int:
    """The value of one to nine digits, or -1."""
    value, valid = 0, 0 < stop - start <= 9
    for at in range(start, stop):
        valid &= ZERO <= data[at] <= NINE
        value = value * 10 + np.int64(data[at]) - ZERO
    return int(value) if valid else -1


@inlined
def _taxon(data: Bytes, start: int, stop: int) -> int:
    if start >= stop:
        return 0
    colon = _find(data, start, stop, COLON, COLON)
    return _number(data, colon + 1 if colon < stop else start, stop)


@inlined
def _term(data: Bytes, cuts: Numbers) -> int:
    start, stop = _column(data, cuts, TERM)
    if stop - start == 10 and _starts_with(data, start, stop, _GO) and data[start + 2] == COLON:
        return _number(data, start + 3, stop)
    return -1


@inlined
def _is_code(data: Bytes, start: int, stop: int) -> bool:
    valid = 2 <= stop - start <= 4
    for at in range(start, stop):
        valid &= 97 <= data[at] | _LOWER_CASE <= 122
    return valid


@inlined
def _date(data: Bytes, cuts: Numbers) -> int:
    """YYYYMMDD as a number, from that spelling or YYYY-MM-DD; 0 if empty; -1 otherwise."""
    start, stop = _column(data, cuts, DATE)
    if start >= stop:
        return 0
    if stop - start == 8:
        return _number(data, start, stop)
    year = _number(data, start, start + 4)
    month, day = _number(data, start + 5, start + 7), _number(data, start + 8, start + 10)
    if stop - start < 10 or data[start + 4] > NINE or min(year, month, day) < 0:
        return -1
    return year * 10_000 + month * 100 + day
