"""Builders of tiny, invented input files."""

import pytest

from phylovault import etl

ROOT = 8150
# 1 ← 2 ← 3, and 4 beside them.
CHAIN = {1: [ROOT], 2: [1], 3: [2], 4: [ROOT]}


def go(number):
    """Small numbers stand for invented terms; larger ones, such as the roots, for themselves."""
    return f"GO:{number + 9_000_000 * (number < 1000):07d}"


def protein(number):
    return f"Z{number // 100}ZZ{number % 100:02d}"


def row(accession, term, evidence="IDA", **fields):
    """One GAF line. Numbers stand for `protein(n)` and `go(n)`."""
    cells = {
        "db": "UniProtKB",
        "id": protein(accession) if isinstance(accession, int) else accession,
        "symbol": "toy",
        "qualifier": "",
        "term": go(term) if isinstance(term, int) else term,
        "reference": "GO_REF:0000002" if evidence == "IEA" else "PMID:1",
        "evidence": evidence,
        "with_from": "",
        "aspect": "P",
        "name": "toy protein",
        "synonyms": "",
        "object_type": "protein",
        "taxon": "taxon:9000001",
        "date": "20120105",
        "assigned_by": "ToyDB",
        "extension": "",
        "isoform": "",
    }
    assert fields.keys() <= cells.keys()
    return "\t".join((cells | fields).values())


def write_gaf(path, rows, header="!gaf-version: 2.1"):
    path.write_text("\n".join([header, *rows]) + "\n", encoding="utf-8")
    return path


def write_obo(path, parents=CHAIN, extra=None):
    """`extra` adds lines to a term's stanza."""
    stanzas = ["format-version: 1.2\n"]
    for term, above in {ROOT: [], **parents}.items():
        lines = ["[Term]", f"id: {go(term)}", f"name: toy {term}", "namespace: biological_process"]
        lines += [f"is_a: {go(parent)}" for parent in above] + (extra or {}).get(term, [])
        stanzas.append("\n".join(lines) + "\n")
    path.write_text("\n".join(stanzas), encoding="utf-8")
    return path


def write_oma(folder, groups, taxa=None):
    """Each group maps genome codes of five letters to lists of members.

    A member is a protein's number, a tuple of several, or None if it has no accession.
    """
    folder.mkdir(exist_ok=True)
    rows, mapping, count = [], [], 0
    for number, group in enumerate(groups, 1):
        ids = []
        for genome, members in group.items():
            for member in members:
                count += 1
                ids.append(f"{genome}{count:05d}")
                own = () if member is None else member if isinstance(member, tuple) else [member]
                mapping += [f"{ids[-1]}\t{protein(each)}\n" for each in own]
        rows.append("\t".join([str(number), "n/a", *ids]) + "\n")
    (folder / "oma-groups.txt").write_text("".join(rows))
    (folder / "oma-uniprot.txt").write_text("".join(mapping))
    species = [
        f"{genome}\t{(taxa or {}).get(genome, 9000001)}\tToy {genome}\ttoy\t1\n"
        for genome in sorted({genome for group in groups for genome in group})
    ]
    (folder / "oma-species.txt").write_text("".join(species))
    return folder


def write_taxonomy(folder, parents, names=None, merged=None):
    folder.mkdir(exist_ok=True)
    dumps = {
        "nodes": [(taxon, parent, "clade") for taxon, parent in {1: 1, **parents}.items()],
        "names": [(taxon, name, "", "scientific name") for taxon, name in (names or {}).items()],
        "merged": list((merged or {}).items()),
    }
    for dump, rows in dumps.items():
        lines = ["\t|\t".join(map(str, fields)) + "\t|\n" for fields in rows]
        (folder / f"{dump}.dmp").write_text("".join(lines))
    return folder


def load_goa(warehouse, rows, date="2020-01-01", **options):
    path = write_gaf(warehouse.path.with_name("toy.gaf"), rows)
    return etl.load_goa(warehouse, path, date=date, **options)


def load_go(warehouse, parents=CHAIN, extra=None, date="2000-01-01", **options):
    path = write_obo(warehouse.path.with_name("toy.obo"), parents, extra)
    return etl.load_go(warehouse, path, date=date, **options)


def load_oma(warehouse, groups, taxa=None, date="2000-01-01", **options):
    folder = write_oma(warehouse.path.with_name("toy-oma"), groups, taxa)
    return etl.load_oma(warehouse, folder, date=date, **options)


def load_taxonomy(warehouse, parents, names=None, merged=None, date="2000-01-01", **options):
    folder = write_taxonomy(warehouse.path.with_name("toy-taxonomy"), parents, names, merged)
    return etl.load_taxonomy(warehouse, folder, date=date, **options)


def answer(warehouse, query, **pin):
    """A query's rows as a set of tuples, or of values if it has one column."""
    from phylovault.warehouse import Pin

    with warehouse.read(Pin(**pin)) as session:
        rows = session.db.execute(session.checked(query)).fetchall()
    assert len(set(rows)) == len(rows), "the query gave a row twice"
    return {row[0] if len(row) == 1 else row for row in rows}


def slow(*values):
    """Parameters that only `make test-all` tries."""
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]
