"""Snapshots: what the options choose, that they stay frozen, and why one is empty."""

import json

import pytest
from toy import CHAIN, answer, go, load_go, load_goa, load_oma, load_taxonomy, row

from phylovault.common.errors import InputError, QueryError, WarehouseError
from phylovault.studies import create_snapshot
from phylovault.studies.snapshots import weights_of
from phylovault.warehouse import drop_release
from phylovault.warehouse.snapshots import read_snapshot

GROUPS = [
    {"TOYAA": [1], "TOYBB": [None]},
    {"TOYAA": [2]},
    {"TOYBB": [3]},
    {"TOYAA": [None], "TOYBB": [None]},
]


@pytest.fixture
def loaded(warehouse):
    load_go(warehouse)
    load_taxonomy(warehouse, {10: 1, 11: 10, 20: 1, 30: 1}, {10: "Alphales"})
    load_oma(warehouse, GROUPS, {"TOYAA": 11, "TOYBB": 20})
    load_goa(warehouse, [row(1, 3), row(2, 2), row(3, 4)])
    return warehouse


def labels(warehouse, name):
    return answer(
        warehouse, f"select group_id, term from snapshot_labels where snapshot = '{name}'"
    )


def test_terms_need_enough_groups_and_unlabelled_groups_keep_their_profiles(loaded):
    made = create_snapshot(loaded, "s", min_groups=2)
    assert made.terms["term"].tolist() == [go(1), go(2)]
    assert made.X.tolist() == [[1, 1], [1, 0]]
    assert made.unpacked(slice(2, 4)).tolist() == [[0, 1], [1, 1]]
    assert made.edges.tolist() == [[1, 0]]
    assert weights_of(made) == [0.75, 0.75**2]


def test_training_reads_the_same_labels_as_sql(loaded, monkeypatch):
    monkeypatch.setattr("phylovault.warehouse.snapshots.labels.GROUPS_PER_VOTE", 2)
    create_snapshot(loaded, "s", min_groups=1)
    assert labels(loaded, "s") == answer(loaded, "select group_id, term from group_terms")


def test_a_clade_drops_groups_but_genomes_change_only_the_profiles(loaded):
    whole = create_snapshot(loaded, "whole", min_groups=1)
    narrow = create_snapshot(
        loaded, "narrow", min_groups=1, genomes="from genomes where taxon = 11"
    )
    assert narrow.X.tolist() == [[1], [1], [0]]
    assert labels(loaded, "narrow") == labels(loaded, "whole")
    assert narrow.content_hash == whole.with_genomes([0]).content_hash != whole.content_hash
    for clade in ("alphales", 10):
        made = create_snapshot(loaded, "clade", min_groups=1, clade=clade)
        assert made.groups["group_id"].tolist() == ["1", "2", "4"]
        assert made.genomes["genome"].tolist() == ["TOYAA"]


def test_own_labels_are_propagated_and_narrowed_by_groups_and_terms(loaded):
    create_snapshot(
        loaded,
        "s",
        min_groups=1,
        labels=f"select group_id, '{go(3)}' from groups",
        groups="values (3), (4)",
        terms=f"from terms where term <> '{go(2)}'",
    )
    assert labels(loaded, "s") == {(group, go(term)) for group in "34" for term in (1, 3)}


def test_no_later_load_changes_a_snapshot(loaded):
    made = create_snapshot(loaded, "s", min_groups=1, as_of="2020-12-31")
    before = labels(loaded, "s")
    load_goa(loaded, [row(1, 4)], "2020-06-01")
    load_go(loaded, CHAIN | {3: [4]}, replace=True)
    drop_release(loaded, "groups", "2000-01-01")
    with loaded.read() as session:
        stored = read_snapshot(session, "s")
    assert (stored.content_hash, labels(loaded, "s")) == (made.content_hash, before)
    assert stored.releases["goa"]["date"] == "2020-01-01"


def test_a_name_is_reused_only_for_the_same_content_or_on_request(loaded):
    create_snapshot(loaded, "s", min_groups=1)
    create_snapshot(loaded, "s", min_groups=1)
    with pytest.raises(WarehouseError, match="--replace"):
        create_snapshot(loaded, "s", min_groups=2)
    create_snapshot(loaded, "s", min_groups=2, replace=True)
    assert answer(loaded, "select snapshot, n_terms from snapshots") == {("s", 2)}


def test_an_empty_snapshot_names_the_step_that_emptied_it(loaded):
    steps = [
        ({"as_of": 2010}, "no annotations or group terms are in force"),
        ({"clade": 30}, "--clade 30 has no genome"),
        ({"genomes": "select 'NONE'"}, "--genomes names no genome"),
        ({"groups": "select 99"}, "--groups names no group"),
        ({"terms": f"select '{go(9)}'"}, "--terms names no term"),
        ({"labels": "select 1, 'x'"}, "--labels gives no chosen group a live term"),
        ({"evidence": "evidence = 'ISS'"}, "no annotation is in the evidence set"),
        ({"groups": "select 4"}, "no member of the chosen groups is an annotated protein"),
        ({}, "no term is on 50 groups .* the commonest is on 2"),
    ]
    for options, message in steps:
        with pytest.raises(WarehouseError, match=message):
            create_snapshot(loaded, "s", **options)
    load_oma(loaded, [{"TOYAA": [1, None, None]}], replace=True)
    with pytest.raises(WarehouseError, match=r"the vote gave no group a term.*--vote annotated"):
        create_snapshot(loaded, "s")
    assert not answer(loaded, "select snapshot from snapshots")


def test_a_snapshots_queries_cannot_read_or_write_files(loaded, tmp_path):
    (secret := tmp_path / "secret.csv").write_text("group_id\n1\n")
    attempts = [
        {"groups": f"from '{secret}'"},
        {"groups": f"from read_csv('{secret}')"},
        {"groups": f"copy (select 1) to '{secret}'"},
        {"evidence": f"exists (from '{secret}')"},
        {"evidence": f"true; copy (select 1) to '{secret}'"},
    ]
    for options in attempts:
        with pytest.raises(QueryError):
            create_snapshot(loaded, "s", min_groups=1, **options)
    assert secret.read_text() == "group_id\n1\n"


def test_a_toml_file_defines_a_snapshot_and_options_override_it(loaded, cli, tmp_path):
    path = tmp_path / "s.toml"
    path.write_bytes(
        b'\xef\xbb\xbfAs-Of = 2020-06-01\r\nmin_groups = 2\r\ngroups = "from groups"\r\n'
    )
    assert cli("snapshot", "create", "s", "-f", path, "--min-groups", 1).status == 0
    [shown] = cli("snapshot", "show", "s", "--format", "json").rows
    assert shown["n_terms"] == 4
    assert json.dumps(shown["spec"]).count("from groups") == 1
    assert "goa release" in cli("snapshot", "show", "s").out
    assert cli("snapshot", "drop", "s").status == 0
    assert cli("snapshot", "list", "--format", "json").rows == []
    for text, message in [
        ("min_group = 1", "Did you mean 'min_groups'"),
        ("vote = 1", "text"),
        ("[", "TOML"),
    ]:
        path.write_text(text)
        with pytest.raises(InputError, match=message):
            create_snapshot(loaded, "s", file=path)


def test_names_that_match_nothing_get_a_notice(loaded, caplog):
    options = {"genomes": "values ('TOYAA'), ('toybb')", "terms": f"values ('{go(1)}'), ('GO:1')"}
    create_snapshot(loaded, "s", min_groups=1, groups="values (1), (77)", **options)
    for option, name in (("genomes", "toybb"), ("terms", "GO:1"), ("groups", "77")):
        assert f"--{option} names unknown ids: {name}\n" in caplog.text


def test_one_annotated_genome_is_enough_without_options(warehouse, caplog):
    load_go(warehouse)
    load_oma(warehouse, [{"TOYAA": [n], "TOYBB": [None], "TOYCC": [None]} for n in range(60)])
    load_goa(warehouse, [row(n, 4 if n < 5 else 1) for n in range(60)])
    with caplog.at_level("INFO", "phylovault"):
        snapshot = create_snapshot(warehouse, "s")
    assert (snapshot.spec.vote, len(snapshot.training_rows)) == ("annotated", 55)
    assert "1 of the 3 genomes" in caplog.text and "1 more terms are on 5 to 49" in caplog.text
    assert "55 labelled groups of 60, 3 genomes, 1 terms" in repr(snapshot)
    with pytest.raises(WarehouseError, match="--vote annotated"):
        create_snapshot(warehouse, "t", vote="members")
