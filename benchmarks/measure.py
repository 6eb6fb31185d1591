"""Time and peak memory of a command or a call, each in a process of its own.

A child inherits its parent's peak, so this process imports nothing large.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

PHYLOVAULT = Path(sys.executable).with_name("phylovault")
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int = 0
    result: Any = None


def command(*arguments: object) -> Cost:
    """From the start of the process to its end."""
    with tempfile.TemporaryFile() as messages:
        started = time.perf_counter()
        child = subprocess.Popen([*map(str, arguments)], stdout=subprocess.DEVNULL, stderr=messages)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        if child.returncode:
            messages.seek(0)
            raise RuntimeError(f"{arguments} failed:\n{messages.read().decode()}")
    return Cost(seconds, usage.ru_maxrss * _RSS_UNIT)


def cli(db: Path, *arguments: object) -> Cost:
    return command(PHYLOVAULT, "--db", db, *arguments)


def call(function: str, *arguments: Any, **options: Any) -> Cost:
    """The call alone, without imports of its module. `function` is `module.name` in this folder."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_timed, function, arguments, options).result()


def script(function: str, *paths: Path) -> Cost:
    """A call with its process's start and imports, as a command has them."""
    module = function.split(".")[0]
    return command(
        sys.executable, "-c", f"from benchmarks import {module}; {function}(*{[*map(str, paths)]})"
    )


def _timed(function: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> Cost:
    module, name = function.split(".")
    return timed(getattr(import_module(f"benchmarks.{module}"), name), *arguments, **options)


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> Cost:
    """A call in this process."""
    started = time.perf_counter()
    result = work(*arguments, **options)
    seconds = time.perf_counter() - started
    return Cost(seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _RSS_UNIT, result)


def median(measure: Callable[[], Cost], times: int = 3) -> Cost:
    return middle(measure() for _ in range(times))


def middle(costs: Iterable[Cost]) -> Cost:
    ranked = sorted(costs, key=lambda cost: cost.seconds)
    return ranked[len(ranked) // 2]


def heading(title: str) -> None:
    print(f"\n### {title}\n\n| Work | Ours | Peer | Ratio | Our peak | Peer's peak |")
    print("|---|--:|--:|--:|--:|--:|", flush=True)


def show(work: str, ours: Cost, peer: Cost | None = None) -> None:
    """One row of a Markdown table. The ratio is the peer's time over ours."""
    versus = [_time(peer.seconds), f"{peer.seconds / ours.seconds:.3g}×"] if peer else ["", ""]
    peaks = [
        gigabytes(each.peak_bytes) if each and each.peak_bytes else "" for each in (ours, peer)
    ]
    show_cells(work, _time(ours.seconds), *versus, *peaks)


def show_cells(*cells: str) -> None:
    print("| " + " | ".join([*cells, *[""] * (6 - len(cells))]) + " |", flush=True)


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.2f} GB"


def _time(seconds: float) -> str:
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
