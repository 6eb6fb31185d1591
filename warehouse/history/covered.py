"""What each release covers, and which terms it has enough groups to train."""

import logging
from collections.abc import Sequence
from functools import cache
from typing import Any

import pandas as pd
import pyarrow as pa

from ...queries.errors import InputError, WarehouseError, suggest
from ..session import Pin, Session, choice
from ..vault import Warehouse
from .answers import Answers, answering
from .lookup import label_term, require_groups

log = logging.getLogger("phylovault")

SPLITS = ("aspect", "evidence_class", "iea_source", "clade", "genome")
_DOMAIN = ["domain", "superkingdom"]  # NCBI renamed this rank in 2025.


def coverage(
    warehouse: Warehouse,
    by: str | None = None,
    *,
    clade: int | str | None = None,
    rank: str | None = None,
    **options: Any,
) -> pd.DataFrame:
    """One row per release, and per value of `by`: what is annotated, and out of how many.

    `clade` counts one clade only. `rank` is the one at which `by="clade"` splits (phylum).
    `options` are the fields of `Pin`; `go_as_of` and `groups_as_of` hold a source fixed.
    """
    split = _split(by or ("clade" if rank else ""))
    if rank and split != "clade":
        raise InputError("--rank goes with --by clade.")
    by_taxon = clade is not None or split == "clade"
    with answering(warehouse, Pin(**options)) as answers:
        session = answers.session
        root = None if clade is None else session.taxon(clade)
        ranks = _ranks(session, rank or "phylum") if split == "clade" else []
        everywhere = not by_taxon and split != "genome"
        session.set(split=split, clade=root, ranks=ranks, taxonomy_day=session.day)
        session.set(by_taxon=by_taxon, everywhere=everywhere, part="")
        session.set(by_evidence=split in ("evidence_class", "iea_source"))

        @cache
        def prepare() -> None:
            session.run("history/coverage_places" if by_taxon else "history/coverage_no_places")
            session.run("history/coverage_views")
            session.run("warehouse/joins_as_written")

        def count() -> pa.Table:
            prepare()
            session.run("history/coverage_stage")
            parts = [part for (part,) in session.rows("history/coverage_parts")]
            tables = []
            for part in parts or [""]:
                session.set(part=part)
                tables.append(session.arrow("history/coverage"))
            return pa.concat_tables(tables).slice(0, None if parts else 0)

        question = ("coverage", split, root, ranks)
        also = [session.day] if by_taxon else []
        table = answers.by_release("Counting coverage", question, count, also)
    frame = table.to_pandas(date_as_object=False)
    if 20 * frame["groups_annotated"].sum() < min(frame[["members_annotated", "groups"]].sum()):
        _suggest_other_vote(options)
    return frame.rename(columns={"slice": split}) if split else frame.drop(columns="slice")


def _suggest_other_vote(options: dict[str, Any]) -> None:
    if Pin(**options).vote.lower() == "members":
        log.warning("few groups pass the vote; if few members are annotated, try --vote annotated")


def _checked_for_votes(found: pd.DataFrame, options: dict[str, Any]) -> pd.DataFrame:
    if found.empty or ("groups" in found and not found["groups"].any()):
        _suggest_other_vote(options)
    return found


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


def term_counts(
    warehouse: Warehouse, terms: str | Sequence[str] = (), **options: Any
) -> pd.DataFrame:
    """One row per release and term: the groups that have it. `terms` are ids or names."""
    with answering(warehouse, Pin(**options)) as answers:
        asked = [terms] if isinstance(terms, str) else terms
        _count_groups(answers, sorted({label_term(answers.session, term) for term in asked}))
        return _checked_for_votes(answers.session.frame("history/term_counts"), options)


def trainable(
    warehouse: Warehouse, *, min_groups: int = 50, just_short: int | None = None, **options: Any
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


def term_groups(warehouse: Warehouse, term: str, **options: Any) -> pd.DataFrame:
    """One row per group that has a term. It reads only the annotations that bear on the term."""
    with warehouse.read(Pin(**options)) as session:
        require_groups(session)
        session.set(labels=[label_term(session, term)])
        session.run("history/only_labels")
        session.run("history/only_rows_on_labels")
        return _checked_for_votes(session.frame("history/term_groups"), options)


def _count_groups(answers: Answers, labels: list[int]) -> None:
    """Fill `counts` for these terms, or for all."""
    session = answers.session
    require_groups(session)
    session.set(labels=labels)
    session.run("history/only_labels" if labels else "warehouse/joins_as_written")

    def count() -> pa.Table:
        if labels:
            session.run("history/only_rows_on_labels")
        return session.arrow("history/count_groups")

    counts = answers.by_release("Counting each term's groups", ("term groups", labels), count)
    session.db.register("counts", counts)
