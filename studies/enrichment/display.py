"""The tables of `enrich` for a screen, which has room for fewer columns than a file."""

from collections import defaultdict
from typing import Any

from ...common.errors import listing
from .analysis import Enrichment

MOST_RELEASES_AS_COLUMNS = 6

Rows = list[dict[str, Any]]


def for_reading(result: Enrichment) -> Enrichment:
    if not result.rows:
        return result._replace(types=dict(list(result.types.items())[:8]))
    shorten = (
        _history if "release" in result.types else _changes if "cause" in result.types else _terms
    )
    rows, kinds = shorten(result.rows), {int: "bigint", float: "double"}
    types = {name: kinds.get(type(value), "varchar") for name, value in rows[0].items()}
    return result._replace(rows=rows, types=types)


def _terms(rows: Rows) -> Rows:
    kept = ("term", "name", "study_count", "background_count", "fold", "p_value", "q_value")
    return [
        {name: row[name] for name in kept}
        | {"fold": round(row["fold"], 1), "genes": _few(row["genes"], 5)}
        for row in rows
    ]


def _history(rows: Rows) -> Rows:
    """One row per term. `#` marks the releases in which it is enriched."""
    by_term = defaultdict(list)
    for row in rows:
        by_term[row["term"]].append(row)
    return [
        {name: own[0][name] for name in ("term", "name")}
        | {"stability": round(own[0]["stability"], 2)}
        | {"enriched": "".join(".#"[row["enriched"]] for row in own)}
        | {
            f"q {row['release']}": row["q_value"]
            for row in (own if len(own) <= MOST_RELEASES_AS_COLUMNS else (own[0], own[-1]))
        }
        for own in by_term.values()
    ]


def _changes(rows: Rows) -> Rows:
    return [
        {name: row[name] for name in ("term", "name", "change")}
        | {f"q_{when}": row[f"q_value_{when}"] for when in ("before", "after")}
        | {name: round(row[f"from_{name}"], 1) + 0.0 for name in ("list", "background", "ontology")}
        | {"why": _why(row)}
        for row in rows
    ]


def _why(row: dict[str, Any]) -> str:
    way = "gained" if row["score_change"] > 0 else "lost"
    others = [row[f"background_count_{x}"] - row[f"study_count_{x}"] for x in ("before", "after")]
    if row["cause"] == "listed genes" and row[f"genes_{way}"]:
        return f"{_few(row[f'genes_{way}'], 4)} {way} it: {_few(row[f'papers_{way}'], 2)}".strip(
            ": "
        )
    if row["cause"] == "listed genes":
        return (
            f"listed genes with any term: {row['study_size_before']} to {row['study_size_after']}"
        )
    if row["cause"] == "ontology" and not row["background_count_after"]:
        return "the term was merged, made obsolete or emptied"
    if row["cause"] == "ontology" and row["genes_by_ontology"]:
        when = "now" if row["from_ontology"] > 0 else "no longer"
        return f"GO {when} puts {_few(row['genes_by_ontology'], 4)} under it"
    if row["cause"] in ("background", "ontology"):
        papers = row["background_papers"] if row["cause"] == "background" else "the ontology"
        return f"other genes with it went from {others[0]} to {others[1]}: {papers}".strip(": ")
    return "the correction for the other terms" if row["cause"] else ""


def _few(items: str, most: int) -> str:
    return listing(items.split(", "), most)
