"""All analytical SQL, as files, and the checks on SQL that users write."""

from functools import cache
from pathlib import Path

from .errors import InputError

FOLDER = Path(__file__).parent


@cache
def sql_text(name: str) -> str:
    """The text of a packaged statement, named by its path without `.sql`: `load/splice`."""
    return (FOLDER / f"{name}.sql").read_text(encoding="utf-8")


def sql_names(folder: str) -> list[str]:
    """The statements of one folder, in the order of their names."""
    return sorted(f"{folder}/{path.stem}" for path in (FOLDER / folder).glob("*.sql"))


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
