from collections import Counter

import pytest
import toy
from toy import answer, go, protein, row

from phylovault.common.errors import InputError, WarehouseError
from phylovault.warehouse.history import CAUSES, diff_story
from phylovault.warehouse.history import changes as diffing


def causes(changes, holder="protein"):
    return {
        (each[holder], each["term"]): (each["change"], each["cause"])
        for each in changes.to_dict("records")
    }


@pytest.mark.parametrize("seed", [0, 1, *toy.slow(2)])
def test_the_causes_sum_exactly_to_the_difference(world_of, seed):
    world = world_of(seed % 2)
    start, end = [(2011, 2013), (2011, 2012), (2012, 2013)][seed]
    options = {"evidence": ["paper", "all", "experimental"][seed]}
    before, after = (answer(world, "from protein_terms", as_of=y, **options) for y in (start, end))
    changes = world.diff(start, end, rows=True, **options)
    assert len(changes) == len(before ^ after) > 20
    assert {key: change for key, (change, _) in causes(changes).items()} == {
        key: "gained" if key in after else "lost" for key in before ^ after
    }
    summary = world.diff(start, end, **options).set_index("cause")
    assert Counter((summary["gained"] + summary["lost"]).to_dict()) == Counter(changes["cause"])
    assert summary["net"].sum() == len(after) - len(before)

    options["vote"] = ["members", "annotated", "annotated"][seed]
    labels = "select group_id, term from group_terms"
    before, after = (answer(world, labels, as_of=year, **options) for year in (start, end))
    changes = world.diff(start, end, level="groups", rows=True, **options)
    lost, gained = (changes[changes["change"] == change] for change in ("lost", "gained"))
    assert len(gained) - len(lost) == len(after) - len(before)
    assert len(causes(lost, "group_before").keys() & before) == len(lost) > 0
    assert len(causes(gained, "group_after").keys() & after) == len(gained) > 0
    assert not causes(lost, "group_after").keys() & after
    assert not causes(gained, "group_before").keys() & before
    assert set(changes["cause"]) <= set(CAUSES)


@pytest.mark.parametrize("level", ["proteins", "groups", "annotations"])
def test_ranges_of_proteins_give_the_changes_of_all_at_once(world, monkeypatch, level):
    whole = world.diff(2011, 2013, level=level, rows=True, vote="annotated")
    monkeypatch.setattr(diffing, "_SAMPLED", 1)
    monkeypatch.setattr(diffing, "_MOST_ROWS_A_RANGE", 90)
    assert world.diff(2011, 2013, level=level, rows=True, vote="annotated").equals(whole)


def test_the_terms_behind_each_cause_count_its_rows(world):
    rows, terms = world.diff(2011, 2013, rows=True), world.diff(2011, 2013, terms=True)
    keys = ["cause", "change", "term"]
    assert terms.set_index(keys)["proteins"].to_dict() == rows.groupby(keys).size().to_dict()
    first = terms.iloc[0]
    own = world.diff(2011, 2013, term=first["name"])
    assert own.equals(rows[rows["term"] == first["term"]].reset_index(drop=True))
    assert (own["change"] == first["change"]).sum() == first["all_causes"]


def test_each_cause_is_told_apart(warehouse):
    anchors = [row(each, 9) for each in range(1, 10)]
    ontology = {1: [toy.ROOT], 2: [1], 4: [toy.ROOT], 9: [toy.ROOT]}
    toy.load_go(warehouse, ontology | {3: [4], 5: [toy.ROOT], 6: [toy.ROOT]})
    before = [row(2, 1), row(3, 1), row(4, 1, "ISS"), row(5, 1), row(6, 5), row(7, 6), row(8, 3)]
    toy.load_goa(warehouse, [*anchors, *before, row(9, 1, "IEA"), row(10, 1)], "2020-01-01")
    extra = {1: [f"alt_id: {go(5)}"], 6: ["is_obsolete: true"]}
    toy.load_go(warehouse, ontology | {3: [1], 6: []}, extra, "2021-01-01")
    renamed = row(9, 1, "IEA", reference="GO_REF:0000042", assigned_by="NewDB")
    after = [row(1, 1), row(3, 1, "ISS"), row(4, 1), row(5, 1), row(5, 1, qualifier="NOT")]
    after += [row(6, 1), row(8, 3), renamed, row(11, 1)]
    toy.load_goa(warehouse, [*anchors, *after], "2021-01-01")

    expected = {
        (1, 1): ("gained", "new evidence"),
        (2, 1): ("lost", "withdrawal"),
        (3, 1): ("lost", "change of evidence"),
        (4, 1): ("gained", "change of evidence"),
        (5, 1): ("lost", "change of evidence"),
        (6, 5): ("lost", "term merged or obsoleted"),
        (6, 1): ("gained", "term merged or obsoleted"),
        (7, 6): ("lost", "term merged or obsoleted"),
        (8, 4): ("lost", "ontology edge changed"),
        (8, 1): ("gained", "ontology edge changed"),
        (10, 1): ("lost", "protein added or removed"),
        (11, 1): ("gained", "protein added or removed"),
    }
    assert causes(warehouse.diff(2020, 2021, rows=True)) == {
        (protein(number), go(term)): why for (number, term), why in expected.items()
    }
    held = warehouse.diff(2020, 2021, rows=True, go_as_of=2021)
    assert not set(held["cause"]) & {"term merged or obsoleted", "ontology edge changed"}
    assert "1 row changed only its reference and assigner." in diff_story(warehouse, 2020, 2021)


def test_groups_are_followed_through_renumbering_and_blame_their_members(warehouse):
    toy.load_go(warehouse)
    toy.load_oma(warehouse, [{"AAAAA": each} for each in ([1, 2], [3, 4], [5, 6, 7], [8])])
    toy.load_goa(warehouse, [row(1, 1), row(1, 4), row(3, 4), row(5, 4), row(6, 1)], "2020-01-01")
    regrouped = [{"AAAAA": each} for each in ([5, 6, 7], [3, 4, 20, 21], [1, 2], [22])]
    toy.load_oma(warehouse, regrouped, date="2021-01-01")
    later = [row(1, 4), row(3, 4), row(5, 4), row(6, 1), row(7, 1), row(22, 4)]
    toy.load_goa(warehouse, [*later, row(20, 1), row(21, 1)], "2021-01-01")

    def changes(**options):
        found = warehouse.diff(2020, 2021, level="groups", rows=True, **options).fillna("")
        columns = ["group_before", "group_after", "term", "change", "cause"]
        return set(found[columns].itertuples(index=False))

    assert changes() == {
        ("1", "3", go(1), "lost", "withdrawal"),
        ("2", "2", go(4), "lost", "group membership changed"),
        ("2", "2", go(1), "gained", "group membership changed"),
        ("3", "1", go(1), "gained", "protein added or removed"),
        ("", "4", go(4), "gained", "group membership changed"),
    }
    # Protein 7 becomes a third voter, so protein 5 alone no longer carries its term.
    assert ("3", "1", go(4), "lost", "protein added or removed") in changes(vote="annotated")


def test_added_withdrawn_and_edited_rows_account_for_every_difference(world):
    rows = "select * exclude (date, aspect) from annotations"
    before, after = answer(world, rows, as_of=2011), answer(world, rows, as_of=2013)
    found = world.diff(2011, 2013, level="annotations").groupby("change")["annotations"].sum()
    assert found["added"] + found.get("edited", 0) == len(after - before)
    assert found["withdrawn"] + found.get("edited", 0) == len(before - after)


def test_dates_must_be_in_order_and_have_a_release(world):
    with pytest.raises(InputError, match="earlier date first"):
        world.diff(2013, 2011)
    with pytest.raises(WarehouseError, match="as early as 2001"):
        world.diff(2001, 2011)


def test_the_command_prints_causes_and_tells_the_story(own_world, cli):
    outcome = cli("diff", 2011, 2012, "--format", "json")
    assert [each["cause"] for each in outcome.rows] == list(CAUSES)
    assert "Annotations went from" in outcome.err


def test_the_real_iea_rows_vanished_in_2019(ecoli):
    assert "All 3,712 IEA rows vanished." in diff_story(ecoli, 2017, 2019)
    withdrawn = ecoli.diff(2017, 2019).set_index("cause").loc["withdrawal"]
    assert withdrawn["lost_iea"] > 0.8 * withdrawn["lost"]


def test_the_real_renaming_of_2021_is_the_cause_of_nothing(ecoli):
    changes = ecoli.diff(2020, 2021, rows=True)
    assert Counter(changes["change"]) == {"lost": 6250, "gained": 4018}
    assert set(changes["cause"]) <= set(CAUSES)
    lost = ecoli.diff(2020, 2021, terms=True).drop_duplicates("term")[:3]
    assert dict(zip(lost["name"], lost["all_causes"], strict=True)) == {
        "drug binding": 508,
        "oxidation-reduction process": 483,
        "cofactor binding": 421,
    }
    story = diff_story(ecoli, 2020, 2021)
    assert "15,889 rows changed only their reference and assigner." in story

    edits = ecoli.diff(2020, 2021, level="annotations", rows=True)
    renamed = edits[(edits["fields"] == "reference, assigned_by") & (edits["evidence"] == "IEA")]
    implied = renamed.merge(ecoli.sql("from term_ancestors union all select term, term from terms"))
    resting = set(zip(implied["protein"], implied["ancestor"], strict=True))
    assert len(resting) > 30_000
    assert {cause for key, (_, cause) in causes(changes).items() if key in resting} <= {
        "term merged or obsoleted",
        "ontology edge changed",
    }
