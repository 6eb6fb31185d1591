"""Which line a release belongs to. A release withdraws the facts of its own line only."""

import logging
import re
import shlex
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ...common.errors import InputError
from ...common.organisms import organism_of
from ...queries import sql_text
from ..storage.session import Session
from ..storage.sources import ANNOTATIONS
from .scope import OtherScopeError, Scope, other_scope

log = logging.getLogger("phylovault")

MOST = 0.8
HARDLY_ANY = 0.05


class Request(NamedTuple):
    """What a load was asked for."""

    source: str
    date: date
    files: Sequence[Path]
    line: str | None
    origin: str | None


class Neighbour(NamedTuple):
    """A line's last release up to the date of a load, or else its first."""

    line: str
    date: date
    scope: int | None


class Overlap(NamedTuple):
    """How a file relates to a line. If it neither continues it nor is apart, that is unclear."""

    continues: bool
    is_apart: bool
    shared: str


Shares = dict[str, float]
Compare = Callable[[Neighbour], Overlap]


def line_name(session: Session, text: str) -> str:
    """The line that has this name in any letter case, or else the name for a new one."""
    if not re.fullmatch(r"\w[\w.+-]{0,63}", name := text.strip()):
        raise InputError(
            f"{text!r} cannot name a line. Use up to 64 letters, digits, dots and hyphens."
        )
    return next((line for line in session.lines() if line.lower() == name.lower()), name)


def choose(
    session: Session, request: Request, scope: Scope, compare: Compare, usual_name: str
) -> str:
    """The one line that a file continues, or a new one if it is apart from all. Else refuses."""
    neighbours = session.rows(
        "lines/neighbours", source=request.source, release=request.date, origin=request.origin
    )
    overlaps = {each: compare(each) for each in map(Neighbour._make, neighbours)}
    related = [each for each, overlap in overlaps.items() if not overlap.is_apart]
    continued = [each for each in related if overlaps[each].continues and each.scope == scope.taxon]
    if len(continued) == 1:
        return continued[0].line
    if scope.is_guess and not continued:
        raise OtherScopeError(scope.taxon)
    taken = [line.lower() for line in session.lines()]
    numbered = (usual_name if n == 1 else f"{usual_name}-{n}" for n in count(1))
    new = next(name for name in numbered if name not in taken)
    if not related:
        if overlaps:
            log.warning("%s continues no line, so it starts the line %s", _subject(request), new)
        return new
    if scope.taxon and all(each.scope != scope.taxon for each in related):
        raise other_scope(related[0].line, related[0].scope, scope.taxon)
    command = _command(request)
    raise InputError(
        "\n".join(
            [
                f"it is unclear which line {_subject(request)} belongs to. Nothing was loaded.",
                *(
                    f"To continue the line {each.line}, withdrawing all that this release lacks "
                    f"({overlaps[each].shared}):\n  {command} --line {each.line}"
                    for each in continued or related
                ),
                f"To keep it beside what is loaded:\n  {command} --line {new}",
            ]
        )
    )


def _subject(request: Request) -> str:
    return request.files[0].name if len(request.files) == 1 else "this release"


def _command(request: Request) -> str:
    files = shlex.join(map(str, request.files)) if len(request.files) <= 3 else "FILE..."
    kind = "annotations" if request.origin else request.source
    return f"phylovault load {kind} {files} --date {request.date}"


def organisms(session: Session, rows_by_taxon: Mapping[int, float]) -> Shares:
    """Each organism's share of some rows. An organism may have had several taxon ids."""
    current = dict(session.rows("lines/merged_taxa", taxa=list(rows_by_taxon)))
    shares: Shares = defaultdict(float)
    total = sum(rows_by_taxon.values())
    for taxon, rows in rows_by_taxon.items():
        taxon = current.get(taxon, taxon)
        shares[organism_of(taxon) or f"taxon-{taxon}"] += rows / total
    return shares


def name_for(shares: Shares) -> str:
    """The usual name of a line: its one organism, if it has one."""
    return next((name for name, share in shares.items() if share >= MOST), ANNOTATIONS)


def usual_line(session: Session, name: str) -> str:
    """The line of published annotations whose content has this usual name, or else that name."""
    found = session.rows("lines/neighbours", source=ANNOTATIONS, release=date.max, origin=None)
    held = [line for line, day, _ in found if name_for(_organisms_of(session, line, day)) == name]
    return name if name in held or not held else held[0]


def _organisms_of(session: Session, line: str, day: date) -> Shares:
    return organisms(session, dict(session.rows("lines/taxa", line=line, release=day)))


def compare_annotations(
    session: Session, request: Request, ours: Shares, n_proteins: int, other: Neighbour
) -> Overlap:
    """By the organisms, or else by the proteins, of which `sampled_proteins` has a sample."""
    theirs = _organisms_of(session, other.line, other.date)
    common = ours.keys() & theirs.keys()
    of_file, of_line = (sum(shares[name] for name in common) for shares in (ours, theirs))
    if min(of_file, of_line) < MOST:
        [(share, n_theirs)] = session.rows(
            "lines/shared_proteins",
            line=other.line,
            release=other.date,
            any_database=request.origin is None,
        )
        of_file = max(of_file, share)
        of_line = max(of_line, min(share * n_proteins / max(n_theirs, 1), 1))
    is_later = request.date >= other.date
    kept, known = (of_line, of_file) if is_later else (of_file, of_line)
    # A clade gains organisms over the years. One organism does not become a clade.
    earlier = theirs if is_later else ours
    return Overlap(
        continues=kept >= MOST and (known >= 0.5 or name_for(earlier) == ANNOTATIONS),
        is_apart=max(of_file, of_line) < HARDLY_ANY,
        shared=f"it has the organisms or proteins of {of_line:.0%} of the release of {other.date}",
    )


def compare_group_terms(
    session: Session, request: Request, staged: str, other: Neighbour
) -> Overlap:
    """By the pairs of group and term, which the query `staged` gives. Few in common is unclear."""
    [(same_groups, ours, theirs, common)] = session.execute(
        sql_text("lines/shared_pairs").format(staged=staged),
        line=other.line,
        release=other.date,
        day=request.date,
    ).fetchall()
    earlier, later = (theirs, ours) if request.date >= other.date else (ours, theirs)
    return Overlap(
        # Terms for another release of groups hide nothing.
        continues=not same_groups or (common >= earlier / 2 and common >= later / 5),
        is_apart=False,
        shared=f"it has {common:,} of the {theirs:,} pairs of the release of {other.date}",
    )
