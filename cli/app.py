"""The tree of commands, and the one place where errors become messages."""

import logging
import os
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

from ..common import __version__
from ..common.errors import PhylovaultError
from . import (
    demo,
    enrich,
    export,
    history,
    library,
    links,
    load,
    load_groups,
    model,
    query,
    releases,
    report,
    snapshot,
    study,
    sync,
)
from .options import Db, with_shared_options
from .process import take_charge

# Plain help text keeps rich, and its import time, out of every start.
_SETTINGS: dict[str, Any] = {
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
    "context_settings": {"help_option_names": ["-h", "--help"]},
}

app = typer.Typer(no_args_is_help=True, add_completion=False, **_SETTINGS)


def _add(parent: typer.Typer, *commands: Callable[..., None]) -> None:
    for command in commands:
        name = command.__name__.rstrip("_").replace("_", "-")
        parent.command(name)(with_shared_options(command))


def _group(name: str, alone: str | Callable[..., None], *commands: Callable[..., None]) -> None:
    """`alone` is what the group does without a subcommand: show this help, or run this."""
    if isinstance(alone, str):
        group = typer.Typer(help=alone, no_args_is_help=True, **_SETTINGS)
    else:
        callback = with_shared_options(alone)
        group = typer.Typer(callback=callback, invoke_without_command=True, **_SETTINGS)
    _add(group, *commands)
    app.add_typer(group, name=name)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"phylovault {__version__}")
        raise typer.Exit


@app.callback()
def _start(
    db: Db = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Query the history of GO annotations and orthologous groups, and predict gene function.

    Example: phylovault demo
    """
    if db:
        os.environ["PHYLOVAULT_DB"] = str(db)
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Notices())
    log = logging.getLogger("phylovault")
    log.handlers = [handler]
    log.setLevel(logging.WARNING if quiet else logging.INFO)


class _Notices(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return ("notice: " if record.levelno >= logging.WARNING else "") + record.getMessage()


_add(app, demo.demo, sync.sync, sync.organisms, query.sql, query.schema, query.check)
_add(app, *history.COMMANDS, report.report)
_add(app, links.links, enrich.enrich)
_add(app, model.train, model.predict, model.explain, model.evaluate)
_group("export", export.HELP, *export.COMMANDS)
_group("library", library.library, *library.COMMANDS)
_group("load", load.HELP, *load.COMMANDS, *load_groups.COMMANDS)
_group("releases", releases.releases, releases.drop, releases.move)
_group("runs", model.runs, model.drop)
_group("snapshot", snapshot.HELP, *snapshot.COMMANDS)
_group("study", study.HELP, *study.COMMANDS)


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        take_charge()
    try:
        app(arguments, prog_name="phylovault")
    except PhylovaultError as error:
        sys.exit(f"error: {error}")
    except MemoryError:
        sys.exit("error: out of memory. Lower --memory or --threads, or choose less data.")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"error: {place}{error.strerror or error}.")
