"""Put one release of groups together from its files."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...common.dates import Day
from ...common.errors import WarehouseError
from ...common.progress import progress
from ...queries import sql_text
from ...warehouse import Warehouse
from ...warehouse.ingest.loading import Load, Loaded, load_release
from ..files import says_simulated
from .accessions import store_accessions, tell_share
from .genomes import Genome, described, note_lookalikes, read_genomes
from .hogs import mark_kin
from .members import place_members
from .orthoxml import families_as_groups, read_orthoxml
from .pairs import read_pairs
from .presence import Kinship, Presence
from .staging import stage_rows

# Stages a file's groups. It may give genomes that the file names apart from its members.
Reader = Callable[[Load], Iterable[str] | None]


@dataclass(frozen=True)
class Release:
    """The files of a release. Without a table of groups, the OrthoXML's families are the groups."""

    origin: str = "table"
    groups: Path | None = None
    read_groups: Reader | None = None
    genomes: Path | None = None
    accessions: Path | None = None
    orthologs: Sequence[Path] = ()
    paralogs: Sequence[Path] = ()
    orthoxml: Path | None = None

    @property
    def files(self) -> list[Path]:
        named = (self.groups, self.orthoxml, self.genomes, self.accessions)
        return [*filter(None, named), *self.orthologs, *self.paralogs]

    @property
    def profile(self) -> str:
        if self.orthoxml or self.paralogs:
            return "homologs"
        return "orthologs" if self.orthologs else "members"

    def read_by(self, origin: str, reader: Reader) -> "Release":
        return replace(self, origin=origin, read_groups=reader)

    def load(self, warehouse: Warehouse, day: Day, *, replace: bool, skip_bad_rows: bool) -> Loaded:
        def fill(load: Load) -> None:
            self._describe(load)
            load.session.run("groups/stage")
            genomes = self._stage(load)
            if not load.kept:
                load.check_rows(self.files, skip_bad_rows)
            self._store(load, genomes)
            if not load.db.sql("from numbered_groups limit 1").fetchall():
                load.notice("no groups", "these files describe genomes only, and hold no groups")
            load.check_rows(self.files, skip_bad_rows)
            tell_share(load)

        return load_release(
            warehouse, "groups", day, self.files, fill, replace=replace, skip_bad_rows=skip_bad_rows
        )

    def _describe(self, load: Load) -> None:
        for (other,) in load.session.rows("groups/other_origin", day=load.date, origin=self.origin):
            raise WarehouseError(
                f"the origin of these groups is {self.origin}, and that of the loaded ones is "
                f"{other}. A warehouse follows one line of groups through time, so nothing was "
                "loaded. Use a new --db."
            )
        load.origin, load.profile = self.origin, self.profile
        load.simulated = any(map(says_simulated, self.files[:4]))
        if self.paralogs and not (self.orthologs or self.orthoxml):
            load.notice("profile", "paralogs came without orthologs, which the profiles thus lack")

    def _stage(self, load: Load) -> dict[str, Genome]:
        table = read_genomes(load, self.genomes) if self.genomes else {}
        names = set((self.read_groups and self.read_groups(load)) or ())
        named = load.db.sql("select distinct genome from staged_members where genome is not null")
        names.update(name for (name,) in named.fetchall())
        genomes = dict.fromkeys(names, Genome())
        if self.orthoxml:
            genomes |= read_orthoxml(load, self.orthoxml, names | table.keys())
            if self.groups:
                place_members(load, self.groups, self.orthoxml)
            else:
                families_as_groups(load)
        note_lookalikes(load, genomes)
        return described(load, genomes, self.genomes, table) if self.genomes else genomes

    def _store(self, load: Load, genomes: dict[str, Genome]) -> None:
        numbers = {name: number for number, name in enumerate(sorted(genomes))}
        with progress("Storing the groups", None):
            rows = ((at, code, *genomes[code]) for code, at in numbers.items())
            stage_rows(load, "numbered_genomes", rows)
            load.session.run("groups/number")
            presence = Presence(load, len(genomes))
            load.set_rows("genomes", "from numbered_genomes")
            load.set_rows("members", "from numbered_members")
        store_accessions(load, self.accessions)
        for kinship, files in (Kinship.ORTHOLOG, self.orthologs), (Kinship.PARALOG, self.paralogs):
            if files:
                read_pairs(load, files, kinship, presence, numbers)
        if self.orthoxml and self.groups:
            mark_kin(load, self.orthoxml, presence)
        with progress("Storing the profiles", None):
            presence.store()
            load.set_rows("groups", sql_text("groups/groups"))
