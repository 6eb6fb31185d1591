"""What the newest runs predict."""

import pandas as pd

from ...studies import Run, predict
from .. import charts
from ..page import MOST_ROWS, MOST_RUNS, Page, Section


def section(page: Page) -> Section | None:
    runs = page.runs[:MOST_RUNS]
    if runs.empty:
        return None
    found = [
        _predicted(page, *run) for run in zip(runs["run"], runs["has_these_groups"], strict=True)
    ]
    newest = found[0]
    data = page.add_data(
        pd.concat(found),
        "predict RUN",
        most=2 * MOST_ROWS,
        total=0 if page.has_all_groups else None,
    )
    sure = newest[newest["precision"] >= 0.5]
    values = {
        "predictions": data,
        "run": runs["run"].iloc[0],
        "newest": newest,
        "sure": sure,
        "examples": newest.drop_duplicates("term").drop_duplicates("group_id")[:3],
    }
    return Section("predictions", "predictions", "What it predicts", "Predictions", values)


def _predicted(page: Page, name: str, has_these_groups: bool) -> pd.DataFrame:
    run = Run.read(page.warehouse, name)
    found = predict(page.warehouse, run).rename(columns={"name": "term_name"})
    found = found.merge(page.groups[["group_id", "group_name", "description"]], how="left")
    found = found.replace({"aspect": charts.ASPECTS}).drop(columns=["known", "rank"])
    return page.with_term_notes(found.assign(run=name))
