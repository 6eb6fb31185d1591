"""Snapshots: training data that queries define, frozen with its provenance."""

from .building import build_snapshot
from .snapshot import Snapshot
from .spec import SnapshotSpec
from .storage import drop_snapshot, read_snapshot, store_snapshot

__all__ = [
    "Snapshot",
    "SnapshotSpec",
    "build_snapshot",
    "drop_snapshot",
    "read_snapshot",
    "store_snapshot",
]
