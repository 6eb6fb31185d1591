"""Limits on a command's threads and memory."""

import os
import re
from collections.abc import Iterator

from .errors import InputError

LEAST_MEMORY = 200 * 10**6


def parse_size(text: str) -> int:
    """The bytes in a size such as `4GB` or `500 MiB`."""
    size = re.fullmatch(r"(\d+\.?\d*) *([KMGTP])(I?)B?", text.strip().upper())
    if not size:
        raise InputError(f"memory {text!r} is not a size. Write it like 4GB or 500MB.")
    return int(float(size[1]) * (1024 if size[3] else 1000) ** (1 + "KMGTP".index(size[2])))


def cpu_limits() -> Iterator[int]:
    """The CPUs that the process's affinity allows, and those of any SLURM job."""
    yield len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if (slurm := os.environ.get("SLURM_CPUS_PER_TASK", "")).isdecimal():
        yield max(int(slurm), 1)
