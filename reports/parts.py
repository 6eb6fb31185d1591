"""What a report is made of."""

import json
from dataclasses import dataclass, field
from datetime import date, datetime
from numbers import Integral, Real
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

_ACRONYMS = {"auprc": "AUPRC", "iea": "IEA", "go": "GO"}


@dataclass(frozen=True)
class Chart:
    name: str  # of its file, when it is saved
    caption: str
    figure: Figure


@dataclass(frozen=True)
class Table:
    caption: str
    frame: pd.DataFrame
    folded: bool = False

    def columns(self) -> list[tuple[str, bool]]:
        """Each column's heading, and whether it holds numbers."""
        return [
            (heading(str(name)), kind.kind in "iuf") for name, kind in self.frame.dtypes.items()
        ]

    def rows(self) -> list[list[str]]:
        grouped = [not _is_id(str(name)) for name in self.frame.columns]
        rows = self.frame.itertuples(index=False, name=None)
        return [list(map(_cell, row, grouped)) for row in rows]


@dataclass(frozen=True)
class Section:
    title: str
    text: str
    parts: list[Chart | Table] = field(default_factory=list)


def heading(column: str) -> str:
    words = " ".join(_ACRONYMS.get(word, word) for word in column.split("_"))
    return words[:1].upper() + words[1:]


def _is_id(column: str) -> bool:
    """Such numbers take no thousands separator."""
    return column.lower().rpartition("_")[2] in ("year", "taxon", "id", "no", "seed")


def _cell(value: Any, grouped: bool) -> str:
    if not pd.api.types.is_scalar(value):
        return json.dumps(value.tolist() if hasattr(value, "tolist") else value, default=str)
    if pd.isna(value):
        return ""
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    if isinstance(value, datetime | date):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, Integral):
        return f"{value:,}" if grouped else str(value)
    if isinstance(value, Real):
        return f"{value:.2g}" if 0 < abs(float(value)) < 0.001 else f"{value:,.3f}"
    return str(value)
