"""Annotation files of every era, and bad ones."""

import contextlib
import gzip
import random
import re
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from toy import answer, go, load_go, load_goa, load_oma, load_taxonomy, protein, row, write_gaf

from phylovault import etl
from phylovault.common.errors import InputError, WarehouseError
from phylovault.etl.annotations.gaf import header_date
from phylovault.warehouse import drop_release
from phylovault.warehouse.exports import export_gaf

DAY = "2020-01-01"


def notices(warehouse, kind):
    return answer(warehouse, f"select year(date), message from notices where kind = '{kind}'")


def test_every_version_gives_the_same_facts(warehouse, cases):
    for year, name in enumerate(["v10", "v22", "crlf", "late-header", "no-header"], 2001):
        etl.load_goa(warehouse, cases / f"gaf-versions/{name}.gaf", date=f"{year}-01-01")
    query = "select protein, term, assigned_by, isoform, valid_to from annotation_history"
    assert answer(warehouse, query) == {
        ("Z9ZZ01", go(1), "ToyDB", None, None),
        ("Z9ZZ02", go(2), "ToyDB", None, None),
    }
    assert [year for year, _ in notices(warehouse, "version")] == [2005]


def test_ragged_rows_refuse_a_strict_load_and_are_listed_otherwise(warehouse, cases):
    path = cases / "ragged-rows/in.gaf"
    with pytest.raises(InputError, match=r"in.gaf line 3: found 18 columns(?s:.*)--skip-bad-rows"):
        etl.load_goa(warehouse, path, date=DAY)
    assert not answer(warehouse, "from releases") | answer(warehouse, "from rejected_rows")
    loaded = etl.load_goa(warehouse, path, date=DAY, skip_bad_rows=True)
    assert (loaded.rows_read, loaded.rows_kept, loaded.rows_rejected) == (5, 3, 2)
    assert answer(warehouse, "select file, line from rejected_rows") == {
        ("in.gaf", 3),
        ("in.gaf", 5),
    }
    assert answer(warehouse, "select protein from annotations") == {"Z9ZZ01", "Z9ZZ03", "Z9ZZ05"}


def test_one_bad_row_in_a_thousand_is_set_aside_unasked(warehouse):
    rows = [row(n, 1) for n in range(999)]
    assert load_goa(warehouse, [*rows, "bad"]).rows_rejected == 1
    with pytest.raises(InputError, match="--skip-bad-rows"):
        load_goa(warehouse, [*rows[1:], "bad"], "2021-01-01")


@pytest.mark.parametrize("name", ["cut-at-row-end.gaf.gz", "cut-mid-row.gaf"])
def test_a_truncated_file_is_always_refused_and_closes_nothing(warehouse, cases, name):
    folder = cases / "truncated-download"
    assert etl.load_goa(warehouse, folder / "whole.gaf.gz", date=DAY).rows_kept == 40
    with pytest.raises(InputError, match="truncated"):
        etl.load_goa(warehouse, folder / name, date="2021-01-01", skip_bad_rows=True)
    assert answer(warehouse, "select count(*), count(valid_to) from annotation_history") == {
        (40, 0)
    }
    assert len(answer(warehouse, "from releases")) == 1


def test_collapsed_repeated_and_empty_releases(warehouse, cases):
    for year in (2018, 2017, 2016):
        etl.load_goa(warehouse, cases / f"release-collapse/{year}.gaf", date=f"{year}-01-05")
    with pytest.raises(InputError, match="no data rows"):
        etl.load_goa(warehouse, cases / "release-collapse/2019.gaf")
    [(year, loss)] = notices(warehouse, "loss")
    assert year == 2017
    assert loss.startswith("has 1 experimental rows, against 10")
    assert notices(warehouse, "repeat") == {
        (2018, "has the same content as the release of 2016-01-05")
    }
    assert [year for year, _ in notices(warehouse, "date")] == [2018]
    drop_release(warehouse, "goa", "2017-01-05")
    assert not notices(warehouse, "loss")


def test_a_merged_taxon_is_not_a_loss(warehouse):
    load_taxonomy(warehouse, {6: 1}, merged={5: 6})
    for year, taxon in ((2020, "taxon:5"), (2021, "taxon:6")):
        load_goa(warehouse, [row(n, 1, taxon=taxon) for n in range(20)], f"{year}-01-01")
    assert not notices(warehouse, "loss")


def test_the_papers_iea_sources_are_recognised_in_every_era(warehouse, cases):
    for year in (2008, 2013, 2025):
        etl.load_goa(warehouse, cases / f"iea-source-drift/{year}.gaf", date=f"{year}-01-01")
        assert answer(warehouse, "select protein, iea_source from selected_annotations") == {
            ("Z9ZZ01", "keyword"),
            ("Z9ZZ02", "subcellular"),
            ("Z9ZZ03", "interpro"),
        }


def test_with_from_decides_only_for_an_empty_or_merged_reference(warehouse):
    references = ["GO_REF:", "", "GO_REF:0000120", "GO_REF:0000104", "GO_REF:0000109"]
    rows = [row(n, 1, "IEA", reference=r, with_from="X:1|EC:1.1") for n, r in enumerate(references)]
    load_goa(warehouse, rows)
    assert answer(warehouse, "select protein from selected_annotations") == {
        *map(protein, range(3))
    }
    [(_, message)] = notices(warehouse, "unknown reference")
    assert message == "1 IEA rows cite no known source, such as GO_REF:0000109"


def test_any_spelling_of_the_qualifier_is_one_annotation(warehouse):
    spellings = [
        "NOT|contributes_to",
        "contributes_to|not",
        "Not Contributes To",
        "NOT, contributes_to",
    ]
    loaded = load_goa(warehouse, [row(1, 1, qualifier=each) for each in spellings])
    assert (loaded.rows_kept, loaded.rows_duplicate) == (1, 3)
    assert answer(warehouse, "select negated, relation from annotations") == {
        (True, "contributes_to")
    }


def test_objects_isoforms_taxa_and_stray_quotes(warehouse):
    rows = [
        row("p12345-2", 1, db="UniProtKB/Swiss-Prot", name='5" end'),
        "!gaf-version: 2.2",
        row("MGI:97490", 1, db="MGI", taxon="taxon:10090|taxon:562", name='"open'),
        row("CPX-1", 1, db="ComplexPortal", taxon=""),
    ]
    load_goa(warehouse, rows)
    query = "select protein, isoform, taxon, interacting_taxon, name from annotations natural join proteins"
    assert answer(warehouse, query) == {
        ("P12345", "UniProtKB:P12345-2", 9000001, None, '5" end'),
        ("MGI:MGI:97490", None, 10090, 562, '"open'),
        ("ComplexPortal:CPX-1", None, None, None, "toy protein"),
    }


SAVED_AS = {
    "byte order mark": lambda data: b"\xef\xbb\xbf" + data,
    "carriage returns": lambda data: data.replace(b"\n", b"\r"),
    "no last line end": lambda data: data.rstrip(b"\n"),
    "empty rows": lambda data: data.replace(b"\n", b"\n\t\t\n\n"),
    "dashed dates": lambda data: data.replace(b"20120105", b"2012-01-05"),
    "empty last columns": lambda data: data.replace(b"\n", b"\t\t \t\n"),
    "lower case": lambda data: data.replace(b"GO:", b"go:").replace(b"IDA", b"ida"),
    "padded cells": lambda data: data.replace(b"\t", b" \t "),
    "quoted cells": lambda data: re.sub(rb"[^\t\n]+", rb'"\g<0>"', data),
    "two gzip members": lambda data: gzip.compress(data[:50]) + gzip.compress(data[50:]),
}


@pytest.mark.parametrize("change", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_same_release(warehouse, tmp_path, change):
    path = write_gaf(tmp_path / "a.gaf", [row(1, 1), row(2, 2, qualifier="NOT", name="β-toy")])
    etl.load_goa(warehouse, path, date=DAY)
    path.write_bytes(SAVED_AS[change](path.read_bytes()))
    assert etl.load_goa(warehouse, path, date=DAY).status == "unchanged"


@pytest.mark.parametrize(
    ("field", "value"),
    [("taxon", "human"), ("id", ""), ("evidence", "1"), ("term", "GO:12")],
)
def test_a_bad_cell_is_named(warehouse, field, value):
    given = {"term": 1, "evidence": "IDA"} | {field: value}
    with pytest.raises(InputError, match=f"line 3: column \\d+ holds '{value}'"):
        load_goa(warehouse, [row(1, 1), row(2, **given)])


def test_a_slip_in_a_date_costs_only_the_date(warehouse):
    dates = ["20120105", "01/02/2012", "2012015", "20121305", "20910105", "02190105", "NA"]
    assert load_goa(warehouse, [row(n, 1, date=d) for n, d in enumerate(dates)]).rows_kept == 7
    assert answer(warehouse, "select protein, date from annotations where date is not null") == {
        (protein(0), date(2012, 1, 5))
    }
    assert notices(warehouse, "row dates").pop()[1].startswith("6 rows")


def test_a_header_much_older_than_its_rows_asks_for_a_date(warehouse, cases):
    path = cases / "stale-header/in.gaf"
    with pytest.raises(InputError, match=r"says 2011-10-28.* 2018-02-01.*--date"):
        etl.load_goa(warehouse, path)
    assert etl.load_goa(warehouse, path, date="2018-03-01").rows_kept == 3
    etl.load_goa(warehouse, path, date="2011-10-28")
    assert [year for year, _ in notices(warehouse, "late rows")] == [2011]


def test_only_an_accession_is_cut_at_a_colon_or_a_dash(warehouse, cases, tmp_path):
    ids = ["uniprotkb:Z9ZZ03-2", "Z9ZZ04:PRO_0000000001", "ENSEMBL:A1", "ENSEMBL:A2", "ORF-1"]
    more = write_gaf(tmp_path / "more.gaf", [row(each, 1, taxon="taxon:") for each in ids])
    files = [cases / "prefixed-accession/in.gaf", cases / "trailing-tab/in.gaf", more]
    etl.load_goa(warehouse, files, date="2020-02-01")
    assert answer(warehouse, "select protein from proteins") == {
        *("Z9ZZ01", "Z9ZZ02", "Z9ZZ03", "Z9ZZ04", *ids[2:])
    }


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
def test_utf_16_is_named_as_the_cause(warehouse, tmp_path, encoding):
    (path := tmp_path / "a.gaf").write_text(f"!Generated: {DAY}\n{row(1, 1)}\n", encoding)
    for load in (etl.load_goa, etl.load_go):
        with pytest.raises(InputError, match="UTF-16"):
            load(warehouse, path)


def test_a_line_beyond_the_limit_is_refused(warehouse):
    with pytest.raises(InputError, match="limit of 16 MiB"):
        load_goa(warehouse, [row(1, 1), "x" * 20 * 2**20])


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("!GOC Validation Date: 05/04/2017 $\n!Generated: 2001-01-01", date(2017, 5, 4)),
        ("!Generated by GO Central\n!Date Generated by GOC: 2019-07-01", date(2019, 7, 1)),
        ("!date-generated: 2024-12-21T10:00", date(2024, 12, 21)),
        ("!Date: 09/13/2017 $", date(2017, 9, 13)),
        ("!Date: 2001-01-01\n!Generated: 2017-09-13", date(2017, 9, 13)),
        ("!Date downloaded from the QuickGO browser: 20170118", date(2017, 1, 18)),
        ("!Generated: 05/04/2017", None),
        ("!Submission Date: 5/24/2017", None),
    ],
)
def test_the_first_dated_header_line_dates_the_release(tmp_path, header, expected):
    assert header_date(write_gaf(tmp_path / "a.gaf", [row(1, 1)], header)) == expected


def test_undated_and_differently_dated_files_ask_for_a_date(warehouse, tmp_path):
    with pytest.raises(InputError, match="--date"):
        etl.load_goa(warehouse, write_gaf(tmp_path / "a.gaf", [row(1, 1)]))
    files = [
        write_gaf(tmp_path / f"{n}.gaf", [row(n, 1)], f"!Generated: 202{n}-01-01") for n in (1, 2)
    ]
    with pytest.raises(InputError, match="one load is one release"):
        etl.load_goa(warehouse, files)
    assert etl.load_goa(warehouse, files, date=DAY).rows_kept == 2


@pytest.mark.parametrize(
    ("gpad", "gpi"),
    [
        (
            "!gpa-version: 1.1\nUniProtKB\tZ0ZZ01\tNOT|involved_in\t{}\tPMID:1\tECO:0000314\t\t\t20120105\tToyDB\t\t",
            "!gpi-version: 1.2\nUniProtKB\tZ0ZZ01\ttoy\ttoy protein\t\tprotein\ttaxon:9000001\t\t\t",
        ),
        (
            "!gpad-version: 2.0\nUniProtKB:Z0ZZ01\tNOT\tRO:0002331\t{}\tPMID:1\tECO:0000314\t\t\t2012-01-05\tToyDB\t\t",
            "!gpi-version: 2.0\nUniProtKB:Z0ZZ01\ttoy\ttoy protein\t\tprotein\tNCBITaxon:9000001\t\t\t\t\t",
        ),
    ],
    ids=["1.1", "2.0"],
)
def test_gpad_with_its_gpi_is_the_same_release_as_the_gaf(warehouse, tmp_path, gpad, gpi):
    load_goa(warehouse, [row(1, 1, qualifier="NOT")])
    files = [tmp_path / "a.gpad", tmp_path / "a.gpi"]
    files[0].write_text(gpad.format(go(1)) + "\n")
    files[1].write_text(gpi + "\n")
    assert etl.load_goa(warehouse, files, date=DAY).status == "unchanged"
    etl.load_goa(warehouse, files[0], date="2021-01-01")
    assert answer(warehouse, "select taxon from annotations") == {None}

    files[0].write_text(gpad.format(go(1)).replace("0000314", "0991234") + "\n")
    with pytest.raises(InputError, match=r"line 2: ECO:0991234 .* --eco"):
        etl.load_goa(warehouse, files, date=DAY)
    (eco := tmp_path / "eco.txt").write_text("ECO:0991234\tIDA\t\n")
    assert etl.load_goa(warehouse, files, date=DAY, eco=eco).status == "unchanged"


def test_gpad_needs_no_mapping_for_finer_ids_and_is_exported_with_names(warehouse, tmp_path):
    tails = {"0000031": "", "0000354": "BFO:0000066(CL:1),RO:1(X:1)\t\t\t", "1": "\tgoEvidence=IMP"}
    rows = [
        f"X:1\t\tRO:0002331\t{go(1)}\tPMID:1\tECO:{eco}\t\t\t2012-01-05\tToyDB\t{tail}"
        for eco, tail in tails.items()
    ]
    gpad = write_gaf(tmp_path / "a.gpad", rows, "!gpad-version: 2.0")
    gpi = write_gaf(
        tmp_path / "a.gpi", ["X:1\tx\t\t\tSO:0000253\tNCBITaxon:9"], "!gpi-version: 2.0"
    )
    etl.load_goa(warehouse, [gpad, gpi], date=DAY)
    export_gaf(warehouse, path := tmp_path / "out.gaf")
    written = [line.split("\t") for line in path.read_text().splitlines() if line[0] != "!"]
    assert {(cells[6], cells[11], cells[15]) for cells in written} == {
        ("ISA", "tRNA", ""),
        ("IGC", "tRNA", "occurs_in(CL:1),RO:1(X:1)"),
        ("IMP", "tRNA", ""),
    }


def test_a_scope_filters_every_load_and_the_voters(warehouse):
    load_taxonomy(warehouse, {10: 1, 11: 10, 20: 1}, {10: "Toyota"}, merged={12: 11})
    rows = [row(taxon, 1, taxon=f"taxon:{taxon}") for taxon in (11, 12, 20, 99)]
    assert load_goa(warehouse, rows, taxon="toyota").rows_filtered == 1
    assert "1 rows were kept" in notices(warehouse, "unknown taxa").pop()[1]
    load_taxonomy(warehouse, {10: 1, 11: 1, 20: 10}, date="2020-06-01")
    load_goa(warehouse, rows, "2021-01-01")
    assert answer(warehouse, "select taxon from annotations") == {11, 12, 99}

    load_go(warehouse)
    load_oma(warehouse, [{"TOYAA": [11], "TOYBB": [20, None]}], {"TOYAA": 11, "TOYBB": 20})
    assert answer(warehouse, "select votes, voters from group_terms") == {(1, 1)}

    with pytest.raises(WarehouseError, match="mass withdrawal"):
        load_goa(warehouse, rows, "2022-01-01", taxon=20)
    with pytest.raises(WarehouseError, match="defines the scope of the line"):
        drop_release(warehouse, "taxonomy", "2000-01-01")
    for day in (DAY, "2021-01-01"):
        drop_release(warehouse, "goa", day)
    assert warehouse.scope() is None


def test_the_scanner_agrees_with_splitting_lines(warehouse):
    chance = random.Random(0)

    def text():
        return "".join(chance.choices("ab:|é", k=chance.choice([0, 1, 7, 8, 9, 16, 70])))

    pool = [(text(), text(), text()) for _ in range(3000)]
    facts = [
        (chance.randrange(300), chance.randint(1, 2), *chance.choice(pool)) for _ in range(30_000)
    ]
    lines = [row(p, t, reference=r, with_from=w, extension=e) for p, t, r, w, e in facts]
    loaded = load_goa(warehouse, lines)
    assert loaded.rows_duplicate == len(facts) - len(set(facts)) > 0
    assert answer(
        warehouse, "select protein, term, reference, with_from, extension from annotations"
    ) == {(protein(p), go(t), *(cell or None for cell in cells)) for p, t, *cells in facts}


EDITS = st.tuples(
    st.integers(0, 400),
    st.integers(0, 12),
    st.sampled_from([b"", b"\t", b"\n", b"\r", b"\0", b"\xff", b"|", b"-", b'"', b"9" * 30]),
)


@settings(max_examples=15, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(edits=st.lists(EDITS, min_size=1, max_size=8))
def test_a_mangled_file_loads_whole_or_not_at_all(warehouse, tmp_path, edits):
    path = write_gaf(
        tmp_path / "a.gaf", [row(1, 1), row(2, 2, "IEA"), row(3, 1, db="X"), row(4, 3)]
    )
    data = bytearray(path.read_bytes())
    for at, length, inserted in edits:
        data[at : at + length] = inserted
    path.write_bytes(data)
    with contextlib.suppress(InputError):
        etl.load_goa(warehouse, path, date=DAY, skip_bad_rows=True, replace=True)
    [counts] = answer(
        warehouse,
        "select (select count(*) from annotations), coalesce(sum(rows_kept), 0) from releases",
    )
    assert counts[0] == counts[1]
