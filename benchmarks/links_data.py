"""The inputs of the section for `links`, and its measure of accuracy."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from phylovault import studies
from phylovault.etl.simulation import formats
from phylovault.etl.trees import read_tree
from phylovault.warehouse import Warehouse

GENOMES = 2000


def write_tables(files: Path, n_families: int, folder: Path) -> None:
    """Profiles in the first genome of each tip; and some families, as CORGIAS reads them."""
    folder.mkdir()
    genomes = pd.read_csv(files / "genomes.tsv", sep="\t").dropna(subset="tree_tip")
    genomes = genomes.drop_duplicates("tree_tip")
    profiles = pd.read_csv(files / "profiles.tsv.gz", sep="\t", index_col=0)[genomes["genome"]]
    profiles.to_csv(folder / "profiles.tsv", sep="\t")
    some = profiles[profiles.any(axis=1)].sample(n_families, random_state=0)
    (folder / "families.txt").write_text("\n".join(some.index) + "\n")
    some.set_axis(genomes["tree_tip"], axis=1).T.to_csv(folder / "table.csv")

    tree, tips, below = (
        read_tree(files / "species-tree.nwk.gz"),
        {*genomes["tree_tip"]},
        defaultdict(list),
    )
    for node, parent in reversed(list(enumerate(tree.parents))):
        if kept := [tree.labels[node]] if tree.labels[node] in tips else below[node]:
            below[parent].insert(0, kept[0] if len(kept) == 1 else f"({','.join(kept)})")
    (folder / "tree.nwk").write_text(f"{below[-1][0]};")


def precisions(db: Path, files: Path) -> str:
    """Over all pairs, and within each half of the pathways, which take turns by size."""
    pathways = pd.read_csv(files / "benchmark-groups.tsv", sep="\t", index_col="group")["pathway"]
    by_size = pathways.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    pairs = studies.links(Warehouse(db), all=True, among=pathways.index)
    one, other = pairs["group_id"].map(pathways), pairs["partner"].map(pathways)
    kept = [one.isin(half) & other.isin(half) for half in (by_size, by_size[1::2], by_size[::2])]
    return ", ".join(
        f"{average_precision_score((one == other)[rows], pairs['score'][rows]):.3f}"
        for rows in kept
    )


def write_oma(n_groups: int, folder: Path) -> None:
    """Simulated groups of 12 members on average, each scattered over a run of related genomes."""
    folder.mkdir()
    rng, codes = np.random.default_rng(0), [f"S{genome:04}" for genome in range(GENOMES)]
    formats.write_oma_species(folder, 2021, [(code, 1 + at, code) for at, code in enumerate(codes)])
    sizes = (2 + rng.lognormal(1.1, 1.65, n_groups)).clip(max=GENOMES).astype(int)
    sizes[0] = 200  # The query.
    spans = (sizes * rng.uniform(1, 6, n_groups)).clip(max=GENOMES).astype(int)
    with (folder / "oma-groups.txt").open("w") as file:
        header = formats.oma_groups_header("the benchmarks", n_groups, sizes.sum(), GENOMES)
        print(*header, sep="\n", file=file)
        genes = [0] * GENOMES
        for group, (size, span) in enumerate(zip(sizes, spans, strict=True), 1):
            genomes = rng.integers(GENOMES - span + 1) + rng.choice(span, size, replace=False)
            file.write(f"{group}\tn/a")
            for genome in genomes.tolist():
                genes[genome] += 1
                file.write(f"\t{codes[genome]}{genes[genome]:05}")
            file.write("\n")
