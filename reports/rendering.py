"""From sections to the text of the page."""

import tomllib
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..common import __version__
from ..common.dates import now
from ..studies.style import svg_text
from .page import Page, Section
from .tables import Data, heading

MOST_BYTES = 20_000_000  # Of rows, which leaves room for the charts in a file of 25 MB.
FOLDER = Path(__file__).parent

# A column of names, the column of ids that is shown with it, and the view that they open.
_LINKS = {
    "group_name": ("group_id", "group"),
    "partner_name": ("partner", "group"),
    "similar_name": ("similar_group", "group"),
    "gene": ("protein", "protein"),
    "term_name": ("term", "term"),
}
_HEADINGS = {
    "group_name": "Group",
    "partner_name": "Partner",
    "similar_name": "Most like",
    "term_name": "Term",
    "p_value": "p-value",
    "q_value": "q-value",
}


def render(page: Page, title: str | None, sections: list[Section], genes: Section | None) -> str:
    while sum(len(data.packed) for data in page.data) > MOST_BYTES:
        largest = max(page.data, key=lambda data: len(data.packed))
        largest.cut(len(largest) * 2 // 3)
    templates = _templates(page)

    def worded(section: Section) -> dict[str, Any]:
        template = templates.get_template(f"parts/{section.template}.html")
        return vars(section) | {"html": template.make_module(section.values)}

    return templates.get_template("frame/report.html").render(
        title=title or "Gene function: what is known" + " and predicted" * bool(len(page.runs)),
        sections=list(map(worded, sections)),
        genes=genes and worded(genes),
        today=now().date(),
        version=__version__,
    )


def _templates(page: Page) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    glossary = tomllib.loads((FOLDER / "frame/glossary.toml").read_text(encoding="utf-8"))
    shared: dict[str, Any] = {"page": page, "glossary": glossary, "headings": _HEADINGS}
    templates.globals.update(shared)
    templates.filters.update(
        n="{:,}".format,
        day="{:%Y-%m-%d}".format,
        share=lambda share: f"{share:.0%}" if share >= 0.1 or not share else f"{share:.1%}",
        heading=heading,
        columns=_columns,
        address=lambda state: "#" + urlencode(state),
        distinct=lambda data, name: data.distinct(name),
        # matplotlib escapes the text inside a chart.
        svg=lambda chart: Markup(svg_text(chart.figure, chart.name)),
    )
    return templates


def _columns(
    data: Data, shown: Sequence[str] | None, own: bool, opens: str | None, facets: Collection[str]
) -> list[dict[str, Any]]:
    """What the page's script must know of a table's columns."""
    links = {} if own else {name: link for name, link in _LINKS.items() if name in data.frame}
    ids = [id for id, _ in links.values()]
    carried = [(f"{opens}.is-{name}", name) for name in facets if opens and name in data.frame]
    columns = []
    for name in shown or data.frame.columns:
        id, view = links.get(name, (None, None))
        if name in data.frame and name not in ids and (own or _has_values(data, name, id)):
            title = heading(name) if own else _HEADINGS.get(name, heading(name))
            about = {"name": name, "heading": title, "numeric": data.is_numeric(name)}
            columns.append(about | {"id": id, "view": view, "carry": carried})
    return columns


def _has_values(data: Data, name: str, id: str | None) -> bool:
    return not len(data) or any(data.frame[each].notna().any() for each in (name, id) if each)
