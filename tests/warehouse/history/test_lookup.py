"""Groups, proteins and terms are found by what users call them."""

import shutil

import pytest
import toy
from toy import answer, go, protein, row

from phylovault import etl
from phylovault.common.errors import InputError
from phylovault.warehouse import Pin, Warehouse, history
from phylovault.warehouse.history import lookup

TERMS = {1: "bacterial-type flagellum", 2: "bacterial-type flagellum hook", 3: "sperm flagellum"}
TERMS |= {4: "lipid kinase", 5: "sugar kinase"}


@pytest.fixture(scope="module")
def named(empty_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("named")
    warehouse = Warehouse(shutil.copy(empty_file, folder / "w.duckdb"), threads=1)
    obo = toy.write_obo(folder / "go.obo", {term: [toy.ROOT] for term in TERMS} | {2: [1]})
    for term, name in TERMS.items():
        obo.write_text(obo.read_text().replace(f"name: toy {term}\n", f"name: {name}\n"))
    etl.load_go(warehouse, obo, date="2000-01-01")
    rows = [
        row(1, 2, symbol="motA", name="stator", synonyms="flaJ"),
        row(2, 1, symbol="motA", name="stator"),
        row(3, 4, symbol="aaa", name="other"),
        row(4, 4, symbol="pgk", taxon="taxon:11"),
        row(5, 5, symbol="pgk", taxon="taxon:12"),
        row(6, 5, symbol="PGK"),
        row(7, 5, symbol="loner"),
    ]
    toy.load_goa(warehouse, rows)
    toy.load_taxonomy(warehouse, {11: 1, 12: 1, 9000001: 1}, {11: "Alpha one", 12: "Beta two"})
    groups = {"COG1": (1, 2, 3), "COG0020": (4,), "COG300": (5,), "COG4": (6,)}
    lines = [f"{group}\t{', '.join(map(protein, own))}\n" for group, own in groups.items()]
    (folder / "groups.tsv").write_text("".join(["Orthogroup\tA\n", *lines]))
    (folder / "names.tsv").write_text("group_id\tname\tdescription\nCOG0004\tAmtB\tA channel\n")
    etl.load_groups(warehouse, folder / "groups.tsv", date="2000-01-01", names=folder / "names.tsv")
    return warehouse


@pytest.fixture(scope="module")
def session(named):
    with named.read(Pin()) as session:
        yield session


def test_a_group_has_its_loaded_name_or_else_its_members_commonest(named):
    assert answer(named, "select group_id, name, description from groups") == {
        ("COG1", "motA", "stator"),
        ("COG0020", "pgk", "toy protein"),
        ("COG300", "pgk", "toy protein"),
        ("COG4", "AmtB", "A channel"),
    }


def test_a_group_is_found_by_any_spelling_name_or_member(session):
    expected = dict.fromkeys(["COG1", " cog0001", "motA", "MOTA", "flaJ", protein(3)], "COG1")
    expected |= {"COG20": "COG0020", "amtb": "COG4", "PGK": "COG4"}
    expected[f"UniProtKB:{protein(5).lower()}"] = "COG300"
    found = lookup.find_groups(session, list(expected))
    names = lookup.group_names(session, found)
    assert [names[group_no][0] for group_no in found] == list(expected.values())


@pytest.mark.parametrize(
    ("find", "text", "message"),
    [
        (lookup.find_protein, "pgk", rf"{protein(4)} \(Alpha one\); {protein(5)} \(Beta two\)"),
        (lookup.find_group, "pgk", rf"COG0020 \(pgk: {protein(4)} of Alpha one\), COG300"),
        (lookup.find_group, "loner", "in no group"),
        (lookup.find_group, "motAA", "Did you mean 'motA'"),
        (lookup.find_group, "COG3", "has no group 'COG3'"),
        (lookup.find_group, "", "has no group"),
        (lookup.find_term, "kinase", "several terms fit 'kinase'.*lipid kinase.*sugar kinase"),
    ],
)
def test_what_fits_several_or_none_is_an_error(session, find, text, message):
    with pytest.raises(InputError, match=message):
        find(session, text)


def test_words_find_the_term_that_is_in_use(named, caplog):
    verdict = named.why("motA", "Flagellum").attrs["verdict"]
    assert verdict.startswith(f"Group COG1 (motA) has {go(1)} (bacterial-type flagellum)")
    assert f"taken as {go(1)}" in caplog.text
    assert "has GO:9000005 (sugar kinase)" in named.why("AmtB", "kinase").attrs["verdict"]
    assert named.term_groups("flagellum hook", vote="annotated").empty
    assert named.term_groups(go(1))["group_name"].tolist() == ["motA"]


def test_library_queries_look_ids_up_and_refuse_unknown_ones(named):
    found = history.run_query(named, "protein_groups", {"protein": "aaa"})
    assert found[["group_id", "group_name"]].to_numpy().tolist() == [["COG1", "motA"]]
    assert len(history.run_query(named, "group_functions", {"group": "COG0001"})) == 1
    for name, param in {
        "group_functions": "group",
        "similar_profiles": "group",
        "protein_groups": "protein",
        "clade_markers": "taxon",
        "best_predicted_terms": "run",
    }.items():
        with pytest.raises(InputError, match="'nothing'"):
            history.run_query(named, name, {param: "nothing"})


def test_a_real_symbol_and_a_word_are_enough(ecoli):
    verdict = ecoli.why("motA", "flagellum", vote="annotated").attrs["verdict"]
    assert verdict.startswith("Group 1291 (motA) has GO:0009288 (bacterial-type flagellum)")
