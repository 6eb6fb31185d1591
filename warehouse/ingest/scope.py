"""The taxon scope: the clade to which a warehouse restricts every annotation load."""

from ...common.errors import WarehouseError
from ..storage.session import Session


def check_scope(session: Session, asked: int | str) -> int | None:
    """The taxon that a load must still set as the scope, if any. Refuses a change of scope."""
    scope = session.value("warehouse/scope")
    taxon = scope if str(asked) == str(scope) else session.taxon(asked)
    if taxon == scope:
        return None
    if "goa" in session.releases_in_force():
        covered = f"taxon {scope}" if scope else "all taxa"
        raise WarehouseError(
            f"this warehouse holds the annotations of {covered}, so a load with the scope {asked} "
            "would look like a mass withdrawal or gain. Leave --taxon out, or use a new --db."
        )
    return taxon


def set_scope(session: Session, asked: int | str) -> None:
    if taxon := check_scope(session, asked):
        session.set(taxon=taxon)
        session.run("load/set_scope")
