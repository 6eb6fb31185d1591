import shutil

import pytest
import toy

from phylovault.demo.folder import EXTRACT, make_room
from phylovault.warehouse import Warehouse


def test_the_demo_prints_a_few_true_lines_and_credits_its_data(demo_of):
    folder = demo_of()
    output = (folder / "output.txt").read_text("utf-8")
    assert len(output.splitlines()) < 25 and "notice" not in output
    # As the whole ontologies give them.
    assert "gained 4,018 GO terms and lost 6,250" in output
    assert "drug binding 508 proteins ontology edge changed" in " ".join(output.split())
    partners = output.partition("together with motA")[2].splitlines()[1].split(", ")
    assert all(name.strip().startswith(("Fl", "Mot", "Che")) for name in partners)
    assert "EcoCyc" in (folder / "demo-data/CREDITS.md").read_text("utf-8")
    assert "Vidulin" in (folder / "report.html").read_text("utf-8")
    assert EXTRACT.stat().st_size <= 4_000_000


def test_the_simulated_demo_says_so(demo_of):
    folder = demo_of(simulated=True)
    assert "(simulated data)" in (folder / "output.txt").read_text("utf-8")
    assert "<strong>Simulated data.</strong>" in (folder / "report.html").read_text("utf-8")


@pytest.mark.parametrize("simulated", [False, True])
def test_a_demo_reuses_its_own_warehouse_and_keeps_the_others(demo_of, tmp_path, simulated):
    warehouse = Warehouse(shutil.copy(demo_of(simulated) / "phylovault.duckdb", tmp_path))
    make_room(warehouse, simulated=simulated)
    assert warehouse.exists
    make_room(warehouse, simulated=not simulated)
    [kept] = tmp_path.glob("*.duckdb")
    assert not warehouse.exists and len(Warehouse(kept).sql("from runs")) == 1


@pytest.mark.parametrize("options", [[], ["--simulated"]])
def test_a_demo_leaves_a_users_warehouse_alone(warehouse, cli, tmp_path, options):
    toy.load_go(warehouse)
    outcome = cli("demo", tmp_path / "demo", "--db", warehouse.path, *options)
    assert outcome.status and "a folder of its own" in outcome.err
    assert len(warehouse.sql("from releases")) == 1
