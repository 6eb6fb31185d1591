"""Tables as the page holds them.

A column is its distinct values in order, and each row's place among them. So cells are worded here
and nowhere else, and the browser sorts small integers.
"""

import base64
import gzip
import json
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import pandas as pd

_WORDS = {"auprc": "AUPRC", "iea": "IEA", "go": "GO"}
_DECIMALS = {"precision": 2, "similarity": 2, "bits": 1, "fold": 1}


@dataclass(eq=False)
class Data:
    """Rows that tables and charts show, the most wanted first."""

    name: str
    frame: pd.DataFrame
    rest: str = ""  # The command that gives all rows.
    total: int | None = 0  # Rows before any cut, if more than the frame's; None if not counted.

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def is_cut(self) -> bool:
        return self.total is None or self.total > len(self)

    def cut(self, rows: int) -> None:
        """Keep the first rows, and remember how many there were."""
        if rows < len(self):
            self.total = None if self.total is None else max(self.total, len(self))
            self.frame = self.frame[:rows]
            self.__dict__.pop("packed", None)

    @cached_property
    def packed(self) -> str:
        """The columns as JSON, compressed, in base 64."""
        columns = [
            json.dumps([str(name), _column(str(name), values)], separators=(",", ":"))
            for name, values in self.frame.items()
        ]
        text = f"[{','.join(columns)}]"
        return base64.b64encode(gzip.compress(text.encode(), 4, mtime=0)).decode()

    def is_numeric(self, column: str) -> bool:
        return self.frame[column].dtype.kind in "iuf"

    def distinct(self, column: str) -> list[str]:
        return _column(column, self.frame[column])["text"]

    def first_rows(self, count: int) -> list[dict[str, str]]:
        """For readers whose viewer runs no script."""
        rows = self.frame[:count].to_dict("records")
        return [{str(name): _cell(str(name), row[name]) for name in row} for row in rows]


def heading(column: str) -> str:
    words = " ".join(_WORDS.get(word, word) for word in column.split("_"))
    return words[:1].upper() + words[1:]


def _column(name: str, values: pd.Series) -> dict[str, Any]:
    """`text` is shown and `exact` downloaded. A missing value has the place -1."""
    if values.dtype == object and pd.api.types.infer_dtype(values) != "string":
        values = values.map(lambda value: _cell(name, value) or None)
    places, distinct = pd.factorize(values, sort=values.dtype.kind != "O")
    if values.dtype.kind != "O":
        column = {"text": [_cell(name, value) for value in distinct], "places": places.tolist()}
        if values.dtype.kind in "iuf":
            column["exact"] = list(map(str, distinct.to_numpy()))
        return column
    text = pd.Series(distinct, dtype="str")
    # Numbers in text are padded, so that COG9 comes before COG10.
    padded = text.str.lower().str.replace(r"(\d+)", r"000000000\1", regex=True)
    order = padded.str.replace(r"0*(\d{10,})", r"\1", regex=True).argsort().to_numpy()
    places[places >= 0] = order.argsort()[places[places >= 0]]
    return {"text": text.take(order).tolist(), "places": places.tolist()}


def _cell(column: str, value: Any) -> str:
    if isinstance(value, dict | list | tuple):
        return json.dumps(value, default=str)
    if getattr(value, "ndim", 0):
        return _cell(column, value.tolist())
    if pd.isna(value):
        return ""
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    if isinstance(value, datetime | date):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, Integral):
        is_id = column.lower().rpartition("_")[2] in ("year", "taxon", "id", "no", "seed")
        return str(value) if is_id else f"{value:,}"
    if isinstance(value, Real):
        is_tiny = 0 < abs(float(value)) < 0.001 and column not in _DECIMALS
        return f"{value:.2g}" if is_tiny else f"{value:,.{_DECIMALS.get(column, 3)}f}"
    return str(value)
