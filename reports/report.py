"""Write the report: one HTML file that needs nothing else."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ..common.dates import When
from ..common.errors import InputError
from ..common.progress import progress
from ..studies.style import CHART_FORMATS, save_figure
from ..warehouse import Pin, Warehouse
from ..warehouse.exports.tables import replacing
from ..warehouse.history.named_queries import named_query
from ..warehouse.snapshots.spec import SnapshotSpec
from ..warehouse.storage.session import choice
from .page import Page
from .parts import (
    changes,
    enrichment,
    genes,
    known,
    model,
    own,
    partners,
    predictions,
    sources,
    studies,
)
from .rendering import render

log = logging.getLogger("phylovault")


def write_report(
    warehouse: Warehouse,
    path: str | Path,
    *,
    sections: Sequence[str | Path] = (),
    enrich: str | Path | Sequence[str | Path] = (),
    links: str | Sequence[str] = (),
    charts: str | Path | None = None,
    chart_formats: Sequence[str] = ("svg", "png"),
    title: str | None = None,
    credits: Sequence[str] = (),
    min_groups: int | None = None,
    as_of: When | None = None,
    go_as_of: When | None = None,
    groups_as_of: When | None = None,
    evidence: str = Pin.evidence,
    vote: str | None = None,
    profile: str | None = None,
    line: str | Sequence[str] | None = None,
) -> Path:
    """Write the report, and return its path.

    Args:
        sections: `.sql` files, or names from the query library, to add. They can read the
            warehouse and no other file.
        enrich: Files that list genes, each of which gets a section on its enrichment.
        links: Groups, each of which gets a section on its partners.
        charts: A folder in which to save each chart as well.
        chart_formats: Any of `svg`, `png` and `pdf`.
        title: The page's heading.
        credits: Citations of the data, to list beside those of the method.
        min_groups: The groups that a term needs to count as trainable. The default is the newest
            snapshot's, or else 50.
        vote: The default is the newest snapshot's. Without one, it is `annotated` if at most half
            of the genomes have annotations.
        as_of, go_as_of, groups_as_of, evidence, profile, line: As in `Pin`. Runs and studies keep
            the settings that they were made with.
    """
    formats = [choice("chart format", name, CHART_FORMATS) for name in chart_formats]
    if min_groups is not None and min_groups < 1:
        raise InputError("--min-groups must be at least 1.")
    queries = [named_query(name) for name in sections]
    pin = Pin(as_of, go_as_of, groups_as_of, evidence, profile=profile, line=line)
    with replacing(Path(path)) as draft, _each_notice_once():
        usual_vote, usual_floor = _usual_rules(warehouse, pin)
        page = Page(warehouse, replace(pin, vote=vote or usual_vote), min_groups or usual_floor)
        # A bad path or a bad query should fail before the slow work, not after it.
        added = [own.section(page, query) for query in queries]
        added += [enrichment.section(page, each) for each in _several(enrich)]
        added += [partners.section(page, str(each)) for each in _several(links)]
        with progress("Writing the report", None):
            results = [part.section(page) for part in (known, changes, model, predictions)]
            shown = [*results, *added, studies.section(page), sources.section(page, credits)]
            html = render(page, title, list(filter(None, shown)), genes.section(page, results))
        draft.write_text(html, encoding="utf-8")
    if charts:
        folder = Path(charts).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        for chart in page.charts:
            for format in formats:
                save_figure(chart.figure, folder / f"{chart.name}.{format}")
    return Path(path)


def _usual_rules(warehouse: Warehouse, pin: Pin) -> tuple[str, int]:
    """The vote and the floor under which the page's counts agree with its model's."""
    with warehouse.read(pin) as session:
        if newest := session.rows("report/newest_rules"):
            return newest[0]
        [(annotated, genomes)] = session.rows("snapshot/annotated_genomes")
    return "annotated" if 0 < 2 * annotated <= genomes else Pin.vote, SnapshotSpec.min_groups


def _several(given: str | Path | Sequence[str | Path]) -> Sequence[str | Path]:
    return [given] if isinstance(given, str | Path) else given


@contextmanager
def _each_notice_once() -> Iterator[None]:
    """The parts ask many questions, and each would tell of the same stand-ins."""
    told: set[str] = set()

    def is_news(record: logging.LogRecord) -> bool:
        known = record.getMessage() in told
        told.add(record.getMessage())
        return not known

    log.addFilter(is_news)
    try:
        yield
    finally:
        log.removeFilter(is_news)
