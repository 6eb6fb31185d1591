"""The catalogue of URLs and known releases, with a user's changes laid over it."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...common.errors import InputError, suggest

CHECKSUM = re.compile(r"md5:[0-9a-f]{32}|sha256:[0-9a-f]{64}", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    """One publisher. catalogue.toml explains the fields."""

    url: str = ""
    listing: str = ""
    pattern: str = "()"
    current: str = ""
    known: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    pairs: list[str] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Retries:
    attempts: int
    first_wait: float
    timeout: float


@dataclass(frozen=True)
class Catalogue:
    sources: dict[str, Source]
    http: Retries
    checksums: dict[str, str]


def read_catalogue(changes: str | Path | None = None) -> Catalogue:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    if changes is not None:
        try:
            _apply(tomllib.loads(Path(changes).read_text("utf-8-sig")), tables)
        except (OSError, ValueError, re.error) as error:
            raise InputError(f"{changes} cannot be used as a catalogue: {error}") from error
    http, checksums = Retries(**tables.pop("http")), tables.pop("checksums")
    return Catalogue({name: Source(**table) for name, table in tables.items()}, http, checksums)


def _apply(changes: dict[str, Any], tables: dict[str, Any]) -> None:
    for name, table in changes.items():
        if name not in tables or not isinstance(table, dict):
            raise ValueError(f"{name!r} is not one of its tables. {suggest(name, tables)}")
        for key, value in table.items():
            if name != "checksums":
                _check(name, key, value, tables[name])
            elif not CHECKSUM.fullmatch(str(value)):
                raise ValueError(f"the checksum of {key} must read md5:… or sha256:….")
        if "url" in table:
            tables[name].pop("listing", None)  # the old host's listing says nothing of the new one
        tables[name] |= table


def _check(name: str, key: str, value: Any, table: dict[str, Any]) -> None:
    examples = table | {"listing": ""} if "url" in table else table
    if key not in examples:
        raise ValueError(f"[{name}] has no key {key!r}. {suggest(key, examples)}")
    if isinstance(examples[key], str):
        fits, kind = isinstance(value, str), "a string"
    elif isinstance(examples[key], list):
        fits = isinstance(value, list) and all(isinstance(each, str) for each in value)
        kind = "a list of strings"
    else:
        fits, kind = isinstance(value, int | float) and value > 0, "a number above 0"
    if not fits:
        raise ValueError(f"{key} in [{name}] must be {kind}.")
    if key == "pattern" and re.compile(str(value)).groups != 1:
        raise ValueError(f"pattern in [{name}] needs one pair of brackets, for the number or date.")
