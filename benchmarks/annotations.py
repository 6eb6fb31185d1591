"""Loads of one organism's real GAF, and of many genomes' eggNOG-mapper files."""

import gzip
import random
from pathlib import Path

from .inputs import Inputs
from .measure import call, cli, median, script, show

GENOMES, PROTEINS = 500, 4_000
_TERMS_COLUMN = 6


def annotations(inputs: Inputs) -> None:
    """Annotation files of single genomes. Peer: `create table as read_csv`, as a script"""
    *_, earlier, gaf = sorted(inputs.data.glob("ecoli-gaf/*.gaf.gz"))
    cli(base := inputs.fresh("base.duckdb"), "load", "goa", earlier)
    peer = median(lambda: script("peers.import_gaf", inputs.fresh("peer.duckdb"), gaf))
    for about, start in (("into a new file", None), ("onto the year before", base)):
        ours = median(
            lambda start=start: cli(inputs.fresh("ours.duckdb", start), "load", "goa", gaf)
        )
        show(f"A real *E. coli* GAF {about}, command", ours, peer)

    count = max(round(GENOMES * inputs.scale), 2)
    folder = inputs.kept(
        f"emapper-{count}", lambda path: call("annotations.write_genomes", path, inputs.data, count)
    )
    cli(
        db := inputs.fresh("ours.duckdb"),
        "load",
        "groups",
        folder / "Orthogroups.tsv",
        "--date",
        2020,
    )
    files = sorted(folder.glob("*.annotations"))
    about = f"{count} simulated eggNOG-mapper files of {PROTEINS:,} proteins, with the join"
    show(about, cli(db, "load", "annotations", *files, "--date", 2020))


def write_genomes(folder: Path, data: Path, count: int) -> None:
    """Each genome draws real rows of *E. coli*, drops a few terms, and numbers its genes from 0."""
    source = data / "tools/ecoli-emapper-1.0.3.emapper.annotations.gz"
    lines = gzip.decompress(source.read_bytes()).decode().splitlines()
    header = next(line for line in lines if line.startswith("#query"))
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    chance, genomes = random.Random(0), [f"strain_{number}" for number in range(count)]
    members = [[""] * count for _ in rows]
    folder.mkdir()
    for column, genome in enumerate(genomes):
        lines = ["# Simulated from real rows", header]
        for gene, group in enumerate(chance.sample(range(len(rows)), PROTEINS)):
            cells = [f"gene_{gene}", *rows[group][1:]]
            terms = cells[_TERMS_COLUMN].split(",")
            cells[_TERMS_COLUMN] = ",".join(term for term in terms if chance.random() > 0.05)
            members[group][column] = cells[0]
            lines.append("\t".join(cells))
        (folder / f"{genome}.emapper.annotations").write_text("\n".join(lines) + "\n")
    table = [["Orthogroup", *genomes], *([f"OG{n:07d}", *row] for n, row in enumerate(members))]
    (folder / "Orthogroups.tsv").write_text("".join("\t".join(row) + "\n" for row in table))
