"""What the newest runs predict, and the known groups that each prediction resembles."""

from typing import Any

import pandas as pd

from ...studies import Run, predict
from ...studies.runs.explanation import nearest_with_term
from .. import charts
from ..page import MOST_GROUPS, MOST_ROWS, MOST_RUNS, Page, Section


def section(page: Page) -> Section | None:
    runs: list[dict[Any, Any]] = page.runs[:MOST_RUNS].to_dict("records")
    if not runs:
        return None
    found = [_predicted(page, run) for run in runs]
    newest = found[0][0]
    totals = [total for _, total in found]
    rows = pd.concat(frame for frame, _ in found)
    total = None if None in totals else sum(filter(None, totals))
    sure = newest[newest["precision"] >= 0.5]
    examples = sure if len(sure) else newest
    named_first = examples.sort_values("group_name", key=pd.isna, kind="stable")
    values = {
        "predictions": page.add_data(rows, "predict RUN", most=2 * MOST_ROWS, total=total),
        "run": runs[0]["run"],
        "is_whole": totals[0] == len(newest),
        "newest": newest,
        "sure": sure,
        "examples": named_first.drop_duplicates("term").drop_duplicates(["group_name", "group_id"])[
            :3
        ],
    }
    return Section("predictions", "predictions", "What it predicts", "Predictions", values)


def _predicted(page: Page, about: dict[str, Any]) -> tuple[pd.DataFrame, int | None]:
    """A run's first predictions, and the number of all if they were made."""
    run = Run.read(page.warehouse, about["run"])
    shown = page.groups["group_id"].tolist() if about["has_these_groups"] else []
    groups = page.frame("run_groups", run=run.name, shown=shown, most=page.room(MOST_GROUPS))
    is_whole = len(groups) == about["all_groups"]
    found = predict(page.warehouse, run, groups=[] if is_whole else groups["group_id"].tolist())
    total, found = len(found) if is_whole else None, found[: page.room(MOST_ROWS)]
    found = found.join(nearest_with_term(page.warehouse, run, found)).merge(groups, how="left")
    found = found.rename(columns={"name": "term_name"}).drop(columns=["known", "rank"])
    if not about["has_these_groups"]:  # The same id may now stand for another group.
        for name, id in (("group_name", "group_id"), ("similar_name", "similar_group")):
            found[name] = (found[name] + " ").fillna("") + "(then " + found[id] + ")"
            found[id] = pd.Series(dtype="str")
    found = page.with_descriptions(found, "group_id").replace({"aspect": charts.ASPECTS})
    return page.with_term_notes(found.assign(run=run.name)), total
