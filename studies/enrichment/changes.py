"""A list's enrichment in every release, and why it differs between two."""

from collections import defaultdict
from datetime import date
from itertools import product
from math import log
from typing import Any

from ...common.errors import listing
from ...common.progress import progress
from ...warehouse.storage.session import Session
from .genes import Subject
from .results import enrichment_at
from .statistics import Counts, log_p

Row = dict[str, Any]

CAUSES = {"from_list": "listed genes", "from_background": "background", "from_ontology": "ontology"}
CHANGES = {(False, True): "came", (True, False): "went", (True, True): "stayed"}
MOST_BACKGROUND_PAPERS = 3


def history(
    session: Session, subject: Subject, days: list[date], max_q: float, every_term: bool
) -> tuple[list[Row], str]:
    """A row per release and term that is ever enriched, the most stable first; and a summary."""
    results, last = {}, session.day
    with progress("Testing each release", len(days)) as advance:
        for day in days:
            if (result := enrichment_at(session, subject, day, max_q)).listed:
                results[day] = result
            advance(1)
    chosen = {day: each.genes if every_term else each.shown for day, each in results.items()}
    session.set(as_of=last)
    terms = sorted({term for each in chosen.values() for term in each})
    successors = dict(session.rows("enrichment/successors", terms=terms))
    # A term that only changed its id is the same term. One that merged into another is not.
    former = {
        new: old
        for old, new in successors.items()
        if not any(old in each.counts and new in each.counts for each in results.values())
    }
    series = []
    for term in {*terms, *former} - set(former.values()):
        rows = []
        for day, result in results.items():
            then = term if term in result.counts else former.get(term, term)
            enriched = then in result.enriched
            rows.append(
                {"term": term, "release": day, "enriched": enriched, **result.columns(then)}
            )
        stability = sum(row["enriched"] for row in rows) / len(rows)
        series.append([row | {"stability": stability} for row in rows])
    series.sort(key=lambda rows: (-rows[0]["stability"], rows[-1]["p_value"], rows[0]["term"]))
    always = sum(rows[0]["stability"] == 1 for rows in series)
    story = f"Of {len(series):,} terms, {always:,} are enriched in all {len(results)} releases."
    return [row for rows in series for row in rows], story


def compare(
    session: Session, subject: Subject, ends: tuple[date, date], max_q: float, every_term: bool
) -> tuple[list[Row], str]:
    """One row per term that came or went from the earlier day to the later, and a summary."""
    days = sorted(ends, key=date.toordinal)
    before, held_at = enrichment_at(session, subject, days[0], max_q), session.get("go_as_of")
    # As in `diff`, the ontology moves first, while the annotations are held still.
    session.set(go_as_of=held_at or days[1])
    between = enrichment_at(session, subject, days[0], max_q)
    session.run(f"enrichment/sources_of_{subject.level}")
    session.run("enrichment/keep_as_earlier")
    after = enrichment_at(session, subject, days[1], max_q)
    session.run(f"enrichment/sources_of_{subject.level}")
    session.set(go_as_of=held_at)

    terms = (after.shown - before.enriched) | (before.shown - after.enriched)
    if every_term:
        terms = before.genes.keys() | after.genes.keys()
    papers = defaultdict(list)
    keys = [*between.listed, *after.listed]
    for *key, paper, count in session.rows("enrichment/papers", terms=list(terms), keys=keys):
        papers[tuple(key)].append(f"{paper} ({count})")

    rows = []
    for term in terms:
        parts = _parts(*(each.counts_of(term) for each in (before, between, after)))
        change = CHANGES.get((term in before.enriched, term in after.enriched), "absent")
        old, mid, new = (each.genes.get(term, []) for each in (before, between, after))
        row = {"term": term, "change": change, "cause": _cause(change, parts), **parts}
        for when, result in (("before", before), ("after", after)):
            row |= {f"{name}_{when}": value for name, value in result.columns(term).items()}
        rising = parts["from_background"] < 0  # More of the other genes have the term.
        rows.append(
            row
            | {
                "genes_gained": _only_in(new, mid),
                "genes_lost": _only_in(mid, new),
                "genes_by_ontology": _only_in(mid, old) or _only_in(old, mid),
                "papers_gained": ", ".join(papers[term, True, True]),
                "papers_lost": ", ".join(papers[term, True, False]),
                "background_papers": listing(papers[term, False, rising], MOST_BACKGROUND_PAPERS),
            }
        )
    order = [*CHANGES.values(), "absent"]
    rows.sort(key=lambda row: (order.index(row["change"]), -abs(row["score_change"]), row["term"]))
    old, new = before.enriched, after.enriched
    return (
        rows,
        f"{len(new - old):,} terms came, {len(old - new):,} went and {len(old & new):,} stayed.",
    )


def _parts(before: Counts, between: Counts, after: Counts) -> dict[str, float]:
    """The change in -log10 p, and its three parts.

    The list and the rest of the background each get the mean of their effects with the other old
    and with the other new: their Shapley values.
    """
    old, new_others, new_list, new = (
        _score(Counts(*listed[:2], *others[2:]))
        for listed, others in product((between, after), repeat=2)
    )
    return {
        "score_change": new - _score(before),
        "from_list": (new_list - old + new - new_others) / 2,
        "from_background": (new_others - old + new - new_list) / 2,
        "from_ontology": old - _score(before),
    }


def _score(counts: Counts) -> float:
    return 0.0 - log_p(counts) / log(10)


def _cause(change: str, parts: dict[str, float]) -> str | None:
    """The largest part that pulls the way of the change."""
    way = {"came": 1, "went": -1}.get(change, parts["score_change"])
    if way * parts["score_change"] <= 0:  # Only q moved that way, as the other terms' p did.
        return "other terms" if change in ("came", "went") else None
    return CAUSES[max(CAUSES, key=lambda part: way * parts[part])]


def _only_in(genes: list[str], others: list[str]) -> str:
    absent = set(genes) - set(others)
    return ", ".join(gene for gene in genes if gene in absent)
