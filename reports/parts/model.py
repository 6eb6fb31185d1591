"""How good the model is: each run's scores, and the paired differences between runs."""

from contextlib import suppress
from typing import Any

from ...common.errors import InputError
from ...studies import evaluate
from .. import charts
from ..page import MOST_RUNS, Page, Section

MOST_RESAMPLED = 10_000_000  # Groups × terms. Beyond it, the intervals would take minutes.
_METRICS = {
    "mean_auprc": "Mean AUPRC",
    "pooled_auprc": "Pooled AUPRC",
    "fmax": "Fmax",
    "smin": "Smin",
}


def section(page: Page) -> Section | None:
    if page.runs.empty:
        return None
    runs: list[dict[Any, Any]] = page.runs[:MOST_RUNS].to_dict("records")
    values = {
        "all_runs": page.add_data(page.runs.drop(columns=["all_groups", "has_these_groups"])),
        "runs": [run | _scores(page, run["run"]) for run in runs],
        "comparisons": [
            comparison
            for at, run in enumerate(runs)
            if (comparison := _comparison(page, run, runs[at + 1 :]))
        ],
    }
    return Section("model", "model", "How good the model is", "Model", values)


def _scores(page: Page, run: str) -> dict[str, Any]:
    scores = page.frame("term_scores", run=run)
    if scores.empty:
        return {"chart": None}
    scores = page.with_term_notes(scores)
    curves = page.frame("curves", run=run)
    pooled = curves[curves["curve"] == curves["curve"].iloc[0]]
    return {
        "chart": page.add_chart(f"run-{run}", charts.terms_chart(scores), scores),
        "curves": page.add_chart(f"run-{run}-curves", charts.curves_chart(curves), curves),
        "doubled": int((scores["auprc"] >= 2 * scores["prevalence"]).sum()),
        "best": scores[:3].to_dict("records"),
        "recall_at_half": pooled["recall"].where(pooled["precision"] >= 0.5, 0).max(),
    }


def _comparison(page: Page, run: dict[str, Any], older: list[dict[str, Any]]) -> Any:
    """With the latest older run that has the same groups and labels."""
    for other in older:
        if (run["groups"], run["terms"]) != (other["groups"], other["terms"]):
            continue
        pair = {"run": run["run"], "other": other["run"], "table": None}
        if run["groups"] * run["terms"] > MOST_RESAMPLED:
            return pair
        with suppress(InputError):
            found = evaluate(page.warehouse, run["run"], versus=other["run"])
            found = found.replace({"metric": _METRICS, "aspect": charts.ASPECTS})
            return pair | {"table": page.add_data(found), "mean": found.iloc[0]}
    return None
