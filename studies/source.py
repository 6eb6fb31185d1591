"""A digest of the code that computes a result, for caches and for a cluster's workers."""

import hashlib
from functools import cache
from pathlib import Path

from .. import models


@cache
def source_digest(*paths: Path) -> str:
    """Of some source files; by default, of all the models'."""
    files = paths or Path(models.__file__).parent.rglob("*.py")
    return hashlib.sha256(
        "".join(path.read_text("utf-8") for path in sorted(files)).encode()
    ).hexdigest()
