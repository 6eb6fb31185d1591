"""Files that are easily read as something else."""

import logging

import pytest
from group_files import DAY, counts, orthoxml, refs, rows, write

from phylovault.common.errors import InputError
from phylovault.etl import load_group_terms, load_groups, load_oma

SIZES = """select (select count(*) from groups), (select list(genome order by genome) from genomes),
    (select count(*) from profiles), (select count(*) from group_members)"""
GREEK = ["Alpha", "Beta", "Gamma"]


@pytest.mark.parametrize(
    ("case", "sizes", "said"),
    [
        ("na-cells/profiles.csv", (2, ["A", "B", "C"], 4, 0), "NA in profiles.csv was read as absent"),
        ("summary-columns/profiles.tsv", (3, ["A", "B", "C"], 6, 0), "left out: n_genomes (by name), size"),
        ("roary-inference/gene_presence_absence.csv", (2, ["A", "B"], 3, 3), "Inference"),
        ("cafe-count-table/family-id.tsv", (3, GREEK, 6, 0), "3 groups, 3 genomes, 0 members; 66.7%"),
        ("cafe-count-table/orthogroup.tsv", (3, GREEK, 6, 0), "left out: Total"),
        ("hog-gene-counts/N0.GeneCount.csv", (3, GREEK, 6, 0), "OrthoFinder: 3 groups"),
        ("fastoma-shared-ids/RootHOGs.tsv", (3, GREEK[:2], 6, 6), "6 members"),
        ("orthoxml-same-species-name/groups.orthoxml", (2, ["Alpha one (562)", "Alpha one (83333)", "Beta"], 4, 4), "share a name"),
    ],
)  # fmt: skip
def test_the_cells_decide_what_a_file_holds(warehouse, cases, caplog, case, sizes, said):
    with caplog.at_level(logging.INFO, "phylovault"):
        loaded = load_groups(warehouse, cases / case, date=DAY)
    assert rows(warehouse, SIZES) == [sizes]
    assert loaded.rows_kept == loaded.rows_read
    assert said in caplog.text


def test_panaroos_marks_are_no_part_of_an_id(warehouse, cases):
    case = cases / "panaroo-suffixes"
    load_groups(
        warehouse, case / "gene_presence_absence.csv", accessions=case / "ids.tsv", date=DAY
    )
    assert len(rows(warehouse, "from member_proteins")) == 4


def test_numbers_are_members_where_they_are_ids(warehouse, tmp_path):
    table = "Orthogroup\tA\tB\nOG1\t945803\t938001\nOG2\t\t938002\n"
    load_groups(warehouse, write(tmp_path / "groups.tsv", table), date=DAY)
    assert rows(warehouse, SIZES) == [(2, ["A", "B"], 3, 3)]


def test_a_described_genome_is_one_whatever_its_name(warehouse, tmp_path):
    table = write(tmp_path / "groups.tsv", "group\tSUM\tB\ng\t1\t0\n")
    genomes = write(tmp_path / "genomes.tsv", "genome\ttaxon\nSUM\t7\nB\t8\n")
    load_groups(warehouse, table, genomes=genomes, date=DAY)
    assert rows(warehouse, SIZES) == [(1, ["B", "SUM"], 1, 0)]


def test_genomes_in_rows_are_settled_by_their_table_or_by_the_option(warehouse, tmp_path):
    table = write(tmp_path / "table.tsv", "\tx\ty\tz\nE. coli\t1\t0\t0\nB. subtilis\t0\t0\t0\n")
    with pytest.raises(InputError, match="--genomes-in-rows"):
        load_groups(warehouse, table, date=DAY)
    genomes = write(tmp_path / "genomes.csv", "genome,taxon\nE_coli,562\n")
    for options in {"genomes_in_rows": True}, {"genomes": genomes}:
        load_groups(warehouse, table, date=DAY, replace=True, **options)
        assert rows(warehouse, SIZES) == [(3, ["B. subtilis", "E. coli"], 1, 0)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("group\tA\tB\ng\t0.53\t0\nh\t0.2\t0.9\n", "scores"),
        ("group\tterm\ng\tGO:0000001\nh\tGO:0000002\n", "no column holds"),
        ("g1\t1\t0\ng2\t0\t1\n", "no header"),
        ("id\tA\tB\ng0\ng1\t1\t0\ng2\t0\t1\n", "line 2: found 1 columns"),
        ("OG0000000: a1 b1\nOG0000001: a2\n", "Orthogroups.tsv"),
        (orthoxml({"A": "a", "B": "b"}, f"<orthologGroup>{refs('a')}</orthologGroup>").replace('"B"', '"A"'), "several species named 'A'"),
    ],
)  # fmt: skip
def test_what_cannot_be_profiles_is_refused(warehouse, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load_groups(warehouse, write(tmp_path / "groups", text), date=DAY)


def test_a_shared_gene_id_that_the_families_cannot_place_points_to_the_orthoxml(
    warehouse, cases, tmp_path
):
    table = write(tmp_path / "OrthologousGroups.tsv", "Group\tProtein\nOG_0000001\tg1\n")
    hogs = cases / "fastoma-shared-ids/FastOMA_HOGs.orthoxml"
    with pytest.raises(InputError, match=r"Load .*FastOMA_HOGs\.orthoxml instead"):
        load_groups(warehouse, table, orthoxml=hogs, date=DAY)


def test_an_accession_goes_to_several_genomes_only_by_a_sequences_id(warehouse, tmp_path):
    table = "Orthogroup\tA\tB\ng\tg1\tg1\nh\tWP_000001.1\tWP_000001.1\n"
    groups = write(tmp_path / "groups.tsv", table)
    with pytest.raises(InputError, match="`genome` column") as refused:
        load_groups(warehouse, groups, accessions=write(tmp_path / "a", "g1\tP00001\n"), date=DAY)
    assert "--skip-bad-rows" not in str(refused.value)
    ids = "member,accession,genome\ng1,P00001,a.faa\nWP_000001.1,P00002,\n"
    load_groups(warehouse, groups, accessions=write(tmp_path / "b", ids), date=DAY)
    found = rows(warehouse, "select genome, protein from member_proteins")
    assert found == [("A", "P00001"), ("A", "P00002"), ("B", "P00002")]


def test_omas_pairs_may_be_in_small_letters(warehouse, tmp_path):
    write(tmp_path / "oma/oma-groups.txt", "1\tn/a\tECOLI00001\n2\tn/a\tBACSU00001\n")
    write(tmp_path / "oma/oma-pairs.txt", "ecoli00001\tbacsu00007\t1:1\n")
    assert counts(load_oma(warehouse, tmp_path / "oma", date=DAY)) == (3, 0, 0, 0)
    assert ("1", "BACSU", "ortholog") in rows(warehouse, "from profiles")


def test_orthofinders_tables_of_orthologs_are_pairs(warehouse, tmp_path):
    groups = write(tmp_path / "N0.tsv", "Orthogroup\tA\tB\tC\ng\ta\t\t\nh\tb\t\t\ni\t\ta\ta\n")
    folder = tmp_path / "Orthologues"
    write(folder / "Orthologues_A/A__v__B.tsv", "Orthogroup\tA\tB\nOG1\ta, b\tu, v\nOG2\tq\tr\n")
    write(folder / "Orthologues_B/B__v__C.tsv", "Orthogroup\tB\tC\n")
    write(folder / "C.tsv", "Orthogroup\tSpecies\tC\tOrthologs\nOG1\tA\tw\tq, b\n")
    assert counts(load_groups(warehouse, groups, pairs=folder, date=DAY)) == (5, 0, 1, 0)
    found = rows(warehouse, "select group_id, genome from profiles where kinship = 'ortholog'")
    assert found == [("g", "B"), ("h", "B"), ("h", "C")]


@pytest.mark.parametrize(
    ("text", "given", "accounted"),
    [
        ("negated.tsv", [("g1", 2)], (1, 0, 1, 0)),
        ("aspects.tsv", [("g1", 1), ("g1", 2), ("g2", 1)], (2, 0, 0, 0)),
        ("g0\ng1\tGO:9000001\n", [("g1", 1)], (1, 0, 1, 0)),
        ("#group\tterm\ng0\ng1\tGO:9000001\n", [("g1", 1)], (1, 0, 1, 0)),
        ("g1\tNOT|enables\tGO:9000001\ng1\tenables\tGO:9000002\n", [("g1", 2)], (1, 0, 1, 0)),
        ("g1\tGO:9000001; NOT GO:9000002\ng1\tGO:9000002\n", [("g1", 1)], (2, 0, 0, 0)),
        ("og,name,BP,negated,with\ng1,not,GO:9000001,FALSE,GO:9000003\ng2,x,GO:9000001,TRUE,\n", [("g1", 1)], (1, 0, 1, 0)),
        ("group\tterm\tMF\n" + "".join(f"h{n}\t\t\n" for n in range(2100)) + "g1\tGO:9000001\tGO:9000002\n", [("g1", 1), ("g1", 2)], (1, 0, 2100, 0)),
    ],
    ids=lambda value: str(value)[:20],
)  # fmt: skip
def test_group_terms_keep_every_column_and_honour_not(
    warehouse, cases, tmp_path, text, given, accounted
):
    file = write(tmp_path / "terms", text) if "\n" in text else cases / "group-terms-columns" / text
    assert counts(load_group_terms(warehouse, file, date=DAY)) == accounted
    assert rows(warehouse, "select group_id, term_no - 9000000 from store.given_terms") == given
