"""The real sets of labelled groups on which accuracy is measured."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from phylovault import studies
from phylovault.warehouse import Warehouse
from phylovault.warehouse.snapshots import Snapshot

from .inputs import Inputs
from .measure import cli


@dataclass(frozen=True)
class Labelled:
    warehouse: Warehouse
    years: tuple[int, ...]  # of the annotation releases
    simulated_profiles: bool

    def snapshot(self, name: str, **options: Any) -> Snapshot:
        return studies.create_snapshot(self.warehouse, name, vote="annotated", **options)

    def labels(self, **pin: Any) -> pd.DataFrame:
        """Those of the last release."""
        return self.warehouse.sql("select group_id, term from group_terms", vote="annotated", **pin)


def open_set(inputs: Inputs, name: str) -> Labelled:
    load, years = SETS[name]
    kept = inputs.kept(f"accuracy-{name}.duckdb", partial(load, inputs.data))
    copy = inputs.fresh(f"copy-{name}.duckdb", kept)
    return Labelled(Warehouse(copy), years, simulated_profiles=name == "yeast")


def _eggnog(data: Path, db: Path) -> None:
    """eggNOG's families with their own terms."""
    _families(data, db)
    cli(db, "load", "go", data / "go/go-2013-12-20.obo.gz")
    cli(db, "load", "group-terms", data / "eggnog-2013/group-terms.tsv.gz", "--date", "2014-01-01")


def _ecoli_cog(data: Path, db: Path) -> None:
    cli(db, "load", "oma", data / "cog-2003", "--date", "2003-09-01")
    _ecoli_releases(data, db)


def _ecoli_eggnog(data: Path, db: Path) -> None:
    _families(data, db, "--members", data / "eggnog-2013/members-ecoli.tsv.gz")
    _ecoli_releases(data, db)


def _bsubtilis(data: Path, db: Path) -> None:
    """eggNOG's families, with the terms that eggNOG-mapper gave their B. subtilis genes."""
    _families(data, db, "--members", data / "eggnog-2013/members-bsubtilis.tsv.gz")
    cli(db, "load", "go", data / "go/go-2019-01-27.obo.gz")
    mapped = data / "tools/bsubtilis-emapper-2.1.12.emapper.annotations.gz"
    cli(db, "load", "annotations", mapped, "--date", "2024-02-07")


def _yeast(data: Path, db: Path) -> None:
    """Real annotations on simulated groups: each protein is one, with a random profile."""
    for day in ("2012-01-04", "2016-12-06"):
        cli(db, "load", "go", data / f"go/go-{day}.obo.gz")
    for release in sorted(data.glob("yeast-gaf/*")):
        cli(db, "load", "goa", release)
    proteins = Warehouse(db).sql("select protein from proteins order by all", as_of=2011)["protein"]
    groups = pd.Index([f"G{number}" for number in range(len(proteins))], name="group")
    table, members = db.with_name("yeast-profiles.csv"), db.with_name("yeast-members.csv")
    present = np.random.default_rng(0).integers(2, size=(len(groups), 30))
    pd.DataFrame(present, groups).add_prefix("genome_").to_csv(table)
    pd.DataFrame({"member": proteins.array, "accession": proteins.array}, groups).to_csv(members)
    cli(db, "load", "groups", table, "--members", members, "--date", "2011-01-01")


def _families(data: Path, db: Path, *options: object) -> None:
    files = data / "eggnog-2013"
    options += ("--genomes", files / "genomes.tsv", "--names", files / "cog-24.def.tab.gz")
    cli(db, "load", "groups", files / "profiles.tsv.gz", "--date", "2014-01-01", *options)


def _ecoli_releases(data: Path, db: Path) -> None:
    for day in ("2016-12-06", "2019-01-27", "2019-10-07", "2020-12-08"):
        cli(db, "load", "go", data / f"go/go-{day}.obo.gz")
    for release in sorted(data.glob("ecoli-gaf/*")):
        cli(db, "load", "goa", release)


SETS: dict[str, tuple[Callable[[Path, Path], None], tuple[int, ...]]] = {
    "ecoli-cog": (_ecoli_cog, (2017, 2019, 2020, 2021)),
    "ecoli-eggnog": (_ecoli_eggnog, (2017, 2019, 2020, 2021)),
    "bsubtilis": (_bsubtilis, ()),
    "yeast": (_yeast, (2011, 2017)),
    "eggnog": (_eggnog, ()),
}
