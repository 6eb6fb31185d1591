"""Predictions as a GAF."""

import logging
from pathlib import Path

import pandas as pd
from xopen import xopen

from ...common.errors import InputError
from ...warehouse import Pin, Warehouse
from ...warehouse.exports.tables import replacing
from .labels import Sources
from .lookup import find_genome
from .run import Run

log = logging.getLogger("phylovault")


def write_predicted_gaf(
    warehouse: Warehouse,
    run: str | Run,
    predictions: pd.DataFrame,
    path: Path | str,
    *,
    genome: str | None = None,
) -> int:
    """Write new terms as IEA annotations of each group's member proteins, and count the rows.

    Args:
        run: The run that made the predictions, or its name.
        predictions: What `predict` gave, or some of its rows.
        path: The GAF to write; compressed if its name says so.
        genome: Write only for the members in this genome.
    """
    run = Run.read(warehouse, run)
    day = run.info["created_at"].date()
    with warehouse.read() as session, replacing(Path(path)) as draft:
        sources = Sources.read(session, run.info["snapshot"])
        sources.require(session, "groups")
        session.pin(Pin(groups_as_of=sources.date_of("groups")))
        if genome:
            genomes = session.rows("predictions/genomes", snapshot=sources.snapshot)
            genome = genomes[find_genome(session, sources, genome)][0]
        session.db.register("predicted", predictions[~predictions["known"]])
        lines = session.run("runs/predicted_gaf", run=run.name, day=day, genome=genome)
        count = without_taxon = 0
        with xopen(draft, "wt", threads=0, encoding="utf-8", newline="\n") as file:
            origin = "simulated data" if run.info["simulated"] else "phylogenetic profiles"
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
