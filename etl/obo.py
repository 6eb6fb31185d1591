"""`load go`: the Gene Ontology, from OBO 1.0 to 1.4."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from graphlib import CycleError, TopologicalSorter
from itertools import takewhile
from pathlib import Path

import pyarrow as pa

from ..warehouse import InputError, Warehouse, listing, sql_text
from ..warehouse.dates import Day
from ..warehouse.loading import Load, Loaded, load_release
from .files import (
    AnyPath,
    existing_file,
    note_header_date,
    numbered_lines,
    open_text,
    release_date,
    says_simulated,
    truncated,
)

MOST_BYTES = 2**30
MOST_DEPTH = 200

# Only these tags are wanted. Most lines have others, and the pattern skips them quickly.
_LINE = re.compile(
    r"\n[ \t]*(?:\[(\w+)\]|"
    r"(id|name|namespace|is_a|relationship|alt_id|replaced_by|is_obsolete|subset):[ \t]*(.*))"
)
_GO_ID = re.compile(r"GO:(\d{7})(?!\d)")
# The shorter spellings are those of the oldest files.
_ASPECTS = {
    **{"biological_process": "P", "molecular_function": "F", "cellular_component": "C"},
    **{"process": "P", "function": "F", "component": "C"},
}


@dataclass(slots=True)
class Stanza:
    offset: int
    id: str = ""
    name: str | None = None
    namespace: str = ""
    obsolete: bool = False
    parents: list[tuple[str, str]] = field(default_factory=list)
    alt_ids: list[str] = field(default_factory=list)
    replaced_by: list[str] = field(default_factory=list)
    subsets: list[str] = field(default_factory=list)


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
        terms = _read_terms(load, file)
        load.check_rows([file], skip_bad_rows)
        _store(load, file, terms)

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
    lines = (line.strip() for number, line in numbered_lines(path, quiet=True, errors="replace"))
    pairs = (line.partition(":") for line in takewhile(lambda line: line[:1] != "[", lines))
    wanted = ("data-version", "date", "default-namespace")
    return {tag: value.strip() for tag, _, value in pairs if tag in wanted}


def _stanzas(text: str) -> Iterator[Stanza]:
    stanza = None
    for line in _LINE.finditer(text):
        kind, tag, value = line.groups()
        if kind:
            if stanza:
                yield stanza
            stanza = Stanza(line.start()) if kind.lower() == "term" else None
        elif stanza is None or not (words := value.split(None, 2)):
            continue
        elif tag == "is_a":
            stanza.parents.append((words[0], "is_a"))
        elif tag == "id":
            stanza.id = words[0]
        elif tag == "name":
            stanza.name = _name(value)
        elif tag == "namespace":
            stanza.namespace = words[0]
        elif tag == "relationship":
            if words[0] in ("part_of", "BFO:0000050") and len(words) > 1:
                stanza.parents.append((words[1], "part_of"))
        elif tag == "subset":
            stanza.subsets.append(words[0])
        elif tag == "alt_id":
            stanza.alt_ids.append(words[0])
        elif tag == "replaced_by":
            stanza.replaced_by.append(words[0])
        else:
            stanza.obsolete = words[0].lower() == "true"
    if stanza:
        yield stanza


def _name(value: str) -> str:
    """Without a trailing comment, trailing modifiers or escapes."""
    if "!" not in value and "{" not in value and "\\" not in value:
        return value.strip()
    name = re.split(r"\s!|\s\{\w+=", value, maxsplit=1)[0]
    return re.sub(r"\\(.)", r"\1", name.strip())


def _number(go_id: str) -> int | None:
    found = _GO_ID.match(go_id)
    return int(found[1]) if found else None


def _read_terms(load: Load, path: Path) -> dict[int, Stanza]:
    with open_text(path, errors="replace") as stream:
        text = "\n" + stream.read(MOST_BYTES)
    if len(text) > MOST_BYTES:
        raise InputError(f"{path} is larger than the limit of 1 GiB for an ontology.")
    default_namespace = _header(path).get("default-namespace", "")
    terms: dict[int, Stanza] = {}
    line = counted = 0
    stanza = None
    for stanza in _stanzas(text):
        load.read += 1
        stanza.namespace = stanza.namespace or default_namespace
        number = _number(stanza.id)
        if number is None and ":" in stanza.id and not stanza.id.upper().startswith("GO:"):
            load.filtered += 1  # A term of another ontology, as go-plus imports them.
        elif number is None:
            line, counted = line + text.count("\n", counted, stanza.offset), stanza.offset
            load.reject(path, line + 1, "the term has no id such as GO:0006412", stanza.id)
        elif number in terms:
            load.duplicate += 1
            terms[number].parents += stanza.parents
        else:
            load.kept += 1
            terms[number] = stanza
    if stanza and not text.endswith("\n") and _was_cut(text[text.rindex("\n") + 1 :], stanza):
        raise truncated(path)
    return terms


def _was_cut(last_line: str, stanza: Stanza) -> bool:
    ends_inside_id = re.search(r"\bGO?:?\d{0,6}$", last_line)
    return bool(last_line.strip()) and (
        ":" not in last_line or bool(ends_inside_id) or stanza.name is None
    )


def _successors(terms: dict[int, Stanza]) -> dict[int, int]:
    """Each id that leads to a live term, over `alt_id` and any sole `replaced_by`."""
    hops = {n: _number(t.replaced_by[0]) for n, t in terms.items() if len({*t.replaced_by}) == 1}
    for number, term in sorted(terms.items()):
        hops |= {alt: number for alt in map(_number, term.alt_ids) if alt is not None}
    leads_to: dict[int | None, int | None] = {n: n for n, t in terms.items() if not t.obsolete}
    for start in hops:
        path, at = [], start
        while at not in leads_to:
            leads_to[at] = None  # Until the path ends well; this also stops a loop.
            path.append(at)
            at = None if at is None else hops.get(at)
        leads_to |= dict.fromkeys(path, leads_to[at])
    return {old: new for old, new in leads_to.items() if old is not None and new is not None}


def _edges(
    load: Load, terms: dict[int, Stanza], successors: dict[int, int]
) -> list[tuple[int, int, str]]:
    edges, undefined = set(), set()
    for number, term in terms.items():
        for go_id, relation in () if term.obsolete else term.parents:
            cited = _number(go_id)
            if cited is None or (cited not in terms and cited not in successors):
                undefined.add(go_id)
            elif (parent := successors.get(cited, number)) != number and _ASPECTS.get(
                terms[parent].namespace
            ) == _ASPECTS.get(term.namespace):
                edges.add((number, parent, relation))
    if undefined:
        load.notice("undefined", f"undefined parents were skipped: {listing(sorted(undefined))}")
    return sorted(edges)


def _check_shape(path: Path, edges: list[tuple[int, int, str]]) -> None:
    parents: dict[int, list[int]] = {}
    for child, parent, _ in edges:
        parents.setdefault(child, []).append(parent)
    depths: dict[int, int] = {}
    try:
        for term in TopologicalSorter(parents).static_order():
            depths[term] = 1 + max((depths[p] for p in parents.get(term, ())), default=0)
    except CycleError as error:
        cycle = listing((f"GO:{number:07d}" for number in error.args[1][1:]), 10)
        raise InputError(
            f"{path} has a cycle of is_a and part_of through {cycle}. Nothing was loaded. "
            "Use go-basic.obo, which has none."
        ) from None
    if max(depths.values(), default=0) > MOST_DEPTH:
        raise InputError(f"{path} nests terms deeper than the limit of {MOST_DEPTH}.")


def _store(load: Load, path: Path, terms: dict[int, Stanza]) -> None:
    if not terms:
        raise InputError(f"{path} has no GO terms. Give an OBO file of the Gene Ontology.")
    successors = _successors(terms)
    edges = _edges(load, terms, successors)
    _check_shape(path, edges)
    number, text = pa.int32(), pa.string()
    stanzas = terms.values()
    staged = {
        "terms": {
            "term_no": pa.array(terms, number),
            "name": pa.array([t.name for t in stanzas], text),
            "aspect": pa.array([_ASPECTS.get(t.namespace) for t in stanzas], text),
            "obsolete": pa.array([t.obsolete for t in stanzas]),
            "subsets": pa.array([" ".join(sorted(t.subsets)) or None for t in stanzas], text),
        },
        "term_parents": {
            "term_no": pa.array([edge[0] for edge in edges], number),
            "parent_no": pa.array([edge[1] for edge in edges], number),
            "relation": pa.array([edge[2] for edge in edges], text),
        },
        "term_successors": {
            "term_no": pa.array(successors, number),
            "successor_no": pa.array(successors.values(), number),
        },
    }
    for table, columns in staged.items():
        load.db.register(f"staged_{table}", pa.table(columns))
        load.set_state(table, f"from staged_{table}")
    load.set_state("term_ancestors", sql_text("load/go_closure"))
