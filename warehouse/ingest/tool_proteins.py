"""Join the proteins of annotation tools to the members of groups, whichever were loaded first."""

import logging
from datetime import date
from typing import NamedTuple

from ...common.errors import listing
from ..storage.session import Session
from ..storage.sources import ANNOTATIONS
from .intervals import Span

log = logging.getLogger("phylovault")

_FEW = 0.5


def join_members(span: Span, *, dropped: bool = False) -> None:
    """Join them all anew after a change to `span`, so that only what is loaded decides."""
    session = span.session
    releases = (
        []
        if span.source not in ("groups", ANNOTATIONS)
        else span.run("tool_proteins/releases", dropped=dropped).fetchall()
    )
    if releases:
        session.run("tool_proteins/stage")
    for release, is_in_force in releases:
        session.run("tool_proteins/join", release=release)
        if is_in_force and not dropped:
            _tell_share(session, release, span.line, span.date if span.line else date.max)


class _File(NamedTuple):
    """The proteins of one prefix, as `tool_proteins/share` counts them."""

    prefix: str
    proteins: int
    joined: int
    other_ids: list[str]
    ambiguous: int


def _tell_share(session: Session, release: date, line: str | None, day: date) -> None:
    rows = session.rows("tool_proteins/share", release=release, line=line, day=day)
    if not (files := sorted(map(_File._make, rows), key=lambda file: file.joined / file.proteins)):
        return
    proteins, joined = sum(file.proteins for file in files), sum(file.joined for file in files)
    share = f"{joined:,} of {proteins:,} annotated proteins ({joined / proteins:.1%}) join a group"
    poor = [file.prefix for file in files if file.joined < _FEW * file.proteins]
    if not poor:
        log.info("%s", share)
        return
    worst = files[0]
    members = dict(session.rows("tool_proteins/members", release=release, prefix=worst.prefix))
    if not members:
        cause = "The groups name no members. Give them with `load groups --members`."
    elif worst.ambiguous > worst.joined:
        cause = (
            f"Several genomes have the ids of {worst.prefix}, and none is named so. Name each file "
            f"after its genome, such as {listing(members)}, or give --genome."
        )
    else:
        cause = (
            f"The ids of {worst.prefix} are like {listing(worst.other_ids)}, and the members' like "
            f"{listing(f'{member} ({genome})' for genome, member in members.items())}."
        )
    log.warning(
        "%s%s. %s", share, f", but few of {listing(poor)}" * (len(poor) < len(files)), cause
    )
