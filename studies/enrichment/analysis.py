"""`enrich`: which terms a list of genes has more often than its background."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

lazy import pandas as pd

from ...common.dates import When
from ...common.errors import InputError, WarehouseError
from ...etl.id_lists import Ids, read_ids
from ...queries import literal
from ...warehouse import Pin, Session, Warehouse
from ...warehouse.history.lookup import go_id
from ...warehouse.storage.connection import Connection, Relation
from ...warehouse.storage.sources import LABEL_SOURCES
from . import changes
from .genes import Subject, resolve
from .results import Result, enrichment_at

MAX_Q = 0.05

_TERM = dict.fromkeys(("term", "name", "aspect"), "varchar")
_TEST = dict.fromkeys(("study_count", "background_count"), "bigint")
_TEST |= dict.fromkeys(("fold", "p_value", "q_value"), "double")
_TEST |= dict.fromkeys(("study_size", "background_size"), "bigint")
_TERMS = {**_TERM, **_TEST, "genes": "varchar"}
_EVERY_TERM = {**_TERMS, "folded_into": "varchar"}
_HISTORY = {**_TERM, "stability": "double", "release": "date", "enriched": "boolean", **_TERMS}
_AGAINST = {**_TERM, "change": "varchar", "cause": "varchar"}
_AGAINST |= dict.fromkeys(("score_change", *changes.CAUSES), "double")
_AGAINST |= {f"{name}_{when}": kind for name, kind in _TEST.items() for when in ("before", "after")}
_AGAINST |= dict.fromkeys(("genes_gained", "genes_lost", "genes_by_ontology"), "varchar")
_AGAINST |= dict.fromkeys(("papers_gained", "papers_lost", "background_papers"), "varchar")


class Enrichment(NamedTuple):
    """A table that needs no pandas, whose import would take half of a command's second."""

    rows: list[dict[str, Any]]
    types: dict[str, str]
    notes: dict[str, Any]

    def relation(self, db: Connection) -> Relation:
        shape = literal(json.dumps([self.types]))
        query = f"select unnest(from_json(?, {shape}), recursive := true)"
        return db.sql(query, params=[json.dumps(self.rows, default=str)])

    def frame(self, warehouse: Warehouse) -> pd.DataFrame:
        with warehouse.resources.connect() as db:
            frame = self.relation(db).df()
        frame.attrs = self.notes
        return frame


def enrich(
    warehouse: Warehouse,
    genes: Ids,
    *,
    background: Ids | None = None,
    against: When | None = None,
    history: bool = False,
    organism: str | int | None = None,
    level: str | None = None,
    max_q: float = MAX_Q,
    all: bool = False,
    as_of: When | None = None,
    go_as_of: When | None = None,
    groups_as_of: When | None = None,
    evidence: str = Pin.evidence,
    vote: str = Pin.vote,
    line: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """The GO terms that a list has more often than its background, by Fisher's one-sided test.

    `attrs` has a `summary` in words, the ids that were left out (`unknown`, `ambiguous`,
    `other_organism`, `unannotated` and `not_in_background`), and whether the data is `simulated`.
    The last six keywords are those of `Pin`.

    Args:
        genes: Symbols, accessions, locus tags or groups: a list, a file or pasted text.
        background: Likewise. The default is every annotated protein of the list's organism, or
            every group that has a term.
        against: Give the terms that came or went between this date and `as_of`, and why.
        history: Give each term's result in every release up to `as_of`.
        organism: A name, taxon id or genome, where the list's ids fit several.
        level: `proteins` or `groups`. The default is what the ids name.
        max_q: The largest q-value of an enriched term.
        all: Give every term, enriched or not, and fold none.
    """
    pin = Pin(as_of, go_as_of, groups_as_of, evidence, vote, line=line)
    question = Question(genes, background, against, history, organism, level, max_q, all)
    return answer(warehouse, question, pin).frame(warehouse)


class Question(NamedTuple):
    genes: Ids
    background: Ids | None
    against: When | None
    history: bool
    organism: str | int | None
    level: str | None
    max_q: float
    every_term: bool


def answer(warehouse: Warehouse, question: Question, pin: Pin) -> Enrichment:
    genes, background, against, history, organism, level, max_q, every_term = question
    if history and against is not None:
        raise InputError("--history and --against give different tables. Choose one.")
    if not 0 < max_q <= 1:
        raise InputError(f"--max-q must be above 0 and at most 1, not {max_q}.")
    lists = read_ids(genes), None if background is None else read_ids(background)
    with warehouse.read(pin) as session:
        sources = session.releases_in_force()
        if "go" not in sources:
            raise WarehouseError("enrichment needs an ontology. Run `load go` or `sync`.")
        session.check_terms()
        evidence = session.get("evidence") or pin.evidence
        subject = resolve(session, *lists, organism, level)
        if subject.level == "groups":  # Their ids hold for one release of groups only.
            session.pin(replace(pin, groups_as_of=sources["groups"]["date"]))
        day, days = session.day, _releases(session, subject, session.day, pin.as_of)
        result = enrichment_at(session, subject, day, max_q)
        _check(subject, result)
        summary = _summary(subject, result, days[-1], sources["go"]["date"], evidence)
        if history:
            rows, story = changes.history(session, subject, days, max_q, every_term)
        elif against is not None:
            other = session.day_of(against)
            ends = days[-1], _releases(session, subject, other, against)[-1]
            rows, story = changes.compare(session, subject, (day, other), max_q, every_term)
            story = f"From {min(ends)} to {max(ends)}, before folding, {story}"
        else:
            rows, story = _rows(result, every_term), ""
        names = session.rows("enrichment/names", terms=list({row["term"] for row in rows}))
    named = {term: dict(zip(_TERM, (go_id(term), *rest), strict=True)) for term, *rest in names}
    simulated = any(sources[name]["simulated"] for name in sources.keys() & LABEL_SOURCES)
    summary = f"{'Simulated data. ' * simulated}{summary} {story}".strip()
    notes = {"summary": summary, "simulated": simulated, "max_q": max_q, **subject.listed.left_out}
    types = _HISTORY if history else _AGAINST if against else _EVERY_TERM if every_term else _TERMS
    return Enrichment([row | named[row["term"]] for row in rows], types, notes)


def _releases(session: Session, subject: Subject, day: date, asked: When | None) -> list[date]:
    """Up to a day, those of the lines that hold the list's organism."""
    keys = [key for keys in subject.listed.keys.values() for key in keys]
    found = session.rows("enrichment/releases", day=day, level=subject.level, keys=keys)
    if not found:
        early = f" as early as {asked}" if asked else ""
        raise WarehouseError(f"no release{early} annotates the list. See `phylovault releases`.")
    return [release for (release,) in found]


def _check(subject: Subject, result: Result) -> None:
    genes = subject.listed
    for text, keys in genes.keys.items():
        if not result.annotated.intersection(keys):
            genes.left_out["unannotated"].append(text)
        elif not result.listed.keys() & keys:
            genes.left_out["not_in_background"].append(text)
    genes.tell_left_out("the list")
    if subject.background:
        subject.background.tell_left_out("the background")
    if not result.listed:
        raise InputError(
            "the background must contain the list, and has none of its annotated genes."
            if result.annotated
            else f"none of the listed {subject.level} has a term. Try a wider --evidence, such as "
            f"all{', or --vote annotated' * (subject.level == 'groups')}."
        )


def _summary(subject: Subject, result: Result, release: date, go: date, evidence: str) -> str:
    whose = "the background" if subject.background else subject.organism or "the warehouse"
    return (
        f"{len(result.listed):,} listed {subject.level} against the {result.n_background:,} "
        f"annotated ones of {whose} (annotations of {release}, GO of {go}, evidence "
        f"{evidence}): {len(result.enriched):,} of {len(result.counts):,} terms have "
        f"q ≤ {result.max_q:g}, and {len(result.shown):,} remain after folding."
    )


def _rows(result: Result, every_term: bool) -> list[dict[str, Any]]:
    terms = sorted(result.counts if every_term else result.shown, key=lambda t: (result.p[t], t))
    into = {term: go_id(below) for term, below in result.folded_into.items()}
    return [{"term": term, **result.columns(term), "folded_into": into.get(term)} for term in terms]
