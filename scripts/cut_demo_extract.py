"""Cut the demo's extract from the folder of public data that docs/architecture.md describes.

    python scripts/cut_demo_extract.py $PHYLOVAULT_DATA

The same data give the same bytes.
"""

import gc
import gzip
import io
import lzma
import re
import sys
import tarfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import pandas as pd

from phylovault.etl.trees import Tree, read_tree

DEMO = Path(__file__).parent.parent / "demo"
MOST_BYTES = 4_000_000
GO_RELEASES = ("2016-12-06", "2019-01-27", "2019-10-07", "2020-12-08")
ECOLI = "Escherichia_coli_K_12_substr__MG1655"
ECOLI_TAXON = "83333"  # As the annotations give it.

_KEPT_TAG = re.compile(
    r"(id|name|namespace|alt_id|is_a|is_obsolete|replaced_by):|relationship: part_of"
    r"|subset: (gocheck|gosubset_prok)"
)
_TERM = re.compile(r"GO:\d{7}")

Files = Iterator[tuple[str, str]]


def text_of(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode()


def reached(start: Iterable[str], edges: Mapping[str, Iterable[str]]) -> set[str]:
    found, new = set(), set(start)
    while new:
        found |= new
        new = {other for each in new for other in edges.get(each, ())} - found
    return found


def annotations_and_ontology(data: Path) -> Files:
    """The annotations whole, and each term that they lead to in any of the GO releases."""
    cited = set()
    for path in sorted(data.glob("ecoli-gaf/*.gaf.gz")):
        yield path.stem, (text := text_of(path))
        cited |= {row.split("\t")[4] for row in text.splitlines() if row and row[0] != "!"}
    releases = {day: stanzas(data / f"go/go-{day}.obo.gz") for day in GO_RELEASES}
    leads_to: dict[str, set[str]] = {}
    for terms in releases.values():
        for term, lines in terms.items():
            for line in lines:
                if line.startswith("alt_id"):
                    leads_to.setdefault(line.split()[1], set()).add(term)
                elif line.startswith(("is_a", "relationship", "replaced_by")):
                    leads_to.setdefault(term, set()).update(_TERM.findall(line))
    needed = reached(cited, leads_to)
    for day, terms in releases.items():
        header = f"format-version: 1.2\ndata-version: releases/{day}\nremark: An extract.\n"
        kept = ("\n[Term]\n" + "\n".join(terms[term]) + "\n" for term in terms if term in needed)
        yield f"go-{day}.obo", header + "".join(kept)


def stanzas(path: Path) -> dict[str, list[str]]:
    blocks = (block.split("\n\n")[0] for block in text_of(path).split("[Term]\n")[1:])
    kept = (
        [line.split(" ! ")[0] for line in b.splitlines() if _KEPT_TAG.match(line)] for b in blocks
    )
    return {lines[0].removeprefix("id: "): lines for lines in kept}


def families(data: Path) -> Files:
    """The families that are COGs, over one genome for each tip of the tree."""
    folder = data / "eggnog-2013"

    def read(name: str) -> pd.DataFrame:
        table = pd.read_csv(folder / name, sep="\t", dtype="str")
        if "group" in table:  # As NCBI spells them: COG0001.
            table["group"] = table["group"].str.replace(
                r"^COG(\d+)", lambda id: f"COG{id[1]:0>4}", regex=True
            )
        return table

    genomes = read("genomes.tsv").dropna(subset="tree_tip")
    genomes = genomes.sort_values("genome", key=lambda names: names != ECOLI, kind="stable")
    genomes = genomes.drop_duplicates("tree_tip")
    tree = read_tree(folder / "species-tree.nwk.gz")
    tips = set(genomes["tree_tip"])
    order = [label for label in tree.labels if label in tips]
    genomes = genomes.set_index("tree_tip").loc[order].reset_index()  # Relatives compress best.
    yield "species-tree.nwk", pruned(tree, tips)

    members = read("members-ecoli.tsv.gz")
    profiles = read("profiles.tsv.gz").set_index("group")[genomes["genome"]].sort_index()
    profiles = profiles[profiles.index.str.startswith("COG")]
    members = members[members["group"].isin(profiles.index)].assign(genome=ECOLI)
    members = members.rename(columns={"locus": "member", "gene": "symbol", "uniprot": "accession"})
    rows = (row.split("\t") for row in text_of(folder / "cog-24.def.tab.gz").splitlines())
    names = pd.DataFrame(
        [(row[0], "".join(row[3:4]), row[2]) for row in rows if row[0] in profiles.index],
        columns=["group", "name", "description"],
    )
    lineages = dict(taxonomy(data / "taxonomy-2013", {*genomes["taxon_id"].dropna(), ECOLI_TAXON}))
    taxa = dict(row.split("\t|\t")[:2] for row in lineages["taxonomy/names.dmp"].splitlines())
    genomes["name"] = genomes["taxon_id"].map(taxa)
    tables = {
        "profiles": profiles.reset_index(),
        "genomes": genomes[["genome", "name", "taxon_id", "first_released", "tree_tip"]],
        "members": members[["group", "genome", "member", "symbol", "accession"]],
        "names": names,
    }
    for name, table in tables.items():
        yield f"{name}.tsv", table.to_csv(sep="\t", index=False, lineterminator="\n")
    yield from lineages.items()


def pruned(tree: Tree, tips: set[str]) -> str:
    """The Newick text of the part of the tree that holds these tips."""
    below: dict[int, list[tuple[str, float]]] = {}
    for node in reversed(range(len(tree.labels))):  # Children come after their parents.
        kept = [(tree.labels[node], 0.0)] if tree.labels[node] in tips else below.get(node, [])
        if len(kept) > 1:
            kept = [(f"({','.join(f'{text}:{length:.4f}' for text, length in kept[::-1])})", 0.0)]
        for text, length in kept:
            below.setdefault(tree.parents[node], []).append((text, length + tree.lengths[node]))
    return f"{below[-1][0][0]};\n"


def taxonomy(folder: Path, taxa: set[str]) -> Files:
    """The lineages of these taxa."""
    nodes, names = (
        [
            row.removesuffix("\t|").split("\t|\t")
            for row in text_of(folder / f"{dump}.dmp.gz").splitlines()
        ]
        for dump in ("nodes", "names")
    )
    needed = reached(taxa, {row[0]: [row[1]] for row in nodes})
    dumps = {
        "nodes": (row[:3] for row in nodes),
        "names": (row for row in names if row[3] == "scientific name"),
    }
    for dump, rows in dumps.items():
        lines = ("\t|\t".join(row) + "\t|\n" for row in rows if row[0] in needed)
        yield f"taxonomy/{dump}.dmp", "".join(lines)


def main(data: Path) -> None:
    gc.disable()  # It would spend most of the time on the taxonomy's millions of rows.
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name, text in (*annotations_and_ontology(data), *families(data)):
            entry, content = tarfile.TarInfo(name), text.encode()
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
    packed = lzma.compress(archive.getvalue(), preset=8)
    if len(packed) > MOST_BYTES:
        sys.exit(f"The extract would take {len(packed):,} bytes, more than {MOST_BYTES:,}.")
    (DEMO / "extract.tar.xz").write_bytes(packed)
    print(f"Wrote {len(packed):,} bytes.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
