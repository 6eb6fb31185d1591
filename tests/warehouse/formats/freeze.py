"""Write a small warehouse of the current format as SQL, with the answers that it must always give.

Run it once, when a format is released. The data is invented.
"""

import json
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

import toy

from phylovault import etl
from phylovault.queries import literal
from phylovault.queries.definitions import relations
from phylovault.studies import create_snapshot, predict, run_study, train
from phylovault.warehouse import Warehouse
from phylovault.warehouse.storage.formats import FORMAT


def fill(warehouse):
    genomes = [f"TOY{letter * 2}" for letter in "ABCD"]
    groups = [
        {
            genome: [n if at == n % 2 else None]
            for at, genome in enumerate(genomes)
            if at == n % 2 or (at > 1 and (n >> at) & 1)
        }
        for n in range(16)
    ]
    toy.load_taxonomy(warehouse, {10: 1, 9000001: 10}, {10: "Toyales"}, {11: 10})
    toy.load_go(warehouse)
    toy.load_go(
        warehouse, {1: [toy.ROOT], 3: [1], 4: [1]}, {3: [f"alt_id: {toy.go(2)}"]}, "2021-01-01"
    )
    toy.load_oma(warehouse, groups)
    rows = [toy.row(n, 2 + n % 2 * 2, "IEA" if n % 3 else "IDA") for n in range(1, 15)]
    odd = [toy.row(1, 1, qualifier="NOT"), toy.row("CPX-1", 3, db="ComplexPortal"), "malformed"]
    toy.load_goa(warehouse, rows + odd, "2020-01-01", taxon=10, skip_bad_rows=True)
    toy.load_goa(warehouse, rows[4:], "2021-01-01")
    toy.load_goa(warehouse, [*rows, toy.row(99, 3)], "2022-01-01")
    (path := warehouse.path.with_name("sec_ac.txt")).write_text(
        f"{toy.protein(0)} {toy.protein(99)}\n"
    )
    etl.load_accessions(warehouse, path, date="2022-01-01")
    (path := warehouse.path.with_name("terms.tsv")).write_text(f"group\tterm\n3\t{toy.go(4)}\n")
    etl.load_group_terms(warehouse, path, date="2022-01-01")
    create_snapshot(warehouse, "s", min_groups=2, vote="annotated")
    run_study(warehouse, "genomes", "s", trees=20, sizes=[2], repeats=1)
    return [train(warehouse, "s", trees=20, folds=2), train(warehouse, "s", model="best", trees=20)]


def dump(session):
    yield "create schema store;"
    tables = "select table_name, sql from duckdb_tables() where schema_name = 'store' order by all"
    for table, definition in session.db.execute(tables).fetchall():
        yield definition
        for row in session.db.execute(f"select columns(*)::varchar from store.{table}").fetchall():
            values = ", ".join("null" if value is None else literal(value) for value in row)
            yield f"insert into store.{table} values ({values});"


def main(name=f"format-{FORMAT}"):
    with tempfile.TemporaryDirectory() as folder:
        warehouse = Warehouse(Path(folder, "w.duckdb"))
        scores = {
            run.name: predict(warehouse, run, all_terms=True)[["group_id", "term", "score"]]
            .to_numpy()
            .tolist()
            for run in fill(warehouse)
        }
        answers = {}
        with warehouse.read() as session:
            statements = list(dump(session))
            for relation in relations():
                columns = ", ".join(f'"{name}"::varchar' for name in relation.comments)
                for version in [" at (version => 2020)", ""][not relation.dated :]:
                    query = f"select {columns} from {relation.name}{version} order by all"
                    answers[query] = session.db.execute(session.checked(query)).fetchall()
    lines = [f"{json.dumps(query)}: {json.dumps(rows)}" for query, rows in answers.items()]
    files = {
        f"{name}.sql": "\n".join(statements),
        f"{name}.json": "{" + ",\n".join([f'"predict": {json.dumps(scores)}', *lines]) + "}",
    }
    for file_name, text in files.items():
        with Path(__file__).with_name(file_name).open("x", encoding="utf-8") as file:
            file.write(text + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
