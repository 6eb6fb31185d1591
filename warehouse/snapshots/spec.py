"""The options and queries that define a snapshot."""

import tomllib
from dataclasses import dataclass, fields
from datetime import date
from pathlib import Path
from typing import Any

from ...common.errors import InputError, suggest
from ..storage.session import Pin

FEWEST_GROUPS = 5  # With fewer, no model can be scored on a term.
MOST_TOML_BYTES = 2**22
_TEXTS = ("evidence", "vote", "profile", "genomes", "groups", "terms", "labels", "select")


@dataclass(frozen=True)
class SnapshotSpec(Pin):
    """`genomes`, `groups` and `terms` are queries for ids; `labels` one for group_id and term.

    `select` is `random` or `diverse`: how to keep `n_genomes` of the genomes.
    """

    min_groups: int = 50
    clade: int | str | None = None
    genomes: str | None = None
    groups: str | None = None
    terms: str | None = None
    labels: str | None = None
    select: str | None = None
    n_genomes: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        for name, least in (("min_groups", 1), ("n_genomes", 1), ("seed", 0)):
            value = getattr(self, name)
            if value is not None and (type(value) is not int or value < least):
                raise InputError(f"{name} must be a whole number from {least}, not {value!r}.")
        for name in _TEXTS:
            value = getattr(self, name)
            if value is not None and not (isinstance(value, str) and value.strip()):
                raise InputError(f"{name} must be some text in quotes, not {value!r}.")
        lines = self.line if isinstance(self.line, list | tuple) else [self.line or ""]
        if not all(isinstance(name, str) for name in lines):
            raise InputError(f"line must be a name or a list of names, not {self.line!r}.")
        if self.select and not self.n_genomes:
            raise InputError("--select needs --n-genomes, the number of genomes to keep.")

    def as_json(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {
            name: str(value) if isinstance(value, date) else value
            for name, value in values.items()
            if value is not None
        }


def read_options(path: Path | str) -> dict[str, Any]:
    """Keys are the options' names, at the top or under `[snapshot]`. None names a file."""
    with Path(path).open("rb") as file:
        data = file.read(MOST_TOML_BYTES + 1)
    if len(data) > MOST_TOML_BYTES:
        raise InputError(f"{path} is larger than the limit of 4 MiB for a snapshot file.")
    try:
        document = tomllib.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid UTF-8 TOML: {error}.") from None
    if isinstance(document.get("snapshot"), dict):
        document |= document.pop("snapshot")
    known = [field.name for field in fields(SnapshotSpec)]
    options = {key.lower().replace("-", "_"): value for key, value in document.items()}
    for key in options.keys() - known:
        raise InputError(f"{path} has the unknown key {key!r}. {suggest(key, known)}")
    return options
