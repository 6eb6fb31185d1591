"""Stream an OrthoXML file into staging tables: its genes, and the nesting of its families."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

from ...common.errors import InputError, listing
from ...warehouse.ingest.loading import Load
from ..files import open_bytes
from .genomes import Genome, taxon_id
from .oma import OMA_ID
from .staging import count_repeats, stage_rows

DEEPEST_NESTING = 1000
_SAFELY = {"resolve_entities": False, "no_network": True, "load_dtd": False, "huge_tree": True}
_TAGS = ["{*}species", "{*}gene", "{*}orthologGroup", "{*}paralogGroup", "{*}geneRef"]


def is_xml(path: Path) -> bool:
    with open_bytes(path, quiet=True) as stream:
        return stream.read(1024).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


def origin_of(path: Path) -> str:
    """The program that wrote the file, without its version."""
    root = _root(path)
    said = f"{root.get('origin', '')} {root.get('originVersion', '')}".lower()
    for origin in ("FastOMA", "OMA standalone", "OrthoFinder"):
        if origin.lower() in said:
            return origin
    return next(iter(root.get("origin", "").split()), "OrthoXML")


def read_orthoxml(load: Load, path: Path, known: Collection[str]) -> dict[str, Genome]:
    """Stage the file, count its gene references as kept, and give its genomes."""
    _root(path)
    species: list[Genome] = []
    for table, rows in groupby(_elements(path, species), itemgetter(0)):
        stage_rows(load, table, (row for _, row in rows))
    [(references,)] = load.db.sql("select count(gene_id) from staged_nodes").fetchall()
    if not references:
        raise InputError(f"{path} has no groups of genes. Nothing was loaded.")
    genomes = _name_genomes(load, path, species, known)
    for kind, name in load.session.rows("groups/ambiguous_ids"):
        raise InputError(f"{path} gives the id {name!r} to two {kind}. Nothing was loaded.")
    undeclared = load.session.rows("groups/undeclared_genes")
    for line, gene in undeclared:
        load.reject(path, line, f"no gene has the id {gene!r}")
    load.read += references
    load.kept += references - len(undeclared)
    return genomes


def families_as_groups(load: Load) -> None:
    load.session.run("groups/family_members")
    count_repeats(load, "staged_members", "group_id, genome, member")


def _events(path: Path, tags: list[str] | None, *, quiet: bool) -> Iterator[tuple[str, Any]]:
    with open_bytes(path, quiet=quiet) as stream:
        try:
            yield from etree.iterparse(
                _Nameless(stream), ("start", "end"), tag=tags, remove_comments=True, **_SAFELY
            )
        except etree.XMLSyntaxError as error:
            raise InputError(
                f"{path} is truncated, or is not well-formed XML: {error.msg}. Nothing was loaded."
            ) from None


class _Nameless:
    """Only the bytes of a stream, for lxml would take a stream's name as a base for references."""

    def __init__(self, stream: Any) -> None:
        self.read = stream.read


def _root(path: Path) -> Any:
    _, root = next(_events(path, None, quiet=True))
    if root.getroottree().docinfo.doctype:
        raise InputError(f"{path} has a DOCTYPE, which OrthoXML does not use. Remove it.")
    if (tag := root.tag.rpartition("}")[2]) != "orthoXML":
        raise InputError(f"{path} is XML, but not OrthoXML: its root element is <{tag}>.")
    return root


def _elements(path: Path, species: list[Genome]) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """Each gene and each node of a family, with its staging table. Also fills `species`."""
    open_nodes: list[int] = []
    count = 0
    for event, element in _events(path, _TAGS, quiet=False):
        tag = element.tag.rpartition("}")[2]
        if event == "end":
            if tag.endswith("Group"):
                open_nodes.pop()
            if not open_nodes:
                _free(element)
        elif tag == "species":
            species.append(Genome(_taxon(path, element), _required(path, element, "name")))
        elif tag == "gene":
            gene = _required(path, element, "id")
            name = element.get("protId") or element.get("geneId") or element.get("transcriptId")
            yield "staged_genes", (gene, len(species), name or gene)
        elif open_nodes or tag != "geneRef":
            parent, root = (open_nodes[-1], open_nodes[0]) if open_nodes else (None, count)
            gene = element.get("id", "") if tag == "geneRef" else None
            family = None if open_nodes else element.get("id") or None
            node = (count, parent, root, element.sourceline, tag == "paralogGroup", gene, family)
            yield "staged_nodes", node
            if gene is None:
                open_nodes.append(count)
            count += 1
            if len(open_nodes) > DEEPEST_NESTING:
                raise InputError(
                    f"{path} line {element.sourceline}: groups are nested deeper than the limit "
                    f"of {DEEPEST_NESTING:,}. Nothing was loaded."
                )


def _free(element: Any) -> None:
    element.clear()
    while element.getprevious() is not None:
        del element.getparent()[0]


def _required(path: Path, element: Any, attribute: str) -> str:
    if value := element.get(attribute):
        return value
    raise InputError(f"{path} line {element.sourceline}: the attribute `{attribute}` is missing.")


def _taxon(path: Path, species: Any) -> int | None:
    try:
        return taxon_id(species.get("NCBITaxId", "").strip())
    except InputError as error:
        raise InputError(f"{path} line {species.sourceline}: {error}.") from None


def _name_genomes(
    load: Load, path: Path, species: list[Genome], known: Collection[str]
) -> dict[str, Genome]:
    """A species goes by its name, or by its OMA code where the release's genomes do.

    Those of one name also go by their taxon.
    """
    names = [each.name or "" for each in species]
    for number, code in load.session.rows("groups/species_codes", oma_id=OMA_ID):
        if names[number - 1] not in known and (load.origin == "OMA" or code in known):
            names[number - 1] = code
    counts = Counter(names)
    genomes = {}
    for name, genome in zip(names, species, strict=True):
        code = f"{name} ({genome.taxon})" if counts[name] > 1 and genome.taxon else name
        if code in genomes:
            raise InputError(
                f"{path} has several species named {name!r}, and no taxon ids that tell them "
                "apart. Nothing was loaded. Rename them, or join them into one element."
            )
        genomes[code] = genome
    if shared := [name for name in counts if counts[name] > 1]:
        load.notice("genomes", f"species that share a name got their taxon too: {listing(shared)}")
    load.session.run("groups/name_genes", genomes=list(genomes))
    return genomes
