"""The page as its readers use it, in headless Chromium."""

import csv
import shutil
from xml.etree import ElementTree

import pytest
import toy
from playwright.sync_api import expect, sync_playwright
from report_world import NAME


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if not program:
        pytest.skip("there is no Chromium on the PATH")
    expect.set_options(timeout=30_000)  # Other tests may keep the machine busy.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def tab(browser, page):
    """The open page. It may fetch nothing, and nothing in it may run or fail."""
    tab, events, requests = browser.new_page(), [], set()
    for kind in ("dialog", "pageerror", "console"):
        tab.on(kind, lambda event: events.append(event))
    tab.on("request", lambda request: requests.add(request.url.partition("#")[0]))
    tab.goto(page.as_uri())
    tab.wait_for_selector("body[aria-busy=false]")
    yield tab
    assert tab.locator("main :is(img, script, b, i, u)").count() == 0
    assert (events, requests) == ([], {page.as_uri()})
    tab.close()


def cells(table, column=1):
    return table.locator(f"tbody td:nth-child({column})")


def saved(tab, button):
    with tab.expect_download() as download:
        button.click()
    return download.value.path()


def test_a_members_symbol_or_accession_finds_its_group_by_keyboard(tab):
    for text in ("GEN7", toy.protein(7), "bbbbb00013"):
        tab.keyboard.press("/")
        tab.keyboard.type(text)
        tab.keyboard.press("Enter")
        expect(tab.locator("h2:focus")).to_have_text("gen7")
        assert tab.url.endswith("#group=7")
    expect(cells(tab.locator("#group-members"), 3)).to_have_text(["BBBBB00013", "CCCCA00014"])
    expect(tab.locator("#group-known tbody tr")).to_have_text(
        f"{NAME} 4 {toy.go(4)}processIDAgen7yes"
    )
    expect(tab.locator(".profile thead th").nth(2)).to_have_text("gen7")
    present = cells(tab.locator(".profile"), 3).all_inner_texts()
    assert sum(int(count) for count in present if count != "·") == 2

    tab.get_by_label("Find a gene").fill("no such gene")
    expect(tab.get_by_text("Nothing here holds that text")).to_be_visible()


def test_a_changed_term_opens_to_its_proteins_and_back_keeps_the_filter(tab):
    changed = tab.locator("#changed")
    changed.get_by_role("searchbox").fill(toy.go(4).lower())
    changed.get_by_label("Change:").select_option("lost")
    expect(cells(changed, 3)).to_have_text(["24"])
    changed.get_by_role("link").focus()
    top = tab.evaluate("scrollY")
    tab.keyboard.press("Enter")
    expect(tab.locator("#term-changes output")).to_contain_text("of 24, filtered")
    expect(cells(tab.locator("#term-changes")).first).to_have_text(f"gen11 {toy.protein(11)}")
    tab.go_back()
    expect(changed.get_by_role("link")).to_be_focused()
    assert tab.evaluate("scrollY") == top
    tab.reload()
    expect(cells(changed, 3)).to_have_text(["24"])
    expect(changed).to_be_in_viewport()


def test_a_term_opens_to_its_groups_and_its_score_without_empty_columns(tab, page):
    tab.goto(f"{page.as_uri()}#term={toy.go(3)}")
    expect(tab.locator("#term-groups output")).to_contain_text("of 60")
    expect(cells(tab.locator("#term-score"))).to_have_text(["60"])
    headings = ["Gene", "Evidence", "References", "First seen"]
    expect(tab.locator("#term-annotations th:visible")).to_have_text(headings)


def test_a_long_table_sorts_by_value_without_moving_the_page(tab):
    long = tab.locator("section", has=tab.get_by_role("heading", name="Long"))
    label, number = (long.get_by_role("button", name=name) for name in ("Label", "Number"))
    number.focus()
    top = tab.evaluate("scrollY")
    for first in ("999", "1"):  # The empty cells go last either way.
        tab.keyboard.press("Enter")
        expect(cells(long, 2).first).to_have_text(first)
    assert tab.evaluate("scrollY") == top
    label.click()
    long.get_by_role("button", name="Next").click()
    expect(cells(long)).to_have_text([f"x{number}" for number in range(15, 30)])


def test_focus_never_hides_under_the_bar(tab):
    tab.locator("#releases").get_by_role("button", name="CSV").focus()
    below = "document.activeElement.getBoundingClientRect().top - document.querySelector('nav').offsetHeight"
    for _ in range(40):
        tab.keyboard.press("Shift+Tab")
        assert tab.evaluate(below) >= 0


def test_downloads_hold_the_numbers_and_names_stay_text(tab):
    scores = saved(tab, tab.locator("#scores").get_by_role("button", name="CSV"))
    rows = list(csv.DictReader(scores.read_text("utf-8-sig").splitlines()))
    assert {row["term_name"] for row in rows} >= {f"'{NAME} 3"}
    figure = tab.locator("figure[data-name=coverage]")
    numbers, svg, png = (saved(tab, button) for button in figure.get_by_role("button").all())
    assert numbers.read_text("utf-8-sig").splitlines()[2].startswith("2021-01-01,120,120,120,")
    assert "Simulated data" in "".join(ElementTree.parse(svg).getroot().itertext())
    assert png.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("medium", ["phone", "paper"])
def test_nothing_runs_off_a_phone_or_a_sheet_of_paper(tab, page, medium):
    width = 375 if medium == "phone" else 688  # A4, inside its margins.
    tab.set_viewport_size({"width": width, "height": 700})
    for view, table in [("", "changed"), ("group=7", "group-known"), ("find=gen", "found-genes")]:
        tab.goto(f"{page.as_uri()}#{view}")
        expect(cells(tab.locator(f"#{table}")).first).to_be_visible()
        tab.evaluate("document.querySelectorAll('details').forEach((box) => box.open = true)")
        if medium == "paper":
            tab.emulate_media(media="print")
            tab.evaluate("dispatchEvent(new Event('beforeprint'))")
        tab.wait_for_function(
            """(width) => [...document.querySelectorAll("main :is(td, th, svg, p, select)")]
                .every((each) => each.getBoundingClientRect().right <= width)""",
            arg=width,
        )
        assert tab.locator(f"#{table} td:not(:empty):not(:visible)").count() == 0
        for clade in tab.locator(".profile tbody th:visible").all():
            assert clade.bounding_box()["width"] > 80  # Not a column of single letters.
