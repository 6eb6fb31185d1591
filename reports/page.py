"""What the parts of a report are made from, and what they add to it."""

import re
import shlex
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ..queries.labelling import EVIDENCE_SETS, VOTE_RULES
from ..studies.style import label_simulated
from ..warehouse import Pin, Warehouse
from ..warehouse.storage.connection import memory_of
from ..warehouse.storage.sources import ANNOTATIONS, LABEL_SOURCES
from .charts import ASPECTS
from .tables import Data

MOST_GROUPS = 50_000
MOST_ROWS = 100_000
MOST_RUNS = 4
MOST_LINES = 6
FULL_MEMORY = 2 * 10**9
_OF_FORM = ("version", "date", "row dates", "late rows")  # Kinds of notice.


@dataclass(frozen=True)
class Chart:
    name: str  # Of its files.
    figure: Figure
    data: Data


@dataclass(frozen=True)
class Section:
    """`parts/TEMPLATE.html` words the `values`. A `label` puts the section in the top bar."""

    template: str
    id: str
    title: str
    label: str | None
    values: dict[str, Any]


@dataclass(frozen=True)
class Line:
    """One series of annotation releases."""

    name: str
    days: list[pd.Timestamp]
    suffix: str  # Keeps its charts and tables apart from other lines'. Empty if it is alone.


@dataclass
class Page:
    warehouse: Warehouse
    pin: Pin
    min_groups: int
    data: list[Data] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)

    def add_data(
        self, frame: pd.DataFrame, rest: str = "", *, most: int = MOST_ROWS, total: int | None = 0
    ) -> Data:
        """Embed the first rows. `rest` is the command for all, and `total` their number."""
        data = Data(str(len(self.data)), frame, rest and f"phylovault {rest}", total)
        data.cut(most)
        self.data.append(data)
        return data

    def add_start(self, frame: pd.DataFrame, rest: str, most: int, whole: bool = True) -> Data:
        """Embed the result of a query that stopped after `most + 1` rows, and so counted none."""
        return self.add_data(
            frame, rest, most=most, total=0 if whole and len(frame) <= most else None
        )

    def add_chart(self, name: str, figure: Figure, numbers: pd.DataFrame) -> Chart:
        name = _slug(name)
        if any(chart.name == name for chart in self.charts):
            name += f"-{len(self.charts)}"
        if self.simulated:
            label_simulated(figure)
        self.charts.append(Chart(name, figure, self.add_data(numbers)))
        return self.charts[-1]

    def room(self, rows: int) -> int:
        """A limit on rows, lowered in proportion where the memory is less than they need."""
        return int(rows * min(self._memory / FULL_MEMORY, 1))

    @cached_property
    def _memory(self) -> int:
        with self.warehouse.read() as session:
            return memory_of(session.db)

    def frame(self, statement: str, pin: Pin | None = None, /, **params: Any) -> pd.DataFrame:
        """The result of a statement of queries/report.sql."""
        with self.warehouse.read(pin or self.pin) as session:
            return session.frame(f"report/{statement}", **params).replace({"aspect": ASPECTS})

    def options(self, **changed: Any) -> dict[str, Any]:
        return asdict(replace(self.pin, **changed))

    def flags(self, **changed: Any) -> str:
        """The report's options as a command takes them."""
        usual = asdict(Pin())
        return "".join(
            f" --{name.replace('_', '-')} {shlex.quote(str(each))}"
            for name, value in self.options(**changed).items()
            if value and value != usual[name]
            for each in (value if isinstance(value, list | tuple) else [value])
        )

    @cached_property
    def simulated(self) -> bool:
        return bool(self.frame("simulated").iloc[0, 0])

    @cached_property
    def releases(self) -> pd.DataFrame:
        return self.frame("releases")

    @cached_property
    def caveats(self) -> pd.DataFrame:
        """The notices that bear on counts."""
        notices = self.frame("notices")
        return notices[notices["source"].isin(LABEL_SOURCES) & ~notices["kind"].isin(_OF_FORM)]

    def has(self, *sources: str) -> bool:
        return bool(self.releases["source"].isin(sources).any())

    @cached_property
    def all_lines(self) -> list[Line]:
        """The longest first."""
        days = self.releases[self.releases["source"] == ANNOTATIONS].groupby("line")["date"]
        lines = [
            Line(str(name), dates.tolist(), f"-{_slug(str(name))}" if days.ngroups > 1 else "")
            for name, dates in days
        ]
        return sorted(lines, key=lambda line: -len(line.days))

    @property
    def lines(self) -> list[Line]:
        return self.all_lines[:MOST_LINES]

    @cached_property
    def evidence(self) -> str:
        """In words."""
        with self.warehouse.read(self.pin) as session:
            named = EVIDENCE_SETS.get(session.get("evidence"))
        return "annotations " + (named.description if named else f"where {self.pin.evidence}")

    @property
    def vote(self) -> str:
        """In words."""
        return f"it is on {VOTE_RULES[self.pin.vote.lower()].description}"

    @cached_property
    def runs(self) -> pd.DataFrame:
        """The newest first."""
        return self.frame("runs")

    @cached_property
    def groups(self) -> pd.DataFrame:
        """The groups that get a view of their own, the most wanted first."""
        return self.frame("groups", most=self.room(MOST_GROUPS))

    @property
    def has_all_groups(self) -> bool:
        return bool((self.groups["total"] == len(self.groups)).all())

    def with_descriptions(self, frame: pd.DataFrame, ids: str) -> pd.DataFrame:
        """Add the descriptions of the groups in the column `ids`."""
        return frame.assign(
            description=frame[ids].map(self.groups.set_index("group_id")["description"])
        )

    def with_term_notes(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Mark the names of terms that GO has retired since a run was trained."""
        notes = self.frame("retired_terms", terms=frame["term"].unique().tolist())
        note = frame["term"].map(notes.set_index("term")["note"]).astype("str")
        return frame.assign(term_name=frame["term_name"] + (" (" + note + ")").fillna(""))


def _slug(name: str) -> str:
    return re.sub(r"[^\w.-]+", "-", name).lower()
