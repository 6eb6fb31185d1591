"""The benchmarks' inputs: generated once, and kept in the work folder."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .measure import call, cli

FIRST_YEAR = 2016
ROWS_A_GROUP = 100


@dataclass(frozen=True)
class Inputs:
    data: Path  # real data
    work: Path
    scale: float

    @property
    def go(self) -> Path:
        return self.data / "go/go-2016-12-06.obo.gz"

    def rows(self, millions: float) -> int:
        return round(millions * 1e6 * self.scale)

    def kept(self, name: str, make: Callable[[Path], object]) -> Path:
        """A file or folder, made under another name first so that a half-made one is never kept."""
        path, draft = self.work / name, self.work / f"draft-{name}"
        if not path.exists():
            make(self.fresh(draft.name))
            draft.rename(path)
        return path

    def fresh(self, name: str, copy_of: Path | None = None) -> Path:
        path = self.work / name
        for old in self.work.glob(f"{name}*"):
            shutil.rmtree(old) if old.is_dir() else old.unlink()
        return Path(shutil.copy(copy_of, path)) if copy_of else path

    def releases(self, rows: int, count: int, order: str = "sorted") -> list[Path]:
        def write(folder: Path) -> None:
            call(
                "generate.write_goa_series", folder, self.go, rows=rows, releases=count, order=order
            )

        return sorted(self.kept(f"goa-{rows}-{count}-{order}", write).iterdir())

    def taxonomy(self, rows: int) -> Path:
        return self.kept(
            f"taxonomy-{rows}.zip", lambda path: call("generate.write_taxonomy", path, rows=rows)
        )

    def oma(self, rows: int) -> Path:
        groups = rows // ROWS_A_GROUP
        return self.kept(
            f"oma-{rows}", lambda path: call("generate.write_oma", path, rows=rows, groups=groups)
        )

    def warehouse(self, rows: int, count: int) -> Path:
        """Simulated releases and groups, under a real ontology."""

        def load(db: Path) -> None:
            cli(db, "load", "go", self.go, "--date", "2016-01-01")
            cli(db, "load", "oma", self.oma(rows), "--date", "2016-01-01")
            for release in self.releases(rows, count):
                cli(db, "load", "goa", release)

        return self.kept(f"warehouse-{rows}-{count}.duckdb", load)

    def yearly_warehouse(self, rows: int, count: int) -> Path:
        """The same, with the ontology and the groups loaded anew each year, as real ones are."""

        def load(db: Path) -> None:
            shutil.copy(self.warehouse(rows, count), db)
            for year in range(FIRST_YEAR + 1, FIRST_YEAR + count):
                cli(db, "load", "go", self.go, "--date", f"{year}-01-01")
                cli(db, "load", "oma", self.oma(rows), "--date", f"{year}-01-01")

        return self.kept(f"yearly-{rows}-{count}.duckdb", load)

    def plain_tables(self, rows: int, count: int, order: str = "sorted") -> Path:
        """The same releases as one plain table each, beside ready-made lookup tables."""

        def load(db: Path) -> None:
            for release in self.releases(rows, count, order):
                call("peers.import_gaf", db, release)
            call("peers.copy_lookups", db, self.warehouse(rows, count))

        return self.kept(f"plain-{rows}-{count}-{order}.duckdb", load)

    def real(self) -> Path:
        """A folder with the warehouses `eggnog` and `ecoli`, each with a snapshot of its name."""

        def load(folder: Path) -> None:
            db, files, day = folder / "eggnog.duckdb", self.data / "eggnog-2013", "2014-01-01"
            cli(db, "load", "go", self.data / "go/go-2013-12-20.obo.gz")
            cli(db, "load", "groups", files / "profiles.tsv.gz", "--date", day)
            cli(db, "load", "group-terms", files / "group-terms.tsv.gz", "--date", day)
            cli(db, "snapshot", "create", "eggnog")
            db = folder / "ecoli.duckdb"
            cli(db, "load", "go", self.data / "go/go-2020-12-08.obo.gz")
            cli(db, "load", "goa", self.data / "ecoli-gaf/ecocyc-2021-02-01.gaf.gz")
            cli(db, "load", "oma", self.data / "cog-2003", "--date", "2003-09-01")
            cli(db, "snapshot", "create", "ecoli", "--vote", "annotated")

        return self.kept("real", load)
