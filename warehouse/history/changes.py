"""What was gained and lost between two dates, and why."""

import logging
from datetime import date
from typing import Any

import pandas as pd
import pyarrow as pa

from ...common.dates import When
from ...common.errors import InputError, WarehouseError
from ...common.progress import progress
from ..storage.file import WarehouseFile
from ..storage.session import Pin, Session, choice
from .answers import Answers, answering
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


def diff(
    warehouse: WarehouseFile,
    before: When,
    after: When,
    *,
    level: str = "proteins",
    rows: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """The terms that proteins or groups gained and lost: one row per cause, or per change.

    `level="annotations"` compares the published rows instead, whatever their evidence.
    """
    level = choice("level", level.lower().removesuffix("s") + "s", LEVELS)
    with answering(warehouse, Pin(**options)) as answers:
        session = answers.session
        days = _days(answers, before, after, level)
        prefix = "history/diff_annotation_" if level == "annotations" else "history/diff_"

        def compare() -> pa.Table:
            with progress(f"Comparing the {level} of {days[0]} and {days[1]}", None):
                _find_changes(session, level, *days)
                return session.arrow(prefix + ("rows" if rows else "summary"))

        return (compare() if rows else answers.once(("diff", level), days, compare)).to_pandas()


def diff_story(warehouse: WarehouseFile, before: When, after: When) -> list[str]:
    """What happened to the published annotations between two dates, in a few sentences."""
    with warehouse.read() as session:
        days = {"before": session.day_of(before), "after": session.day_of(after)}
        releases = [session.releases_in_force(day).get("goa") for day in days.values()]
        if not (releases[0] and releases[1]):
            return []
        classes = session.rows("history/diff_classes", **days)
    changes = diff(warehouse, before, after, level="annotations")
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


def _days(answers: Answers, before: When, after: When, level: str) -> tuple[date, date]:
    session = answers.session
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
        answers.tell_stand_ins(days[0])
    return days


def _find_changes(session: Session, level: str, before: date, after: date) -> None:
    session.set(before=before, after=after, level=level, causes=list(CAUSES))
    if level == "annotations":
        session.run("history/diff_annotations")
        return
    sources = [session.releases_in_force(day) for day in (before, after)]
    go, groups = ([each.get(name, {}).get("date") for each in sources] for name in ("go", "groups"))
    session.run("history/diff_setup")
    session.run("warehouse/joins_as_written")
    # One source moves at each step, so that each change has one step to blame.
    for state, day, ontology in (
        ("before", before, go[0]),
        ("rewired", before, go[1]),
        ("after", after, go[1]),
    ):
        session.set(state=state, as_of=day, go_as_of=ontology, groups_as_of=groups[0])
        session.run("history/diff_stage")
        if level == "groups" and state != "rewired":
            session.run("history/diff_stage_groups")
    session.run("history/diff_causes")
    if level == "groups":
        session.set(state="regrouped", groups_before=groups[0], groups_after=groups[1])
        session.set(groups_as_of=groups[1])
        session.run("history/diff_stage_groups")
    session.run(f"history/diff_{level}")
