"""Load groups from one file, or from a folder of OMA's."""

import re
from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path

from ...common.dates import Day
from ...common.errors import InputError, listing
from ...warehouse import Warehouse
from ...warehouse.ingest.loading import Loaded
from ..files import AnyPath, existing_file, find_file
from .formats import recognise
from .oma import read_oma_groups
from .release import Release


def load_groups(
    warehouse: Warehouse,
    path: AnyPath,
    *,
    date: Day,
    genomes: AnyPath | None = None,
    accessions: AnyPath | None = None,
    pairs: AnyPath | Iterable[AnyPath] = (),
    paralogs: AnyPath | Iterable[AnyPath] = (),
    orthoxml: AnyPath | None = None,
    members: AnyPath | Iterable[AnyPath] = (),
    names: AnyPath | None = None,
    tree: AnyPath | None = None,
    genomes_in_rows: bool | None = None,
    replace: bool = False,
    skip_bad_rows: bool = False,
) -> Loaded:
    """Load a release of groups from a table, a tool's output or OrthoXML.

    Args:
        path: The file of groups. Its format is told from its content.
        date: The release's date.
        genomes: A table of the genomes' taxa, names, dates and tips.
        accessions: A table of members and their UniProt accessions.
        pairs: Files, or folders, of pairs of orthologs. They widen the profiles.
        paralogs: The same, of paralogs.
        orthoxml: The HOGs that go with a table. They widen the profiles too.
        members: Tables of group and member, for a table of profiles that names none.
        names: A table of the groups' names and descriptions.
        tree: A species tree in Newick.
        genomes_in_rows: Whether a table has a row per genome. By default its names tell.
        replace: Replace other content that is loaded for that date.
        skip_bad_rows: Load even if over 0.1% of the rows are malformed.
    """
    if Path(path).is_dir():
        raise InputError(f"{path} is a folder. Name its file of groups, or use `load oma`.")
    given = Release(
        groups=existing_file(path),
        genomes=existing_file(genomes) if genomes else None,
        accessions=existing_file(accessions) if accessions else None,
        orthologs=_pair_files(pairs),
        paralogs=_pair_files(paralogs),
        orthoxml=existing_file(orthoxml) if orthoxml else None,
        members=[existing_file(each) for each in _several(members)],
        names=existing_file(names) if names else None,
        tree=existing_file(tree) if tree else None,
        genomes_in_rows=genomes_in_rows,
    )
    release = recognise(given)
    return release.load(warehouse, date, replace=replace, skip_bad_rows=skip_bad_rows)


def _several(paths: AnyPath | Iterable[AnyPath]) -> list[AnyPath]:
    return [paths] if isinstance(paths, str | PathLike) else list(paths)


def _pair_files(paths: AnyPath | Iterable[AnyPath]) -> list[Path]:
    files = []
    for path in _several(paths):
        folder = Path(path).expanduser()
        if not folder.is_dir():
            files.append(existing_file(path))
        elif inside := [file for file in sorted(folder.rglob("[!.]*")) if file.is_file()]:
            files += inside
        else:
            raise InputError(f"{folder} holds no files of pairs.")
    return files


def load_oma(
    warehouse: Warehouse,
    folder: AnyPath | Iterable[AnyPath],
    *,
    date: Day,
    replace: bool = False,
    skip_bad_rows: bool = False,
) -> Loaded:
    """Load OMA's groups, with the species, accessions, pairs, HOGs, names and tree beside them.

    Args:
        folder: The folder of a release or of OMA standalone, or a release's files.
        date: A date, or OMA's name of the release: `Dec2012` is the last day of that month.
        replace: Replace other content that is loaded for that date.
        skip_bad_rows: Load even if over 0.1% of the rows are malformed.
    """
    if not isinstance(folder, str | PathLike):
        release = _published([existing_file(file) for file in folder], [], "the list of files")
    elif (path := Path(folder).expanduser()).is_dir():
        release = _standalone(path) or _standalone(path / "Output")
        paralogs = _folder_of_pairs(path / "PairwiseParalogs")
        release = release or _published(list(path.iterdir()), paralogs, path)
    elif path.exists():
        raise InputError(f"{path} is not a folder. Give its folder, or use `load groups`.")
    else:
        raise InputError(f"{path} does not exist. Check the path.")
    return release.load(warehouse, date, replace=replace, skip_bad_rows=skip_bad_rows)


def _standalone(folder: Path) -> Release | None:
    groups = find_file(folder, "OrthologousGroups.txt") if folder.is_dir() else None
    if not groups:
        return None
    files = list(folder.iterdir())
    given = Release(
        groups=groups,
        genomes=_find(files, "species"),
        accessions=_find(files, "uniprot"),
        orthologs=_folder_of_pairs(folder / "PairwiseOrthologs"),
        paralogs=_folder_of_pairs(folder / "PairwiseParalogs"),
        orthoxml=find_file(folder, "HierarchicalGroups.orthoxml"),
    )
    return recognise(given.with_optional(tree=find_file(folder, "EstimatedSpeciesTree.nwk")))


def _published(files: list[Path], other_paralogs: list[Path], place: object) -> Release:
    groups, pairs, paralogs = (_find(files, kind) for kind in ("groups", "pairs", "paralogs"))
    release = Release(
        "OMA",
        groups,
        partial(read_oma_groups, groups) if groups else None,
        genomes=_find(files, "species"),
        accessions=_find(files, "uniprot"),
        orthologs=[pairs] if pairs else [],
        paralogs=[paralogs] if paralogs else other_paralogs,
        orthoxml=_find(files, "hogs", r"orthoxml(\.xml)?"),
    )
    if not release.files or not (groups or release.orthoxml or release.files == [release.genomes]):
        raise InputError(
            f"{place} has no oma-groups.txt.gz, nor the OrthologousGroups.txt of OMA standalone. "
            "Check the folder. For the output of other tools, use `load groups`."
        )
    names = _find(files, "group-descriptions") if groups else None
    return release.with_optional(names=names, tree=_find(files, "speciestree", "nwk"))


def _folder_of_pairs(folder: Path) -> list[Path]:
    return _pair_files(folder) if folder.is_dir() and any(folder.glob("[!.]*")) else []


def _find(files: list[Path], kind: str, ending: str = "txt|tsv") -> Path | None:
    """`oma-KIND.txt`, or else the one file named much like it, compressed or not."""
    for name in rf"oma-{kind}\.txt", rf"(oma-{kind}[-_.].*|oma-{kind}|{kind})\.({ending})":
        fits = {
            file: re.fullmatch(rf"({name})(\.(gz|bz2|xz))?", file.name.lower()) for file in files
        }
        found = sorted(file for file in files if fits[file])
        if len({fit[1] for fit in fits.values() if fit}) > 1:
            raise InputError(
                f"there are several files of {kind}: {listing(found)}. Keep one release."
            )
        if found:
            return found[0]
    return None
