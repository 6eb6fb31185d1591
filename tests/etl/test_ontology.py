"""OBO files, the taxonomy dump and secondary accessions."""

import contextlib
import tarfile
import zipfile
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from toy import CHAIN, ROOT, answer, go, load_go, load_taxonomy, write_obo, write_taxonomy

from phylovault import etl
from phylovault.common.errors import InputError
from phylovault.etl import obo

OBSOLETE = "is_obsolete: true"


def ancestors(warehouse, term):
    return answer(warehouse, f"select ancestor from term_ancestors where term = '{go(term)}'")


def test_obo_syntax(warehouse, cases):
    assert etl.load_go(warehouse, cases / "obo-syntax/go.obo").date == date(2021, 1, 1)
    assert len(answer(warehouse, "select term from terms")) == 4
    assert ancestors(warehouse, 3) == {go(2), go(1), go(ROOT)}
    assert "toy parent: first kind" in answer(warehouse, "select name from terms")
    assert "TOY:0000001" in answer(warehouse, "select message from notices").pop()


@pytest.mark.parametrize("size", [1, 7, 50])
def test_the_size_of_blocks_changes_nothing(warehouse, tmp_path, monkeypatch, size):
    path = write_obo(tmp_path / "a.obo")
    etl.load_go(warehouse, path, date="2020-01-01")
    monkeypatch.setattr(obo, "_CHARACTERS_A_BLOCK", size)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert etl.load_go(warehouse, path, date="2020-01-01").status == "unchanged"


def test_obo_1_0_has_a_day_first_date_and_a_default_namespace(warehouse, tmp_path):
    (path := tmp_path / "old.obo").write_bytes(
        b"format-version: 1.0\r\ndate: 04:01:2005 11:50\r\ndefault-namespace: process\r\n\r\n"
        b"[Term]\r\nid: GO:0008150\r\nname: a\\, b ! note\r\n"
    )
    assert etl.load_go(warehouse, path).date == date(2005, 1, 4)
    assert answer(warehouse, "select name, aspect from terms") == {("a, b", "P")}


def test_only_is_a_and_part_of_inside_one_aspect_are_followed(warehouse):
    links = [
        f"relationship: {kind} {go(n)}"
        for kind, n in [("part_of", 4), ("regulates", 3), ("part_of", 6)]
    ]
    load_go(warehouse, CHAIN | {5: [], 6: []}, {5: links, 6: ["namespace: molecular_function"]})
    assert ancestors(warehouse, 5) == {go(4), go(ROOT)}


def test_former_ids_are_followed_through_any_number_of_hops(warehouse):
    extra = {
        2: [f"alt_id: {go(20)}"],
        5: [OBSOLETE, f"replaced_by: {go(20)}", f"alt_id: {go(50)}"],
        6: [OBSOLETE, f"replaced_by: {go(1)}", f"replaced_by: {go(2)}"],
        7: [OBSOLETE, f"consider: {go(1)}"],
        8: [OBSOLETE, f"replaced_by: {go(9)}"],
        9: [OBSOLETE, f"replaced_by: {go(8)}"],
    }
    load_go(warehouse, CHAIN | {term: [] for term in range(5, 10)}, extra)
    assert answer(warehouse, "from term_successors") == {(go(n), go(2)) for n in (5, 20, 50)}


def test_a_cycle_or_a_very_deep_ontology_is_refused(warehouse):
    with pytest.raises(InputError, match=f"cycle .*{go(2)}"):
        load_go(warehouse, CHAIN | {1: [3]})
    with pytest.raises(InputError, match="deeper than the limit"):
        load_go(warehouse, {n: [n - 1] for n in range(1, 300)})


def test_an_obo_that_was_cut_is_refused(warehouse, tmp_path):
    path = write_obo(tmp_path / "a.obo")
    path.write_bytes(path.read_bytes()[:-4])
    with pytest.raises(InputError, match="truncated"):
        etl.load_go(warehouse, path, date="2020-01-01")


PIECES = [
    "",
    "\n",
    "[Term]\n",
    "id: ",
    "is_a: GO:9000003\n",
    "alt_id: GO:9000001\n",
    "\\",
    "!",
    "\0",
]


@settings(max_examples=20, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(edits=st.lists(st.tuples(st.integers(0, 420), st.sampled_from(PIECES)), max_size=6))
def test_a_mangled_obo_loads_whole_or_not_at_all(warehouse, tmp_path, edits):
    path = write_obo(tmp_path / "a.obo")
    text = path.read_text()
    for at, piece in edits:
        text = text[:at] + piece + text[at + 3 :]
    path.write_text(text)
    with contextlib.suppress(InputError):
        etl.load_go(warehouse, path, date="2020-01-01", replace=True, skip_bad_rows=True)
    kept = answer(warehouse, "select coalesce(sum(rows_kept), 0) from releases")
    assert answer(warehouse, "select count(*) from terms") == kept


def test_a_clade_holds_merged_ids_and_the_root_causes_no_loop(warehouse, cases):
    etl.load_taxonomy(warehouse, cases / "shared-taxon", date="2020-01-01")
    assert answer(warehouse, "from clade(9000100)") == {9000100, 9000001, 9000002, 9000003}
    assert len(answer(warehouse, "from clade(1)")) == 5


def test_a_zip_is_the_same_release_and_its_paths_are_never_written(warehouse, tmp_path):
    load_taxonomy(warehouse, {2: 1}, {2: "Toy"}, {3: 2})
    folder = write_taxonomy(tmp_path / "dump", {2: 1}, {2: "Toy"}, {3: 2})
    with zipfile.ZipFile(path := folder / "taxdmp.zip", "w") as archive:
        for dump in folder.glob("*.dmp"):
            archive.writestr(f"../{dump.name}", dump.read_bytes())
    assert etl.load_taxonomy(warehouse, path, date="2000-01-01").status == "unchanged"
    assert not list(tmp_path.glob("*.dmp"))
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="truncated"):
        etl.load_taxonomy(warehouse, path, date="2001-01-01")


def test_a_tar_file_is_the_same_release(warehouse, tmp_path):
    load_taxonomy(warehouse, {2: 1}, {2: "Toy"}, {3: 2})
    with tarfile.open(path := tmp_path / "taxdump.tar.gz", "w:gz") as archive:
        archive.add(write_taxonomy(tmp_path / "dump", {2: 1}, {2: "Toy"}, {3: 2}), "taxdump")
    assert etl.load_taxonomy(warehouse, path, date="2000-01-01").status == "unchanged"
    path.write_bytes(path.read_bytes()[:-6])
    with pytest.raises(InputError, match="truncated"):
        etl.load_taxonomy(warehouse, path, date="2001-01-01")
    with pytest.raises(InputError, match="no zip or tar file"):
        etl.load_taxonomy(warehouse, write_obo(tmp_path / "a.obo"), date="2001-01-01")


def test_a_slim_gets_a_notice(warehouse, tmp_path):
    path = write_obo(tmp_path / "a.obo")
    path.write_text("ontology: go/subsets/goslim_generic\n" + path.read_text())
    etl.load_go(warehouse, path, date="2020-01-01")
    assert answer(warehouse, "select kind from notices") == {"subset"}


def test_repeated_rows_of_a_dump_are_stored_once(warehouse, tmp_path):
    folder = write_taxonomy(tmp_path / "dump", {2: 1}, {2: "Toy"}, {3: 2})
    for dump in folder.glob("*.dmp"):
        dump.write_bytes(dump.read_bytes() * 2)
    etl.load_taxonomy(warehouse, folder, date="2000-01-01")
    assert warehouse.sql("select taxon from taxa order by taxon")["taxon"].tolist() == [1, 2]
    assert warehouse.sql("from merged_taxa").to_numpy().tolist() == [[3, 2]]


def test_taxa_are_found_by_id_former_id_name_and_former_name(warehouse):
    load_taxonomy(warehouse, {2: 1, 4: 1, 5: 1}, {2: "Oldia", 4: "Twin", 5: "Twin"})
    load_taxonomy(
        warehouse, {2: 1, 4: 1, 5: 1}, {2: "Newia", 4: "Twin", 5: "Twin"}, {3: 2}, "2010-01-01"
    )
    with warehouse.read() as session:
        assert {session.taxon(each) for each in (2, "3", "newia", "Oldia")} == {2}
        with pytest.raises(InputError, match="Did you mean 'Newia'"):
            session.taxon("Nevia")
        with pytest.raises(InputError, match="several taxa"):
            session.taxon("Twin")


def test_secondary_accessions_are_read_between_preamble_and_copyright(warehouse, tmp_path):
    (path := tmp_path / "sec_ac.txt").write_text(
        f"{'-' * 70}\nSome words\nSecondary AC  Primary AC\n______  ______\n"
        f"A0A023PXA5    P12345\nQ00001 P12345\nQ00001 P12345\n\n{'-' * 70}\nCopyright\n"
    )
    loaded = etl.load_accessions(warehouse, path, date="2020-01-01")
    assert (loaded.rows_read, loaded.rows_kept, loaded.rows_duplicate) == (3, 2, 1)
    assert answer(warehouse, "from secondary_accessions") == {
        ("A0A023PXA5", "P12345"),
        ("Q00001", "P12345"),
    }


def test_a_term_without_an_id_is_rejected_with_its_line(warehouse, tmp_path):
    path = write_obo(tmp_path / "a.obo")
    path.write_text(path.read_text().replace(f"id: {go(4)}", "id: GO:4") + "\n[Term]\nid: CL:1\n")
    loaded = etl.load_go(warehouse, path, date="2020-01-01", skip_bad_rows=True)
    assert (loaded.rows_kept, loaded.rows_filtered, loaded.rows_rejected) == (4, 1, 1)
    line = path.read_text().splitlines().index("id: GO:4")
    assert answer(warehouse, "select line, text from rejected_rows") == {(line, "GO:4")}
