"""Writing the report, and using it in Chromium."""

import shutil
import time
from pathlib import Path

from .inputs import Inputs
from .measure import PHYLOVAULT, Cost, cli, command, median, show, show_cells

LONG_TABLE = "select md5(range::varchar) as text, hash(range) / 7 as number from range(100000)"
# Acts, then waits until the page has been drawn anew.
TIMED = """async (act) => {
    const start = performance.now();
    eval(act);
    await rendering;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return (performance.now() - start) / 1000;
}"""


def report(inputs: Inputs) -> None:
    """The demo, and the report on it and on a million simulated groups. They have no peer"""
    folder = inputs.fresh("real-demo")
    show("`demo`", command(PHYLOVAULT, "demo", folder))
    (section := folder / "long.sql").write_text(LONG_TABLE)
    for name, db in (("the demo", folder / "phylovault.duckdb"), ("1 M groups", million(inputs))):
        page = folder / "page.html"
        options = "--vote", "annotated", "--section", section, "--memory", "2GB"
        show(f"`report` on {name}, in 2 GB", cli(db, "report", "-o", page, *options))
        in_browser(page)


def million(inputs: Inputs) -> Path:
    """Two releases of 2 M rows annotate a member of about a third of the groups."""

    def load(db: Path) -> None:
        cli(db, "load", "go", inputs.go, "--date", "2016-01-01")
        cli(db, "load", "oma", inputs.oma(inputs.rows(100)), "--date", "2016-01-01")
        for release in inputs.releases(inputs.rows(2), 2):
            cli(db, "load", "goa", release)
        terms = "select term from term_counts order by abs(groups - 2000) limit 50"
        cli(db, "snapshot", "create", "all", "--vote", "annotated", "--terms", terms)
        cli(db, "train", "all", "--trees", 10)

    return inputs.kept("million.duckdb", load)


def in_browser(page: Path) -> None:
    from playwright.sync_api import sync_playwright

    show_cells("Its file", f"{page.stat().st_size / 1e6:.1f} MB")
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()

        def opening() -> Cost:
            tab.goto("about:blank")
            started = time.perf_counter()
            tab.goto(page.as_uri())
            tab.wait_for_selector("body[aria-busy=false]")
            return Cost(time.perf_counter() - started)

        def act(script: str) -> Cost:
            return Cost(tab.evaluate(TIMED, script))

        show("Opening it", median(opening))
        show("Sorting 100,000 rows", act("document.querySelector('[id^=rows-] th button').click()"))
        show("The first search", act("finder.value = 'a1'; finder.oninput()"))
        show("The next", act("finder.value = 'a12'; finder.oninput()"))
