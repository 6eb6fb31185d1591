"""`load go`: the Gene Ontology, from OBO 1.0 to 1.4."""

import re
from contextlib import suppress
from datetime import date, datetime
from graphlib import CycleError, TopologicalSorter
from itertools import takewhile
from pathlib import Path

from ..common.dates import Day
from ..common.errors import InputError, listing
from ..queries import sql_text
from ..warehouse import Warehouse
from ..warehouse.ingest.loading import Load, Loaded, load_release
from .files import (
    AnyPath,
    existing_file,
    header_lines,
    note_header_date,
    numbered_lines,
    open_text,
    release_date,
    says_simulated,
    truncated,
)

MOST_BYTES = 2**28
MOST_DEPTH = 200
_CHARACTERS_A_BLOCK = 2**18  # Fits the cache, which halves the time to read.

# Most of a file is definitions and synonyms, which a pattern skips faster than SQL does.
_WANTED_LINE = re.compile(
    r"\n[ \t]*((?:\[|"
    r"(?:id|name|namespace|is_a|relationship|alt_id|replaced_by|is_obsolete|subset):).*)"
)


def load_go(
    warehouse: Warehouse,
    path: AnyPath,
    *,
    date: Day | None = None,
    replace: bool = False,
    skip_bad_rows: bool = False,
) -> Loaded:
    """Load an OBO file. Each `[Term]` stanza counts as a row."""
    file = existing_file(path)
    in_header = header_date(file)

    def fill(load: Load) -> None:
        load.simulated = says_simulated(file)
        note_header_date(load, file, in_header)
        if "/subsets/" in " ".join(_header(file).values()):
            load.notice(
                "subset", f"{file.name} is a slim, so it lacks most terms. Use go-basic.obo"
            )
        _stage(load, file)
        load.check_rows([file], skip_bad_rows)
        _check_shape(load, file)
        for table in ("terms", "term_parents", "term_successors"):
            load.set_state(table, f"from staged_{table}")
        load.set_state("term_ancestors", sql_text("obo/closure"))

    day = release_date(file, date, in_header)
    return load_release(
        warehouse, "go", day, [file], fill, replace=replace, skip_bad_rows=skip_bad_rows
    )


def header_date(path: AnyPath) -> date | None:
    header = _header(existing_file(path))
    with suppress(ValueError):
        if dated := re.search(r"\d{4}-\d\d-\d\d", header.get("data-version", "")):
            return date.fromisoformat(dated[0])
        return datetime.strptime(header.get("date", "")[:10], "%d:%m:%Y").date()
    return None


def _header(path: Path) -> dict[str, str]:
    lines = map(str.strip, header_lines(path))
    pairs = (line.partition(":") for line in takewhile(lambda line: line[:1] != "[", lines))
    wanted = ("data-version", "date", "default-namespace", "ontology")
    return {tag: value.strip() for tag, _, value in pairs if tag in wanted}


def _read(path: Path) -> tuple[str, str]:
    """The wanted lines, each after a line end, and whatever follows the file's last line end."""
    wanted, size, block = [""], 0, "\n"
    with open_text(path, errors="replace") as stream:
        while start := stream.read(_CHARACTERS_A_BLOCK):
            block = f"\n{start}{stream.readline(MOST_BYTES)}"
            if (size := size + len(block)) > MOST_BYTES:
                raise InputError(f"{path} is larger than the limit of 256 MiB for an ontology.")
            wanted += _WANTED_LINE.findall(block)
    return "\n".join(wanted), block[block.rindex("\n") :].strip()


def _stage(load: Load, path: Path) -> None:
    wanted, last_line = _read(path)
    session = load.session
    session.set(default_namespace=_header(path).get("default-namespace", ""))
    session.run("obo/lines", text=wanted.replace("\t", " "))
    session.run("obo/stage")
    *counts, malformed, last_has_name = session.rows("obo/counts")[0]
    load.read, load.kept, load.duplicate, load.filtered = counts
    if not load.read:
        raise InputError(f"{path} has no [Term] stanza. Give an OBO file of the Gene Ontology.")
    ends_inside_id = re.search(r"\bGO?:?\d{0,6}$", last_line[-12:])
    if last_line and (":" not in last_line or ends_inside_id or not last_has_name):
        raise truncated(path)
    if malformed:
        lines = numbered_lines(path, quiet=True, errors="replace")
        first_lines = [0, *(number for number, line in lines if line.lstrip(" \t")[:1] == "[")]
        for stanza, go_id in malformed:
            load.reject(path, first_lines[int(stanza) - 1], "the term has no GO id", go_id)


def _check_shape(load: Load, path: Path) -> None:
    if not load.kept:
        raise InputError(f"{path} has no GO terms. Give an OBO file of the Gene Ontology.")
    if undefined := [go_id for (go_id,) in load.session.rows("obo/undefined_parents")]:
        load.notice("undefined", f"undefined parents were skipped: {listing(undefined)}")
    if not load.session.value("obo/is_too_deep", most=MOST_DEPTH):
        return
    graph: TopologicalSorter[int] = TopologicalSorter()
    for child, parent, _ in load.db.table("staged_term_parents").fetchall():
        graph.add(child, parent)
    try:
        graph.prepare()
    except CycleError as error:
        cycle = listing((f"GO:{number:07d}" for number in error.args[1][1:]), 10)
        raise InputError(
            f"{path} has a cycle of is_a and part_of through {cycle}. Nothing was loaded. "
            "Use go-basic.obo, which has none."
        ) from None
    raise InputError(f"{path} nests terms deeper than the limit of {MOST_DEPTH}.")
