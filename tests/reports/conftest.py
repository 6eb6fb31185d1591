import shutil

import pytest
import toy
from report_world import NAME, SECTIONS
from toy import row

from phylovault import etl
from phylovault.reports import write_report
from phylovault.studies import create_snapshot, train
from phylovault.warehouse import Warehouse


@pytest.fixture(scope="session")
def trained(empty_file, tmp_path_factory):
    """Two simulated releases and two runs. Every term and gene has HTML in its name.

    Odd groups are in one genome and have term 4, which GO makes obsolete after the runs were
    trained. Even ones are in another and have term 3.
    """
    folder = tmp_path_factory.mktemp("report")
    warehouse = Warehouse(shutil.copy(empty_file, folder / "w.duckdb"), threads=1)
    obo = toy.write_obo(folder / "go.obo")
    obo.write_text(obo.read_text().replace("name: toy", f"name: {NAME}"))
    etl.load_go(warehouse, obo, date="2000-01-01")
    numbers = range(1, 361)
    genomes = [
        {"BBBBB" if n % 2 else "AAAAA": [n], f"CCCC{'ABCDEFG'[n % 7]}": [None]} for n in numbers
    ]
    toy.load_oma(warehouse, genomes)
    for year, evidence, every in ((2020, "IEA", 5), (2021, "IDA", 3)):
        rows = [row(n, 3 + n % 2, evidence, symbol=f"gen{n}", name=NAME) for n in numbers[::every]]
        gaf = toy.write_gaf(folder / "toy.gaf", rows, "!gaf-version: 2.1\n!simulated")
        etl.load_goa(warehouse, gaf, date=f"{year}-01-01")
    create_snapshot(warehouse, "toy", min_groups=5)
    train(warehouse, "toy", trees=10)
    train(warehouse, "toy", trees=20)
    retired = f"name: {NAME} 4\nnamespace: biological_process\n"
    obo.write_text(
        obo.read_text().replace(f"{retired}is_a: {toy.go(toy.ROOT)}", f"{retired}is_obsolete: true")
    )
    etl.load_go(warehouse, obo, date="2022-01-01")
    return warehouse


@pytest.fixture(scope="session")
def page(trained):
    folder = trained.path.parent
    for name, query in SECTIONS.items():
        (folder / name).write_text(query)
    (folder / "odd.txt").write_text("".join(f"gen{n}\n" for n in range(1, 120, 6)))
    return write_report(
        trained,
        folder / "report.html",
        sections=[folder / name for name in SECTIONS],
        enrich=folder / "odd.txt",
        links="gen7",
        charts=folder / "charts",
        chart_formats=["svg"],
        as_of=2021,
    )
