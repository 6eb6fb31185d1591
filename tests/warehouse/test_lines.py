"""Independent series of annotations and group terms, side by side."""

import gzip
import random
import shutil
from datetime import date

import pytest
from toy import answer, go, load_go, load_goa, load_oma, load_taxonomy, protein, row

from phylovault import etl
from phylovault.common.errors import InputError, WarehouseError
from phylovault.warehouse import Warehouse, drop_release, move_release
from phylovault.warehouse.exports import export_gaf

LINES = "select line, date from releases where line is not null"


def rows_of(taxon, proteins, term=1, **fields):
    return [row(n, term, taxon=f"taxon:{taxon}", **fields) for n in proteins]


def test_a_second_organism_starts_a_line_and_says_so(cli, cases):
    cli("load", "goa", cases / "second-organism/first.gaf", "--date", "2020-02-01")
    second = cli("load", "goa", cases / "second-organism/second.gaf", "--date", "2020-03-01")
    assert "starts the line" in second.err
    query = "select count(*) as n, count(distinct line) as lines from annotations"
    assert cli("sql", query, "--format", "json").rows == [{"n": 4, "lines": 2}]


@pytest.mark.parametrize("seed", range(2))
def test_each_line_has_the_history_that_it_has_alone(warehouse, seed):
    chance, held = random.Random(seed), {}
    days = [date(2020, 1, 1), date(2021, 1, 1), date(2022, 1, 1)]
    for _ in range(12):
        line, other = chance.sample("ab", 2)
        day, action = chance.choice(days), chance.random()
        if (line, day) in held and action < 0.3:
            drop_release(warehouse, "goa", day, line=line)
            del held[line, day]
        elif (line, day) in held and (other, day) not in held:
            move_release(warehouse, "goa", day, to=other)
            held[other, day] = held.pop((line, day))
        else:
            held[line, day] = set(chance.sample(range(6), 4))
            load_goa(warehouse, rows_of(7, held[line, day]), day, line=line, replace=True)
    for day in days:
        latest = {line: proteins for (line, d), proteins in sorted(held.items()) if d <= day}
        expected = {(line, protein(n)) for line, proteins in latest.items() for n in proteins}
        assert answer(warehouse, "select line, protein from annotations", as_of=day) == expected
        assert answer(warehouse, "select protein from proteins", as_of=day) == {
            p for _, p in expected
        }
    assert answer(warehouse, LINES) == set(held)
    assert warehouse.check()["ok"].all()


def test_a_line_goes_on_under_a_new_taxon_id_or_new_spellings(warehouse):
    load_goa(warehouse, rows_of(7, range(9)), "2019-01-01")
    load_goa(warehouse, rows_of(8, range(9), db="Old"), "2020-01-01")
    load_goa(warehouse, rows_of(8, range(20, 29), db="New"), "2021-01-01")
    assert answer(warehouse, "select distinct line from releases") == {"taxon-7"}


@pytest.mark.parametrize("species_day", ["2019-01-01", "2021-01-01"])
def test_one_species_beside_its_clade_is_refused_with_both_commands(warehouse, species_day):
    clade = [each for taxon in range(1, 6) for each in rows_of(taxon, [taxon, 10 + taxon])]
    load_goa(warehouse, clade, "2020-01-01")
    with pytest.raises(
        InputError, match=r"(?s)load goa .* --line goa\n.*load goa .* --line taxon-3"
    ):
        load_goa(warehouse, rows_of(3, [3, 13]), species_day, replace=True)
    load_goa(warehouse, clade + rows_of(9, range(20, 50)), "2022-01-01")
    assert answer(warehouse, "select distinct line from releases") == {"goa"}


def test_a_fact_in_two_lines_counts_once(warehouse):
    load_go(warehouse)
    load_oma(warehouse, [{"TOYAA": [1, 2, 3]}])
    load_goa(warehouse, rows_of(7, [1, 2], symbol="b"), line="one")
    alone = warehouse.coverage()
    load_goa(warehouse, rows_of(7, [1], symbol="a"), line="two")
    assert answer(warehouse, "select count(*) from annotations") == {3}
    assert answer(warehouse, "select symbol from proteins") == {"a", "b"}
    assert answer(warehouse, "select term, votes from group_terms") == {(go(1), 2)}
    assert answer(warehouse, "select votes from group_terms", evidence="taxon = 7") == {2}
    assert answer(warehouse, "select term from group_terms", line="TWO") == set()
    counts = alone.select_dtypes("number").columns
    assert (
        warehouse.coverage()[counts].tail(1).to_numpy().tolist()
        == alone[counts].to_numpy().tolist()
    )
    with pytest.raises(InputError, match="Did you mean 'two'"):
        warehouse.sql("select 1", line="twoo")
    with pytest.raises(InputError, match="Name one with --line"):
        drop_release(warehouse, "goa", "2020-01-01")


def test_a_year_takes_each_lines_first_release_and_other_sources_follow_the_latest(warehouse):
    releases = [("a", "2020-01-10"), ("a", "2020-03-01"), ("b", "2020-05-01"), ("c", "2019-06-01")]
    for number, (line, day) in enumerate(releases):
        load_goa(warehouse, rows_of(7, [number]), day, line=line)
    for day in ("2019-01-01", "2020-04-01", "2020-06-01"):
        load_go(warehouse, {1: [8150], int(day[5:7]) + 1: [1]}, date=day)
    firsts = {protein(0), protein(2), protein(3)}
    assert answer(warehouse, "select protein from annotations", as_of=2020) == firsts
    assert answer(warehouse, "select protein from protein_terms at (version => 2020)") == firsts
    in_force = "select coalesce(line, source), date::varchar from releases_in_force"
    assert answer(warehouse, in_force, as_of=2020) == {("go", "2020-04-01"), *releases} - {
        releases[1]
    }
    assert answer(warehouse, in_force, as_of=2020, line="a") == {("go", "2019-01-01"), releases[0]}
    assert protein(1) in answer(warehouse, "select protein from proteins", as_of="2020-05-01")


def test_a_scope_belongs_to_its_line(warehouse):
    load_taxonomy(warehouse, {10: 1, 11: 10, 12: 10, 20: 1, 30: 1})
    everything = rows_of(11, [1]) + rows_of(12, [2]) + rows_of(20, [3])
    load_goa(warehouse, everything, "2019-01-01", taxon=10)
    assert load_goa(warehouse, rows_of(30, [4]), "2020-01-01").rows_filtered == 0
    assert load_goa(warehouse, [*everything, *rows_of(11, [5])], "2021-01-01").rows_filtered == 1
    assert answer(warehouse, "select protein from proteins") == set(map(protein, [1, 2, 4, 5]))
    with pytest.raises(InputError, match="inside the scope"):
        load_goa(warehouse, rows_of(30, [4]), "2022-01-01", line="goa")
    with pytest.raises(WarehouseError, match="different taxon scopes"):
        move_release(warehouse, "goa", "2020-01-01", to="goa")


def test_other_group_terms_are_unclear_and_can_stand_beside_the_first(warehouse, tmp_path):
    def load(pairs, day, **options):
        (path := tmp_path / "terms.tsv").write_text(
            "group\tterm\n" + "".join(f"{group}\t{go(term)}\n" for group, term in pairs)
        )
        return etl.load_group_terms(warehouse, path, date=day, **options)

    load_go(warehouse)
    load_oma(warehouse, [{"TOYAA": [n]} for n in range(3)])
    load([(1, 1), (2, 1)], "2020-01-01")
    assert load([(1, 1), (2, 1), (3, 1)], "2021-01-01").line == "group-terms"
    with pytest.raises(InputError, match=r"(?s)0 of the 3 pairs.*--line group-terms-2"):
        load([(1, 4)], "2022-01-01")
    load([(1, 4), (1, 1)], "2022-01-01", line="mine")
    labels = "select group_id, term from group_terms"
    assert answer(warehouse, labels) == {("1", go(1)), ("2", go(1)), ("3", go(1)), ("1", go(4))}
    assert answer(warehouse, labels, line="mine") == {("1", go(1)), ("1", go(4))}


def test_acting_upstream_opens_no_interval_and_is_exported_as_published(warehouse, tmp_path):
    upstream = "acts_upstream_of_or_within"
    load_goa(warehouse, rows_of(7, [1, 2, 3]), "2020-01-01")
    later = rows_of(7, [1, 2], qualifier=upstream) + rows_of(7, [2, 3], qualifier="involved_in")
    load_goa(warehouse, later, "2021-01-01")
    assert answer(warehouse, "select count(*) from annotation_history") == {3}
    for year, expected in [(2020, rows_of(7, [1, 2, 3], qualifier="involved_in")), (2021, later)]:
        export_gaf(warehouse, path := tmp_path / "out.gaf", as_of=year)
        lines = [line for line in path.read_text().splitlines() if not line.startswith("!")]
        assert sorted(lines) == sorted(expected)


def test_real_organisms_keep_their_own_histories(ecoli, real_data, tmp_path):
    both = Warehouse(shutil.copy(ecoli.path, tmp_path / "both.duckdb"))
    for day in ("2017-09-13", "2011-12-24"):
        assert etl.load_goa(both, real_data / f"yeast-gaf/yeast-{day}.gaf.gz").line == "yeast"
    digest = "select count(*), bit_xor(hash(h)) from annotation_history h"
    assert answer(both, digest, line="ecoli") == answer(ecoli, digest)
    sizes = "select count(distinct protein), count(*) from protein_terms"
    # The independent figures for yeast take SGD's own names for the IEA references as unknown.
    plain = "evidence_class = 'experimental' or (reference not like 'SGD_REF%' and iea_source in ('interpro', 'ec', 'keyword', 'subcellular'))"
    first = answer(both, sizes, as_of=2011, line="yeast", go_as_of=2017, evidence=plain)
    assert first == {(5_261, 271_881)}
    assert answer(both, sizes, as_of=2017, line="yeast", evidence=plain) == {(5_596, 324_254)}
    assert answer(both, sizes, as_of=2017, evidence=plain) == {(5_596 + 3_398, 324_254 + 108_982)}


def test_a_real_release_in_gaf_2_2_reopens_nothing(ecoli, real_data, tmp_path):
    converted = Warehouse(shutil.copy(ecoli.path, tmp_path / "converted.duckdb"))
    with gzip.open(real_data / "ecoli-gaf/ecocyc-2021-02-01.gaf.gz", "rt") as file:
        rows = [line.rstrip("\n").split("\t") for line in file if not line.startswith("!")]
    for cells in rows:
        cells[3] = cells[3] or {"P": "acts_upstream_of_or_within"}.get(cells[8], "")
    load_goa(converted, map("\t".join, rows), "2021-03-01")
    assert answer(converted, "select max(valid_from) from annotation_history") == {date(2021, 2, 1)}
    export_gaf(converted, tmp_path / "out.gaf")
    assert (tmp_path / "out.gaf").read_text().count("\tacts_upstream_of_or_within") == 17_396
