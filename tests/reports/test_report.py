from xml.etree import ElementTree

import pytest
import toy
from report_world import NAME, headings, table, words
from toy import row

from phylovault import etl
from phylovault.reports import page as page_module
from phylovault.reports import rendering, write_report
from phylovault.studies import evaluate, links, predict

KNOWN, CHANGES, SOURCES = "What is known", "What changed, and why", "Sources and methods"


def test_the_page_has_every_section_and_says_that_it_is_simulated(page):
    assert headings(page) == [
        *(KNOWN, CHANGES, "How good the model is", "What it predicts"),
        *("My &lt;i&gt;own&lt;/i&gt; section", "Long"),
        *("Enrichment of “odd”", "What evolves with gen7", SOURCES),
    ]
    assert "Simulated data. These figures" in words(page)
    charts = list(page.with_name("charts").iterdir())
    assert len(charts) == page.read_text("utf-8").count("<svg") > 6
    for chart in charts:
        assert "Simulated data" in "".join(ElementTree.parse(chart).getroot().itertext())


def test_the_counts_follow_the_newest_snapshots_rules(page):
    assert "120 of 360 groups have a term" in words(page)
    assert "trainable once 5 groups have it" in words(page)


def test_added_sections_give_what_enrich_and_links_give(page, trained):
    assert f"“{NAME} 4”, on 20 of the genes: 2.0 times" in words(page)
    partners = table(page, "links-gen7-partners")["partner"]
    assert list(partners) == list(links(trained, "gen7", as_of=2021)["partner"])


def test_two_runs_are_compared_as_evaluate_compares_them(page, trained):
    older, newer = trained.sql("select run from runs")["run"]
    mean = evaluate(trained, newer, versus=older).iloc[0]
    interval = f"{mean.difference:+.3f} (95% interval {mean.low:+.3f} to {mean.high:+.3f})"
    assert f"{older}: its mean AUPRC differs by {interval}" in words(page)


def test_the_predictions_are_those_of_predict_and_obsolete_terms_are_marked(page, trained):
    shown, run = table(page, "predicted"), trained.sql("select run from runs")["run"].iloc[-1]
    shown, expected = shown[shown["run"] == run], predict(trained, run)
    assert (
        shown[["group_id", "term"]].values.tolist()
        == expected[["group_id", "term"]].values.tolist()
    )
    is_marked = shown["term_name"].str.endswith("(obsolete)")
    assert set(shown.loc[is_marked, "term"]) == {toy.go(4)} != set(shown["term"])


def test_every_cut_is_stated_with_the_command_for_the_rest(trained, page, tmp_path, monkeypatch):
    assert words(page).count("This page holds the first") == 1
    assert "first 100,000 rows of this table, which has more" in words(page)
    monkeypatch.setattr(page_module, "MOST_GROUPS", 200)
    monkeypatch.setattr(rendering, "MOST_BYTES", 20_000)
    small = write_report(trained, tmp_path / "r.html")
    for name, rest in [
        (
            "found-groups",
            'of this table\'s 360 rows. For all of them: phylovault sql "from groups"',
        ),
        ("found-genes", "rows of this table, which has more. For all of them: phylovault sql"),
        ("predicted", "of this table's 720 rows. For all of them: phylovault predict"),
    ]:
        assert f"the first {len(table(small, name)):,} {rest}" in words(small)


@pytest.mark.slow
def test_the_real_releases_show_their_evidence_and_the_terms_behind_their_changes(ecoli, tmp_path):
    page = write_report(ecoli, tmp_path / "r.html")
    assert "2,022 of 4,873 groups have a term" in words(page)  # As `--vote annotated` gives.
    assert list(table(page, "proteins")["experimental"]) == ["3,322", "3,347", "3,361", "3,375"]
    assert "drug binding (−508), oxidation-reduction process (−483), " in words(page)
    assert "cofactor binding (−421)" in words(page)
    assert "2019-07-01: has no IEA rows" in words(page) and "GO_CENTRAL" not in words(page)
    # Its reference was renumbered in 2021.
    chemotaxis = table(page, "protein-annotations").query("gene == 'motA' and term == 'GO:0006935'")
    assert list(chemotaxis["first_seen"]) == ["2020-07-16"]
    members = ecoli.sql(
        "select symbol, protein, group_id from member_proteins join proteins using (protein)"
    )
    found = table(page, "found-genes")[["gene", "protein", "group_id"]]
    assert set(members.itertuples(index=False, name=None)) <= set(
        found.itertuples(index=False, name=None)
    )


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("from read_text('{secret}')", "not files"),
        ("from '{secret}'", "section mine"),
        ("copy (select 1) to '{secret}'", "only queries"),
        ("select missing from releases", "section mine"),
        ("-- chart: line\nselect 'only', 'text'", "a chart needs"),
    ],
)
def test_a_bad_section_is_refused_and_the_old_report_stays(cli, tmp_path, query, message):
    secret, section, report = (tmp_path / name for name in ("secret.csv", "mine.sql", "r.html"))
    secret.write_text("word\nswordfish\n")
    section.write_text(query.format(secret=secret))
    report.write_text("the old report")
    outcome = cli("report", "-o", report, "--section", section)
    assert outcome.status and message in outcome.err
    assert (report.read_text(), secret.read_text()) == ("the old report", "word\nswordfish\n")


def test_a_bare_warehouse_gets_a_short_report_and_charts_as_png(warehouse, cli, tmp_path):
    section = tmp_path / "squares.sql"
    section.write_text("-- chart: line\nselect range as x, range * range as y from range(5)")
    report = tmp_path / "r.html"
    assert cli("report", "-o", report, "--section", section, "--charts", tmp_path).status == 0
    assert headings(report) == ["Squares", SOURCES]
    assert "imulated data" not in report.read_text(encoding="utf-8")
    assert (tmp_path / "squares.png").read_bytes().startswith(b"\x89PNG")


def test_a_warehouse_that_is_only_partly_loaded_gets_what_it_has(warehouse, tmp_path, caplog):
    report = tmp_path / "r.html"
    for month in (1, 2):
        toy.load_goa(warehouse, [row(1, 1)], f"2020-0{month}-01")
    assert headings(write_report(warehouse, report)) == [KNOWN, SOURCES]
    assert "No ontology is loaded" in words(report) and "0 of 1" not in words(report)
    toy.load_go(warehouse, date="2021-01-01")
    toy.load_oma(warehouse, [{"AAAAA": [2]}])
    assert headings(write_report(warehouse, report)) == [KNOWN, CHANGES, SOURCES]
    assert caplog.text.count("the earliest go release (2021-01-01) stands in") == 1


def test_terms_loaded_for_groups_are_not_said_to_rest_on_evidence(warehouse, cli, tmp_path):
    toy.load_go(warehouse)
    toy.load_oma(warehouse, [{"AAAAA": [1]}, {"BBBBB": [2]}])
    (terms := tmp_path / "terms.tsv").write_text(f"group\tterm\n1\t{toy.go(3)}\n")
    etl.load_group_terms(warehouse, terms, date="2020-01-01")
    assert cli("report", "-o", report := tmp_path / "r.html").status == 0
    assert "1 of 2 groups have a term" in words(report)
    assert "experimental evidence" not in words(report) and "half of its" not in words(report)


def test_each_line_gets_its_own_counts_and_changes(warehouse, tmp_path):
    toy.load_go(warehouse)
    toy.load_goa(warehouse, [row(1, 4)], "2020-01-01", line="one")
    toy.load_goa(warehouse, [row(1, 4), row(1, 2)], "2021-01-01", line="one")
    toy.load_goa(warehouse, [row(n, 4, "IEA") for n in (2, 3)], "2022-01-01", line="two")
    text = words(write_report(warehouse, tmp_path / "r.html"))
    assert "one: 1 of 1 proteins had a GO term on 2021-01-01" in text
    assert "one: from 2020-01-01 to 2021-01-01, proteins gained 2 terms and lost 0" in text
    assert "two: 2 proteins had 2 electronic annotations on 2022-01-01" in text
    assert "Edits to GO" not in text
