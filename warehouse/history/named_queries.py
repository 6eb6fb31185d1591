"""Named queries with parameters: the packaged ones, and users' files in the same form.

A query's opening comment describes it. A line of it such as `-- $least = 10: meaning` declares a
parameter, with its default if it has one, and `-- chart: line` asks a report to draw the result.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...common.dates import When
from ...common.errors import InputError, suggest
from ...queries import read_query, sql_names, sql_text
from ..storage.file import WarehouseFile
from ..storage.session import Pin

if TYPE_CHECKING:
    import pandas as pd

_PARAMETER = re.compile(r"\$(\w+)\s*(?:=\s*(.*?))?\s*(?::(?:\s+(.*))?)?")
_SETTING = re.compile(r"(title|chart)\s*:\s*(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class NamedQuery:
    name: str
    text: str
    title: str
    description: str
    chart: str | None
    defaults: dict[str, str | None]  # None where the parameter must be given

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
    return NamedQuery(name, text, title, " ".join(prose), settings.get("chart"), defaults)


def library() -> "pd.DataFrame":
    """One row per packaged query."""
    import pandas as pd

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
) -> "pd.DataFrame":
    """Run a named query. The keywords are those of the `Warehouse`'s questions.

    Args:
        name: A packaged query's name, or the path of a `.sql` file.
        params: Values for its parameters. The others take their defaults.
    """
    query = named_query(name)
    with warehouse.read(Pin(as_of, go_as_of, groups_as_of, evidence, vote, profile)) as session:
        return session.sql(query.text, query.bound(params))
