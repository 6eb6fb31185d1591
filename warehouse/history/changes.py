"""What was gained and lost between two dates, and why."""

import logging
from datetime import date

import pyarrow as pa

from ...common.dates import When
from ...common.errors import InputError, WarehouseError
from ...common.progress import progress
from ..storage.connection import Relation
from ..storage.file import WarehouseFile
from ..storage.session import Pin, Session, choice
from .cache import caching, tell_stand_ins
from .lookup import require_groups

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


def diff_summary(
    warehouse: WarehouseFile, pin: Pin, before: When, after: When, level: str
) -> pa.Table:
    """One row per cause, or per kind of change to the annotations."""
    level = _level(level)
    with caching(warehouse, pin) as cache:
        session = cache.session
        days = _days(session, before, after, level)

        def summarize() -> pa.Table:
            _find_changes(session, level, *days)
            if level == "annotations":
                return session.arrow("diff/annotation_summary")
            return session.arrow("diff/summary", causes=CAUSES)

        return cache.get(("diff", level), days, summarize)


def diff_rows(session: Session, before: When, after: When, level: str) -> Relation:
    """One row per change."""
    level = _level(level)
    _find_changes(session, level, *_days(session, before, after, level))
    return session.relation("diff/annotation_rows" if level == "annotations" else "diff/rows")


def diff_story(warehouse: WarehouseFile, before: When, after: When) -> list[str]:
    """What happened to the published annotations between two dates, in a few sentences."""
    with warehouse.read() as session:
        days = {"before": session.day_of(before), "after": session.day_of(after)}
        releases = [session.releases_in_force(day).get("goa") for day in days.values()]
        if not (releases[0] and releases[1]):
            return []
        classes = session.rows("diff/classes", **days)
    changes = diff_summary(warehouse, Pin(), before, after, "annotations").to_pandas()
    totals = changes.groupby("change")["annotations"].sum()
    counts = (f"{totals.get(kind, 0):,} {kind}" for kind in ("added", "withdrawn", "edited"))
    sizes = [sum(row[column] for row in classes) for column in (1, 2)]
    story = [
        f"Annotations went from {sizes[0]:,} ({releases[0]['date']}) to {sizes[1]:,} "
        f"({releases[1]['date']}): {', '.join(counts)}."
    ]
    for name, earlier, later in classes:
        kind = "IEA" if name == "electronic" else name
        if not later:
            story.append(f"All {earlier:,} {kind} rows vanished.")
        elif not earlier:
            story.append(f"{later:,} {kind} rows appeared, where there were none.")
    edits = changes.groupby("fields")["annotations"].sum().nlargest(_EDITS_TOLD)
    for fields, count in edits[edits >= 0.05 * totals.get("edited", 0)].items():
        names = str(fields).replace("assigned_by", "assigner").replace("with_from", "with/from")
        rows = "1 row changed only its" if count == 1 else f"{count:,} rows changed only their"
        story.append(f"{rows} {' and '.join(names.rsplit(', ', 1))}.")
    return story


def _level(level: str) -> str:
    return choice("level", level.lower().removesuffix("s") + "s", LEVELS)


def _days(session: Session, before: When, after: When, level: str) -> tuple[date, date]:
    days = session.day_of(before), session.day_of(after)
    if days[0] > days[1]:
        raise InputError(f"{before} is later than {after}. Give the earlier date first.")
    in_force = session.releases_in_force(days[0])
    if "goa" not in in_force and (level != "groups" or "group-terms" not in in_force):
        remedy = "Try --level groups" if "group-terms" in in_force else "See `phylovault releases`"
        raise WarehouseError(f"no annotation release is as early as {before}. {remedy}.")
    if in_force.get("goa") and in_force["goa"] == session.releases_in_force(days[1]).get("goa"):
        log.warning("both dates have the annotation release of %s", in_force["goa"]["date"])
    if level == "groups":
        require_groups(session)
    if level != "annotations":
        if "go" not in in_force:
            raise WarehouseError("comparing terms needs an ontology. Run `load go`.")
        tell_stand_ins(session, days[0])
    return days


def _find_changes(session: Session, level: str, before: date, after: date) -> None:
    with progress(f"Comparing the {level} of {before} and {after}", None):
        if level == "annotations":
            session.run("diff/annotations", before=before, after=after)
        else:
            _find_causes(session, level, before, after)


def _find_causes(session: Session, level: str, before: date, after: date) -> None:
    sources = [session.releases_in_force(day) for day in (before, after)]
    go, groups = ([each.get(name, {}).get("date") for each in sources] for name in ("go", "groups"))
    session.run("diff/prepare")
    session.run("warehouse/joins_as_written")
    # One source moves at each step, so that each change has one step to blame.
    for state, day, ontology in (
        ("before", before, go[0]),
        ("rewired", before, go[1]),
        ("after", after, go[1]),
    ):
        session.set(as_of=day, go_as_of=ontology, groups_as_of=groups[0])
        session.run("diff/stage", state=state, level=level)
        if level == "groups" and state != "rewired":
            session.run("diff/stage_groups", state=state)
    if level == "groups":
        session.set(groups_as_of=groups[1])
        session.run("diff/stage_groups", state="regrouped")
    session.set(go_as_of=None)
    days = {"before": before, "after": after}
    session.run("diff/causes", go_before=go[0], go_after=go[1], **days)
    session.run(f"diff/{level}", groups_before=groups[0], groups_after=groups[1], **days)
