import logging

import pytest
from group_files import DAY, counts, rows, stored, write

from phylovault.common.errors import InputError, WarehouseError
from phylovault.etl import load_go, load_goa, load_groups, load_oma, load_taxonomy
from phylovault.etl.groups import blocks

GROUPS = "1\tAAAAAAC\tECOD103527\tBACSU00001\n2\tn/a\tBACSU00002\tYEAST100001\n"


def test_the_vote_case_gives_its_labels(warehouse, cases, caplog):
    case = cases / "oma-mapping-votes"
    load_go(warehouse, case / "go.obo")
    load_goa(warehouse, [case / "in.gaf"], date=DAY)
    with caplog.at_level(logging.INFO, "phylovault"):
        loaded = load_oma(warehouse, case, date="Dec2012")
    assert counts(loaded) == (9, 0, 1, 0)
    assert "6 of 7 members (85.7%) have an accession; GOA 2013-01-01 holds 3 (42.9%)" in caplog.text
    assert rows(warehouse, "select group_id, term, votes, voters from group_terms") == [
        ("1", "GO:9000001", 2, 4),
        ("1", "GO:9000002", 2, 4),
    ]


@pytest.mark.parametrize(
    "species",
    [
        "# Format: OMA code<tab>Taxon ID<tab>Scientific name<tab>Genome source<tab>Version\n"
        "ACAM1\t329726\tA. marina\tEBI\t18-MAR-2008\n",
        "# Format: OMA code<tab>OMA Taxon ID<tab>NCBI Taxon ID<tab>GTDB genome accession<tab>"
        "Scientific name<tab>Genome source<tab>Version/Release\n"
        "ACAM1\t-644103924\t329726\tRS_GCF_1\tA. marina\tEBI\t1\n",
        "# OMA_Code\tOMA_Taxon_ID\tNCBI_Taxon_ID\tGTDB_Accession\tScientific_Name\tSource\n"
        "ACAM1\t-644103924\t329726\tn/a\tA. marina\tEBI\n",
        "ACAM1\t-644103924\t329726\tn/a\tA. marina\tEBI\t1\n",
        "ACAM1\t329726\tA. marina\tEBI\t1\n",
    ],
)
def test_each_layout_of_species_gives_the_ncbi_taxon(warehouse, tmp_path, species):
    load_oma(warehouse, write(tmp_path / "oma/oma-species.txt", species).parent, date=DAY)
    assert rows(warehouse, "select genome, taxon, name from genomes") == [
        ("ACAM1", 329726, "A. marina")
    ]


def test_every_row_is_accounted_for_across_blocks(warehouse, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 50)
    repeat = "2\tn/a\tYEAST100001\tBACSU00002\n"
    write(tmp_path / "oma/oma-groups.txt.gz", f"# note\n{GROUPS}\n{repeat}3\tn/a\tbroken\n")
    write(
        tmp_path / "oma/oma-uniprot.txt",
        "BACSU00001\tP21879\nBACSU00001\tP21879\nBACSU00001\tIMDH_BACSU\nBACSU00009\tP00001\n",
    )
    with pytest.raises(InputError, match=r"oma-groups\.txt\.gz line 6"):
        load_oma(warehouse, tmp_path / "oma", date=DAY)
    assert counts(load_oma(warehouse, tmp_path / "oma", date=DAY, skip_bad_rows=True)) == (
        3,
        2,
        2,
        1,
    )
    assert rows(warehouse, "select genome from genomes") == [("BACSU",), ("ECOD1",), ("YEAST",)]
    assert rows(warehouse, "select member, protein from member_proteins") == [
        ("BACSU00001", "P21879")
    ]


def test_the_order_of_rows_changes_nothing(warehouse, tmp_path):
    load_oma(warehouse, write(tmp_path / "a/oma-groups.txt", GROUPS).parent, date=DAY)
    other = "2\tn/a\tYEAST100001\tBACSU00002\r\n1\tAAAAAAC\tBACSU00001\tECOD103527\t\r\n"
    folder = write(tmp_path / "b/oma-groups.txt.gz", other).parent
    assert load_oma(warehouse, folder, date=DAY).status == "unchanged"


def test_ids_in_small_letters_change_nothing(warehouse, tmp_path):
    files = {
        "oma-groups.txt": GROUPS,
        "oma-uniprot.txt": "BACSU00001\tP21879\nBACSU00002\tP00001\n",
        "oma-species.txt": "BACSU\t224308\tb. subtilis\tebi\t1\n",
    }
    for name, text in files.items():
        write(tmp_path / "a" / name, text)
        write(tmp_path / "b" / name, text.lower())
    load_oma(warehouse, tmp_path / "a", date=DAY)
    assert load_oma(warehouse, tmp_path / "b", date=DAY).status == "unchanged"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("oma-groups.txt", GROUPS[:-5], "truncated"),
        ("oma-groups.txt", f"# This release has 3 groups\n{GROUPS}", "truncated"),
        ("oma-groups.txt", "# nothing\n", "empty"),
        ("oma-uniprot.txt", "BACSU00001\tP21879\nBACSU00002\tP21", "truncated"),
        ("oma-uniprot.txt", "", "empty"),
        ("oma-uniprot.txt", "HUMAN00001\tP21879\n", "join nothing"),
        ("oma-pairs.txt", "BACSU00001\tYEAST00007\t1:1\nBACSU00002\tYEAST000", "truncated"),
        ("oma-pairs.txt", "HUMAN00001\tMOUSE00001\t1:1\n", "join nothing"),
        ("oma-species.txt", "# nothing\n", "empty"),
    ],
)
def test_a_cut_or_empty_file_changes_nothing(warehouse, tmp_path, name, text, message):
    write(tmp_path / "oma/oma-groups.txt", GROUPS)
    write(tmp_path / "oma" / name, text)
    with pytest.raises(InputError, match=message):
        load_oma(warehouse, tmp_path / "oma", date=DAY, skip_bad_rows=True)
    assert not any(stored(warehouse))


def test_groups_of_another_origin_need_another_warehouse(warehouse, tmp_path):
    load_oma(warehouse, write(tmp_path / "oma/oma-groups.txt", GROUPS).parent, date=DAY)
    table = write(tmp_path / "own.tsv", "group\tA\tB\ng\t1\t0\n")
    with pytest.raises(WarehouseError, match="new --db"):
        load_groups(warehouse, table, date="2014-01-01")


def test_standalone_output_places_proteins_by_file_name(warehouse, tmp_path):
    output = tmp_path / "run/Output"
    write(
        output / "OrthologousGroups.txt",
        "# groups\nOMA00001\tK-12:sp|P12345|X_ECOLI DNA gyrase, A\tB:g1\nOMA00002\tB:g2\tC:g1\n",
    )
    write(
        output / "PairwiseOrthologs/K-12-C.txt",
        "#\n1\t9\tsp|P12345|X_ECOLI DNA gyrase, A\tg9\t1:1\n",
    )
    write(output / "PairwiseOrthologs/B-C.txt", "# none\n")
    write(output / "PairwiseParalogs/K-12-C.txt", "5\t1\tg5\tg1\t1:1\n")
    load_oma(warehouse, output.parent, date=DAY)
    assert rows(warehouse, "from profiles where kinship <> 'member'") == [
        ("OMA00001", "C", "ortholog"),
        ("OMA00002", "K-12", "paralog"),
    ]
    assert rows(warehouse, "select protein from member_proteins") == [("P12345",)]
    assert rows(warehouse, "select origin, profile from releases") == [
        ("OMA standalone", "homologs")
    ]


def test_genomes_may_share_a_taxon_and_unknown_taxa_are_named_together(warehouse, cases):
    load_groups(warehouse, cases / "shared-taxon/genomes.tsv", date=DAY)
    load_taxonomy(warehouse, cases / "shared-taxon", date=DAY)
    assert len(rows(warehouse, "from genomes")) == 5
    inside = rows(warehouse, "select genome from genomes semi join clade(9000100) using (taxon)")
    assert inside == [("TOYA1",), ("TOYA2",), ("TOYBB",)]
    [(message,)] = rows(warehouse, "select message from notices where kind = 'unknown taxa'")
    assert message.endswith("9000008, 9000009")


def test_the_real_release_in_omas_layout_loads(warehouse, real_data):
    load_oma(warehouse, real_data / "cog-2003", date="2003-09-01")
    sizes = "select count(distinct group_id), count(distinct genome), count(*) from group_members"
    assert rows(warehouse, sizes) == [(4873, 66, 144320)]
