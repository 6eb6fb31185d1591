"""The DuckDB file: schema, releases, time, transactions, frozen snapshots and stored runs."""

from ..queries.errors import PhylovaultError
from .session import Pin, Session
from .vault import Warehouse

__all__ = ["PhylovaultError", "Pin", "Session", "Warehouse"]
