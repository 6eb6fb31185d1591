"""What each release covers."""

from functools import partial
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from ...common.errors import InputError, WarehouseError, suggest
from ..storage.file import WarehouseFile
from ..storage.session import Pin, Session, choice
from .answers import answering
from .coverage_batches import count_days
from .votes import suggest_other_vote

if TYPE_CHECKING:
    import pandas as pd

SPLITS = ("aspect", "evidence_class", "iea_source", "clade", "genome")
_DOMAIN = ["domain", "superkingdom"]  # NCBI renamed this rank in 2025.


def coverage(
    warehouse: WarehouseFile,
    by: str | None = None,
    *,
    clade: int | str | None = None,
    rank: str | None = None,
    **options: Any,
) -> "pd.DataFrame":
    """One row per release, and per value of `by`: what is annotated, and out of how many.

    `clade` counts one clade only. `rank` is the one at which `by="clade"` splits (phylum).
    `options` are the fields of `Pin`; `go_as_of` and `groups_as_of` hold a source fixed.
    """
    table = coverage_table(warehouse, Pin(**options), by, clade, rank)
    return table.to_pandas(date_as_object=False)


def coverage_table(
    warehouse: WarehouseFile, pin: Pin, by: str | None, clade: int | str | None, rank: str | None
) -> pa.Table:
    split = _split(by or ("clade" if rank else ""))
    if rank and split != "clade":
        raise InputError("--rank goes with --by clade.")
    by_taxon = clade is not None or split == "clade"
    with answering(warehouse, pin) as answers:
        session = answers.session
        root = None if clade is None else session.taxon(clade)
        ranks = _ranks(session, rank or "phylum") if split == "clade" else []
        everywhere = not by_taxon and split != "genome"
        session.set(split=split, clade=root, ranks=ranks, taxonomy_day=session.day)
        session.set(by_taxon=by_taxon, everywhere=everywhere, part="")
        by_evidence = split in ("evidence_class", "iea_source")
        session.set(by_evidence=by_evidence, by_part=by_evidence or split == "aspect")
        question = ("coverage", split, root, ranks)
        also = [session.day] if by_taxon else []
        count = partial(count_days, session)
        table = answers.by_release("Counting coverage", question, count, also)
    passed, members, groups = (
        sum(table[name].to_pylist()) for name in ("groups_annotated", "members_annotated", "groups")
    )
    if 20 * passed < min(members, groups):
        suggest_other_vote(pin.vote)
    return table.rename_columns({"slice": split}) if split else table.drop_columns("slice")


def _split(by: str) -> str:
    name = by.strip().lower().replace("-", "_").replace(" ", "_")
    return name and choice("split", "evidence_class" if name == "evidence" else name, SPLITS)


def _ranks(session: Session, rank: str) -> list[str]:
    known = [name for (name,) in session.rows("history/ranks")]
    if not known:
        raise WarehouseError("splitting by clade needs a taxonomy. Run `load taxonomy`.")
    ranks = _DOMAIN if rank.lower() in _DOMAIN else [rank.lower()]
    if not set(ranks) & set(known):
        raise InputError(f"the taxonomy has no rank {rank!r}. {suggest(rank, known)}")
    return ranks
