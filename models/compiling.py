"""How kernels are compiled, and how they are spread over threads."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

import numba
from joblib import effective_n_jobs

SHARED_SOURCES = (
    "bits.py",
    "compiling.py",
    "forest/growing.py",
    "forest/simd.py",
    "forest/candidate_bits.py",
)

Kernel = Callable[..., Any]
Map = Callable[..., Iterator[Any]]


@cache
def _fingerprint() -> str:
    """numba notices a change in a kernel's own file only, so kernels are named for the rest."""
    sources = ((Path(__file__).parent / name).read_bytes() for name in SHARED_SOURCES)
    return f"{crc32(b''.join(sources)):08x}"


def kernel(function: Kernel) -> Kernel:
    """Compile a function that Python calls. It releases the interpreter's lock.

    Fast-math stays off, so that every CPU rounds alike and a seed gives one result anywhere.
    """
    function.__qualname__ += f"_{_fingerprint()}"
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    try:
        compiled.enable_caching()
    except RuntimeError:  # Neither the install nor the user's cache folder can be written.
        return compiled
    return compiled


def step(function: Kernel) -> Kernel:
    """Compile a part of a kernel. It cannot allocate, and so counts no references to arrays."""
    options: Any = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(error_model="numpy", forceinline=True, **options)(function)


def count_threads(n_jobs: int | None) -> int:
    return effective_n_jobs(n_jobs or 1)


@contextmanager
def threads(n_jobs: int | None) -> Iterator[Map]:
    """Yield an ordered `map` over threads. On Ctrl-C, tasks that have not begun are dropped."""
    workers = count_threads(n_jobs)
    if workers == 1:
        yield map
        return
    pool = ThreadPoolExecutor(workers)
    try:
        yield pool.map
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
