"""Options that many commands share, declared once.

A command asks for a group of them by naming a parameter `warehouse`, `pin` or `output`, and gets
the object that the options describe.
"""

import inspect
import os
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Context, Option

from ..queries.labelling import DEFAULT_VOTE, EVIDENCE_SETS, VOTE_RULES
from .output import Format, Output
lazy from ..warehouse import Pin, Warehouse


def text_option(metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help, show_default=False)


def _choices(names: Iterable[str], default: str) -> str:
    return ", ".join(f"{name} (default)" if name == default else name for name in names)


Db = Annotated[
    Path | None,
    text_option("FILE", "The warehouse. Default: $PHYLOVAULT_DB, else ./phylovault.duckdb."),
]
AsOf = Annotated[str | None, text_option("DATE", "A date or a year. Default: the latest releases.")]
GoAsOf = Annotated[str | None, text_option("DATE", "Take the ontology from this date instead.")]
GroupsAsOf = Annotated[str | None, text_option("DATE", "Take the groups from this date instead.")]
Evidence = Annotated[
    str | None,
    text_option(
        "SET",
        f"{', '.join(EVIDENCE_SETS)}, or a SQL condition. Default: own, if loaded, or paper.",
    ),
]
Vote = Annotated[
    str | None, text_option("RULE", f"Who votes: {_choices(VOTE_RULES, DEFAULT_VOTE)}.")
]
Profile = Annotated[
    str | None, text_option("KIND", "members, orthologs or homologs. Default: the widest loaded.")
]


Lines = Annotated[
    list[str] | None,
    text_option("NAME", "Read only this line of releases; repeatable. Default: all."),
]
Line = Annotated[
    str | None,
    text_option("NAME", "The line of releases to load into. Default: the one it continues."),
]


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set, so that each default is written in the library alone."""
    return {name: value for name, value in options.items() if value is not None}


def defers_to_subcommand(context: Context, warehouse: "Warehouse") -> bool:
    """Whether a subcommand follows. It then inherits any --db that came before it."""
    if context.invoked_subcommand:
        os.environ["PHYLOVAULT_DB"] = str(warehouse.path)
    return bool(context.invoked_subcommand)


def _warehouse(
    db: Db = None,
    threads: Annotated[int | None, text_option("N", "Default: all that this job may use.")] = None,
    memory: Annotated[str | None, text_option("SIZE", "Such as 4GB. Beyond it, use disk.")] = None,
) -> "Warehouse":
    return Warehouse(db, threads=threads, memory=memory)


def _pin(
    as_of: AsOf = None,
    go_as_of: GoAsOf = None,
    groups_as_of: GroupsAsOf = None,
    evidence: Evidence = None,
    vote: Vote = None,
    profile: Profile = None,
    line: Lines = None,
) -> "Pin":
    labelling = given(evidence=evidence, vote=vote, profile=profile, line=line or None)
    return Pin(as_of, go_as_of, groups_as_of, **labelling)


def _output(
    format: Annotated[
        Format | None, Option(case_sensitive=False, help="Default: by --output's name, or table.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write here, not to stdout.")
    ] = None,
) -> Output:
    return Output(format, output)


_GROUPS: dict[str, Callable[..., Any]] = {"pin": _pin, "output": _output, "warehouse": _warehouse}


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    own = inspect.signature(command).parameters
    groups = {name: inspect.signature(_GROUPS[name]).parameters for name in _GROUPS if name in own}
    parameters = [each for name, each in own.items() if name not in groups]
    parameters += [each for group in groups.values() for each in group.values()]

    @wraps(command)
    def run(**values: Any) -> None:
        built = {
            name: _GROUPS[name](**{option: values.pop(option) for option in group})
            for name, group in groups.items()
        }
        command(**values, **built)

    keywords = [each.replace(kind=each.KEYWORD_ONLY) for each in parameters]
    run.__dict__["__signature__"] = inspect.Signature(keywords)
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
