import subprocess
import sys

import pytest
import toy
from toy import answer, go, protein, row

from phylovault import etl
from phylovault.common.errors import InputError
from phylovault.studies import create_snapshot


@pytest.mark.parametrize("vote", ["members", "annotated"])
def test_the_members_shown_add_up_to_the_vote(world, vote):
    labels = sorted(
        answer(world, "select group_id, term, votes, voters from group_terms", vote=vote)
    )
    for group, term, votes, voters in labels[:: len(labels) // 2]:
        members = world.why(group, term, vote=vote).drop_duplicates("member")
        assert (members["voted"].sum(), members["is_voter"].sum()) == (votes, voters)
        assert members[["votes", "voters", "has_term"]].iloc[0].tolist() == [votes, voters, True]


def test_a_lacking_term_shows_what_each_member_has_instead(warehouse, cli):
    toy.load_go(warehouse, extra={3: [f"alt_id: {go(30)}"]})
    toy.load_oma(warehouse, [{"AAAAA": [1, 2, 3, 4, 5, None]}])
    rows = [row(1, 30), row(2, 3), row(2, 1, qualifier="NOT"), row(3, 2, "ISS"), row(4, 4)]
    toy.load_goa(warehouse, rows)
    found = warehouse.why("1", "toy 1").fillna("")
    assert found[["protein", "finding"]].to_numpy().tolist() == [
        [protein(1), "supports"],
        [protein(2), "NOT"],
        [protein(2), "cancelled by NOT"],
        [protein(3), "outside the evidence set"],
        [protein(4), "other terms only"],
        [protein(5), "no terms"],
        ["", "no accession"],
    ]
    assert found["path"][0] == f"{go(30)} replaced_by {go(3)} is_a {go(2)} is_a {go(1)}"
    assert cli("why", 1, go(1)).out.startswith(f"Group 1 (toy) lacks {go(1)} (toy 1): 1 of 6 ")
    assert "now stands for" in cli("why", 1, go(30)).err
    assert "has no group '7'" in cli("why", 7, go(1)).err
    assert "never a label" in cli("why", 1, "GO:0008150").err


def test_an_evidence_condition_still_sees_the_proteins_of_other_groups(warehouse):
    toy.load_go(warehouse)
    toy.load_oma(warehouse, [{"AAAAA": [1]}, {"AAAAA": [2]}, {"AAAAA": [None]}])
    toy.load_goa(warehouse, [row(1, 1), row(2, 1)])
    small = "reference in (select reference from annotations group by all having count(*) = 1)"
    assert warehouse.why(1, go(1), evidence=small)["finding"][0] == "outside the evidence set"
    assert warehouse.why(3, go(1))["finding"].tolist() == ["no accession"]
    elsewhere = "exists (from member_proteins where group_id = '2')"
    snapshot = create_snapshot(
        warehouse, "s", groups="select '1'", evidence=elsewhere, min_groups=1
    )
    assert snapshot.terms["term"].tolist() == [go(1)]


@pytest.mark.parametrize(
    "condition",
    [
        "term in (select term from terms_at(date '2000-01-01') where not obsolete)",
        "protein in (select protein from member_proteins_at(date '2000-01-01'))",
    ],
)
def test_an_evidence_condition_may_look_at_another_date(warehouse, condition):
    toy.load_go(warehouse, {1: []})
    toy.load_go(warehouse, {1: [], 2: []}, date="2019-01-01")
    toy.load_oma(warehouse, [{"AAAAA": [1]}], date="2000-01-01")
    toy.load_oma(warehouse, [{"AAAAA": [1]}, {"AAAAA": [2]}], date="2019-01-01")
    for day in ("2020-01-01", "2021-01-01"):
        toy.load_goa(warehouse, [row(1, 1), row(2, 2)], day)
    pin = {"evidence": condition}
    assert warehouse.coverage(**pin)["groups_annotated"].tolist() == [1, 1]
    for term, expected in ((1, True), (2, False)):
        assert warehouse.why(term, go(term), **pin)["has_term"][0] == expected
        assert len(warehouse.term_groups(go(term), **pin)) == expected
        assert len(warehouse.sql(f"from group_terms where term = '{go(term)}'", **pin)) == expected


def test_quick_commands_print_the_apis_rows_without_importing_pandas(world):
    group, term = min(answer(world, "select group_id, term from group_terms"))
    subject = min(answer(world, "select protein from proteins"))
    questions = {
        ("coverage",): world.coverage(),
        ("timeline", subject): world.timeline(subject),
        ("why", group, term): world.why(group, term),
        ("term-groups", term): world.term_groups(term),
    }
    for words, frame in questions.items():
        program = [sys.executable, "-X", "importtime", "-m", "phylovault.cli", *words]
        options = ["--db", world.path, "--format", "tsv"]
        done = subprocess.run([*program, *options], capture_output=True, text=True, check=True)
        header, *lines = done.stdout.splitlines()
        assert (header.split("\t"), len(lines)) == (list(frame.columns), len(frame))
        assert " pandas\n" not in done.stderr


def test_a_not_conflicts_with_the_rows_on_and_below_its_term(warehouse, cases):
    etl.load_go(warehouse, cases / "not-qualifier/go.obo", date="2000-01-01")
    etl.load_goa(warehouse, cases / "not-qualifier/in.gaf", date="2020-01-01")
    assert warehouse.conflicts()["protein"].tolist() == ["Z9ZZ05"]
    rows = [row(1, 2, qualifier="NOT"), row(1, 1), row(1, 2), row(1, 3), row(2, 3)]
    toy.load_goa(warehouse, rows, "2021-01-01")
    assert answer(warehouse, "select term, not_term from conflicts") == {
        (go(2), go(2)),
        (go(3), go(2)),
    }


def test_timelines_show_each_interval_and_event(warehouse):
    toy.load_go(warehouse)
    toy.load_go(warehouse, toy.CHAIN | {3: [4]}, date="2021-01-01")
    obsolete = {3: ["is_obsolete: true", f"replaced_by: {go(4)}"]}
    toy.load_go(warehouse, toy.CHAIN | {3: []}, obsolete, "2022-01-01")
    for year, term in ((2020, 3), (2021, 1), (2022, 3)):
        toy.load_goa(
            warehouse, [row(1, term, symbol="recA"), row(2, 4), row(3, 4)], f"{year}-02-01"
        )

    intervals = warehouse.timeline("reca")
    assert intervals["term"].tolist() == [go(3), go(1), go(3)]
    assert intervals["valid_to"].dt.year.fillna(0).tolist() == [2021, 2022, 0]
    assert warehouse.timeline(f"UniProtKB:{protein(1)}").equals(intervals)
    with pytest.raises(InputError, match="several proteins"):
        warehouse.timeline("toy")

    toy.load_goa(warehouse, [row("CPX-1", 1, db="ComplexPortal")], "2023-02-01")
    assert warehouse.timeline("ComplexPortal:CPX-1")["term"].tolist() == [go(1)]

    events = warehouse.timeline(go(3)).fillna({"detail": ""})
    assert [(day.year, event, detail) for day, event, detail in events.to_numpy()] == [
        (2000, "defined", "toy 3"),
        (2000, "parent added", f"is_a {go(2)} toy 2"),
        (2020, "annotated", "rows that cite it: 1 (1 new, 0 gone)"),
        (2021, "parent removed", f"is_a {go(2)} toy 2"),
        (2021, "parent added", f"is_a {go(4)} toy 4"),
        (2021, "annotated", "rows that cite it: 0 (0 new, 1 gone)"),
        (2022, "obsoleted", ""),
        (2022, "parent removed", f"is_a {go(4)} toy 4"),
        (2022, "successor added", f"{go(4)} toy 4"),
        (2022, "annotated", "rows that cite it: 1 (1 new, 0 gone)"),
        (2023, "annotated", "rows that cite it: 0 (0 new, 1 gone)"),
    ]
    with pytest.raises(InputError, match="no release holds a protein or a term"):
        warehouse.timeline("Q00000")
