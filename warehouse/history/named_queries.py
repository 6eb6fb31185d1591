"""Named queries with parameters: the packaged ones, and users' files in the same form.

A query's opening comment describes it. A line of it such as `-- $least = 10: meaning` declares a
parameter, with its default if it has one, and `-- chart: line` asks a report to draw the result.
`-- look up: group` turns what a user gives for `$group` into its id, or fails; likewise `protein`,
`term`, `taxon` and `run`.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

lazy import pandas as pd

from ...common.dates import When
from ...common.errors import InputError, suggest
from ...queries import read_query, sql_names, sql_text
from ..storage.connection import Relation
from ..storage.file import WarehouseFile
from ..storage.session import Pin, Session, user_errors
from .lookup import find_group, find_protein, go_id, group_names, label_term

_PARAMETER = re.compile(r"\$(\w+)\s*(?:=\s*(.*?))?\s*(?::(?:\s+(.*))?)?")
_SETTING = re.compile(r"(title|chart|look up)\s*:\s*(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class NamedQuery:
    name: str
    text: str
    title: str
    description: str
    chart: str | None
    defaults: dict[str, str | None]  # None where the parameter must be given
    looked_up: list[str]

    def bound(self, params: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """The value of every parameter."""
        given = {
            name.lstrip("$").replace("-", "_"): value for name, value in (params or {}).items()
        }
        for name in given.keys() - self.defaults.keys():
            if not re.search(rf"\${re.escape(name)}\b", self.text):
                hint = suggest(name, self.defaults) if self.defaults else "It takes none."
                raise InputError(f"{self.name} has no parameter {name!r}. {hint}")
        values = self.defaults | given
        if missing := [name for name, value in values.items() if value is None]:
            raise InputError(f"{self.name} needs a value for ${missing[0]}: -p {missing[0]}=VALUE.")
        return values

    def answer(self, session: Session, params: Mapping[str, Any] | None = None) -> Relation:
        """Run the query, with names turned into ids where it asks for that."""
        values = {
            name: _LOOKUPS[name](session, str(value)) if name in self.looked_up else value
            for name, value in self.bound(params).items()
        }
        with user_errors():
            return session.db.sql(session.checked(self.text), params=values or None).materialize()


def _group_id(session: Session, text: str) -> str:
    group_no = find_group(session, text)
    return group_names(session, [group_no])[group_no][0]


def _protein_id(session: Session, text: str) -> str:
    """A member's accession need not have annotations."""
    if session.rows("lookup/groups_by_accession", texts=[text]):
        return text.upper()
    return session.rows("lookup/protein_organisms", keys=[find_protein(session, text)])[0][1]


def _run_pattern(session: Session, text: str) -> str:
    runs = dict(session.rows("lookup/runs", pattern=text))
    if text != "%" and not any(runs.values()):
        raise InputError(f"no run is named {text!r}. {suggest(text, runs)}")
    return text


_LOOKUPS: dict[str, Callable[[Session, str], object]] = {
    "group": _group_id,
    "protein": _protein_id,
    "term": lambda session, text: go_id(label_term(session, text)),
    "taxon": Session.taxon,
    "run": _run_pattern,
}


def named_query(name: str | Path) -> NamedQuery:
    """A packaged query by its name, or a user's by the path of its file."""
    known = [each.removeprefix("library/") for each in sql_names("library")]
    if (packaged := str(name).lower().replace("-", "_")) in known:
        return _parse(packaged, sql_text(f"library/{packaged}"))
    path = Path(name).expanduser()
    if not path.is_file():
        if path.suffix.lower() == ".sql":
            raise InputError(f"{path} does not exist. Check the path.")
        raise InputError(f"the library has no query {str(name)!r}. {suggest(str(name), known)}")
    return _parse(path.stem, read_query(path))


def _parse(name: str, text: str) -> NamedQuery:
    lines = map(str.strip, text.strip().splitlines())
    comments = [line.lstrip("- ") for line in takewhile(lambda line: line.startswith("--"), lines)]
    defaults, settings, prose = {}, {}, []
    for comment in comments:
        if parameter := _PARAMETER.fullmatch(comment):
            defaults[parameter[1]] = parameter[2] and parameter[2].strip("'")
        elif setting := _SETTING.fullmatch(comment):
            settings[setting[1].lower()] = setting[2]
        else:
            prose.append(comment)
    title = settings.get("title", name[:1].upper() + re.sub("[_-]", " ", name[1:]))
    looked_up = re.findall(r"\w+", settings.get("look up", ""))
    for kind in set(looked_up) - _LOOKUPS.keys():
        raise InputError(f"{name} cannot look up {kind!r}. {suggest(kind, _LOOKUPS)}")
    chart = settings.get("chart")
    return NamedQuery(name, text, title, " ".join(prose), chart, defaults, looked_up)


def library() -> pd.DataFrame:
    """One row per packaged query."""
    rows = []
    for name in sql_names("library"):
        query = named_query(name.removeprefix("library/"))
        params = [
            key if value is None else f"{key}={value}" for key, value in query.defaults.items()
        ]
        rows.append(
            (query.name, " ".join(params), query.description.partition(". ")[0].rstrip("."))
        )
    return pd.DataFrame(rows, columns=["query", "parameters", "description"])


def run_query(
    warehouse: WarehouseFile,
    name: str | Path,
    params: Mapping[str, Any] | None = None,
    *,
    as_of: When | None = None,
    go_as_of: When | None = None,
    groups_as_of: When | None = None,
    evidence: str = Pin.evidence,
    vote: str = Pin.vote,
    profile: str | None = None,
    line: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """Run a named query. The keywords are those of the `Warehouse`'s questions.

    Args:
        name: A packaged query's name, or the path of a `.sql` file.
        params: Values for its parameters. The others take their defaults.
    """
    query = named_query(name)
    pin = Pin(as_of, go_as_of, groups_as_of, evidence, vote, profile, line)
    with warehouse.read(pin) as session:
        return query.answer(session, params).df()
