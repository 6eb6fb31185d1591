"""Everything about one group, protein or term, and the search that leads there."""

from typing import Any

import pandas as pd

from ...studies import links
from ...studies.linking.clades import read_clades
from ...studies.linking.partners import LEAST_GENOMES
from ...warehouse.storage.sources import ANNOTATIONS
from ..page import Page, Section
from ..tables import Data

MOST_MEMBERS = 1_000_000
MOST_PROTEINS = 50_000
MOST_TERMS = 300_000  # Of proteins, and again of groups.
MOST_LINKED = 20_000  # Their pairs take half a minute, and among ten times as many say little.
PARTNERS, CLADES = 5, 20


def section(page: Page, results: list[Section | None]) -> Section | None:
    """The views also show the rows of the `results` that bear on their subject."""
    if not page.has(ANNOTATIONS, "groups"):
        return None
    values: dict[str, Any] = {each.id: each.values for each in results if each}
    values["genes"], values["annotations"] = _genes(page)
    values["terms"] = page.add_data(page.frame("terms"))
    values["groups"] = _groups(page) if len(page.groups) else None
    return Section("genes", "genes", "", None, values)


def _genes(page: Page) -> tuple[Data, Data]:
    most_members, most_terms = page.room(MOST_MEMBERS), page.room(MOST_TERMS)
    genes = page.frame("genes", groups=page.groups["group_no"].tolist(), most=most_members + 1)
    names = page.groups[["group_no", "group_name", "group_id"]]
    unused = ["group_no"] if len(page.all_lines) > 1 else ["group_no", "line"]
    genes = genes.merge(names, how="left").drop(columns=unused)
    proteins = genes.loc[genes.pop("is_annotated"), "protein"].unique()
    terms = page.frame(
        "annotations", proteins=proteins[:MOST_PROTEINS].tolist(), most=most_terms + 1
    )
    rest = 'sql "from group_members left join member_proteins using (group_id, member)"'
    members = page.add_start(genes, rest, most_members, page.has_all_groups)
    has_all = not members.is_cut and len(proteins) <= MOST_PROTEINS
    return members, page.add_start(terms, "timeline PROTEIN", most_terms, has_all)


def _groups(page: Page) -> dict[str, Any]:
    ids, total = page.groups["group_id"].tolist(), int(page.groups["total"].iloc[0])
    clades = read_clades(page.warehouse, ids, CLADES, page.pin)
    groups = page.groups.drop(columns=["group_no", "total"]).assign(
        genomes=clades.present.sum(axis=0),
        genomes_by_clade=[" ".join(map(str, counts)) for counts in clades.present.T.tolist()],
    )
    most_terms = page.room(MOST_TERMS)
    known = page.frame("known_terms", groups=page.groups["group_no"].tolist(), most=most_terms + 1)
    known = known.merge(groups[["group_id", "group_name"]], how="left")
    rest = "library run group_functions -p group=GROUP" + page.flags()
    can_link = clades.tree.n_genomes >= LEAST_GENOMES
    linked = ids[: page.room(MOST_LINKED)] if 1 < total <= 10 * MOST_LINKED and can_link else []
    return {
        "index": page.add_data(groups, 'sql "from groups"', total=total),
        "known": page.add_start(known, rest, most_terms),
        "partners": page.add_data(_partners(page, linked), "links GROUP") if linked else None,
        "clades": list(zip(clades.labels, clades.sizes, strict=True)),
        "genomes": clades.sizes.sum(),
        "can_link": can_link and total > 1,
        "linked": len(linked),
        "total": total,
    }


def _partners(page: Page, ids: list[str]) -> pd.DataFrame:
    found = links(page.warehouse, all=True, among=ids, top=PARTNERS, **page.options())
    return page.with_descriptions(found, "partner")
