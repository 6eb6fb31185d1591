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
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys

Kernel = Callable[..., Any]


def kernel(function: Kernel) -> Kernel:
    """Compile a function that Python calls. It releases the interpreter's lock."""
    return _cached(function, FunctionCache)


def in_place_kernel(function: Kernel) -> Kernel:
    """A kernel that allocates nothing, and so is spared the counting of references to arrays."""
    return _cached(function, _QuickCache, _nrt=False)


def step(function: Kernel) -> Kernel:
    """Compile a part of a kernel, which Python never calls. It cannot allocate."""
    options: Any = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(error_model="numpy", forceinline=True, **options)(function)


class _QuickCache(FunctionCache):
    """numba prepares its whole compiler, and imports SciPy, before it looks in its cache."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context) or target_context.refresh()


def _cached(function: Kernel, cache: type[FunctionCache], **options: Any) -> Kernel:
    # numba notices a change in a kernel's own file only, so its name stands for the other files.
    function.__qualname__ += f"_{_fingerprint(function.__module__):08x}"
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled: Any = numba.njit(**options)(function)
    with suppress(RuntimeError):  # Neither the install nor the user's cache folder can be written.
        compiled._cache = cache(function)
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
