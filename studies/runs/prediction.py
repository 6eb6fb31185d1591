"""Turn a run's scores into a list of terms that a biologist can act on."""

import logging
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from xopen import xopen

from ... import etl, models
from ...common.errors import InputError, listing, suggest
from ...queries import sql_text
from ...warehouse import Pin, Warehouse
from ...warehouse.exports.tables import replacing
from .run import Run, Scores

log = logging.getLogger("phylovault")

DEFAULT_PRECISION = 0.5

Mask = NDArray[np.bool_]
Block = tuple[NDArray[np.object_], Scores, Mask]  # group ids, their scores, their known labels


@dataclass(frozen=True)
class Wanted:
    """Which predictions to list.

    By default: the most specific new terms with an estimated precision of 0.5, and for a group
    that has none, its best new term. `all_terms` adds ancestors and known labels, and has no
    cut-off of its own. Named `terms` are likewise listed for every group.
    """

    terms: Sequence[str] = ()
    min_precision: float | None = None
    min_score: float | None = None
    top: int | None = None
    all_terms: bool = False

    def __post_init__(self) -> None:
        for name in ("min_precision", "min_score"):
            if not 0 <= (getattr(self, name) or 0) <= 1:
                raise InputError(f"--{name.replace('_', '-')} is a share, from 0 to 1.")
        if self.top is not None and self.top < 1:
            raise InputError("--top starts at 1.")


def predict(
    warehouse: Warehouse,
    run: str | Run,
    *,
    groups: Sequence[str] = (),
    profiles: Path | str | None = None,
    terms: Sequence[str] = (),
    min_precision: float | None = None,
    min_score: float | None = None,
    top: int | None = None,
    all_terms: bool = False,
) -> pd.DataFrame:
    """Predictions, best first, for the snapshot's groups or for a file of new `profiles`."""
    wanted = Wanted(terms, min_precision, min_score, top, all_terms)
    run = Run.read(warehouse, run)
    if profiles and groups:
        raise InputError("--group chooses among the snapshot's groups, not those of --profiles.")
    blocks = _new_profiles(run, Path(profiles)) if profiles else _own_groups(run, groups)
    found = rank_terms(run, wanted, blocks)
    if found.empty and min_precision:
        log.warning(
            "no prediction has a precision of %s; try a lower --min-precision", min_precision
        )
    if run.snapshot.simulated:
        log.warning("these predictions come from simulated data")
    return found


def rank_terms(
    run: Run, wanted: Wanted | None = None, blocks: Iterator[Block] | None = None
) -> pd.DataFrame:
    wanted = wanted or Wanted()
    pieces = []
    for ids, scores, known in blocks or _own_groups(run, ()):
        precisions = run.calibrator(scores)
        rows, columns = np.nonzero(_chosen(run, wanted, scores, precisions, known))
        order = np.lexsort((-scores[rows, columns], rows))
        rows, columns = rows[order], columns[order]
        ranks = np.arange(len(rows)) - np.searchsorted(rows, rows) + 1
        kept = ranks <= (wanted.top or len(rows))
        cells = rows[kept], columns[kept]
        piece = run.snapshot.terms[["term", "name", "aspect"]].take(cells[1]).reset_index(drop=True)
        piece.insert(0, "group_id", pd.Index(ids, dtype="str").take(cells[0]))
        measures = {"score": scores[cells], "precision": precisions[cells], "known": known[cells]}
        pieces.append(piece.assign(**measures, rank=ranks[kept]))
    found = pd.concat(pieces, ignore_index=True)
    return found.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def _chosen(run: Run, wanted: Wanted, scores: Scores, precisions: Scores, known: Mask) -> Mask:
    passing = (scores >= (wanted.min_score or 0)) & (precisions >= (wanted.min_precision or 0))
    if wanted.terms:
        return passing & np.isin(np.arange(scores.shape[1]), run.columns_of(list(wanted.terms)))
    if wanted.all_terms:
        return passing
    new = passing & ~known & (scores > 0)
    if wanted.min_precision is None and wanted.min_score is None:
        best = np.max(scores, axis=1, where=new, initial=0, keepdims=True)
        new &= (precisions >= DEFAULT_PRECISION) | (scores == best)
    return models.most_specific(new, run.snapshot.edges)


def _own_groups(run: Run, groups: Sequence[str]) -> Iterator[Block]:
    ids = run.snapshot.groups["group_id"].to_numpy()
    for rows in run.blocks(run.rows_of(list(groups)) if groups else np.arange(len(ids))):
        yield ids[rows], run.scores(rows), run.snapshot.labels[rows].toarray()


def _new_profiles(run: Run, path: Path) -> Iterator[Block]:
    """Any file that `load groups` reads will do, since it passes through a scratch warehouse."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Warehouse(Path(folder, "profiles.duckdb"), threads=run.threads)
        level = log.level
        log.setLevel(logging.ERROR)  # What a load says of accessions has no bearing here.
        try:
            etl.load_groups(scratch, path, date="2000-01-01")
        finally:
            log.setLevel(level)
        with scratch.read() as session:
            ids = session.sql("select group_id from groups order by all")["group_id"].to_numpy()
            genomes = session.sql("select genome from genomes order by all")["genome"].tolist()
            presence = session.sql("select group_id, genome from profiles")
    needed = pd.Index(run.snapshot.genomes["genome"])
    if missing := sorted(map(str, set(needed) - set(genomes))):
        others = sorted(set(genomes) - set(needed))
        hint = f" For {missing[0]}: {suggest(missing[0], others)}" if others else ""
        raise InputError(
            f"{path} lacks {len(missing):,} of the run's {len(needed):,} genomes: "
            f"{listing(missing)}. Absent is not the same as unknown, so add them, or train on "
            f"the genomes that you have.{hint}"
        )
    rows = pd.Index(ids).get_indexer(pd.Index(presence["group_id"]))
    columns = needed.get_indexer(pd.Index(presence["genome"]))
    X = np.zeros((len(ids), len(needed)), np.uint8)
    X[rows[columns >= 0], columns[columns >= 0]] = 1
    for block in run.blocks(np.arange(len(ids))):
        scores = run.model.predict_proba(X[block])
        yield ids[block], scores, np.zeros(scores.shape, bool)


def write_predicted_gaf(
    warehouse: Warehouse, run: str | Run, predictions: pd.DataFrame, path: Path | str
) -> int:
    """Write the new terms of `predictions` for each group's member proteins. Returns the rows."""
    run = Run.read(warehouse, run)
    day = run.info["created_at"].date()
    with warehouse.read() as session, replacing(Path(path)) as draft:
        session.pin(Pin(groups_as_of=run.require_release(session, "groups")))
        session.db.register("predicted", predictions[~predictions["known"]])
        lines = session.db.execute(sql_text("runs/predicted_gaf"), {"run": run.name, "day": day})
        count = without_taxon = 0
        with xopen(draft, "wt", threads=0, encoding="utf-8", newline="\n") as file:
            origin = "simulated data" if run.snapshot.simulated else "phylogenetic profiles"
            file.write(f"!gaf-version: 2.2\n!generated-by: phylovault\n!date-generated: {day}\n")
            file.write(f"!Predicted from {origin}, and not reviewed by a curator.\n")
            while batch := lines.fetchmany(10_000):
                count += len(batch)
                without_taxon += sum("\ttaxon:1\t" in line for (line,) in batch)
                file.writelines(f"{line}\n" for (line,) in batch)
        if not count and session.sql("from group_members limit 1").empty:
            raise InputError("these groups name no member proteins, so there is no GAF to write.")
    if without_taxon:
        log.warning(
            "%d rows have taxon:1, as their genome has no taxon; `load groups` takes --genomes",
            without_taxon,
        )
    return count
