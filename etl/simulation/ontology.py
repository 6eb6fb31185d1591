"""An ontology whose terms appear, merge, move and become obsolete, and its OBO files."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import count

from .chance import NEVER, Chance
from .formats import NOTICE

# Each aspect's root, namespace, word for its terms, and children a term at each level.
ASPECTS = {
    "P": ("GO:0008150", "biological_process", "process", (4, 3, 2, 2)),
    "F": ("GO:0003674", "molecular_function", "activity", (3, 3, 2, 2)),
    "C": ("GO:0005575", "cellular_component", "component", (3, 2, 2, 2)),
}
MODULE_DEPTH = 3  # modules have the terms of this level; the finer ones below it come and go
LAST_YEAR_OF_OBO_1_0 = 2009
LAST_YEAR_OF_PROKARYOTIC_SUBSET = 2018


@dataclass(eq=False)
class Term:
    id: str
    name: str
    aspect: str
    parent: Term | None = None
    depth: int = 0
    born: int = 0
    retired: int = NEVER
    fate: str = ""  # how it retires in favour of its parent: alt_id, replaced_by or consider
    prokaryotic: bool = True
    children: list[Term] = field(default_factory=list)
    links: list[tuple[str, Term, range]] = field(default_factory=list)  # relation, to, years

    def cited(self, year: int) -> str | None:
        """The id that a GAF gives. Annotations lag one release behind the ontology."""
        if self.parent is None or self.born <= year <= self.retired:
            return self.id
        return None if year > self.retired and self.fate == "consider" else self.parent.id


def grow_ontology(chance: Chance) -> list[Term]:
    ids = count(9_000_001)
    terms: list[Term] = []
    for aspect, (root, namespace, word, fan_out) in ASPECTS.items():
        level = [Term(root, namespace, aspect)]
        terms += level
        for depth, n_children in enumerate(fan_out, start=1):
            for parent in level:
                stem = f"{parent.name}." if parent.depth else f"simulated {word} "
                parent.children = [
                    Term(f"GO:{next(ids)}", f"{stem}{child + 1}", aspect, parent, depth)
                    for child in range(n_children)
                ]
            above, level = level, [child for parent in level for child in parent.children]
            terms += level
            if depth == MODULE_DEPTH:
                _link(chance, level, above)
        _age(chance, level)
    return terms


def _link(chance: Chance, terms: list[Term], above: list[Term]) -> None:
    """Give some terms a second edge, which may come late or go again."""
    for index, term in enumerate(terms[::3]):
        other = chance.choice([each for each in above if each is not term.parent])
        since = chance.birth(0.4)
        years = range(since, chance.change(0.4, after=since))
        term.links.append((("part_of", "is_a", "regulates")[index % 3], other, years))


def _age(chance: Chance, terms: list[Term]) -> None:
    for index, term in enumerate(terms):
        term.prokaryotic = chance.happens(0.8)
        if index % 7:
            term.born = chance.birth(0.6)
        else:
            term.retired = chance.change(1)
            term.fate = ("alt_id", "replaced_by", "consider")[index // 7 % 3]


def obo_file_name(year: int) -> str:
    if year <= LAST_YEAR_OF_OBO_1_0:
        return "gene_ontology.obo"
    return "go.obo" if year <= 2016 else "go-basic.obo"


def obo_lines(terms: list[Term], day: date) -> Iterator[str]:
    if day.year <= LAST_YEAR_OF_OBO_1_0:
        yield from ("format-version: 1.0", f"date: {day:%d:%m:%Y} 04:00")
    else:
        yield from ("format-version: 1.2", f"data-version: releases/{day}")
    if day.year <= LAST_YEAR_OF_PROKARYOTIC_SUBSET:
        yield 'subsetdef: gosubset_prok "Prokaryotic GO subset"'
    yield from ("default-namespace: gene_ontology", f"remark: {NOTICE}")
    for term in sorted(terms, key=lambda term: term.id):
        if term.born <= day.year and not _merged(term, day.year):
            yield from ("", "[Term]", *_stanza(term, day.year))
    yield from ("", "[Typedef]", "id: part_of", "name: part of", "is_transitive: true")


def _merged(term: Term, year: int) -> bool:
    return term.fate == "alt_id" and term.retired <= year


def _stanza(term: Term, year: int) -> Iterator[str]:
    obsolete = term.retired <= year
    yield f"id: {term.id}"
    yield f"name: {'obsolete ' * obsolete}{term.name}"
    yield f"namespace: {ASPECTS[term.aspect][1]}"
    yield from (f"alt_id: {child.id}" for child in term.children if _merged(child, year))
    if term.prokaryotic and not obsolete and year <= LAST_YEAR_OF_PROKARYOTIC_SUBSET:
        yield "subset: gosubset_prok"
    if term.parent is None:
        return
    if obsolete:
        yield "is_obsolete: true"
        if year > LAST_YEAR_OF_OBO_1_0:
            yield f"{term.fate}: {term.parent.id}"
        return
    yield f"is_a: {term.parent.id} ! {term.parent.name}"
    for relation, other, years in term.links:
        if year in years:
            tag = "is_a:" if relation == "is_a" else f"relationship: {relation}"
            yield f"{tag} {other.id} ! {other.name}"
