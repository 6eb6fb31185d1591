"""GPAD 1.1 and 2.0, with their GPI, rewritten line for line as GAF so that one scanner serves."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from ...common.errors import InputError
from ...warehouse.ingest.loading import Load
from ..files import numbered_lines
from .gaf.header import Header

_COLUMNS = 12
_LINES_PER_CHUNK = 20_000

_RELATIONS = {
    "RO:0002327": ("enables", "F"),
    "RO:0002326": ("contributes_to", "F"),
    "RO:0002331": ("involved_in", "P"),
    "RO:0002263": ("acts_upstream_of", "P"),
    "RO:0004034": ("acts_upstream_of_positive_effect", "P"),
    "RO:0004035": ("acts_upstream_of_negative_effect", "P"),
    "RO:0002264": ("acts_upstream_of_or_within", "P"),
    "RO:0004032": ("acts_upstream_of_or_within_positive_effect", "P"),
    "RO:0004033": ("acts_upstream_of_or_within_negative_effect", "P"),
    "RO:0001025": ("located_in", "C"),
    "BFO:0000050": ("part_of", "C"),
    "RO:0002432": ("is_active_in", "C"),
    "RO:0002325": ("colocalizes_with", "C"),
}
_ASPECTS = dict(_RELATIONS.values())

# By DB:id: symbol, name, synonyms, object type and taxon.
Objects = Mapping[str, list[str]]


def eco_codes() -> dict[str, str]:
    """The evidence code of each ECO id that GO uses."""
    return {
        f"ECO:{number:07d}": line.split("\t")[0]
        for line in Path(__file__).with_name("eco.tsv").read_text().splitlines()[1:]
        for first, last in re.findall(r"(\d+)-?(\d*)", line)
        for number in range(int(first), int(last or first) + 1)
    }


def read_eco_mapping(path: Path) -> dict[str, str]:
    """Either of the Evidence Ontology's mapping files, which differ in their order of columns."""
    codes = {}
    for _, line in numbered_lines(path, quiet=True):
        eco = re.search(r"\bECO:\d{7}\b", line)
        code = re.search(r"(?:^|\t)([A-Z]{2,3})(?:\t|$)", line)
        if eco and code and not line.startswith("#"):
            codes[eco[0]] = code[1]
    if not codes:
        raise InputError(f"{path} maps no ECO id to an evidence code. Give gaf-eco-mapping.txt.")
    return codes


def read_gpi(path: Path, header: Header) -> Objects:
    objects = {}
    for number, line in numbered_lines(path, errors="replace"):
        if not line.strip() or line.startswith("!"):
            continue
        cells = line.split("\t")
        if header.version == "1.2":
            cells[:2] = [":".join(cells[:2])]
        elif header.version == "1.1" and ":" not in cells[0]:
            cells[0] = f"{header.namespace}:{cells[0]}"
        if len(cells) < 6:
            raise InputError(f"{path} line {number} has no taxon column. Nothing was loaded.")
        objects[cells[0]] = cells[1:6]
    return objects


def gpad_chunks(
    load: Load, path: Path, objects: Objects, codes: Mapping[str, str]
) -> Iterator[bytes]:
    def rewritten(number: int, line: str) -> str:
        if not line.strip() or line.startswith("!"):
            return "\n"
        try:
            return _gaf_line(line.rstrip("\t ").split("\t"), objects, codes)
        except InputError as fault:
            load.read += 1
            load.reject(path, number, str(fault), line)
            return "\n"

    lines = (rewritten(*each) for each in numbered_lines(path, errors="replace"))
    while chunk := "".join(islice(lines, _LINES_PER_CHUNK)):
        yield chunk.encode()


def _gaf_line(cells: list[str], objects: Objects, codes: Mapping[str, str]) -> str:
    if not _COLUMNS - 3 <= len(cells) <= _COLUMNS:
        raise InputError(f"found {len(cells)} columns, expected {_COLUMNS}")
    cells += [""] * (_COLUMNS - len(cells))
    db, accession, relation, term, reference, eco, with_from, partner, day, assigner = cells[:10]
    extension, properties = cells[10:]
    if ":" in db:  # GPAD 2.0 has DB:id, NOT and the relation's id in its first three columns.
        negation, (db, accession) = accession, db.split(":", 1)
        relation = f"{negation}|{_RELATIONS.get(relation, [relation])[0]}"
    stated = re.search(r"(?i)go_?evidence\s*=\s*(\w+)", properties)
    evidence = stated[1] if stated else codes.get(eco)
    if evidence is None:
        raise InputError(f"{eco} has no known evidence code; give a mapping with --eco")
    entry = re.split("[-:]", accession)[0]
    symbol, name, synonyms, object_type, taxon = objects.get(f"{db}:{accession}") or objects.get(
        f"{db}:{entry}", [""] * 5
    )
    aspect = _ASPECTS.get(relation.rpartition("|")[2], "")
    taxa = f"{taxon}|{partner}" if partner else taxon
    row = [db, accession, symbol, relation, term, reference, evidence, with_from, aspect, name]
    return "\t".join([*row, synonyms, object_type, taxa, day, assigner, extension, "\n"])
