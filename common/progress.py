"""Progress on standard error: a live bar on a terminal, an occasional log line elsewhere."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache

lazy from rich.console import Console
lazy from rich.progress import Progress, TextColumn

log = logging.getLogger("phylovault")

SECONDS_BETWEEN_LINES = 15

Advance = Callable[[float], None]


@contextmanager
def progress(task: str, total: float | None) -> Iterator[Advance]:
    """Show a task while it runs. Call what this yields with each amount of work done."""
    show = _bar if sys.stderr.isatty() and log.isEnabledFor(logging.INFO) else _lines
    with show(task, total) as advance:
        yield advance


@contextmanager
def _lines(task: str, total: float | None) -> Iterator[Advance]:
    log.info("%s", task)
    started = shown = time.monotonic()
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal done, shown
        done += amount
        now = time.monotonic()
        if total and done and now - shown >= SECONDS_BETWEEN_LINES:
            shown = now
            left = timedelta(seconds=round((now - started) * max(total - done, 0) / done))
            log.info("%s: %.0f%%, about %s left", task, 100 * done / total, left)

    yield advance


@contextmanager
def _bar(task: str, total: float | None) -> Iterator[Advance]:
    display = _display()
    bar = display.add_task(task, total=total)
    display.start()
    try:
        yield lambda amount: display.advance(bar, amount)
    finally:
        display.remove_task(bar)
        if not display.tasks:
            display.stop()


@cache
def _display() -> Progress:
    """One display for all tasks, since a download and a load may run at once."""
    return Progress(
        TextColumn("{task.description}", markup=False),
        *Progress.get_default_columns()[1:],
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
