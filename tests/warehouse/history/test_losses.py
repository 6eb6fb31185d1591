"""What looks like lost knowledge gets its true cause."""

import pytest
import toy
from toy import answer, go, row

from phylovault import etl
from phylovault.common.errors import WarehouseError


def notices(warehouse):
    return answer(warehouse, "select kind, message from notices")


def test_a_respelt_assigner_and_a_new_taxon_id_are_no_loss(warehouse):
    for year, assigner, taxon in ((2020, "GO_CENTRAL", 4932), (2021, "GO_Central", 559292)):
        rows = [row(n, 1, assigned_by=assigner, taxon=f"taxon:{taxon}") for n in range(20)]
        toy.load_goa(warehouse, rows, f"{year}-01-01")
    assert not notices(warehouse)


def test_a_growing_release_without_iea_rows_is_told_by_that_alone(warehouse):
    toy.load_go(warehouse)
    electronic = [row(n, 1, "IEA", reference="GO_REF:0000043") for n in range(20)]
    toy.load_goa(warehouse, [*electronic, *(row(n, 2) for n in range(12))], "2026-01-01")
    toy.load_goa(warehouse, [row(n, term) for n in range(12) for term in (1, 2, 3)], "2026-07-01")
    assert notices(warehouse) == {
        ("loss", "has no IEA rows, against 20 in the release of 2026-01-01")
    }


def test_publishers_breaks_are_named_where_they_show_and_nowhere_else(warehouse, caplog):
    toy.load_go(warehouse)
    for day, proteins, keywords in (
        ("2015-01-01", 100, True),
        ("2016-01-01", 80, True),  # Across a purge.
        ("2025-01-01", 60, True),
        ("2026-01-01", 60, True),  # Across one that spared these proteins.
        ("2026-04-01", 60, False),
    ):
        rows = [row(n, 1, "IEA") for n in range(proteins)]
        rows += [row(n, 2, "IEA", reference="GO_REF:0000043") for n in range(20 * keywords)]
        toy.load_goa(warehouse, rows, day)
    found = answer(warehouse, "select year(date), kind from notices where kind <> 'repeat'")
    assert found == {(2016, "publisher break"), (2026, "publisher break")}

    def told(question, *args, **options):
        caplog.clear()
        question(*args, **options)
        return [text in caplog.text for text in ("20 of 100 proteins: UniProt", "from keywords")]

    assert told(warehouse.coverage) == told(warehouse.coverage) == [True, True]
    assert told(warehouse.coverage, evidence="experimental") == [True, False]
    assert told(warehouse.diff, 2015, 2016) == [True, False]
    assert told(warehouse.diff, 2016, 2025, level="annotations") == [False, False]


def test_labelling_says_how_many_annotations_the_ontology_cannot_place(warehouse, cases, caplog):
    case = cases / "terms-newer-than-ontology"
    etl.load_go(warehouse, case / "old.obo")
    etl.load_goa(warehouse, case / "in.gaf", date="2020-12-01")
    toy.load_oma(warehouse, [{"AAAAA": [1]}])
    for ask in (
        lambda: warehouse.sql("from protein_terms"),
        lambda: warehouse.why(1, go(1)),
        lambda: warehouse.term_groups(go(1)),
        warehouse.coverage,
        warehouse.coverage,
        warehouse.trainable,
    ):
        caplog.clear()
        ask()
        assert caplog.text.count("1 annotation of 2020-12-01") == 1
        assert "Load a GO release" in caplog.text
    later = etl.load_go(warehouse, case / "new.obo").date
    warehouse.sql("from protein_terms at (version => '2020-12-01')")
    assert f"--go-as-of {later}" in caplog.text
    caplog.clear()
    assert len(warehouse.sql(f"from protein_terms where term = '{go(1)}'")) == 2
    assert not caplog.text


def test_an_ontology_that_lacks_most_terms_is_refused_unless_it_is_chosen(warehouse):
    toy.load_go(warehouse)
    toy.load_goa(warehouse, [row(1, term) for term in range(1, 12)])
    for ask in (warehouse.coverage, lambda: warehouse.sql("from group_terms")):
        with pytest.raises(WarehouseError, match="lacks 7 of the 11 terms"):
            ask()
    assert len(warehouse.sql("from annotations")) == 11
    assert warehouse.coverage(go_as_of=2000)["terms_annotated"].tolist() == [4]
