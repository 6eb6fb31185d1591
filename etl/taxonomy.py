"""`load taxonomy`: NCBI's dump, from a folder or a zip file."""

import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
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
        files = list(filter(None, (find_file(source, f"{dump}.dmp") for dump in _FIELDS)))
    elif ".dmp" in source.suffixes:
        raise InputError(f"{source} is one part of the dump. Give its folder: {source.parent}")
    else:
        files = [existing_file(source)]

    def fill(load: Load) -> None:
        with ThreadPoolExecutor(warehouse.threads) as pool:
            nodes, names, merged = pool.map(lambda dump: _read(source, dump), _FIELDS)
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
        raise InputError(f"{source} has no nodes.dmp. Give NCBI's taxdmp, as a folder or a zip.")
    return load_release(warehouse, "taxonomy", date, files, fill, replace=replace)


@contextmanager
def _opened(source: Path, name: str) -> Iterator[IO[bytes] | None]:
    if source.is_dir():
        if file := find_file(source, name):
            with open_bytes(file) as stream:
                yield stream
            return
    else:
        # Members are read as streams and never extracted, so their paths can do no harm.
        with damage_reported(source), zipfile.ZipFile(source) as archive:
            for member in archive.namelist():
                if member.rpartition("/")[2] == name:
                    with archive.open(member) as stream:
                        yield stream
                    return
    yield None


def _read(source: Path, dump: str) -> pa.Table:
    fields = _FIELDS[dump]
    empty = pa.schema(fields.values()).empty_table()
    types = {f"f{place}": kind for place, (_, kind) in fields.items()}
    with _opened(source, f"{dump}.dmp") as stream:
        if stream is None:
            return empty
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
                return empty
            raise InputError(
                f"{dump}.dmp of {source} is truncated, or not in NCBI's layout: {error}. "
                "Nothing was loaded."
            ) from None
    return rows.rename_columns(empty.column_names)
