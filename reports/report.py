"""Write the report: one HTML file that needs nothing else."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..common.dates import now
from ..common.errors import InputError
from ..studies.experiments.figures import study_figures
from ..studies.style import CHART_FORMATS, label_simulated, save_figure, svg_text
from ..warehouse import Pin, Warehouse
from ..warehouse.exports.tables import replacing
from ..warehouse.history.named_queries import named_query
from ..warehouse.storage.session import choice
from . import sections as built
from .parts import Chart, Section, Table

log = logging.getLogger("phylovault")


def write_report(
    warehouse: Warehouse,
    path: str | Path,
    *,
    sections: Sequence[str | Path] = (),
    charts: str | Path | None = None,
    chart_formats: Sequence[str] = ("svg", "png"),
    title: str | None = None,
    min_groups: int = 50,
    **options: Any,
) -> Path:
    """Write the report, and return its path.

    `sections` are `.sql` files, or names from the query library, to add at the end; they can read
    the warehouse and no other file. `charts` is a folder in which to save each chart as well.
    `options` are the fields of `Pin`.
    """
    pin, path = Pin(**options), Path(path)
    formats = [choice("chart format", name, CHART_FORMATS) for name in chart_formats]
    if min_groups < 1:
        raise InputError("--min-groups must be at least 1.")
    queries = [named_query(name) for name in sections]
    # A bad path or a bad query should fail before the slow work, not after it.
    with replacing(path) as draft, _each_notice_once():
        with warehouse.read(pin, sealed=True) as session:
            own = [built.query_section(session, query) for query in queries]
            simulated = session.value("report/simulated")
            releases = session.frame("report/releases")
        sources = Table("Releases", releases.drop(columns="simulated"), folded=len(releases) > 12)
        page = [
            *_history_sections(warehouse, pin, min_groups, options),
            *_result_sections(warehouse),
            *own,
            Section("Sources", "The releases behind this report.", [sources]),
        ]
        drawn = [part for section in page for part in section.parts if isinstance(part, Chart)]
        for chart in drawn if simulated else ():
            label_simulated(chart.figure)
        html = _render(page, title or "Annotation history", warehouse.path.name, pin, simulated)
        draft.write_text(html, encoding="utf-8")
    if charts:
        _save(drawn, Path(charts).expanduser(), formats)
    return path


@contextmanager
def _each_notice_once() -> Iterator[None]:
    """The sections ask many questions, and each would tell of the same stand-ins."""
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


def _history_sections(
    warehouse: Warehouse, pin: Pin, min_groups: int, options: dict[str, Any]
) -> Iterator[Section]:
    with warehouse.read(pin) as session:
        in_force = session.releases_in_force()
        releases = session.frame("report/releases")
    if "goa" not in in_force and "group-terms" not in in_force:
        return
    coverage = warehouse.coverage(**options)
    with warehouse.read(pin) as session:
        yield built.coverage_section(session, coverage)
        if "goa" in in_force:
            yield built.evidence_section(session)
    days = list(releases.loc[releases["source"] == "goa", "date"])
    if len(days) > 1 and "go" in in_force:
        yield built.churn_section(warehouse, pin, days)
    if "groups" in in_force:
        yield built.trainable_section(warehouse, pin, coverage["date"], min_groups)


def _result_sections(warehouse: Warehouse) -> Iterator[Section]:
    with warehouse.read() as session:
        yield from built.run_sections(session)
        figures = study_figures(session)
    if figures:
        text = "Each study trains a grid of forests to answer one question."
        yield Section("Studies", text, [Chart(*figure) for figure in figures])


def _render(page: list[Section], title: str, file: str, pin: Pin, simulated: bool) -> str:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.tests["chart"] = lambda part: isinstance(part, Chart)
    # matplotlib escapes the text inside a chart.
    templates.filters["svg"] = lambda chart: Markup(svg_text(chart.figure, chart.name))
    return templates.get_template("report.html").render(
        sections=page,
        title=title,
        file=file,
        pin=pin,
        simulated=simulated,
        today=now().date(),
        version=version("phylovault"),
    )


def _save(charts: list[Chart], folder: Path, formats: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    taken: set[str] = set()
    for chart in charts:
        name = re.sub(r"[^\w.-]+", "-", chart.name).lower()
        name += f"-{len(taken)}" if name in taken else ""
        taken.add(name)
        for format in formats:
            save_figure(chart.figure, folder / f"{name}.{format}")
