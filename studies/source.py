"""A digest of the code that computes a result, for caches and for a cluster's workers."""

import hashlib
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parent.parent


@cache
def source_digest(*patterns: str) -> str:
    """Of the files that match patterns such as `models/*.py`, whatever their line ends."""
    files = sorted(file for pattern in patterns for file in ROOT.glob(pattern))
    return hashlib.sha256("".join(file.read_text("utf-8") for file in files).encode()).hexdigest()
