"""The rules of time: intervals, order of loading, replacing, dropping and pinning."""

import logging
import random
from datetime import date

import duckdb
import pytest
import toy
from toy import CHAIN, answer, go, load_go, load_goa, load_oma, protein, row

from phylovault.common.errors import InputError, WarehouseError
from phylovault.etl.annotations.gaf import chunks, reader
from phylovault.warehouse import drop_release
from phylovault.warehouse.ingest import annotations, sorted_runs

DAYS = [date(year, 1, 15) for year in range(2010, 2015)]


def random_release(chance):
    """Facts as (protein, term, evidence), each with a GAF date and its protein's symbol."""
    facts = [(p, t, e) for p in range(6) for t in (1, 3) for e in ("IDA", "IEA")]
    symbols = {p: chance.choice(["a", "b"]) for p in range(6)}
    kept = chance.sample(facts, chance.randint(1, len(facts)))
    return {fact: (chance.choice([2008, 2009]), symbols[fact[0]]) for fact in kept}


def load(warehouse, day, release, chance, **options):
    rows = [row(*fact, date=f"{year}0101", symbol=s) for fact, (year, s) in release.items()]
    rows += chance.sample(rows, len(rows) // 3)
    chance.shuffle(rows)
    return load_goa(warehouse, rows, day, **options)


def plain_history(releases):
    """The slow reference: walk through the releases, opening and closing intervals."""
    intervals, opened = set(), {}
    for day, release in sorted(releases.items()):
        for fact in opened.keys() - release.keys():
            intervals.add((*fact, opened.pop(fact), day))
        for fact in release:
            opened.setdefault(fact, day)
    intervals |= {(*fact, since, None) for fact, since in opened.items()}
    return {(protein(p), go(t), *rest) for p, t, *rest in intervals}


@pytest.mark.parametrize("seed", [0, 1, *toy.slow(*range(2, 5))])
def test_order_repeats_replaces_and_drops_never_change_an_answer(warehouse, seed, monkeypatch):
    if seed % 2:  # Many chunks, batches and ranges, as in a very large release.
        monkeypatch.setattr(chunks, "CHUNK_BYTES", 500)
        monkeypatch.setattr(reader, "ROWS_PER_BATCH", 8)
        monkeypatch.setattr(reader, "SUPPORT_BYTES_PER_BATCH", 1)
        monkeypatch.setattr(sorted_runs, "ROWS_PER_BLOCK", 2)
        monkeypatch.setattr(annotations, "ROWS_PER_BLOCK", 2)
        monkeypatch.setattr(annotations, "ROWS_PER_RANGE", 16)
    chance, releases = random.Random(seed), {}
    for _ in range(12):
        day = chance.choice(DAYS)
        action = chance.choice(["repeat", "replace", "drop", "reload"]) if day in releases else ""
        if action in ("drop", "reload"):
            drop_release(warehouse, "goa", day)
        if action == "drop":
            del releases[day]
        elif action in ("repeat", "reload"):
            status = load(warehouse, day, releases[day], chance).status
            assert status == ("unchanged" if action == "repeat" else "loaded")
        else:
            releases[day] = random_release(chance)
            assert load(warehouse, day, releases[day], chance, replace=True).rows_kept == len(
                releases[day]
            )
        history = "select protein, term, evidence, valid_from, valid_to from annotation_history"
        assert answer(warehouse, history) == plain_history(releases)
    for day in DAYS:
        in_force = releases.get(max((d for d in releases if d <= day), default=None), {})
        query = "select protein, term, evidence, year(date), symbol from annotations natural join proteins"
        assert answer(warehouse, query, as_of=day) == {
            (protein(p), go(t), e, None if e == "IEA" else year, symbol)
            for (p, t, e), (year, symbol) in in_force.items()
        }


def test_ontologies_load_and_drop_in_any_order(warehouse):
    versions = {DAYS[0]: CHAIN, DAYS[1]: CHAIN | {3: [4]}, DAYS[2]: CHAIN}
    for day in (DAYS[2], DAYS[0], DAYS[1]):
        load_go(warehouse, versions[day], date=day)
    above = f"select ancestor from term_ancestors where term = '{go(3)}'"
    assert [len(answer(warehouse, above, as_of=day)) for day in DAYS[:3]] == [3, 2, 3]
    drop_release(warehouse, "go", DAYS[1])
    assert answer(warehouse, "select distinct valid_from, valid_to from store.term_ancestors") == {
        (DAYS[0], None)
    }


def test_other_content_for_a_date_needs_replace(warehouse):
    load_goa(warehouse, [row(1, 1)])
    with pytest.raises(WarehouseError, match="--replace"):
        load_goa(warehouse, [row(2, 1)])
    assert answer(warehouse, "select protein from annotations") == {protein(1)}
    assert load_goa(warehouse, [row(2, 1)], replace=True).status == "replaced"
    assert answer(warehouse, "select protein from annotation_history") == {protein(2)}


def test_date_names_and_default_relation_open_no_interval(warehouse):
    load_goa(warehouse, [row(1, 1)], "2020-01-01")
    changed = {"date": "20200505", "symbol": "new", "synonyms": "x", "qualifier": "involved_in"}
    load_goa(warehouse, [row(1, 1, **changed)], "2021-01-01")
    assert answer(warehouse, "select date, valid_from, valid_to from annotation_history") == {
        (date(2020, 5, 5), date(2020, 1, 1), None)
    }
    assert answer(warehouse, "select symbol from proteins", as_of=2020) == {"toy"}


def test_each_part_of_the_identity_makes_another_annotation(warehouse):
    changes = {
        "qualifier": ["NOT", "contributes_to"],
        "reference": ["PMID:2"],
        "with_from": ["X:1"],
        "assigned_by": ["Other"],
        "taxon": ["taxon:2", "taxon:9000001|taxon:2"],
        "extension": ["part_of(X:1)"],
        "isoform": [f"UniProtKB:{protein(1)}-2"],
    }
    rows = [row(1, 1, **{name: value}) for name, values in changes.items() for value in values]
    assert load_goa(warehouse, [row(1, 1), row(1, 1, "IMP"), *rows]).rows_kept == len(rows) + 2


def test_the_first_symbol_that_is_not_empty_is_kept(warehouse):
    load_goa(warehouse, [row(1, t, symbol=s) for t, s in enumerate(["b", "", "a"], 1)])
    assert answer(warehouse, "select symbol from proteins") == {"a"}


def test_a_year_means_its_first_annotation_release_or_else_new_year(warehouse):
    load_goa(warehouse, [row(1, 1)], "2020-03-01")
    load_goa(warehouse, [row(2, 1)], "2020-09-01")
    asked = {2019: set(), 2020: {protein(1)}, 2021: {protein(2)}, "2020-08-31": {protein(1)}}
    for as_of, proteins in asked.items():
        assert answer(warehouse, "select protein from annotations", as_of=as_of) == proteins


def test_the_earliest_ontology_and_groups_stand_in_and_say_so(warehouse, caplog):
    load_goa(warehouse, [row(1, 2)], "2005-01-01")
    load_go(warehouse, date="2010-01-01")
    load_go(warehouse, CHAIN | {2: [4]}, date="2012-01-01")
    load_oma(warehouse, [{"TOYAA": [1]}], date="2010-01-01")
    with caplog.at_level(logging.WARNING):
        assert answer(warehouse, "select term from group_terms", as_of=2005) == {go(1), go(2)}
    assert "the earliest (2010-01-01) stands in" in caplog.text
    held = answer(warehouse, "select term from group_terms", as_of=2005, go_as_of=2012)
    assert held == {go(2), go(4)}


def test_plain_duckdb_shows_the_latest_state_and_macros_any_other(warehouse):
    load_goa(warehouse, [row(1, 1)], "2020-01-01")
    load_goa(warehouse, [row(2, 1)], "2021-01-01")
    with duckdb.connect(warehouse.path, read_only=True) as plain:
        assert plain.sql("select protein from annotations").fetchall() == [(protein(2),)]
        earlier = plain.sql("select protein from annotations_at(date '2020-06-01')").fetchall()
    assert earlier == [(protein(1),)]


def test_dropping_an_unknown_release_lists_the_loaded_ones(warehouse):
    load_goa(warehouse, [row(1, 1)])
    with pytest.raises(WarehouseError, match="Loaded: 2020-01-01"):
        drop_release(warehouse, "goa", "2020-01-02")


@pytest.mark.parametrize("text", ["01/02/2020", "2020-13-01", "soon"])
def test_an_unclear_date_is_refused(warehouse, text):
    with pytest.raises(InputError, match="YYYY-MM-DD"):
        load_goa(warehouse, [row(1, 1)], text)
