"""The files of annotation tools, and how their proteins join the members of groups."""

import contextlib
import gzip
import logging
import os
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from toy import answer, go, load_go, row, write_gaf

from phylovault import etl
from phylovault.common.errors import InputError
from phylovault.studies import create_snapshot
from phylovault.warehouse import drop_release

DAY = "2020-01-01"
A, B = go(2), go(4)
MD5 = "0" * 32
LAYOUTS = {
    "eggnog-mapper": [
        f"#query_name\tseed_eggNOG_ortholog\tevalue\tscore\tpredicted_gene_name\tGO_terms\teggNOG annot\n"
        f'g1\t1.a\t1e-9\t9.0\ttoyA\t{A},{B}\t"a stray quote, as in {go(3)}\ng2\t1.b\t0.0\t9\t\t\t\n',
        f"g1\t1.a\t1e-9\t9.0\tCOG1@1|root\t{A},{B}\ng2\t1.b\t0.0\t9\t-\t-\n",
    ],
    "interpro": [
        f"g2\t{MD5}\t9\tPfam\tPF1\tx\t1\t9\t0.1\tT\t01-01-2020\n"
        f"g1\t{MD5}\t9\tPfam\tPF1\tx\t1\t9\t0.1\tT\t01-01-2020\tIPR1\tx\t{A}(InterPro)|{B}(PANTHER)\t-\n"
    ],
    "bakta": [
        f"# Annotated with Bakta\n#Sequence Id\tType\tLocus Tag\tGene\tProduct\tDbXrefs\n"
        f"c\toriV\t\t\torigin\t\nc\tcds\tg1\ttoyA\ttoy\tCOG:X, {A}, {B}, SO:0001217\n"
    ],
    "table": [
        f"g1\t{A}\t{B}\ng2\n",
        f"{A},g1\n{B},g1\n",
        f'My terms\n\nGO;Locus tag\n"{A}; {B.lower()}";g1\n',
        f"gene\tprocess\tfunction\ng1\ttoy [{A}]\t{B}\ng2\tNA\t-\n",
    ],
}


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def table(path, terms):
    return write(path, "".join(f"{name}\t{go(term)}\n" for name, term in terms.items()))


def load_members(warehouse, **genomes):
    """Each genome's members, of the groups OG0, OG1 and so on."""
    rows = [
        f"OG{n},{genome},{member}\n"
        for genome, members in genomes.items()
        for n, member in enumerate(members)
        if member
    ]
    path = write(warehouse.path.with_name("members.csv"), "group,genome,member\n" + "".join(rows))
    etl.load_groups(warehouse, path, date=DAY)


def joined(warehouse):
    return answer(warehouse, "select group_id, genome, protein from member_proteins")


def test_every_layout_gives_the_same_terms_under_its_own_source(warehouse, tmp_path):
    load_go(warehouse)
    files = {
        write(tmp_path / f"{source}{n}.tsv", text): source
        for source, texts in LAYOUTS.items()
        for n, text in enumerate(texts)
    }
    etl.load_annotations(warehouse, list(files), date=DAY)
    assert answer(warehouse, "select protein, term, aspect, iea_source from annotations") == {
        (f"{file.stem}:g1", term, "P", source) for file, source in files.items() for term in (A, B)
    }
    query = "select distinct iea_source from selected_annotations"
    assert answer(warehouse, query) == set(LAYOUTS)
    assert answer(warehouse, query, evidence="paper") == {"interpro"}


def test_stated_evidence_negation_and_genomes_are_kept(warehouse, tmp_path):
    ncbi = f"#tax_id\tGeneID\n9\t71\t{A}\tIDA\tNOT enables\tx\t5|6\tFunction\n9\t72\t{A}\tIEA\t-\tx\t-\n"
    own = f"genome,protein,term,evidence,negated\nX,g1,{A},ISS,false\nY,g1,{A},,TRUE\n"
    files = [write(tmp_path / "gene2go", ncbi), write(tmp_path / "own.csv", own)]
    etl.load_annotations(warehouse, files, date=DAY)
    query = "select protein, evidence, negated, relation, taxon, reference from annotations"
    assert answer(warehouse, query) == {
        ("GeneID:71", "IDA", True, None, 9, "PMID:5|PMID:6|TOOL:gene2go"),
        ("GeneID:72", "IEA", False, None, 9, "TOOL:gene2go"),
        ("X:g1", "ISS", False, None, None, "TOOL:table"),
        ("Y:g1", "IEA", True, None, None, "TOOL:table"),
    }


@pytest.mark.parametrize("groups_first", [True, False])
def test_repeated_ids_join_their_own_genome_in_either_order(warehouse, tmp_path, groups_first):
    files = [
        table(tmp_path / "strain_1.emapper.annotations", {"P00001": 2, "P00002": 4}),
        table(tmp_path / "Strain-2" / "out.tsv", {"P00001": 4}),
        table(tmp_path / "strain_1_2.tsv", {"P00001": 3}),
    ]
    steps = [
        lambda: etl.load_annotations(warehouse, files, date=DAY),
        lambda: load_members(
            warehouse, strain_1=["P00001", "P00002"], strain_2=["P00002", "P00001"]
        ),
    ]
    load_go(warehouse)
    for step in steps[:: -1 if groups_first else 1]:
        step()
    snapshot = create_snapshot(warehouse, "s", min_groups=1)
    assert snapshot.spec.evidence == "own"
    assert answer(warehouse, "select group_id, term, votes from group_terms") == {
        ("OG0", go(1), 1),
        ("OG0", A, 1),
        ("OG1", B, 2),
    }
    drop_release(warehouse, "annotations", DAY)
    assert not {link for link in joined(warehouse) if ":" in link[2]}


def test_distinctive_ids_join_whatever_the_file_is_called(warehouse, tmp_path):
    load_members(warehouse, X=["a_1_", "WP_1.1", "sp|P0AD86|X"], Y=["cds-b1", "WP_1.1", None, "a2"])
    terms = {"a(1) a description": 2, "b1": 2, "WP_1.1": 2, "P0AD86": 2}
    etl.load_annotations(warehouse, table(tmp_path / "all.tsv", terms), date=DAY)
    assert joined(warehouse) == {
        ("OG0", "X", "all:a(1)"),
        ("OG0", "Y", "all:b1"),
        ("OG1", "X", "all:WP_1.1"),
        ("OG1", "Y", "all:WP_1.1"),
        ("OG2", "X", "P0AD86"),
    }


def test_ids_that_fit_several_genomes_or_none_are_shown_and_never_guessed(
    warehouse, tmp_path, caplog
):
    caplog.set_level(logging.WARNING)
    load_members(warehouse, X=["g1", "g2"], Y=["g2", "g1", "g3"])
    path = table(tmp_path / "mine.tsv", {"g1": 2, "g2": 2, "g3": 2})
    etl.load_annotations(warehouse, path, date=DAY)
    assert not joined(warehouse)
    assert "0 of 3 annotated proteins" in caplog.text
    assert "--genome" in caplog.text
    etl.load_annotations(warehouse, path, date=DAY, genome="X")
    assert joined(warehouse) == {("OG0", "X", "X:g1"), ("OG1", "X", "X:g2")}
    etl.load_annotations(warehouse, table(tmp_path / "Y.tsv", {"other7": 2}), date=DAY)
    assert "like other7, and the members' like g1 (Y)" in caplog.text


def test_another_genome_withdraws_nothing_and_a_second_run_does(warehouse, tmp_path):
    for year, (name, term) in enumerate([("X", 2), ("Y", 2), ("X", 4)], 2020):
        etl.load_annotations(warehouse, table(tmp_path / f"{name}.tsv", {"g1": term}), date=year)
    assert answer(warehouse, "select protein, term from annotations") == {("X:g1", B), ("Y:g1", A)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"g1\t{MD5}\t9\tPfam\tPF1\tx\t1\t9\t0.1\tT\t01-01-2020\n", "--goterms"),
        (f"g1\t{A}\ng2\t{A[:-2]}", "truncated"),
        (f"g1\t{A}\ng2\t{A}\ng3\tGO:12\n", "line 3: a GO id"),
        (">g1\nMKV\n", "is not the output of eggNOG-mapper"),
        (row(1, 1), "`load goa`"),
    ],
)
def test_a_bad_file_is_named_and_loads_nothing(warehouse, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        etl.load_annotations(warehouse, write(tmp_path / "a.tsv", text), date=DAY)
    assert not answer(warehouse, "from releases")


def test_synonyms_and_bare_ids_lead_to_proteins(warehouse, tmp_path):
    rows = [row(1, 1, synonyms="b1|two words"), row(1, 2, synonyms="b2|b1")]
    etl.load_goa(warehouse, write_gaf(tmp_path / "a.gaf", rows), date=DAY)
    etl.load_annotations(warehouse, table(tmp_path / "X.tsv", {"g1": 2}), date=DAY)
    with warehouse.read() as session:
        found = session.db.sql(
            "select _protein_name(protein_key), synonym from _protein_synonyms()"
        )
        assert set(found.fetchall()) == {("Z0ZZ01", "b1"), ("Z0ZZ01", "b2"), ("X:g1", "g1")}


EDITS = st.tuples(
    st.integers(0, 200),
    st.sampled_from(["", "\t", "\n", "\r", "\0", '"', "#", "!", ":", " ", "GO:"]),
)


@settings(
    max_examples=int(os.environ.get("PHYLOVAULT_FUZZ", 8)),
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    st.sampled_from([text for texts in LAYOUTS.values() for text in texts]),
    st.lists(EDITS, min_size=1, max_size=5),
)
def test_a_mangled_file_loads_whole_or_not_at_all(warehouse, tmp_path, text, edits):
    for at, piece in edits:
        text = text[: at % len(text)] + piece + text[at % len(text) + 1 :]
    with contextlib.suppress(InputError):
        path = write(tmp_path / "a.tsv", text)
        etl.load_annotations(warehouse, path, date=DAY, line="a", skip_bad_rows=True, replace=True)
    kept = answer(warehouse, "select coalesce(sum(rows_kept), 0) from releases")
    assert answer(warehouse, "select count(*) from annotations") == kept


def test_real_files_give_each_pair_of_a_protein_and_a_term(warehouse, real_data):
    files = sorted(real_data.glob("tools/*"))
    etl.load_annotations(warehouse, files, date=DAY)
    expected = set()
    for file in files:
        for line in gzip.decompress(file.read_bytes()).decode().splitlines():
            column = 5 if "bakta" in file.name else int("gene2go" in file.name)
            expected |= {(line.split("\t")[column], term) for term in re.findall(r"GO:\d{7}", line)}
    query = "select distinct protein[instr(protein, ':') + 1:], term from annotations"
    assert answer(warehouse, query) == expected
