"""Load a folder of OMA's files: a published release, or the output of OMA standalone."""

import re
from dataclasses import replace as with_fields
from functools import partial
from pathlib import Path

from ...common.dates import Day
from ...common.errors import InputError, listing
from ...warehouse import Warehouse
from ...warehouse.ingest.loading import Loaded
from ..files import AnyPath, find_file
from .formats import pair_files, recognise
from .oma import read_oma_groups, release_day
from .release import Release


def load_oma(
    warehouse: Warehouse,
    folder: AnyPath,
    *,
    date: Day,
    replace: bool = False,
    skip_bad_rows: bool = False,
) -> Loaded:
    """Load the groups, species, accessions, pairs and HOGs that a folder holds.

    `date` may be OMA's name of the release: `Dec2012` is the last day of that month.
    """
    path = Path(folder).expanduser()
    if not path.is_dir():
        if path.exists():
            raise InputError(f"{path} is not a folder. Give its folder, or use `load groups`.")
        raise InputError(f"{path} does not exist. Check the path.")
    release = _standalone(path) or _standalone(path / "Output") or _published(path)
    return release.load(warehouse, release_day(date), replace=replace, skip_bad_rows=skip_bad_rows)


def _standalone(folder: Path) -> Release | None:
    groups = find_file(folder, "OrthologousGroups.txt") if folder.is_dir() else None
    if not groups:
        return None
    return with_fields(
        recognise(groups),
        genomes=_find(folder, "species"),
        accessions=_find(folder, "uniprot"),
        orthologs=_folder_of_pairs(folder / "PairwiseOrthologs"),
        paralogs=_folder_of_pairs(folder / "PairwiseParalogs"),
        orthoxml=find_file(folder, "HierarchicalGroups.orthoxml"),
    )


def _published(folder: Path) -> Release:
    groups, pairs, paralogs = (_find(folder, kind) for kind in ("groups", "pairs", "paralogs"))
    release = Release(
        "OMA",
        groups,
        partial(read_oma_groups, path=groups) if groups else None,
        genomes=_find(folder, "species"),
        accessions=_find(folder, "uniprot"),
        orthologs=[pairs] if pairs else [],
        paralogs=[paralogs] if paralogs else _folder_of_pairs(folder / "PairwiseParalogs"),
        orthoxml=_find(folder, "hogs", r"orthoxml(\.xml)?"),
    )
    if not release.files or not (groups or release.orthoxml or release.files == [release.genomes]):
        raise InputError(
            f"{folder} has no oma-groups.txt.gz, nor the OrthologousGroups.txt of OMA standalone. "
            "Check the folder. For the output of other tools, use `load groups`."
        )
    return release


def _folder_of_pairs(folder: Path) -> list[Path]:
    return pair_files(folder) if folder.is_dir() and any(folder.glob("[!.]*")) else []


def _find(folder: Path, kind: str, ending: str = "txt|tsv") -> Path | None:
    """`oma-KIND.txt`, or else the one file named much like it, compressed or not."""
    if exact := find_file(folder, f"oma-{kind}.txt"):
        return exact
    name = re.compile(rf"(oma-{kind}[-_.].*|oma-{kind}|{kind})\.({ending})(\.(gz|bz2|xz))?")
    found = sorted(file for file in folder.iterdir() if name.fullmatch(file.name.lower()))
    if len({re.sub(r"\.(gz|bz2|xz)$", "", file.name) for file in found}) > 1:
        names = listing(file.name for file in found)
        raise InputError(
            f"{folder} has several files of {kind}: {names}. Keep one release a folder."
        )
    return found[0] if found else None
