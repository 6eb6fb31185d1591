"""All analytical SQL, as files, and the checks on SQL that users write."""

import re
from functools import cache
from pathlib import Path

from ..common.errors import InputError

FOLDER = Path(__file__).parent


@cache
def sql_text(name: str) -> str:
    """A packaged statement: `relations/terms` is a file, and `load/splice` a part of `load.sql`."""
    job, _, statement = name.rpartition("/")
    if (FOLDER / job).is_dir():
        return (FOLDER / f"{name}.sql").read_text(encoding="utf-8")
    return _statements(job)[statement]


def sql_names(job: str) -> list[str]:
    """The statements of a folder in the order of their names, or of a file in their own."""
    if (FOLDER / job).is_dir():
        return sorted(f"{job}/{path.stem}" for path in (FOLDER / job).glob("*.sql"))
    return [f"{job}/{name}" for name in _statements(job)]


@cache
def _statements(job: str) -> dict[str, str]:
    """The parts of a job's file. Each starts at a line `-- name: NAME`."""
    text = (FOLDER / f"{job}.sql").read_text(encoding="utf-8")
    parts = re.split(r"^-- name: (\w+)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def read_query(path: Path) -> str:
    """The text of a user's own `.sql` file."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def literal(text: object) -> str:
    """A string constant, for the few places where DuckDB takes no bound value."""
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
