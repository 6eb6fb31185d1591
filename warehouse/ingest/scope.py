"""The taxon scope: the clade to which a line restricts every load of annotations."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from ...common.errors import WarehouseError
from ..storage.session import Session
from .intervals import Span


class OtherScopeError(Exception):
    """A file does not continue the line whose scope it was read under, so it is read again."""


@dataclass(frozen=True)
class Scope:
    """The scope under which a file is read. The table `load_scope` says which taxa are inside.

    A file's line is known only once it is read. So without `--line` and `--taxon`, the scope of
    each line that has one is tried first, as a guess.
    """

    taxon: int | None = None
    is_guess: bool = False

    @classmethod
    def stage(
        cls,
        session: Session,
        line: str | None,
        origin: str | None,
        asked: int | str | None,
        tried: Sequence[int],
    ) -> Self:
        taxon = check_scope(session, line, asked)
        if line is None and asked is None and origin is None:
            guesses = [each for each in _scopes(session).values() if each and each not in tried]
            taxon = min(guesses, default=None)
        session.run("lines/stage_scope", line=line, taxon=taxon)
        return cls(taxon, is_guess=bool(taxon) and line is None and asked is None)

    def store(self, span: Span) -> None:
        """Give the scope to the span's line, if that is new."""
        if self.taxon:
            span.run("lines/store_scope", taxon=self.taxon)


def check_scope(session: Session, line: str | None, asked: int | str | None) -> int | None:
    """The scope of a load into a line. Refuses to change the scope of a line that exists."""
    scopes = _scopes(session)
    if asked is None:
        return scopes.get(line or "")
    # An id that a line has as its scope needs no taxonomy.
    taxon = int(asked) if str(asked) in map(str, scopes.values()) else session.taxon(asked)
    if line in scopes and scopes[line] != taxon:
        raise other_scope(line, scopes[line], asked)
    return taxon


def other_scope(line: str, scope: int | None, asked: int | str) -> WarehouseError:
    covered = f"taxon {scope}" if scope else "all taxa"
    return WarehouseError(
        f"the line {line} holds the annotations of {covered}, so a load with the scope {asked} "
        "would look like a mass withdrawal or gain. Leave --taxon out, or name a new --line."
    )


def _scopes(session: Session) -> dict[str, int | None]:
    return dict(session.db.execute("select line, scope_taxon from store.lines").fetchall())
