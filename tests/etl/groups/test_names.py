"""The members, names and tree that come with groups."""

import pytest
from group_files import DAY, counts, rows, write

from phylovault.common.errors import InputError
from phylovault.etl import load_groups, load_oma

PROFILES = "group\tA\tB\nCOG1\t1\t0\nCOG20\t1\t1\n"
NAMES = """select group_id, name, description
    from store.group_names join (select group_no, group_id from store.groups) using (group_no)"""


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('COG0001\tH\t"Heme" step, 5" end\tHemL\t\t1\t2CFB\nCOG0777\tEH\tOther\n', "HemL"),
        ('Name;Group;Description\nHemL;COG1;"""Heme"" step, 5"" end"\n', "HemL"),
        ('# COG\tfunc\tname\nCOG0001\tH\t"Heme" step, 5" end\n', None),
        ('2\tCOG0001\tH\t"Heme" step, 5" end\n', None),
    ],
)
def test_names_are_read_in_each_publishers_layout(warehouse, tmp_path, text, name):
    names = write(tmp_path / "names", text)
    load_groups(warehouse, write(tmp_path / "profiles", PROFILES), names=names, date=DAY)
    assert rows(warehouse, NAMES) == [("COG1", name, '"Heme" step, 5" end')]


def test_a_files_own_names_come_before_those_of_a_table(warehouse, tmp_path):
    roary = "Gene,Non-unique Gene name,Annotation,A\ndnaA_2,,initiator,a1\ngroup_7,motA,,a2\ngroup_8,,,a3\n"
    names = write(tmp_path / "names", "group,name,description\ndnaA_2,x,y\ngroup_7,x,stator\n")
    load_groups(warehouse, write(tmp_path / "roary.csv", roary), names=names, date=DAY)
    assert rows(warehouse, NAMES) == [
        ("dnaA_2", "dnaA", "initiator"),
        ("group_7", "motA", "stator"),
    ]


def test_members_join_a_table_of_profiles_with_or_without_their_genome(warehouse, tmp_path):
    members = [
        write(tmp_path / "one", "group\tgene\tlocus\tuniprot\nCOG0001\themL\tb1\tP23893\nCOG9\tx\tb2\t\n"),
        write(tmp_path / "two", "member,group,genome\nBSU1,COG20,b\nBSU1,COG20,B\n"),
    ]  # fmt: skip
    loaded = load_groups(warehouse, write(tmp_path / "p", PROFILES), members=members, date=DAY)
    assert counts(loaded) == (4, 1, 1, 0)
    assert rows(warehouse, "from group_members") == [("COG1", "b1", None), ("COG20", "BSU1", "B")]
    assert rows(warehouse, "select member, protein from member_proteins") == [("b1", "P23893")]
    assert rows(warehouse, "select symbol from store.member_names") == [("hemL",)]
    assert len(rows(warehouse, "from profiles")) == 3


def test_one_name_in_two_files_of_members_is_not_one_protein(warehouse, tmp_path):
    members = [write(tmp_path / id, f"group,gene,uniprot\nCOG1,hemL,{id}\n") for id in ("P23893", "P30949")]  # fmt: skip
    with pytest.raises(InputError, match="hemL to different proteins"):
        load_groups(warehouse, write(tmp_path / "p", PROFILES), members=members, date=DAY)


@pytest.mark.parametrize(
    ("option", "text"), [("members", "g\tb1\n"), ("names", "g\tx\n"), ("tree", "(X,Y);")]
)
def test_a_file_that_joins_nothing_is_refused(warehouse, tmp_path, option, text):
    other = {option: write(tmp_path / "other", text)}
    with pytest.raises(InputError, match="join nothing"):
        load_groups(warehouse, write(tmp_path / "profiles", PROFILES), date=DAY, **other)


def test_omas_names_and_tree_are_taken_from_its_folder_if_they_fit(warehouse, tmp_path, caplog):
    folder = write(tmp_path / "oma/oma-groups.txt", "1\tn/a\tECOLI00001\tBACSU00001\n").parent
    write(folder / "oma-species.txt", "ECOLI\t83333\tE. coli (K12)\nBACSU\t224308\tB. subtilis\n")
    write(folder / "group-descriptions.txt.gz", "# Descriptions\n1\tDNA gyrase\n")
    write(folder / "speciestree.nwk", '("E. coli (K12)":1,(B._subtilis,x)"inner":2);')
    load_oma(warehouse, folder, date=DAY)
    assert rows(warehouse, NAMES) == [("1", None, "DNA gyrase")]
    assert rows(warehouse, "select tree_tip from genomes") == [("B._subtilis",), ("E. coli (K12)",)]
    assert rows(warehouse, "select * exclude release from store.tree_nodes") == [
        (0, None, None, None),
        (1, 0, 1, "E. coli (K12)"),
        (2, 0, 2, None),
        (3, 2, None, "B._subtilis"),
        (4, 2, None, "x"),
    ]
    write(folder / "speciestree.nwk", "(X,Y")
    assert load_oma(warehouse, folder, date=DAY, replace=True).status == "replaced"
    assert "speciestree.nwk line 1" in caplog.text


def test_cogs_members_take_their_genomes_and_names_from_beside_them(warehouse, tmp_path):
    cogs = write(
        tmp_path / "cog-24.cog.csv", "b1,GCF_1.1,WP_1.1,9,1-9,9,COG0001,COG0001,0,,,,\n" * 2
    )
    write(tmp_path / "cog-24.org.csv", "GCF_1.1,Escherichia_coli,511145,GAMMAPROTEOBACTERIA\n")
    (tmp_path / "cog-24.def.tab").write_bytes(b"COG0001\tH\t5\x92 end\tHemL\t\t\t\n")
    assert counts(load_groups(warehouse, cogs, date=DAY)) == (3, 1, 0, 0)
    assert rows(warehouse, "select taxon, name from genomes") == [(511145, "Escherichia_coli")]
    assert rows(warehouse, NAMES) == [("COG0001", "HemL", "5\ufffd end")]
