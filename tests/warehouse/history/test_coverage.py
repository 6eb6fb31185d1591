import duckdb
import pytest
import toy
from history_world import YEARS
from toy import answer, go, row

from phylovault import etl
from phylovault.common.errors import InputError, WarehouseError
from phylovault.warehouse.storage import connection

COUNTS = [
    *("proteins_annotated", "proteins", "others_annotated", "others", "members_annotated"),
    *("members", "groups_annotated", "groups", "terms_annotated", "terms"),
]

# The obvious way: propagate everything, then count.
PLAIN = """
with labels as (from protein_terms join terms using (term) where {term}),
listed as (from proteins where {protein}),
placed as (from group_members join genomes using (genome) where {genome})
select
    (select count(*) from listed semi join labels using (protein) where is_uniprot),
    (select count(*) from listed where is_uniprot),
    (select count(*) from listed semi join labels using (protein) where not is_uniprot),
    (select count(*) from listed where not is_uniprot),
    (select count(*) from placed where member in (
        select member from member_proteins semi join labels using (protein))),
    (select count(*) from placed),
    (select count(distinct group_id) from placed semi join (
        from group_terms join terms using (term) where {term}) using (group_id)),
    (select count(distinct group_id) from placed),
    (select count(distinct term) from labels semi join listed using (protein)),
    (select count(*) from terms where not obsolete and term > 'GO:9' and {term})
"""


def plain(warehouse, term="true", protein="true", genome="true", **pin):
    [counts] = answer(warehouse, PLAIN.format(term=term, protein=protein, genome=genome), **pin)
    return list(counts)


def counts(frame, **wanted):
    for column, value in wanted.items():
        frame = frame[frame[column] == value]
    return frame[COUNTS].iloc[-1].tolist()


@pytest.mark.parametrize(
    "options",
    [{}, {"vote": "annotated", "evidence": "all", "go_as_of": 2013, "groups_as_of": 2011}],
)
def test_coverage_equals_propagating_everything(world, options):
    expected = [plain(world, as_of=year, **options) for year in YEARS]
    assert world.coverage(**options)[COUNTS].to_numpy().tolist() == expected


def test_a_secondary_accession_counts_before_it_is_listed_if_the_primary_is_in_use(
    warehouse, tmp_path
):
    toy.load_go(warehouse)
    toy.load_oma(warehouse, [{"AAAAA": [1]}])
    (tmp_path / "sec_ac.txt").write_text(f"{toy.protein(1)} {toy.protein(50)}\n")
    etl.load_accessions(warehouse, tmp_path / "sec_ac.txt", date="2005-01-01")
    for year in (2004, 2006):
        toy.load_goa(warehouse, [row(50, 1)], f"{year}-01-01")
    found = warehouse.coverage()
    assert found["members_annotated"].tolist() == found["groups_annotated"].tolist() == [1, 1]


def test_an_aspect_counts_its_own_terms_and_shares_the_voters(world):
    pin = {"as_of": 2011, "vote": "annotated"}
    found = world.coverage("aspect", **pin)
    assert counts(found, aspect="F") == plain(world, term="aspect = 'F'", **pin)
    assert counts(found, aspect="C")[0] == 0


def test_a_kind_of_evidence_votes_alone(world):
    expected = plain(
        world, as_of=2011, evidence="evidence = 'IEA' or (negated and evidence = 'IDA')"
    )
    by_class = world.coverage("evidence-class", as_of=2011)
    assert counts(by_class, evidence_class="electronic") == expected
    assert counts(world.coverage("iea_source", as_of=2011), iea_source="interpro") == expected


def test_a_clade_counts_its_proteins_and_the_groups_that_it_has_members_in(world):
    inside = "protein in (select protein from annotations where taxon < 20)"
    expected = plain(world, protein=inside, genome="taxon < 20", as_of=2011)
    assert counts(world.coverage(clade="Ten", as_of=2011)) == expected
    # Every toy taxon has the same rank, and only the two clades have names.
    assert counts(world.coverage(rank="clade", as_of=2011), clade="Ten") == expected


def test_a_genome_counts_the_proteins_of_its_members(world):
    inside = "protein in (select protein from member_proteins where genome = 'BBBBB')"
    expected = plain(world, protein=inside, genome="genome = 'BBBBB'", as_of=2011)
    found = world.coverage("genome", clade=10, as_of=2011)
    assert found["genome"].tolist() == ["AAAAA", "BBBBB"]
    assert counts(found) == expected


def test_a_matrix_and_its_terms_are_covered_without_members(warehouse, tmp_path):
    toy.load_go(warehouse)
    (tmp_path / "matrix.tsv").write_text("group_id\tA\tB\n1\t1\t0\n2\t1\t1\n")
    etl.load_groups(warehouse, tmp_path / "matrix.tsv", date="2000-01-01")
    (tmp_path / "terms.tsv").write_text(f"group_id\tterm\n1\t{go(3)}\n")
    etl.load_group_terms(warehouse, tmp_path / "terms.tsv", date="2020-01-01")
    assert counts(warehouse.coverage()) == [0, 0, 0, 0, 0, 0, 1, 2, 3, 4]
    assert warehouse.coverage("genome")["groups_annotated"].tolist() == [1, 0]
    assert warehouse.why(1, go(1)).attrs["verdict"].endswith("loaded for the group.")

    (tmp_path / "terms.tsv").write_text(f"group_id\tterm\n1\t{go(2)}\n2\t{go(4)}\n")
    etl.load_group_terms(warehouse, tmp_path / "terms.tsv", date="2021-01-01", line="group-terms")
    changes = warehouse.diff(2020, 2021, level="groups", rows=True)
    assert changes[["term", "cause"]].to_numpy().tolist() == [
        [go(3), "withdrawal"],
        [go(4), "new evidence"],
    ]


@pytest.mark.parametrize("vote", ["members", "annotated"])
def test_reading_only_a_terms_rows_finds_the_same_groups(world, vote):
    everything = world.term_counts(vote=vote)
    terms = everything.groupby("term")["groups"].sum().nlargest(4).index.tolist()
    found = world.term_counts(terms, vote=vote)
    expected = everything[everything["term"].isin(terms)]
    assert found[found["groups"] > 0].to_numpy().tolist() == expected.to_numpy().tolist()
    groups = world.term_groups(terms[0], vote=vote)[["group_id", "votes", "voters"]]
    query = f"select group_id, votes, voters from group_terms where term = '{terms[0]}'"
    assert set(groups.itertuples(index=False)) == answer(world, query, vote=vote)


@pytest.fixture
def growing(warehouse):
    toy.load_go(warehouse)
    toy.load_oma(warehouse, [{"AAAAA": [protein]} for protein in (1, 2, 3)])
    toy.load_goa(warehouse, [row(1, 2), row(2, 1)], "2020-01-01")
    toy.load_goa(warehouse, [row(1, 2), row(2, 2), row(3, 4)], "2021-01-01")
    return warehouse


def test_a_term_is_trainable_from_the_release_in_which_it_has_enough_groups(growing):
    reached = growing.trainable(min_groups=2)
    assert dict(zip(reached["term"], reached["first_trainable"].dt.year, strict=True)) == {
        go(1): 2020,
        go(2): 2021,
    }
    short = growing.trainable(min_groups=2, just_short=1)
    assert short[["term", "short_by"]].to_numpy().tolist() == [[go(4), 1]]
    assert growing.term_counts("TOY 4")["groups"].tolist() == [0, 1]


def test_an_ontology_that_stands_in_is_named_even_for_a_cached_answer(growing, caplog):
    toy.load_goa(growing, [row(1, 1)], "1999-01-01")
    growing.coverage()
    caplog.clear()
    assert growing.coverage()["proteins_annotated"][0] == 1
    assert "the earliest go release (2000-01-01) stands in" in caplog.text


def stored_answers(warehouse):
    return warehouse.sql("select count(*) as n from store.answers")["n"][0]


def test_a_cached_answer_is_reused_until_a_release_behind_it_changes(growing):
    first = growing.coverage()
    assert (stored := stored_answers(growing)) > 0
    assert growing.coverage().equals(first)
    assert stored_answers(growing) == stored

    toy.load_goa(growing, [row(1, 2, "ISS")], "2021-01-01", replace=True)
    assert growing.coverage()["groups_annotated"].tolist() == [2, 0]
    assert stored_answers(growing) == stored  # The replaced release's answers are gone.
    assert growing.coverage(evidence="all")["groups_annotated"].tolist() == [2, 1]
    toy.load_go(growing, toy.CHAIN | {2: [1, 4]}, date="2019-01-01")
    assert growing.coverage()["terms_annotated"].tolist() == [3, 0]


def test_a_file_in_use_is_answered_without_waiting_for_it(growing, monkeypatch):
    monkeypatch.setattr(connection.time, "sleep", lambda _: pytest.fail("it waited"))
    with duckdb.connect(growing.path, read_only=True):
        assert growing.coverage()["groups_annotated"].tolist() == [2, 3]
    assert stored_answers(growing) == 0


def test_mistakes_name_their_remedy(world, warehouse):
    with pytest.raises(InputError, match="Did you mean 'aspect'"):
        world.coverage("aspects")
    with pytest.raises(InputError, match="no rank 'phylum'"):
        world.coverage("clade")
    with pytest.raises(InputError, match="Did you mean 'toy 12'"):
        world.term_counts("toi 12")
    with pytest.raises(WarehouseError, match="as early as 2005"):
        world.coverage(as_of=2005)
    with pytest.raises(WarehouseError, match="load goa"):
        warehouse.coverage()


def test_real_coverage_matches_the_independent_counts(ecoli):
    found = ecoli.coverage(vote="annotated")
    assert found["proteins_annotated"].tolist() == [3398, 3347, 3862, 3867]
    assert found["proteins_experimental"].tolist() == [3322, 3347, 3361, 3375]
    assert found["groups_annotated"].tolist() == [1902, 1902, 2019, 2022]
    terms = ecoli.term_counts(vote="annotated")
    assert (terms["groups"] >= 50).groupby(terms["date"]).sum().tolist() == [243, 250, 308, 298]
