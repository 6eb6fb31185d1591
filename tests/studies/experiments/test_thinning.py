"""Labels from fewer annotations."""

from itertools import pairwise

import pytest
import toy
from study_world import GROUPS, MIN_GROUPS, NEW_GO, TAXA, gaf_rows, groups_by_term, voted
from toy import go, row

from phylovault import etl
from phylovault.studies import create_snapshot
from phylovault.studies.experiments import UnsupportedStudyError
from phylovault.studies.experiments.labels import Thinning
from phylovault.warehouse import Warehouse


def thinned(warehouse, snapshot, *fractions, seed=0):
    with warehouse.read(sealed=True) as session:
        labels = Thinning(session, snapshot, seed)
        return [groups_by_term(snapshot, labels.keep(fraction)) for fraction in fractions]


def pairs(labels):
    return {(term, group) for term, groups in labels.items() for group in groups}


def test_thinning_is_nested_and_comes_before_propagation(world, snapshot):
    levels = thinned(world, snapshot, 0.01, 0.5, 0.8, 1)
    assert (levels[0], levels[-1]) == ({}, voted())
    assert all(pairs(fewer) < pairs(more) for fewer, more in pairwise(levels))
    assert levels[2][go(3)] <= levels[2][go(2)] == levels[2][go(1)]
    assert thinned(world, snapshot, 0.8, seed=1) != [levels[2]]


def test_thinning_ignores_the_order_of_loading_and_the_threads(world_file, snapshot, warehouse):
    toy.load_go(warehouse, NEW_GO, {6: [f"alt_id: {go(5)}"]})
    toy.load_goa(warehouse, [row(1, 4, reference="PMID:2"), row(1, 4, "IMP")], "2001-01-01")
    toy.load_goa(warehouse, gaf_rows(2012)[::-1])
    toy.load_oma(warehouse, GROUPS, TAXA)
    again = create_snapshot(warehouse, "again", min_groups=MIN_GROUPS)
    assert thinned(Warehouse(warehouse.path, threads=2), again, 0.7) == thinned(
        Warehouse(world_file, threads=1), snapshot, 0.7
    )


def test_only_well_annotated_proteins_vote_in_their_arm(world, snapshot):
    with world.read(sealed=True) as session:
        labels = Thinning(session, snapshot, 0)
        assert groups_by_term(snapshot, labels.well_annotated(5)) == voted(least_annotations=5)


def test_a_not_row_is_never_thinned_away(warehouse):
    toy.load_go(warehouse)
    toy.load_oma(warehouse, [{"TOYAA": [n]} for n in range(40)])
    denials = [row(n, 4, qualifier="NOT") for n in range(20)]
    toy.load_goa(warehouse, [row(n, term) for n in range(40) for term in (1, 4)] + denials)
    snapshot = create_snapshot(warehouse, "s", min_groups=1)
    half, whole = thinned(warehouse, snapshot, 0.5, 1)
    assert half[go(4)] < whole[go(4)]


def test_of_group_terms_the_most_specific_are_thinned(warehouse, tmp_path):
    toy.load_go(warehouse)
    toy.load_oma(warehouse, [{"TOYAA": [n]} for n in range(400)])
    lines = [f"{group}\t{go(term)}\n" for group in range(1, 401) for term in (1, 2, 3)]
    (path := tmp_path / "terms.tsv").write_text("group\tterm\n" + "".join(lines))
    etl.load_group_terms(warehouse, path, date="2001-01-01")
    [labels] = thinned(warehouse, create_snapshot(warehouse, "s"), 0.4)
    assert labels[go(1)] == labels[go(2)] == labels[go(3)]
    assert 130 < len(labels[go(1)]) < 190


def test_thinning_goes_back_to_the_snapshots_releases_or_says_that_it_cannot(world, snapshot):
    before = thinned(world, snapshot, 0.8)
    toy.load_goa(world, gaf_rows(2010), "2015-01-01")
    assert thinned(world, snapshot, 0.8) == before
    toy.load_goa(world, gaf_rows(2010), "2012-01-10", replace=True)
    with pytest.raises(UnsupportedStudyError, match=r"no longer gives .* goa 2012-01-10"):
        thinned(world, snapshot, 0.8)
