"""What was gained and lost between two dates, and why."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

import pyarrow as pa

from ...common.dates import When
from ...common.errors import InputError, WarehouseError
from ...common.progress import progress
from ..storage.connection import Relation, spare_memory_of
from ..storage.file import WarehouseFile
from ..storage.session import Pin, Session, choice
from ..storage.sources import ANNOTATIONS, GROUP_TERMS
from .cache import Cache, caching, tell_stand_ins
from .lookup import find_term, require_groups

LEVELS = ("proteins", "groups", "annotations")
log = logging.getLogger("phylovault")

CAUSES = (
    "new evidence",
    "withdrawal",
    "change of evidence",
    "term merged or obsoleted",
    "ontology edge changed",
    "protein added or removed",
    "group membership changed",
)
_EDITS_TOLD = 3
_SPARE_BYTES_A_ROW = 400  # Sizes a range of proteins, whose rows grow by propagation.
_MOST_ROWS_A_RANGE = 4_000_000
_SAMPLED = 1000  # One row in so many places the cuts.


def diff_summary(
    warehouse: WarehouseFile, pin: Pin, before: When, after: When, level: str, by_term: bool
) -> tuple[pa.Table, list[str]]:
    """One row per cause, or per cause and term; and sentences on the terms that changed most."""
    level = _level(level)
    if by_term and level == "annotations":
        raise InputError("--terms goes with --level proteins or groups.")
    with caching(warehouse, pin) as cache:
        session = cache.session
        days = _days(cache, before, after, level)
        counts = _counts(cache, level, days)
        if level == "annotations":
            return counts, []
        session.offer(counts=counts)
        leaders = session.rows("diff/leaders")
        totals = Counter({change: total for change, total, _ in leaders})
        sentences = [
            f"In all, {totals['gained']:,} gained and {totals['lost']:,} lost.",
            *(f"Most {change}: {terms}." for change, _, terms in leaders),
        ]
        if by_term:
            return session.arrow("diff/terms").rename_columns({"count": level}), sentences
        return session.arrow("diff/summary", causes=CAUSES), sentences


def diff_rows(
    session: Session, before: When, after: When, level: str, term: str | None
) -> Relation:
    """One row per change, of all terms or of one."""
    level = _level(level)
    days = _days(Cache(session), before, after, level)
    term_no = None if term is None else find_term(session, term)
    _find_changes(session, level, *days)
    dates = {} if level == "annotations" else {"before": days[0], "after": days[1]}
    return session.relation(f"diff/{level.removesuffix('s')}_rows", term_no=term_no, **dates)


def diff_story(
    warehouse: WarehouseFile, before: When, after: When, *, line: str | Sequence[str] | None = None
) -> list[str]:
    """What happened to the published annotations of each line, in a few sentences.

    Args:
        before: A date or a year.
        after: A later one.
        line: The lines to tell of. The default is all.
    """
    story = []
    with caching(warehouse, Pin(line=line)) as cache:
        earlier, later = (_lines(cache.session, when) for when in (before, after))
        for name, release in later.items():
            if name not in earlier:
                story.append(f"The line {name} begins in between, so its proteins count as added.")
            elif earlier[name] != release or len(later) == 1:
                title = f"Annotations of {name}" if len(later) > 1 else "Annotations"
                story += _line_story(cache, name, title, (earlier[name], release))
    return story


def _lines(session: Session, when: When) -> dict[str, date]:
    return session.releases_in_force(session.day_of(when)).get(ANNOTATIONS, {}).get("lines", {})


def _line_story(cache: Cache, line: str, title: str, days: tuple[date, date]) -> Iterator[str]:
    cache.session.choose_lines([line])
    classes = cache.session.rows("diff/classes", line=line, before=days[0], after=days[1])
    totals, edits = Counter(), Counter()
    for row in _counts(cache, "annotations", days).to_pylist():
        totals[row["change"]] += row["annotations"]
        edits[row["fields"]] += row["annotations"] if row["fields"] else 0
    sizes = [sum(row[column] for row in classes) for column in (1, 2)]
    counts = ", ".join(f"{totals[kind]:,} {kind}" for kind in ("added", "withdrawn", "edited"))
    yield f"{title} went from {sizes[0]:,} ({days[0]}) to {sizes[1]:,} ({days[1]}): {counts}."
    for name, earlier, later in classes:
        kind = "IEA" if name == "electronic" else name
        if not later:
            yield f"All {earlier:,} {kind} rows vanished."
        elif not earlier:
            yield f"{later:,} {kind} rows appeared, where there were none."
    for fields, count in edits.most_common(_EDITS_TOLD):
        if count > 0.05 * totals["edited"]:
            names = fields.replace("assigned_by", "assigner").replace("with_from", "with/from")
            rows = "1 row changed only its" if count == 1 else f"{count:,} rows changed only their"
            yield f"{rows} {' and '.join(names.rsplit(', ', 1))}."


def _level(level: str) -> str:
    return choice("level", level.lower().removesuffix("s") + "s", LEVELS)


def _days(cache: Cache, before: When, after: When, level: str) -> tuple[date, date]:
    session = cache.session
    days = session.day_of(before), session.day_of(after)
    if days[0] > days[1]:
        raise InputError(f"{before} is later than {after}. Give the earlier date first.")
    in_force = session.releases_in_force(days[0])
    annotations = in_force.get(ANNOTATIONS)
    if not annotations and (level != "groups" or GROUP_TERMS not in in_force):
        remedy = "Try --level groups" if GROUP_TERMS in in_force else "See `phylovault releases`"
        raise WarehouseError(f"no annotation release is as early as {before}. {remedy}.")
    if annotations and annotations == session.releases_in_force(days[1]).get(ANNOTATIONS):
        log.warning("both dates have the annotation release of %s", annotations["date"])
    if level == "groups":
        require_groups(session)
    if level != "annotations":
        if "go" not in in_force:
            raise WarehouseError("comparing terms needs an ontology. Run `load go`.")
        tell_stand_ins(session, days[0])
        cache.tell_unknown_terms(days)
    cache.tell_breaks(*days)
    return days


def _counts(cache: Cache, level: str, days: tuple[date, date]) -> pa.Table:
    def count() -> pa.Table:
        _find_changes(cache.session, level, *days)
        name = "annotation_summary" if level == "annotations" else "count"
        return cache.session.arrow(f"diff/{name}")

    return cache.get(("diff", level), days, count)


def _find_changes(session: Session, level: str, before: date, after: date) -> None:
    """Fill `annotation_changes`, or `changes`. The session's pin is left as it was."""
    sources = [session.releases_in_force(day) for day in (before, after)]
    go, groups = ([each.get(name, {}).get("date") for each in sources] for name in ("go", "groups"))
    asked = {"level": level, "before": before, "after": after}
    pinned = {name: session.get(name) for name in ("as_of", "go_as_of", "groups_as_of")}
    # One source moves at each step, so that each change has one step to blame.
    states = {
        "before": {"as_of": before, "go_as_of": go[0], "groups_as_of": groups[0]},
        "rewired": {"as_of": before, "go_as_of": go[1], "groups_as_of": groups[0]},
        "after": {"as_of": after, "go_as_of": go[1], "groups_as_of": groups[0]},
        "regrouped": {"as_of": after, "go_as_of": go[1], "groups_as_of": groups[1]},
    }
    rows = min(spare_memory_of(session.db) // _SPARE_BYTES_A_ROW, _MOST_ROWS_A_RANGE)
    keys = session.rows("diff/ranges", rows=rows, sampled=_SAMPLED, **asked)
    cuts = [-(2**63), *(key for (key,) in keys), 2**63]
    session.run("diff/prepare")
    session.run("warehouse/joins_as_written")
    with progress(f"Comparing the {level} of {before} and {after}", len(cuts) - 1) as advance:
        for low, end in pairwise(cuts):
            part = asked | {"low": low, "high": end - 1}
            if level == "annotations":
                session.run("diff/annotations", **part)
            else:
                session.run("diff/clear")
                for state in ("before", "rewired", "after"):
                    session.set(**states[state])
                    session.run("diff/stage", state=state, **part)
                session.set(go_as_of=None)
                session.run("diff/causes", go_before=go[0], go_after=go[1], **part)
            advance(1)
        for state in ("before", "after", "regrouped") if level == "groups" else ():
            session.set(**states[state])
            session.run("diff/stage_groups", state=state)
        if level != "annotations":
            session.run(f"diff/{level}", groups_before=groups[0], groups_after=groups[1])
    session.db.execute("reset disabled_optimizers")
    session.set(**pinned)
