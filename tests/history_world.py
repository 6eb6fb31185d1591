"""A random history in which everything changes: rows, evidence, terms, edges and groups."""

from random import Random

import toy

from phylovault import etl

YEARS = (2011, 2012, 2013)
FUNCTION_ROOT = 3674
TAXA = {"AAAAA": 11, "BBBBB": 12, "CCCCC": 21}
TOP_LEVEL, TERMS, PROTEINS = 60, 90, 36


def load_history(warehouse, seed):
    chance = Random(seed)
    toy.load_taxonomy(warehouse, {10: 1, 20: 1, 11: 10, 12: 10, 21: 20}, {10: "Ten", 20: "Twenty"})
    parents = {term: _parents(chance, term) for term in range(1, TERMS + 1)}
    extra = {}
    rows = [_row(chance) for _ in range(130)]
    homes = {protein: protein % 9 for protein in range(1, PROTEINS + 1)}
    for year in YEARS:
        _load_go(warehouse, parents, extra, f"{year}-01-01")
        toy.load_goa(warehouse, [toy.row(*row[:3], **row[3]) for row in rows], f"{year}-02-01")
        if year != YEARS[1]:
            toy.load_oma(warehouse, _groups(chance, homes), TAXA, f"{year}-01-01")
        homes |= {protein: chance.randrange(11) for protein in chance.sample(list(homes), 4)}
        rows = _next_rows(chance, rows)
        _change_ontology(chance, parents, extra)
    return warehouse


def _parents(chance, term):
    """Odd terms are processes, and even ones functions."""
    if term <= TOP_LEVEL:
        return [toy.ROOT if term % 2 else FUNCTION_ROOT]
    return chance.sample(range(50 + term % 2, term, 2), chance.choice([1, 2]))


def _row(chance):
    protein = chance.randint(1, PROTEINS)
    fields = {
        "qualifier": "NOT" if chance.random() < 0.12 else "",
        "taxon": f"taxon:{list(TAXA.values())[protein % 3]}",
        "db": "ComplexPortal" if chance.random() < 0.04 else "UniProtKB",
    }
    return protein, chance.randint(48, TERMS), chance.choice(["IDA", "IEA", "IEA", "ISS"]), fields


def _next_rows(chance, rows):
    gone = chance.randint(1, PROTEINS)
    kept = [row for row in rows if row[0] != gone and chance.random() < 0.85]
    recoded = [
        (protein, term, chance.choice(["IDA", "ISS"]) if chance.random() < 0.15 else code, fields)
        for protein, term, code, fields in kept
    ]
    return recoded + [_row(chance) for _ in range(25)]


def _change_ontology(chance, parents, extra):
    for term in chance.sample([term for term in parents if term > TOP_LEVEL and parents[term]], 4):
        parents[term] = [up for up in _parents(chance, term) if parents[up]] or parents[term]
    above = {parent for each in parents.values() for parent in each}
    leaves = [term for term in parents if term > TOP_LEVEL and parents[term] and term not in above]
    for term, heirs in zip(chance.sample(leaves, 2), ([], [chance.randint(50, 60)]), strict=True):
        parents[term] = []
        extra[term] = ["is_obsolete: true", *(f"replaced_by: {toy.go(heir)}" for heir in heirs)]


def _load_go(warehouse, parents, extra, day):
    path = toy.write_obo(warehouse.path.with_name("toy.obo"), {FUNCTION_ROOT: []} | parents, extra)
    text = path.read_text()
    for term in [FUNCTION_ROOT, *range(2, TERMS + 1, 2)]:
        named = f"toy {term}\nnamespace: "
        text = text.replace(f"{named}biological_process", f"{named}molecular_function")
    path.write_text(text)
    etl.load_go(warehouse, path, date=day)


def _groups(chance, homes):
    groups = {}
    for protein, home in homes.items():
        groups.setdefault(home, {}).setdefault(list(TAXA)[protein % 3], []).append(protein)
    groups[0].setdefault("AAAAA", []).append(None)
    return chance.sample(list(groups.values()), len(groups))
