"""The main job, end to end, on real data about *E. coli*."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from .. import etl, studies
from ..reports import write_report
from ..warehouse import Warehouse
from .folder import EXTRACT, REPORT, SNAPSHOT, make_room

GENE = "motA"
CITATIONS = (
    "Annotations by EcoCyc, UniProt-GOA and the GO Consortium, under CC BY 4.0.",
    "eggNOG's families and profiles, as published by Vidulin, Šmuc and Supek (2016), under the MIT "
    "licence. Their E. coli genes are from the Systems Biology Research Group (MIT), and their "
    "names and the taxonomy from NCBI.",
    "Zhu Q et al. (2019). Phylogenomics of 10,575 genomes reveals evolutionary proximity between "
    "domains Bacteria and Archaea. Nature Communications 10: 5477. The species tree.",
)


def run_demo(warehouse: Warehouse, folder: Path) -> Iterator[str]:
    """Yields each finding as it is made, and writes a report in `folder`."""
    make_room(warehouse, simulated=False)
    data = folder / "demo-data"
    shutil.unpack_archive(EXTRACT, data, filter="data")
    shutil.copy(EXTRACT.with_name("CREDITS.md"), data)
    yield "Real data: four releases of E. coli's GO annotations, and eggNOG's gene families.\n"
    with _without_messages():
        _load(warehouse, data)
        yield from _changes(warehouse)
        yield from _predictions(warehouse)
        partners = studies.links(warehouse, [GENE], top=8)
        yield f"\nGained and lost together with {GENE}, of the flagellar motor:"
        yield f"  {', '.join(partners['partner_name'])}"
        title = "E. coli K-12, 2017 to 2021"
        write_report(warehouse, folder / REPORT, title=title, credits=CITATIONS)


def _load(warehouse: Warehouse, data: Path) -> None:
    etl.load_taxonomy(warehouse, data / "taxonomy", date="2013-07-01")
    for path in sorted(data.glob("go-*.obo")):
        etl.load_go(warehouse, path)
    for path in sorted(data.glob("ecocyc-*.gaf")):
        etl.load_goa(warehouse, path, date=path.stem.removeprefix("ecocyc-"))
    etl.load_groups(
        warehouse,
        data / "profiles.tsv",
        date="2014-01-01",
        genomes=data / "genomes.tsv",
        members=[data / "members.tsv"],
        names=data / "names.tsv",
        tree=data / "species-tree.nwk",
    )


def _changes(warehouse: Warehouse) -> Iterator[str]:
    terms = warehouse.diff(2020, 2021, terms=True).sort_values(["all_causes", "proteins"])
    gained, lost = (terms[terms["change"] == change] for change in ("gained", "lost"))
    yield (
        f"From 2020 to 2021, proteins gained {gained['proteins'].sum():,} GO terms and lost "
        f"{lost['proteins'].sum():,}. Most lost, and mainly why:"
    )
    most = lost[::-1].drop_duplicates("term")[:3]
    yield from _aligned(most["name"], most["all_causes"].map("{} proteins".format), most["cause"])


def _predictions(warehouse: Warehouse) -> Iterator[str]:
    studies.create_snapshot(warehouse, SNAPSHOT, min_groups=10)
    run = studies.train(warehouse, SNAPSHOT, trees=100)
    found = studies.predict(warehouse, run, unlabelled=True).dropna(subset="group_name")
    genomes = run.info["n_genomes"]
    yield f"\nPredicted from {genomes:,} genomes, for families that have no term yet:"
    best = found.drop_duplicates("term").drop_duplicates("group_id")[:4]
    precisions = best["precision"].map("precision {:.2f}".format)
    yield from _aligned(best["group_name"], best["name"], precisions)


def _aligned(*columns: pd.Series) -> Iterator[str]:
    table = pd.concat(columns, axis=1)
    padded = table.apply(lambda column: column.str.ljust(column.str.len().max()))
    return (f"  {'  '.join(row)}".rstrip() for row in padded.to_numpy())


@contextmanager
def _without_messages() -> Iterator[None]:
    """The loads' counts and notices would bury the findings. The report has them."""
    log = logging.getLogger("phylovault")
    log.addFilter(drop := lambda _: False)
    try:
        yield
    finally:
        log.removeFilter(drop)
