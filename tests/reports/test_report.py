import re
import shutil
from xml.etree import ElementTree

import pytest
import toy
from toy import row

from phylovault import etl
from phylovault.reports import write_report
from phylovault.studies.runs.training import train
from phylovault.studies.snapshots import create_snapshot
from phylovault.warehouse import Warehouse

NAME = "<img src=x onerror=alert(1)></text><script>alert(2)</script> $x^$"
SECTION = """-- Rows <b>by</b> year.
-- title: My <i>own</i> section
-- chart: bar
select year(date) as year, rows_kept as "<u>rows</u>" from releases where source = 'goa';
"""


@pytest.fixture(scope="module")
def page(empty_file, tmp_path_factory):
    """A report on simulated data, in which every term has HTML in its name."""
    folder = tmp_path_factory.mktemp("report")
    warehouse = Warehouse(shutil.copy(empty_file, folder / "w.duckdb"), threads=1)
    obo = toy.write_obo(folder / "go.obo")
    obo.write_text(obo.read_text().replace("name: toy", f"name: {NAME}"))
    etl.load_go(warehouse, obo, date="2000-01-01")
    numbers = range(1, 361)
    toy.load_oma(warehouse, [{"BBBBB" if number % 2 else "AAAAA": [number]} for number in numbers])
    for year, evidence, every in ((2020, "IEA", 5), (2021, "IDA", 3)):
        rows = [row(number, 3 + number % 2, evidence) for number in numbers[::every]]
        gaf = toy.write_gaf(folder / "toy.gaf", rows, "!gaf-version: 2.1\n!simulated")
        etl.load_goa(warehouse, gaf, date=f"{year}-01-01")
    create_snapshot(warehouse, "toy", min_groups=5)
    train(warehouse, "toy", trees=20)
    (folder / "mine.sql").write_text(SECTION)
    options = {"charts": folder / "charts", "chart_formats": ["svg"], "min_groups": 5}
    return write_report(
        warehouse, folder / "report.html", sections=[folder / "mine.sql"], **options
    )


def test_the_page_has_every_section_and_says_that_it_is_simulated(page):
    html = page.read_text(encoding="utf-8")
    assert re.findall("<h2>(.*)</h2>", html) == [
        *("Coverage", "Evidence", "Churn", "Trainable terms", "Runs", "Predictions"),
        *("My &lt;i&gt;own&lt;/i&gt; section", "Sources"),
    ]
    assert "<strong>Simulated data.</strong>" in html
    assert "Release notice" in html
    charts = list(page.with_name("charts").iterdir())
    assert len(charts) == html.count("<svg") == 6
    for chart in charts:
        assert "Simulated data" in "".join(ElementTree.parse(chart).getroot().itertext())


def test_in_a_browser_names_stay_text_and_predictions_can_be_searched(page):
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if not program:
        pytest.skip("there is no Chromium on the PATH")
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=program).new_page()
        events, requests = [], []
        for kind in ("dialog", "pageerror", "console"):
            tab.on(kind, lambda event: events.append(event))
        tab.on("request", lambda request: requests.append(request.url))
        tab.goto(page.as_uri())

        assert tab.locator("main img, main script, main b, main i, main u").count() == 0
        table = tab.locator("details", has_text="Predictions of run")
        shown = table.locator("tbody tr:visible")
        assert shown.count() == 200
        assert NAME in shown.first.inner_text()
        table.get_by_text("Show all").click()
        everything = shown.count()
        assert everything > 200

        table.get_by_role("searchbox").fill(f"onerror {toy.go(4).lower()}")
        assert 0 < shown.count() < everything
        assert all(toy.go(4) in text for text in shown.all_inner_texts())
        table.get_by_role("button", name="Group").click()
        groups = [int(text) for text in shown.locator("td:first-child").all_inner_texts()]
        assert groups == sorted(groups)
        assert (events, requests) == ([], [page.as_uri()])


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
    assert re.findall("<h2>(.*)</h2>", report.read_text(encoding="utf-8")) == ["Squares", "Sources"]
    assert "imulated data" not in report.read_text(encoding="utf-8")
    assert (tmp_path / "squares.png").read_bytes().startswith(b"\x89PNG")


def test_a_warehouse_that_is_only_partly_loaded_gets_what_it_has(warehouse, tmp_path, caplog):
    def headings():
        page = write_report(warehouse, tmp_path / "r.html").read_text(encoding="utf-8")
        return re.findall("<h2>(.*)</h2>", page)

    for month in (1, 2):
        toy.load_goa(warehouse, [row(1, 1)], f"2020-0{month}-01")
    assert headings() == ["Coverage", "Evidence", "Sources"]
    assert "no ontology is loaded" in caplog.text
    toy.load_go(warehouse, date="2021-01-01")
    toy.load_oma(warehouse, [{"AAAAA": [2]}])
    assert headings() == ["Coverage", "Evidence", "Churn", "Trainable terms", "Sources"]
    assert caplog.text.count("the earliest go release (2021-01-01) stands in") == 1
