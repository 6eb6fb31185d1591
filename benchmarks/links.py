"""The section for `links`. CORGIAS is the peer, where $CORGIAS names its program."""

import os
from contextlib import chdir
from functools import partial
from pathlib import Path

from .inputs import Inputs
from .measure import Cost, call, cli, command, median, show, show_cells

FAMILIES = 3000


def links(inputs: Inputs) -> None:
    """Links"""
    files = inputs.data / "eggnog-2013"
    tree = ("--tree", files / "species-tree.nwk.gz")

    def loaded(name: str, profiles: Path, *options: object) -> Path:
        options = ("--date", "2014-01-01", "--genomes", files / "genomes.tsv", *options)
        return inputs.kept(name, lambda db: cli(db, "load", "groups", profiles, *options))

    folder = inputs.kept("links-tables", partial(call, "links_data.write_tables", files, FAMILIES))
    whole = loaded("links-whole.duckdb", files / "profiles.tsv.gz", *tree)
    on_tips = loaded("links-tips.duckdb", folder / "profiles.tsv", *tree)
    for name, db in {
        "2,071 genomes, species tree": whole,
        "2,071 genomes, derived tree": loaded("links-bare.duckdb", files / "profiles.tsv.gz"),
        "1,041 genomes, species tree": on_tips,
        "1,041 genomes, derived tree": loaded("links-tips-bare.duckdb", folder / "profiles.tsv"),
    }.items():
        precisions = call("links_data.precisions", db, files).result
        show_cells(f"Average precision (all, tuning half, other half), {name}", precisions)

    edges = inputs.work / "edges.csv"
    every_pair = ("links", "--all", "--among", folder / "families.txt", "-o", edges)
    ours = median(lambda: cli(on_tips, *every_pair))
    show(f"All pairs of {FAMILIES:,} families, to CSV", ours, _corgias(folder))
    show("One query, eggNOG", median(lambda: cli(whole, "links", "COG1348")))
    show("`--all`, eggNOG", cli(whole, "links", "--all", "-o", edges))

    groups = inputs.rows(1)
    release = inputs.kept(f"links-oma-{groups}", partial(call, "links_data.write_oma", groups))
    large = inputs.kept(
        f"links-{groups}.duckdb", lambda db: cli(db, "load", "oma", release, "--date", "2020-01-01")
    )
    show(f"One query, {groups:,} simulated groups × 2,000 genomes", cli(large, "links", "1"))


def _corgias(folder: Path) -> Cost | None:
    if not (program := os.environ.get("CORGIAS")):
        return None
    run = partial(command, program)
    options = "-m", "cotr", "-c", os.cpu_count()
    with chdir(folder):  # It writes its logs into the working folder.
        costs = [
            run("profiling", *options, "-og", "table.csv", "-t", "tree.nwk", "-o", "counts.csv"),
            run("stat", *options, "-i", "counts.csv", "-o", "scores.csv"),
        ]
    return Cost(sum(cost.seconds for cost in costs), max(cost.peak_bytes for cost in costs))
