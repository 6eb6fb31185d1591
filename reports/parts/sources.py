"""The releases used, a methods paragraph and what to cite."""

from collections.abc import Sequence

from ...warehouse.exports import methods
from ..page import Page, Section


def section(page: Page, credits: Sequence[str]) -> Section:
    values = {
        "releases": page.add_data(page.releases),
        "notices": page.add_data(page.frame("notices")),
        "methods": len(page.runs) and methods(page.warehouse, page.runs["run"].iloc[0]),
        "origins": list(page.frame("origins")["origin"]),
        "credits": credits,
    }
    return Section("sources", "sources", "Sources and methods", "Sources", values)
