import io
import random

import numpy as np
import pytest
from Bio import Phylo
from group_files import write

from phylovault.common.errors import InputError
from phylovault.etl.genome_sets import read_distances, read_names

ABC = [[0, 3, 5], [3, 0, 6], [5, 6, 0]]


@pytest.mark.parametrize(
    "text",
    [
        "0012\nNA\nE. coli K-12\n",
        "\ufeff# mine\r\n 0012 \r\n\r\nNA\r\nE. coli K-12\r\nNA",
        '0012, NA, "E. coli K-12"',
        "My set\n\nTaxon;Genome\n1;0012\n2;NA\n3;E. coli K-12\n",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, text):
    assert read_names(write(tmp_path / "list", text)) == ["0012", "NA", "E. coli K-12"]


def test_a_list_of_terms_may_carry_their_names(tmp_path):
    terms = write(tmp_path / "terms", "go:0006412 translation\nGO:0000155 ! sensor, kinase\n")
    assert read_names(terms) == ["GO:0006412", "GO:0000155"]


@pytest.mark.parametrize(
    "text",
    [
        "[&R] ((A:1,B:2)90:1,C:3);",
        """(("A":1,'b':2)"x (y)":1,C:3,"it's":1);""",
        "#NEXUS\nbegin trees;\ntranslate 1 A, 2 B, 3 C;\ntree t = ((1:1,2:2):1,3:3);\nend;\n",
        "\tA\tB\tC\nA\t0\t3\t5\nB\t3\t0\t6\nC\t5\t6\t0\n",
        "Distances\ngenome;c;a;b\nA;5,0;0;3\nB;6;3;0\nC;0;5;6\n",
        "A B C\nA 0 3 5\nB 3 0 6\nC 5 6 0\n",
        ",A,B,C\nA,0\nB,3,0\nC,5,6,0\n",
        "    3\nA         0 3\n 5\nB         3 0\n 6\nC         5 6\n 0\n",
        "3\nA\nB\t3\nC\t5\t6\n",
    ],
)
def test_trees_and_matrices_give_the_same_distances(tmp_path, text):
    assert read_distances(write(tmp_path / "file", text), list("ABC"), {}).tolist() == ABC


def test_genomes_share_tips_by_alias_and_the_missing_get_nan(tmp_path):
    tree = write(tmp_path / "tree.nwk.gz", "((Escherichia_coli,394),x);")
    aliases = {"K12": ["Escherichia coli"], "O157": ["", "Escherichia coli"], "RHI": ["394"]}
    distances = read_distances(tree, ["K12", "lost", "RHI", "O157", "x"], aliases)
    np.testing.assert_array_equal(distances[0], [0, np.nan, 2, 0, 3])
    assert np.isnan(distances[1]).all()


@pytest.mark.parametrize("seed", range(5))
def test_tree_distances_are_those_of_biopython(tmp_path, seed):
    chance = random.Random(seed)
    nodes = [f"t{number}" for number in range(25)]
    chosen = chance.sample(nodes, 12)
    while len(nodes) > 1:
        chance.shuffle(nodes)
        size = chance.randint(1, 4)
        nodes[:size] = ["(" + ",".join(f"{n}:{chance.random():.3f}" for n in nodes[:size]) + ")"]
    tree = Phylo.read(io.StringIO(f"{nodes[0]};"), "newick")
    expected = [[tree.distance(one, other) for other in chosen] for one in chosen]
    found = read_distances(write(tmp_path / "tree", f"{nodes[0]};"), chosen, {})
    np.testing.assert_allclose(found, expected, atol=1e-9)


def test_a_tree_may_be_deeper_than_pythons_stack(tmp_path):
    ladder = "(" * 20_000 + "A" + "".join(f",t{number})" for number in range(20_000)) + ";"
    assert read_distances(write(tmp_path / "tree", ladder), ["A", "t19999"], {})[0, 1] == 20_001


@pytest.mark.parametrize("name", ["plain", "inner", "every"])
def test_a_comment_before_a_length_changes_nothing(cases, name):
    tree = cases / f"newick-comment-after-colon/{name}.nwk"
    assert read_distances(tree, list("ABCD"), {})[0].tolist() == [0, 4, 7, 10.5]


@pytest.mark.parametrize("name", ["one", "every"])
def test_a_name_with_a_space_must_be_quoted(cases, name):
    with pytest.raises(InputError, match="single quotes"):
        read_distances(cases / f"newick-spaces-in-names/{name}.nwk", list("ABCD"), {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("((A,B),C", "truncated"),
        ("(A:1:2,B,C);", "not Newick"),
        ("(A:1 2,B,C);", "not Newick"),
        ("(A:0,5,B:1,C:2,5);", "decimal comma"),
        ("(A:x,B,C);", "not Newick"),
        ("((A,B)(C));", "not Newick"),
        ("(A,B),C;", "not Newick"),
        ("(A,B));", "not Newick"),
        ("(A:inf,B,C);", "finite"),
        ("(A,B,C);(A,C,B);", "2 trees"),
        ("(X,Y);", "join nothing"),
        (",A,B\nA,1,0.5\nB,0.5,1\n", "similarities"),
        (",A,B\nA,0,1\nB,2,0\n", "A to B differs"),
        (",A,B\nA,0,-1\nB,-1,0\n", "negative"),
        (",A,B,C\nA,0,1,2\nB,1,0,2\n", "not square"),
        (",A,B\nA,0,far\nB,1,0\n", "line 2: 'far'"),
    ],
)
def test_faulty_distances_get_a_message(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_distances(write(tmp_path / "file", text), list("ABC"), {})


def test_the_real_trees_read(real_data):
    names = ["Aster yellows witches'-broom phytoplasma (strain AYWB)", "Homo sapiens", "G000830275"]
    found = [
        np.isfinite(read_distances(tree, names, {}).diagonal()).sum()
        for tree in sorted(real_data.glob("*/*.nwk.gz"))
    ]
    assert found == [1, 2, 2]
