"""The report's sections. Each is left out where the warehouse has nothing for it."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import pairwise

import pandas as pd

from ..common.errors import QueryError
from ..warehouse import Pin, Session, Warehouse
from ..warehouse.history.named_queries import NamedQuery
from ..warehouse.storage.session import choice, user_errors
from . import charts
from .parts import Chart, Section, Table

MOST_RUNS_IN_DETAIL = 4
MOST_ROWS = 5_000
MOST_SERIES = 20


def coverage_section(session: Session, coverage: pd.DataFrame) -> Section:
    notices = session.frame("report/notices")
    is_marked = notices["source"].isin(["goa", "group-terms"])
    marked, others = notices[is_marked].drop(columns="source"), notices[~is_marked]
    caption = (
        "Annotated means at least one term after evidence, NOT and, for groups, the vote. "
        "The dashed line is the whole: proteins with any row, all groups, all live GO terms."
    )
    figure = charts.coverage_chart(coverage, list(marked["date"].unique()))
    parts: list[Chart | Table] = [Chart("coverage", caption, figure)]
    if len(marked):
        parts.append(Table("Notices on the marked releases", marked, folded=len(marked) > 5))
    if len(others):
        parts.append(Table("Notices on other sources", others, folded=True))
    first, last = coverage.iloc[0], coverage.iloc[-1]
    changes = [
        f"{last[f'{kind}_annotated']:,} of {last[kind]:,} {kind}"
        + (f" ({first[f'{kind}_annotated']:,} in {first['date']:%Y})" if len(coverage) > 1 else "")
        for kind in ("proteins", "groups")
        if last[kind]
    ]
    text = f"The release of {last['date']:%Y-%m-%d} annotates {' and '.join(changes) or 'nothing'}."
    return Section("Coverage", text, [*parts, Table("Coverage by release", coverage, folded=True)])


def evidence_section(session: Session) -> Section:
    mix = session.frame("report/evidence_mix")
    last = mix[(mix["date"] == mix["date"].max()) & (mix["dimension"] == "evidence_class")]
    shares = last.set_index("value")["annotations"] / last["annotations"].sum()
    text = (
        f"Of the latest release's {last['annotations'].sum():,} annotations, "
        f"{shares.get('experimental', 0):.1%} are experimental and "
        f"{shares.get('electronic', 0):.1%} are electronic (IEA)."
    )
    caption = "All published annotations, whether or not the evidence set admits them."
    return Section("Evidence", text, [Chart("evidence", caption, charts.evidence_chart(mix))])


def churn_section(warehouse: Warehouse, pin: Pin, days: list[pd.Timestamp]) -> Section:
    steps = [
        warehouse.diff(start.date(), end.date(), **asdict(pin)).assign(**{"from": start, "to": end})
        for start, end in pairwise(days)
    ]
    churn = pd.concat(steps)[["from", "to", "cause", "gained", "lost", "net"]]
    last = steps[-1]
    text = (
        f"From {days[-2]:%Y-%m-%d} to {days[-1]:%Y-%m-%d}, proteins gained "
        f"{last['gained'].sum():,} terms and lost {last['lost'].sum():,}."
    )
    caption = (
        "Protein terms after propagation, from each release to the next. "
        "Every change has exactly one cause."
    )
    changed = churn[churn["gained"] + churn["lost"] > 0]
    parts = [
        Chart("churn", caption, charts.churn_chart(churn)),
        Table("Changes by release and cause", changed, folded=True),
    ]
    return Section("Churn", text, parts)


def trainable_section(warehouse: Warehouse, pin: Pin, days: pd.Series, min_groups: int) -> Section:
    counts = warehouse.term_counts(**asdict(pin))
    enough = counts[counts["groups"] >= min_groups]
    by_aspect = pd.crosstab(enough["date"], enough["aspect"])
    by_aspect = by_aspect.reindex(index=days, columns=list(charts.ASPECTS), fill_value=0)
    margin = max(min_groups // 5, 1)
    short = warehouse.trainable(min_groups=min_groups, just_short=margin, **asdict(pin))
    reached = warehouse.trainable(min_groups=min_groups, **asdict(pin))
    text = (
        f"A term can be trained once {min_groups:,} groups have it. In the latest release "
        f"{by_aspect.iloc[-1].sum():,} terms can."
    )
    if len(short):
        text += f" Another {len(short):,} are at most {margin:,} groups short."
    if enough.empty and pin.vote.lower() == "members":
        text += " Where few members are annotated, --vote annotated lets those few decide."
    caption = f"Terms that at least {min_groups:,} groups have, by release and aspect."
    parts: list[Chart | Table] = []
    if len(enough):
        parts.append(Chart("trainable", caption, charts.trainable_chart(by_aspect)))
    for name, terms in (("Terms just short", short), ("When each term became trainable", reached)):
        if len(terms):
            parts.append(Table(name, terms, folded=True))
    return Section("Trainable terms", text, parts)


def run_sections(session: Session) -> Iterator[Section]:
    runs = session.frame("report/runs")
    if runs.empty:
        return
    scored: list[Chart | Table] = [Table("Runs", runs)]
    predicted: list[Chart | Table] = []
    for run in runs["run"][:MOST_RUNS_IN_DETAIL]:
        if len(scores := session.frame("report/term_scores", run=run)):
            figure = charts.run_chart(scores, session.frame("report/curves", run=run))
            caption = f"Run {run}, scored on held-out groups. Each curve's AUPRC is in brackets."
            scored.append(Chart(f"run-{run}", caption, figure))
            scored.append(Table(f"Each term's score in run {run}", scores, folded=True))
        if len(best := session.frame("report/predictions", run=run)):
            predicted.append(Table(f"Predictions of run {run}", best, folded=bool(predicted)))
    text = (
        "AUPRC is the area under the precision-recall curve, from 0 to 1. "
        "Guessing scores a term's prevalence: the share of groups that have it."
    )
    if len(runs) > MOST_RUNS_IN_DETAIL:
        text += f" The latest {MOST_RUNS_IN_DETAIL} runs are drawn."
    yield Section("Runs", text, scored)
    if predicted:
        text = (
            "The best-scoring terms that a group does not have yet. "
            "Precision estimates the share of such predictions that are right."
        )
        yield Section("Predictions", text, predicted)


def query_section(session: Session, query: NamedQuery) -> Section:
    """A user's query as a table, under a chart if its opening comment asks for one."""
    try:
        with user_errors():
            result = session.db.sql(session.checked(query.text), params=query.bound() or None)
            # A sum of integers arrives as floats.
            frame = result.limit(MOST_ROWS + 1).df().convert_dtypes()
    except QueryError as error:
        raise QueryError(f"section {query.name}: {error}") from None
    table = Table(query.title, frame[:MOST_ROWS])
    if len(frame) > MOST_ROWS:
        table = replace(table, caption=f"{query.title}, cut at {MOST_ROWS:,} rows")
    drawn = table.frame.dropna(subset=frame.columns[:1])
    if not query.chart or drawn.empty:
        return Section(query.title, query.description, [table])
    kind = choice(f"chart in section {query.name}:", query.chart, ("line", "bar"))
    numeric = [kind.kind in "iuf" for kind in frame.dtypes]
    if not any(numeric[1:]) or (not numeric[1] and frame.iloc[:, 1].nunique() > MOST_SERIES):
        raise QueryError(
            f"section {query.name}: a chart needs the x axis first, then columns of numbers, or "
            f"a column that names at most {MOST_SERIES} series and then the numbers."
        )
    chart = Chart(query.name, "", charts.query_chart(drawn, kind))
    return Section(query.title, query.description, [chart, replace(table, folded=True)])
