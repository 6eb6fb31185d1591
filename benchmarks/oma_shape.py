"""A simulated release of OMA's real shape, with two years of annotations and a taxonomy."""

from pathlib import Path

import duckdb

from phylovault.etl.simulation import formats
from phylovault.warehouse import Warehouse

GENOMES, FIRST_TAXON = 2_850, 9_000_000
PAIRS_A_GROUP = 8  # Real pairs are far more.

# Groups of 12 members on average, most small and a few in every genome, each among related genomes.
# Two in three members have an accession.
_MEMBERS = f"""
create macro id(genome, number) as printf('S%04d%05d', genome, number);
create table members as
with groups as (
    select n, hash(n) % {GENOMES} as start,
        least(2 / pow((hash(n, 1) % 99999 + 1) / 1e5, 0.93), {GENOMES})::int as size,
        least(4, {GENOMES} // size) as step
    from range(1, getvariable('groups') + 1) numbers(n)
),
placed as (
    select n, start, (start + place * step + hash(n, place) % step) % {GENOMES} as genome
    from (select *, unnest(range(size)) as place from groups)
)
select *, id(genome, row_number() over (partition by genome order by n)) as member,
    row_number() over (order by genome, n) as k,
    if(hash(k) % 3 > 0, 'A0A' || to_base(k // 12960, 36, 2) || k % 10 || 'B'
        || to_base(k // 10 % 1296, 36, 2) || 1, null) as accession
from placed
"""

# Terms in random order, until they and their ancestors are so many.
_TERMS = """
with ranked as (select term, aspect, row_number() over (order by md5(term)) as rank from terms where not obsolete),
reached as (select min(rank) as rank from term_ancestors join ranked using (term) group by ancestor)
from ranked where rank <= (select rank from reached order by rank limit 1 offset $n)
"""  # noqa: E501

# Two groups in five have up to four terms, the first of which follows the profile. Each year
# changes a seventh of the rows.
_ANNOTATIONS = """
concat_ws('\t', 'UniProtKB', accession, 'sim' || n, '', term, 'GO_REF:0000002', 'IEA',
    'InterPro:IPR' || rank, aspect, 'Simulated protein ' || n % 50000, '', 'protein',
    'taxon:' || (genome + {first_taxon}), '{year}0101', 'InterPro', '', '')
from (select *, unnest(range(1 + (hash(n, 2) % 4)::int)) as place from members where hash(n, 3) % 5 < 2)
join terms on rank = 1 + hash(if(place = 0, start, n), place, (hash(n, place) % 7 + {year}) // 7) % {terms}
where accession is not null and hash(k, place) % 20 > 0
order by k
"""  # noqa: E501


def write_release(folder: Path, with_go: Path, n_groups: int, n_terms: int) -> None:
    """`oma/`, `taxdmp.zip`, `2023.gaf.gz` and `2024.gaf.gz`, with the terms of a warehouse."""
    (folder / "oma").mkdir(parents=True)
    species = [(f"S{at:04}", FIRST_TAXON + at, f"Simulated {at}") for at in range(GENOMES)]
    formats.write_oma_species(folder / "oma", 2021, species)
    phyla = [formats.Node(FIRST_TAXON - at, 2, "phylum", f"Phylum {at}") for at in range(1, 31)]
    nodes = [
        formats.Node(taxon, phyla[at * len(phyla) // GENOMES].taxon, "species", name)
        for at, (_, taxon, name) in enumerate(species)
    ]
    formats.write_taxdump(folder / "taxdmp.zip", [*formats.TOP_OF_TAXONOMY, *phyla, *nodes], {})

    db = duckdb.connect().execute("set enable_progress_bar = false")
    db.execute(f"set variable groups = {n_groups}; {_MEMBERS}")
    db.register("terms", terms := Warehouse(with_go).sql(_TERMS, {"n": n_terms}))
    partner = f"id(hash(k, range) % {GENOMES}, hash(range, k) % 5000)"
    queries = {
        "oma/oma-groups.txt.gz": "n || '\tn/a\t' || string_agg(member, '\t' order by member) "
        "from members group by n order by n",
        "oma/oma-uniprot.txt.gz": "member || '\t' || accession || unnest(['', '_SIMUL']) "
        "from members where accession is not null",
        "oma/group-descriptions.txt.gz": "range || '\tSimulated protein ' || range % 50000 "
        f"from range(1, {n_groups} + 1)",
        "oma/oma-pairs.txt.gz": f"member || '\t' || {partner} || '\t1:1' from members, range(10) "
        f"where hash(k, 4) % 120 < {PAIRS_A_GROUP}",
    }
    for year in 2023, 2024:
        known = {"year": year, "terms": len(terms), "first_taxon": FIRST_TAXON}
        queries[f"{year}.gaf.gz"] = _ANNOTATIONS.format(**known)
    for name, query in queries.items():
        header = "! Simulated" if "gaf" in name else "# Simulated"
        lines = f'from (select {query}) lines("{header}")'
        db.execute(f"copy ({lines}) to '{folder / name}' (format csv, quote '', delimiter '|')")
