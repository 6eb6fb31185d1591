"""Small helpers for the tests of the groups readers."""

import gzip

DAY = "2013-01-01"
STORED = ("groups", "genomes", "members", "member_accessions", "presence", "given_terms")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return path


def rows(warehouse, query):
    with warehouse.read() as session:
        return sorted(session.db.execute(query).fetchall(), key=repr)


def stored(warehouse):
    with warehouse.read() as session:
        return [session.db.execute(f"from store.{table}").fetchall() for table in STORED]


def counts(loaded):
    """Kept, duplicate, filtered and rejected rows."""
    return loaded.rows_kept, loaded.rows_duplicate, loaded.rows_filtered, loaded.rows_rejected


def orthoxml(species, families, origin="toy"):
    """`species` maps names to proteins, which are their own gene ids."""
    declared = "".join(
        f'<species name="{name}" NCBITaxId="0"><database><genes>'
        + "".join(f'<gene id="{protein}" protId="{protein}"/>' for protein in proteins)
        + "</genes></database></species>\n"
        for name, proteins in species.items()
    )
    return (
        f'<orthoXML xmlns="http://orthoXML.org/2011/" origin="{origin}">\n'
        f"{declared}<groups>{families}</groups></orthoXML>\n"
    )


def refs(*proteins):
    return "".join(f'<geneRef id="{protein}"/>' for protein in proteins)
