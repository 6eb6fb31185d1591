"""Put one release of groups together from its files."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ...common.dates import Day
from ...common.errors import InputError, WarehouseError
from ...common.progress import progress
from ...queries import sql_text
from ...warehouse import Warehouse
from ...warehouse.ingest.loading import Load, Loaded, load_release
from ..files import says_simulated
from .accessions import store_accessions, tell_share
from .genomes import (
    Genome,
    described,
    genome_finder,
    named_genome,
    note_lookalikes,
    placed_on_tree,
    read_genomes,
)
from .hogs import mark_kin
from .members import add_members, place_members
from .names import add_names
from .orthoxml import families_as_groups, read_orthoxml
from .pairs import read_pairs
from .presence import Kinship, Presence
from .staging import stage_rows

log = logging.getLogger("phylovault")

# Stages a file's groups. It may give genomes that the file names apart from its members.
Reader = Callable[[Load], Iterable[str] | None]


@dataclass(frozen=True)
class Release:
    """The files of a release. Without a table of groups, the OrthoXML's families are the groups.

    `optional` are the files that the user did not name, but that lay beside the groups.
    """

    origin: str = "table"
    groups: Path | None = None
    read_groups: Reader | None = None
    genomes: Path | None = None
    accessions: Path | None = None
    orthologs: Sequence[Path] = ()
    paralogs: Sequence[Path] = ()
    orthoxml: Path | None = None
    members: Sequence[Path] = ()
    names: Path | None = None
    tree: Path | None = None
    genomes_in_rows: bool | None = None
    optional: Sequence[Path] = ()

    @property
    def files(self) -> list[Path]:
        named = (self.groups, self.orthoxml, self.genomes, self.accessions, self.names, self.tree)
        return [*filter(None, named), *self.members, *self.orthologs, *self.paralogs]

    @property
    def profile(self) -> str:
        if self.orthoxml or self.paralogs:
            return "homologs"
        return "orthologs" if self.orthologs else "members"

    def read_by(self, origin: str, reader: Reader) -> Release:
        return replace(self, origin=origin, read_groups=reader)

    def with_optional(self, **found: Path | None) -> Release:
        """With files from beside the groups, for the roles that the user left open."""
        taken = {role: file for role, file in found.items() if file and not getattr(self, role)}
        return replace(self, **taken, optional=list(taken.values()))

    def load(self, warehouse: Warehouse, day: Day, *, replace: bool, skip_bad_rows: bool) -> Loaded:
        def fill(load: Load) -> None:
            _Assembly(self, load, skip_bad_rows).run()

        return load_release(
            warehouse, "groups", day, self.files, fill, replace=replace, skip_bad_rows=skip_bad_rows
        )


@dataclass(frozen=True)
class _Assembly:
    release: Release
    load: Load
    skip_bad_rows: bool

    def run(self) -> None:
        release, load = self.release, self.load
        self._describe()
        load.session.run("groups/stage")
        genomes = self._stage_groups()
        if not load.kept:
            load.check_rows(release.files, self.skip_bad_rows)
        groups = load.session.value("groups/number_groups")
        presence = Presence(load, groups, len(genomes), release.profile)
        for path in release.members:
            with self._reading(path):
                add_members(load, path, genome_finder(genomes))
        if release.names:
            with self._reading(release.names):
                add_names(load, release.names)
        if release.tree:
            with self._reading(release.tree):
                genomes = placed_on_tree(load, genomes, release.tree)
        self._store(genomes, presence)
        load.check_rows(release.files, self.skip_bad_rows)
        self._summarise(len(genomes))

    @contextmanager
    def _reading(self, path: Path | None) -> Iterator[None]:
        """Refuse a file that is mostly malformed, and go on without an optional one that fails."""
        load = self.load
        read, rejected = load.read, load.rejected
        try:
            yield
        except InputError as error:
            if path not in self.release.optional:
                raise
            load.notice("left out", str(error).replace(" Nothing was loaded.", ""))
        if 2 * (load.rejected - rejected) > load.read - read and not self.skip_bad_rows:
            raise load.refusal(
                f"That is most of {path}: mend it, or check that it is the right file."
            )

    def _describe(self) -> None:
        release, load = self.release, self.load
        origin = release.origin
        for (other,) in load.session.rows("groups/other_origin", day=load.date, origin=origin):
            raise WarehouseError(
                f"the origin of these groups is {origin}, and that of the loaded ones is "
                f"{other}. A warehouse follows one series of groups through time, so nothing was "
                "loaded. Use a new --db."
            )
        load.origin, load.profile = origin, release.profile
        load.simulated = any(map(says_simulated, release.files[:4]))
        if release.paralogs and not (release.orthologs or release.orthoxml):
            load.notice("profile", "paralogs came without orthologs, which the profiles thus lack")

    def _stage_groups(self) -> dict[str, Genome]:
        release, load = self.release, self.load
        table, names = {}, set()
        if release.genomes:
            with self._reading(release.genomes):
                table = read_genomes(load, release.genomes)
        with self._reading(release.groups or release.orthoxml):
            names.update((release.read_groups and release.read_groups(load)) or ())
            if not names:
                named = load.db.sql("select distinct genome from staged_members").fetchall()
                names.update(name for (name,) in named if name)
            genomes = {name: named_genome(name, release.origin) for name in names}
            if release.orthoxml:
                genomes |= read_orthoxml(load, release.orthoxml, names | table.keys())
                if release.groups:
                    place_members(load, release.groups, release.orthoxml)
                else:
                    families_as_groups(load)
        note_lookalikes(load, genomes)
        return (
            described(load, genomes, release.genomes, table)
            if release.genomes and table
            else genomes
        )

    def _store(self, genomes: dict[str, Genome], presence: Presence) -> None:
        release, load = self.release, self.load
        find = genome_finder(genomes)
        with progress("Storing the groups", None):
            rows = ((at, code, *genomes[code]) for at, code in enumerate(sorted(genomes)))
            stage_rows(load, "numbered_genomes", rows)
            load.session.run("groups/number_members")
            load.set_rows("genomes", "from numbered_genomes")
            load.set_rows("members", "from numbered_members")
            load.set_rows("group_names", sql_text("groups/group_names"))
            load.set_rows("member_names", sql_text("groups/member_symbols"))
            load.set_rows("tree_nodes", "from staged_tree")
        with self._reading(release.accessions):
            store_accessions(load, release.accessions, find)
        kin = {Kinship.ORTHOLOG: release.orthologs, Kinship.PARALOG: release.paralogs}
        for kinship in filter(kin.get, kin):
            with self._reading(kin[kinship][0]):
                read_pairs(load, kin[kinship], kinship, presence, find)
        if release.orthoxml and release.groups:
            mark_kin(load, release.orthoxml, presence)
        with progress("Storing the profiles", None):
            presence.store()
            load.set_rows("groups", sql_text("groups/groups"))

    def _summarise(self, genomes: int) -> None:
        load = self.load
        groups, members, cells, kin = load.session.rows("groups/sizes")[0]
        if not groups:
            load.notice("no groups", "these files describe genomes only, and hold no groups")
            return
        all_cells = max(groups * genomes, 1)
        wider = f" ({kin / all_cells:.1%} with {load.profile})" if kin else ""
        log.info(
            "%s: %s groups, %s genomes, %s members; %s of the cells are present%s",
            *(load.origin, f"{groups:,}", f"{genomes:,}", f"{members:,}"),
            *(f"{cells / all_cells:.1%}", wider),
        )
        tell_share(load, members)
