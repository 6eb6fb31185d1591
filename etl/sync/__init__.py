"""Find each year's releases at the publishers or a mirror, download them and load them."""

from .release import SyncReport
from .run import sync

__all__ = ["SyncReport", "sync"]
