"""The decorators of all numba code. Fast-math stays off, so that every CPU rounds alike."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any
from zlib import crc32

import numba

Kernel = Callable[..., Any]


def kernel(function: Kernel) -> Kernel:
    """Compile a function that Python calls. It releases the interpreter's lock."""
    return _cached(function)


def in_place_kernel(function: Kernel) -> Kernel:
    """A kernel that allocates nothing, and so is spared the counting of references to arrays."""
    return _cached(function, _nrt=False)


def step(function: Kernel) -> Kernel:
    """Compile a part of a kernel, which Python never calls. It cannot allocate."""
    options: Any = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(error_model="numpy", forceinline=True, **options)(function)


def _cached(function: Kernel, **options: Any) -> Kernel:
    # numba notices a change in a kernel's own file only, so its name stands for the other files.
    function.__qualname__ += f"_{_fingerprint(function.__module__):08x}"
    compiled: Any = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    compiled = compiled(function)
    with suppress(RuntimeError):  # Neither the install nor the user's cache folder can be written.
        compiled.enable_caching()
    return compiled


@cache
def _fingerprint(name: str) -> int:
    """A checksum of a module, and of those of ours from which it takes compiled code."""
    module = sys.modules[name]
    used = {
        value.__name__ if isinstance(value, ModuleType) else value.__module__
        for value in vars(module).values()
        if isinstance(value, ModuleType) or type(value).__module__.startswith("numba.")
    }
    ours = sorted(other for other in {*used, __name__} - {name} if other.startswith("phylovault."))
    return crc32(
        Path(module.__file__ or "").read_bytes() + str([*map(_fingerprint, ours)]).encode()
    )
