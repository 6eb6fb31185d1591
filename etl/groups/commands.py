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
from .oma import read_oma_groups, release_day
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
    replace: bool = False,
    skip_bad_rows: bool = False,
) -> Loaded:
    """Load a release of groups from a table or from OrthoXML.

    `genomes` and `accessions` are tables that describe the genomes and the members. `pairs` of
    orthologs, `paralogs` (files, or folders of them) and the HOGs in `orthoxml` widen the profiles.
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
    )
    release = recognise(given)
    return release.load(warehouse, release_day(date), replace=replace, skip_bad_rows=skip_bad_rows)


def _pair_files(paths: AnyPath | Iterable[AnyPath]) -> list[Path]:
    files = []
    for path in [paths] if isinstance(paths, str | PathLike) else paths:
        folder = Path(path).expanduser()
        if not folder.is_dir():
            files.append(existing_file(path))
        elif inside := [file for file in sorted(folder.glob("[!.]*")) if file.is_file()]:
            files += inside
        else:
            raise InputError(f"{folder} holds no files of pairs.")
    return files


def load_oma(
    warehouse: Warehouse,
    folder: AnyPath | list[Path],
    *,
    date: Day,
    replace: bool = False,
    skip_bad_rows: bool = False,
) -> Loaded:
    """Load the groups, species, accessions, pairs and HOGs of a folder, or of a list of files.

    `date` may be OMA's name of the release: `Dec2012` is the last day of that month.
    """
    if isinstance(folder, list):
        release = _published(folder)
    elif (path := Path(folder).expanduser()).is_dir():
        release = _standalone(path) or _standalone(path / "Output") or _published(path)
    elif path.exists():
        raise InputError(f"{path} is not a folder. Give its folder, or use `load groups`.")
    else:
        raise InputError(f"{path} does not exist. Check the path.")
    return release.load(warehouse, release_day(date), replace=replace, skip_bad_rows=skip_bad_rows)


def _standalone(folder: Path) -> Release | None:
    groups = find_file(folder, "OrthologousGroups.txt") if folder.is_dir() else None
    if not groups:
        return None
    given = Release(
        groups=groups,
        genomes=_find(folder, "species"),
        accessions=_find(folder, "uniprot"),
        orthologs=_folder_of_pairs(folder / "PairwiseOrthologs"),
        paralogs=_folder_of_pairs(folder / "PairwiseParalogs"),
        orthoxml=find_file(folder, "HierarchicalGroups.orthoxml"),
    )
    return recognise(given)


def _published(folder: Path | list[Path]) -> Release:
    groups, pairs, paralogs = (_find(folder, kind) for kind in ("groups", "pairs", "paralogs"))
    beside = [] if isinstance(folder, list) else _folder_of_pairs(folder / "PairwiseParalogs")
    release = Release(
        "OMA",
        groups,
        partial(read_oma_groups, groups) if groups else None,
        genomes=_find(folder, "species"),
        accessions=_find(folder, "uniprot"),
        orthologs=[pairs] if pairs else [],
        paralogs=[paralogs] if paralogs else beside,
        orthoxml=_find(folder, "hogs", r"orthoxml(\.xml)?"),
    )
    if not release.files or not (groups or release.orthoxml or release.files == [release.genomes]):
        raise InputError(
            f"{folder} has no oma-groups.txt.gz, nor the OrthologousGroups.txt of OMA standalone. "
            "Check the folder. For the output of other tools, use `load groups`."
        )
    return release


def _folder_of_pairs(folder: Path) -> list[Path]:
    return _pair_files(folder) if folder.is_dir() and any(folder.glob("[!.]*")) else []


def _find(folder: Path | list[Path], kind: str, ending: str = "txt|tsv") -> Path | None:
    """`oma-KIND.txt`, or else the one file named much like it, compressed or not."""
    if isinstance(folder, Path) and (exact := find_file(folder, f"oma-{kind}.txt")):
        return exact
    name = re.compile(rf"(oma-{kind}[-_.].*|oma-{kind}|{kind})\.({ending})(\.(gz|bz2|xz))?")
    files = folder if isinstance(folder, list) else folder.iterdir()
    found = sorted(file for file in files if name.fullmatch(file.name.lower()))
    if len({re.sub(r"\.(gz|bz2|xz)$", "", file.name) for file in found}) > 1:
        names = listing(file.name for file in found)
        raise InputError(
            f"{folder} has several files of {kind}: {names}. Keep one release a folder."
        )
    return found[0] if found else None
