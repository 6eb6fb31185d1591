"""`load taxonomy`: NCBI's dump, from a folder, a zip or a tar file."""

import tarfile
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.csv

from ..common.dates import Day
from ..common.errors import InputError
from ..queries import sql_text
from ..warehouse import Warehouse
from ..warehouse.ingest.loading import Load, Loaded, load_release
from .files import AnyPath, damage_reported, existing_file, find_file, open_bytes

_NUMBER, _TEXT = pa.int32(), pa.string()
# Fields are separated by tab, pipe, tab: read with tabs, every second column is a pipe.
_FIELDS = {
    "nodes": {0: ("taxon", _NUMBER), 2: ("parent", _NUMBER), 4: ("rank", _TEXT)},
    "names": {0: ("taxon", _NUMBER), 2: ("name", _TEXT), 6: ("class", _TEXT)},
    "merged": {0: ("taxon", _NUMBER), 2: ("successor", _NUMBER)},
}


def load_taxonomy(
    warehouse: Warehouse, path: AnyPath, *, date: Day, replace: bool = False
) -> Loaded:
    """Load `nodes.dmp` and, where present, `names.dmp` and `merged.dmp`.

    Names other than the scientific one count as filtered.
    """
    source = Path(path).expanduser()
    if source.is_dir():
        files = list(_files_in(source).values())
    elif ".dmp" in source.suffixes:
        raise InputError(f"{source} is one part of the dump. Give its folder: {source.parent}")
    else:
        files = [existing_file(source)]

    def fill(load: Load) -> None:
        found = dict(
            _read_folder(source, warehouse.threads) if source.is_dir() else _read_archive(source)
        )
        nodes, names, merged = (found.get(dump, _empty(dump)) for dump in _FIELDS)
        if not len(nodes):
            raise InputError(f"{source} has no nodes.dmp with rows. Give NCBI's taxdmp.")
        load.read = len(nodes) + len(names) + len(merged)
        for dump, rows in zip(_FIELDS, (nodes, names, merged), strict=True):
            load.db.register(f"staged_{dump}", rows)
        load.session.run("load/stage_taxonomy")
        load.kept, load.filtered, ambiguous = load.session.rows("load/count_taxonomy")[0]
        if ambiguous is not None:
            raise InputError(f"nodes.dmp of {source} has differing rows for taxon {ambiguous}.")
        load.duplicate = load.read - load.kept - load.filtered
        load.set_state("taxa", sql_text("load/taxa"))
        load.set_state("merged_taxa", "select distinct * from staged_merged")

    if not files:
        raise InputError(
            f"{source} has no nodes.dmp. Give NCBI's taxdmp, as a folder or an archive."
        )
    return load_release(warehouse, "taxonomy", date, files, fill, replace=replace)


def _read_folder(folder: Path, threads: int | None) -> Iterator[tuple[str, pa.Table]]:
    def read(dump: str) -> tuple[str, pa.Table]:
        with open_bytes(files[dump]) as stream:
            return dump, _read(folder, dump, stream)

    files = _files_in(folder)
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(read, files)


def _files_in(folder: Path) -> dict[str, Path]:
    return {dump: file for dump in _FIELDS if (file := find_file(folder, f"{dump}.dmp"))}


def _read_archive(path: Path) -> Iterator[tuple[str, pa.Table]]:
    """Members are read as streams and never extracted, so their paths can do no harm."""
    for name, stream in _members(path):
        dump, _, suffix = name.rpartition("/")[2].lower().partition(".")
        if stream and dump in _FIELDS and suffix == "dmp":
            with damage_reported(path):
                yield dump, _read(path, dump, stream)


def _members(path: Path) -> Iterator[tuple[str, IO[bytes] | None]]:
    with open_bytes(path, quiet=True) as stream:
        start = stream.read(262)
    if start.startswith(b"PK"):
        with damage_reported(path), zipfile.ZipFile(path) as archive:
            yield from ((name, archive.open(name)) for name in archive.namelist())
    elif start.endswith(b"ustar"):
        with open_bytes(path) as stream, tarfile.open(mode="r|", fileobj=stream) as archive:
            yield from (
                (member.name, archive.extractfile(member)) for member in archive if member.isfile()
            )
            stream.read()  # The checksum comes last.
    else:
        raise InputError(f"{path} is no zip or tar file. Give NCBI's taxdmp, or its folder.")


def _read(source: Path, dump: str, stream: IO[bytes]) -> pa.Table:
    fields = _FIELDS[dump]
    types = {f"f{place}": kind for place, (_, kind) in fields.items()}
    try:
        rows = pyarrow.csv.read_csv(
            stream,
            pyarrow.csv.ReadOptions(autogenerate_column_names=True),
            pyarrow.csv.ParseOptions(delimiter="\t", quote_char=False),
            pyarrow.csv.ConvertOptions(
                column_types=types, include_columns=list(types), null_values=[]
            ),
        )
    except (pa.ArrowInvalid, pa.ArrowKeyError) as error:
        if "Empty CSV file" in str(error):
            return _empty(dump)
        raise InputError(
            f"{dump}.dmp of {source} is truncated, or not in NCBI's layout: {error}. "
            "Nothing was loaded."
        ) from None
    return rows.rename_columns(_empty(dump).column_names)


def _empty(dump: str) -> pa.Table:
    return pa.schema(_FIELDS[dump].values()).empty_table()
