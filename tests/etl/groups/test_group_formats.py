from datetime import date

import pytest
from group_files import DAY, counts, orthoxml, refs, rows, stored, write

from phylovault.common.errors import InputError
from phylovault.etl import load_group_terms, load_groups

TABLE = "group\tA\tNA\n0012\t1\t0\nNA\t1\t3\n1e5\t0\t0\n"
MEMBERS = [("g1", "a1", "A"), ("g1", "a2", "A"), ("g1", "b1", "B"), ("g2", "b2", "B")]


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeffsep=;\r\nProfiles\r\n;;\r\nGroup ; A ; NA\r\n0012;1,0;\r\nNA;x;3\r\n1e5;0;0\r\n",
        '"A" "NA"\n"0012" TRUE FALSE\n"NA" TRUE TRUE\n"1e5" FALSE FALSE\n',
        ',group,NA,A,Total\n0,1e5,0,0,0\n1,NA,"1,200",1,1201\n2,0012,0,1,1\n',
        "A\tNA\tgroup\n1\t0\t0012\n1\t1\tNA\n0\t0\t1e5\n",
        "group,genome,count\n0012,A,1\nNA,A,1\nNA,NA,3\n1e5,A,0\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(warehouse, tmp_path, text):
    load_groups(warehouse, write(tmp_path / "table.txt", text), date=DAY)
    assert rows(warehouse, "select group_id from groups") == [("0012",), ("1e5",), ("NA",)]
    present = [("0012", "A"), ("NA", "A"), ("NA", "NA")]
    assert rows(warehouse, "select group_id, genome from profiles") == present


@pytest.mark.parametrize(
    ("origin", "text"),
    [
        ("OrthoFinder", "Orthogroup\tA\tB\tC\r\ng1\ta1, a2\tb1\t\r\ng2\t\tb2\t\r\n"),
        (
            "OrthoFinder",
            "HOG\tOG\tGene Tree Parent Clade\tA\tB\ng1\tOG1\tn0\ta1, a2\tb1\ng2\tOG1\t-\t\tb2\n",
        ),
        (
            "Roary",
            "Gene,Non-unique Gene name,Annotation,No. isolates,A,B\n"
            'g1,,x,2,"a1\ta2",b1\ng2,,y,1,,b2\n',
        ),
        ("Panaroo", 'Gene,Non-unique Gene name,Annotation,A,B\ng1,,"x, y",a1;a2,b1\ng2,,,,b2\n'),
        ("table", "Species;Protein;Group\nA;a1;g1\nA;a2;g1\nB;b1;g1\nB;b2;g2\nB;b2;g2\n"),
    ],
)
def test_each_tools_table_is_recognised(warehouse, tmp_path, origin, text):
    load_groups(warehouse, write(tmp_path / "groups.txt", text), date=DAY)
    assert rows(warehouse, "from group_members") == MEMBERS
    assert rows(warehouse, "select origin, profile from releases") == [(origin, "members")]


def test_fastoma_takes_genomes_from_the_orthoxml_beside_it(warehouse, tmp_path):
    table = write(tmp_path / "OrthologousGroups.tsv", "Group\tProtein\nOG_1\ta1\nOG_1\tb1\n")
    with pytest.raises(InputError, match="--orthoxml"):
        load_groups(warehouse, table, date=DAY)
    family = f'<orthologGroup id="HOG:1">{refs("a1", "b1", "c1")}</orthologGroup>'
    species = {"A": ["a1"], "B": ["b1"], "C": ["c1"]}
    write(tmp_path / "FastOMA_HOGs.orthoxml", orthoxml(species, family, "FastOMA 0.3.4"))
    load_groups(warehouse, table, date=DAY)
    assert rows(warehouse, "select group_id, family from groups") == [("OG_1", "HOG:1")]
    kin = [("A", "member"), ("B", "member"), ("C", "ortholog")]
    assert rows(warehouse, "select genome, kinship from profiles") == kin


def test_a_nested_family_is_one_group(warehouse, cases):
    load_groups(warehouse, cases / "orthoxml-nesting/groups.orthoxml", date=DAY)
    assert rows(warehouse, "select group_id, count(*) from group_members group by all") == [
        ("1", 5)
    ]
    profile = (
        "select genome, count(group_id) from genomes left join profiles using (genome) group by all"
    )
    assert rows(warehouse, profile) == [
        ("Toy alpha", 1),
        ("Toy beta", 1),
        ("Toy delta", 0),
        ("Toy gamma", 1),
    ]


def test_members_join_by_their_name_or_through_a_table(warehouse, tmp_path):
    groups = "Orthogroup\tA\tB\ng\tsp|P12345|X_Y, Q9XYZ1-2, x, P12345_01\tx, y\n"
    table = "Entry,Gene,Genome\no66686;MGI:5,x,B\nIMDH_BACSU,y,B\nP00001,z,B\n"
    loaded = load_groups(
        warehouse,
        write(tmp_path / "groups.tsv", groups),
        accessions=write(tmp_path / "accessions.csv", table),
        date=DAY,
    )
    assert counts(loaded) == (2, 0, 2, 0)
    assert rows(warehouse, "select genome, protein from member_proteins") == [
        ("A", "P12345"),
        ("A", "Q9XYZ1"),
        ("B", "MGI:5"),
        ("B", "O66686"),
    ]


@pytest.mark.parametrize(
    "table",
    [
        "x\tP12345\n",
        "P12345\tx\n",
        "From\tTo\nP12345\tx\n",
        "member,accession\n" + "gene:1,\n" * 100 + "x,P12345\n",
        "member,accession\n" + "gene:1,NA\n" * 100 + "x,P12345\n",
    ],
)
def test_accessions_may_come_before_or_after_their_members(warehouse, tmp_path, table):
    groups = write(tmp_path / "groups.tsv", "Orthogroup\tA\ng\tx, gene:1\n")
    load_groups(warehouse, groups, accessions=write(tmp_path / "ids.txt", table), date=DAY)
    assert rows(warehouse, "select member, protein from member_proteins") == [("x", "P12345")]


@pytest.mark.parametrize("table", ["NA\tP12345\nx\tP00001\n", "P12345\tNA\nP00001\tx\n"])
def test_a_first_member_named_na_is_not_taken_for_a_title(warehouse, tmp_path, table):
    groups = write(tmp_path / "groups.tsv", "Orthogroup\tA\ng\tNA, x\n")
    load_groups(warehouse, groups, accessions=write(tmp_path / "ids.txt", table), date=DAY)
    found = rows(warehouse, "select member, protein from member_proteins")
    assert found == [("NA", "P12345"), ("x", "P00001")]


def test_a_genomes_table_is_read_in_peoples_spellings(warehouse, tmp_path):
    genomes = (
        "Code;Tax ID;Release date;Tip\na.faa;83333.0;05/09/1997;t1\nNA;NA;20/11/1997;\nC;7;2005;\n"
    )
    table = write(tmp_path / "table.tsv", TABLE)
    load_groups(warehouse, table, genomes=write(tmp_path / "genomes.csv", genomes), date=DAY)
    assert rows(warehouse, "select genome, taxon, first_released, tree_tip from genomes") == [
        ("A", 83333, date(1997, 9, 5), "t1"),
        ("C", 7, date(2005, 1, 1), None),
        ("NA", None, date(1997, 11, 20), None),
    ]


def test_rows_that_disagree_about_a_group_are_all_set_aside(warehouse, tmp_path):
    table = write(tmp_path / "table.tsv", f"{TABLE}NA\t1\t1\n0012\t0\t1\n")
    assert counts(load_groups(warehouse, table, date=DAY, skip_bad_rows=True)) == (2, 1, 0, 2)
    assert rows(warehouse, "select line from rejected_rows") == [(2,), (6,)]


@pytest.mark.parametrize(
    ("text", "genomes", "message"),
    [
        (TABLE, "genome,A,NA\ntaxon_id,1,2\n", "on its side"),
        (TABLE, "genome,taxon\nX,1\n", "join nothing"),
        (TABLE, "genome,date\nA,01/02/2003\n", "not a clear date"),
        (TABLE, "genome,taxon\nA,E. coli\n", "line 2.*not an NCBI taxon id"),
        ("g1\t1\t1\t0\ng2\t0\t1\t1\n", None, "no header"),
        ("group\tA\tA\ng\t1\t0\n", None, "several columns"),
        (f"{TABLE}g\t1\t0.5\n", None, "line 5: '0.5' under NA"),
        (f"{TABLE}g\t1", None, "truncated"),
        (f'{TABLE}"g\t1\t1\nh\t1\t1\n', None, "line 5: a quote"),
        ("Some notes.\nNo table.\n", None, "no known format"),
        ("<html/>", None, "not OrthoXML"),
        ("<orthoXML><groups>", None, "truncated"),
        ('<!DOCTYPE x [<!ENTITY a "b">]><orthoXML origin="&a;"/>', None, "DOCTYPE"),
        (
            orthoxml({}, "<orthologGroup>" * 1001 + "</orthologGroup>" * 1001),
            None,
            "limit of 1,000",
        ),
        (
            orthoxml({"A": "a", "B": "a"}, f"<orthologGroup>{refs('a')}</orthologGroup>"),
            None,
            "two genes",
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_faulty_file_gets_a_message_that_names_the_cause(
    warehouse, tmp_path, text, genomes, message
):
    genomes = genomes and write(tmp_path / "genomes.csv", genomes)
    with pytest.raises(InputError, match=message):
        load_groups(warehouse, write(tmp_path / "groups", text), genomes=genomes, date=DAY)
    assert not any(stored(warehouse))


@pytest.mark.parametrize(
    "text",
    [
        "group\tterm\n0012\tGO:0000001\n0012\tGO:0000002\nNA\tGO:0000001\n1e5\t-\n",
        '0012,"GO:0000001, go:0000002"\nNA,GO:0000001\n',
        "Terms\n\nGO terms;Orthogroup;Note\n"
        "GO:0000001|GO:0000002;0012;not GO:0000009\nGO:0000001;NA;\n",
        "group,terms\n0012,GO:0000001,GO:0000002\nNA,GO:0000001\n",
        "!version date: 2013\nPfam:0012 7tm_1 > GO:a, b ; GO:0000001\n"
        "Pfam:0012 7tm_1 > GO:c ; GO:0000002\n"
        "Pfam:NA > GO:a, b ; GO:0000001\n",
    ],
)
def test_group_terms_load_before_their_groups(warehouse, tmp_path, text):
    load_group_terms(warehouse, write(tmp_path / "terms.txt", text), date=DAY)
    given = rows(warehouse, "select group_id, term_no from store.given_terms")
    assert given == [("0012", 1), ("0012", 2), ("NA", 1)]


def test_group_terms_that_join_nothing_say_so(warehouse, tmp_path, caplog):
    load_groups(warehouse, write(tmp_path / "table.tsv", TABLE), date=DAY)
    terms = write(tmp_path / "terms.tsv", "12\tGO:0000001\n")
    with pytest.raises(InputError, match=r"join nothing.*12.*0012"):
        load_group_terms(warehouse, terms, date=DAY)
    assert load_group_terms(warehouse, terms, date="2014-01-01").status == "loaded"
    assert "join nothing" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("group\tterm\ng\tGO:0000001\nh\tGO:00", "truncated"),
        ("group\tterm\ng\tGO:0000001\nh\t6412\n", "line 3: expected GO ids"),
        ("group\tg\th\nterm\tGO:0000001\tGO:0000002\n", "on its side"),
        ("group\tGO:0000001\tGO:0000002\ng\t1\t0\n", "a column for each term"),
    ],
)
def test_faulty_group_terms_are_refused(warehouse, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load_group_terms(warehouse, write(tmp_path / "terms.tsv", text), date=DAY)


@pytest.mark.parametrize(
    ("pattern", "groups", "genomes"),
    [
        ("fastoma0.3.3*", 1984, 11),
        ("fastoma0.3.4*_HOGs*", 12, 3),
        ("fastoma*OrthologousGroups*", 12, 3),
        ("fastoma*RootHOGs*", 12, 3),
        ("oma-species*", 0, 2424),
        ("oma_hog*orthoxml*", 1, 1198),
        ("orthofinder*", 574, 4),
        ("roary*", 11, 3),
    ],
)
def test_each_real_sample_loads(warehouse, real_data, pattern, groups, genomes):
    [sample] = (real_data / "samples").glob(pattern)
    load_groups(warehouse, sample, date=DAY)
    sizes = "select (select count(*) from groups), (select count(*) from genomes)"
    assert rows(warehouse, sizes) == [(groups, genomes)]
