"""Choosing a snapshot's genomes."""

from dataclasses import replace

import numpy as np
import pytest
from study_world import GENOMES, TAXA

from phylovault.common.errors import InputError
from phylovault.studies.selection import diversity_order, listed_columns, select_genomes


def selecting(snapshot, distances=None, **spec):
    return select_genomes(replace(snapshot, spec=replace(snapshot.spec, **spec)), distances)


def test_a_selection_changes_the_profiles_and_never_the_labels(snapshot):
    for how in ("diverse", "Random"):
        chosen = selecting(snapshot, select=how, n_genomes=5)
        columns = [GENOMES.index(genome) for genome in chosen.genomes["genome"]]
        assert len(columns) == 5
        np.testing.assert_array_equal(chosen.X, snapshot.X[:, columns])
        assert (chosen.Y != snapshot.Y).nnz == 0


def test_the_seed_decides_a_random_selection(snapshot):
    drawn = [selecting(snapshot, select="random", n_genomes=5, seed=seed) for seed in (1, 1, 2)]
    assert drawn[0].content_hash == drawn[1].content_hash != drawn[2].content_hash


def test_of_close_genomes_the_better_annotated_stays_and_absent_ones_come_last(
    snapshot, tmp_path, caplog
):
    (tree := tmp_path / "tree.nwk").write_text(f"((TOYAA:1,TOYAB:1):5,{TAXA['TOYAC']}:6);")
    poorer, richer = np.argsort(snapshot.genomes["annotations"][:2].to_numpy())
    order = diversity_order(snapshot, tree)
    assert (set(order[:2]), order[2]) == ({richer, 2}, poorer)
    assert sorted(order) == list(range(len(GENOMES)))
    assert "lacks 11 of the 14 genomes" in caplog.text


def test_a_list_names_genomes_by_code_name_or_taxon(snapshot, tmp_path, caplog):
    (path := tmp_path / "list.txt").write_text(f"TOYAD\ntoy_toyab\n{TAXA['TOYAF']}\nOTHER\n")
    assert listed_columns(snapshot, path).tolist() == [1, 3, 5]
    assert "OTHER" in caplog.text
    path.write_text("OTHER\n")
    with pytest.raises(InputError, match="join nothing"):
        listed_columns(snapshot, path)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"n_genomes": 15}, "only 14"),
        ({"n_genomes": 3, "select": "divers"}, "Did you mean 'diverse'"),
        ({"n_genomes": 3, "select": "random", "distances": "tree.nwk"}, "no effect"),
    ],
)
def test_an_impossible_selection_says_why(snapshot, spec, message):
    with pytest.raises(InputError, match=message):
        selecting(snapshot, **spec)
