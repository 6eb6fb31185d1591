"""The partners of a group that the reader asked for, beside the tree."""

import shlex

from ... import studies
from ..page import Page, Section

DRAWN = 12


def section(page: Page, group: str) -> Section:
    warehouse, pin = page.warehouse, page.pin
    found = studies.links(warehouse, group, **page.options())
    drawn = [group, *found["partner"][:DRAWN]]
    dates = {"as_of": pin.as_of, "groups_as_of": pin.groups_as_of, "profile": pin.profile}
    figure = studies.plot_profiles(warehouse, drawn, **dates)
    chart = page.add_chart(
        f"links-{group}", figure, studies.clade_presence(warehouse, drawn, **dates)
    )
    values = {
        "group": group,
        "chart": chart,
        "partners": page.add_data(
            page.with_descriptions(found, "partner"), f"links {shlex.quote(group)}"
        ),
        "closest": found["partner_name"]
        .fillna(found["partner"])[found["q_value"] <= 0.05]
        .tolist(),
    }
    return Section("partners", chart.name, f"What evolves with {group}", group, values)
