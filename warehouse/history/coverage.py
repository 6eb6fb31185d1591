"""What each release covers."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pyarrow as pa

from ...common.errors import InputError, WarehouseError, listing, suggest
from ..storage.file import WarehouseFile
from ..storage.session import Pin, Session, choice
from .cache import caching
from .votes import suggest_other_vote

log = logging.getLogger("phylovault")

SPLITS = ("aspect", "evidence_class", "iea_source", "clade", "genome", "line")
_DOMAIN = ["domain", "superkingdom"]  # NCBI renamed this rank in 2025.


def coverage(
    warehouse: WarehouseFile, pin: Pin, by: str | None, clade: int | str | None, rank: str | None
) -> pa.Table:
    split = _split(by or ("clade" if rank else ""))
    if rank and split != "clade":
        raise InputError("--rank goes with --by clade.")
    by_taxon = clade is not None or split == "clade"
    with caching(warehouse, pin) as cache:
        session = cache.session
        root = None if clade is None else session.taxon(clade)
        ranks = _ranks(session, rank or "phylum") if split == "clade" else []
        session.run("coverage/prepare", split=split, by_taxon=by_taxon, clade=root, ranks=ranks)
        count = partial(
            cache.by_release,
            "Counting coverage",
            ("coverage", split, root, ranks),
            partial(_count, session, split, everywhere=not by_taxon and split != "genome"),
            also=[session.day] if by_taxon else [],
        )
        lines = [line for (line,) in session.rows("history/lines", until=session.day)]
        if split == "line" and lines:
            table = pa.concat_tables(_alone(session, pin, line, count) for line in lines)
        else:
            table = count()
            if len(lines) > 1:
                log.info("These counts merge %s. `--by line` sets them apart.", listing(lines))
    passed, members, groups = (
        sum(table[name].to_pylist()) for name in ("groups_annotated", "members_annotated", "groups")
    )
    if 20 * passed < min(members, groups):
        suggest_other_vote(pin.vote)
    return table.rename_columns({"slice": split}) if split else table.drop_columns("slice")


def _alone(session: Session, pin: Pin, line: str, count: Callable[[], pa.Table]) -> pa.Table:
    session.pin(replace(pin, line=[line]))
    return count()


def _count(session: Session, split: str, everywhere: bool) -> pa.Table:
    session.run("warehouse/joins_as_written")
    parts = [(None, None)]
    if split == "aspect":
        parts = [(aspect, None) for aspect in "CFP"]
    elif split in ("evidence_class", "iea_source"):
        parts = [(None, kind) for (kind,) in session.rows("coverage/kinds")]
    counts = [
        session.arrow("coverage/count", split=split, everywhere=everywhere, aspect=a, kind=kind)
        for a, kind in parts or [(None, None)]
    ]
    return pa.concat_tables(counts).slice(0, None if parts else 0)


def _split(by: str) -> str:
    name = by.strip().lower().replace("-", "_").replace(" ", "_")
    return name and choice("split", "evidence_class" if name == "evidence" else name, SPLITS)


def _ranks(session: Session, rank: str) -> list[str]:
    known = [name for (name,) in session.rows("coverage/ranks")]
    if not known:
        raise WarehouseError("splitting by clade needs a taxonomy. Run `load taxonomy`.")
    ranks = _DOMAIN if rank.lower() in _DOMAIN else [rank.lower()]
    if not set(ranks) & set(known):
        raise InputError(f"the taxonomy has no rank {rank!r}. {suggest(rank, known)}")
    return ranks
