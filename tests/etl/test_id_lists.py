import pytest

from phylovault.common.errors import InputError
from phylovault.etl.id_lists import read_ids

GENES = ["motA", "b1889", "P07363"]


@pytest.mark.parametrize(
    "text",
    [
        "motA\nb1889\n\nP07363\nmotA",
        "\ufeffGene\r\nmotA\r\nb1889\r\nP07363\r\n",
        "motA, b1889,\nP07363\n",
        "motA b1889 P07363",
        "Up in my mutant\nmotA\nb1889\nP07363\n",
        "['motA', 'b1889', 'P07363']",
        '"","gene"\n"1","motA"\n"2","b1889"\n"3","P07363"\n',
        "gene\tpadj\n1\tmotA\t0.1\n2\tb1889\t0.1\n3\tP07363\t1e-9\n",
        "Upregulated at 42 C;;\n;;\nrank;Gene symbol;regulator\n1;motA;flhD\n2;b1889;flhD\n3;P07363;fliA\n",
        "motA\tmotor protein A\t2.5\nb1889\tmotor protein B\t-1\nP07363\tkinase\tNA\n",
        "1,motA\n2,b1889\n3,P07363\n",
    ],
)
def test_a_list_is_the_same_however_it_was_saved_or_pasted(tmp_path, text):
    (path := tmp_path / "my genes.csv").write_bytes(text.encode())
    assert read_ids(path) == read_ids(str(path)) == read_ids(text) == GENES


def test_numbers_alone_are_ids():
    assert read_ids("12\n7\n") == read_ids("12, 7") == read_ids([12, 7, 12]) == ["12", "7"]


@pytest.mark.parametrize(
    ("source", "message"), [("my genes.txt", "does not exist"), ("\n", "empty"), ([], "empty")]
)
def test_a_missing_or_empty_list_is_named(source, message):
    with pytest.raises(InputError, match=message):
        read_ids(source)
