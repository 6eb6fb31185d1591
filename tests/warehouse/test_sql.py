"""Users' SQL, and the formats in which answers are written."""

import csv
import io

import pandas as pd
import pyarrow as pa
import pytest
from toy import answer, load_goa, protein, row

from phylovault.common.errors import InputError, QueryError
from phylovault.queries.definitions import relations


@pytest.fixture
def two_years(warehouse):
    load_goa(warehouse, [row(1, 1), row(2, 1)], "2020-02-01")
    load_goa(warehouse, [row(2, 1), row(3, 1)], "2021-02-01")
    return warehouse


def test_one_query_can_mix_dates(two_years):
    lost = two_years.sql(
        "select annotations.protein from annotations at (version => 2020) "
        "anti join annotations later at (version => '2021-06-01') using (protein)",
        as_of=1999,
    )
    assert isinstance(lost, pd.DataFrame)
    assert lost["protein"].tolist() == [protein(1)]


def test_parameters_stay_text(two_years):
    query = "select count(*) as n from annotations where protein = $p"
    assert [two_years.sql(query, {"p": p})["n"][0] for p in (protein(2), "' or true --")] == [1, 0]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("delete from store.annotations", "only queries"),
        ("create table t as select 1", "only queries"),
        ("copy annotations to 'x.csv'", "only queries"),
        ("attach 'other.duckdb'", "only queries"),
        ("set threads = 1", "only queries"),
        ("select 1; select 2", "found 2 statements"),
        ("", "found 0 statements"),
        ("from checkpoint()", "not allowed"),
        ("from query('select 1')", "not allowed"),
        ("select * frm annotations", "syntax error at line 1"),
        ("select 'open", "never closed"),
        ("from anotations", 'Did you mean "annotations"'),
        ("from releases at (version => 2020)", "has no versions"),
        ("from annotations at (version => 2000 + 20)", "a year or a quoted date"),
        pytest.param("select " + "(" * 5000 + "1" + ")" * 5000, "nested too deeply", id="deep"),
        pytest.param("select 1" + " " * 10**6, "longer than the limit", id="long"),
    ],
)
def test_what_is_not_one_sound_query_is_refused(warehouse, query, message):
    with pytest.raises(QueryError, match=message):
        warehouse.sql(query)


@pytest.mark.parametrize(
    "query",
    ["values (1); -- done", "describe terms", "pivot annotations on evidence using count(*)"],
)
def test_duckdbs_other_forms_of_query_run(two_years, query):
    assert len(two_years.sql(query))


def test_only_a_sealed_session_cannot_read_files(warehouse, tmp_path):
    (path := tmp_path / "mine.csv").write_text("a\n1\n")
    for query in (f"from read_csv('{path}')", f"from '{path}'", f"select (from '{path}')"):
        assert warehouse.sql(query).to_numpy().tolist() == [[1]]
        with warehouse.read(sealed=True) as session, pytest.raises(QueryError, match="not files"):
            session.sql(query)


def test_misspelt_options_get_a_suggestion(warehouse):
    with pytest.raises(InputError, match="Did you mean 'experimental'"):
        warehouse.sql("from annotations", evidence="experimentl")
    with pytest.raises(QueryError, match="evidence condition failed"):
        warehouse.sql("from annotations", evidence="evidnce = 'IDA'")


def test_every_relation_and_column_has_a_comment_and_can_be_read(warehouse):
    columns = "duckdb_columns() where schema_name = 'main' and not internal"
    assert not answer(
        warehouse, f"select table_name, column_name from {columns} and comment is null"
    )
    with warehouse.read() as session:
        for relation in relations():
            assert relation.description.startswith("One row per")
            assert list(session.sql(f"from {relation.name}").columns) == list(relation.comments)


def test_every_format_holds_the_same_rows(two_years, cli, tmp_path):
    query = "select protein, date, 'nan'::double as x from annotations order by protein"
    assert cli("sql", query, "--as-of", 2020, "--format", "json").rows == [
        {"protein": protein(n), "date": "2012-01-05", "x": None} for n in (1, 2)
    ]
    readers = {"csv": pd.read_csv, "tsv": pd.read_table, "parquet": pd.read_parquet}
    for suffix, read in readers.items():
        assert cli("sql", query, "--output", path := tmp_path / f"out.{suffix}") == (0, "", "")
        assert read(path)["protein"].tolist() == [protein(2), protein(3)]
    assert cli("sql", query).out.splitlines()[2].split() == [protein(2), "2012-01-05", "nan"]
    assert cli("sql", "select 1 where false", "--format", "json").rows == []


def test_a_query_comes_from_a_file_or_standard_input(cli, tmp_path, monkeypatch):
    (path := tmp_path / "q.sql").write_text("select $n::int + 1 as n", encoding="utf-8-sig")
    monkeypatch.setattr("sys.stdin", io.StringIO("select $n::int + 1 as n"))
    for source in ([path], ["--file", path], []):
        assert cli("sql", *source, "-p", "n=1", "--format", "json").rows == [{"n": 2}]


def test_text_that_looks_like_a_formula_stays_text(cli):
    printed = cli("sql", "select '=1+1' as \"@a\", '-5' as b, -5 as c", "--format", "csv").out
    assert list(csv.reader(printed.splitlines())) == [["'@a", "b", "c"], ["'=1+1", "-5", "-5"]]


def test_a_failed_query_or_a_slip_of_the_hand_overwrites_nothing(warehouse, cli, tmp_path):
    (path := tmp_path / "out.csv").write_text("precious")
    assert cli("sql", "select error('no')", "--output", path).status
    assert path.read_text() == "precious"
    assert "is a database" in cli("sql", "select 1", "--output", warehouse.path).err
    assert sorted(tmp_path.iterdir()) == [path, warehouse.path]


def test_an_empty_answer_that_would_mislead_is_explained(two_years, cli):
    assert "no loaded taxonomy has the taxon 2" in cli("sql", "from clade(2)").err
    assert "the first are of 2020-02-01" in cli("sql", "from annotations", "--as-of", 2010).err
    assert "evidence in ('EXP', 'IDA')" in cli("sql", "from terms", "--evidence", "EXP,IDA").err
    assert "cannot be written as .xlsx" in cli("sql", "from terms", "--output", "a.xlsx").err


def test_rows_offered_to_a_transaction_are_freed_by_the_next_offer(warehouse):
    with warehouse.write() as session:
        before = pa.total_allocated_bytes()
        for _ in range(5):
            session.offer(batch=pa.table({"n": pa.repeat(1, 10**6)}))
            assert session.db.execute("select sum(n) from batch").fetchall() == [(10**6,)]
        assert pa.total_allocated_bytes() - before < 10**7


def test_a_number_from_one_answer_is_a_parameter_of_the_next(warehouse):
    number = warehouse.sql("select 41 as n")["n"][0]
    assert warehouse.sql("select $n + 1", {"n": number}).iloc[0, 0] == 42
