"""`snapshot`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..queries import sql_text
from .options import AsOf, Evidence, GoAsOf, GroupsAsOf, Lines, Profile, Vote, text_option
from .output import Output
lazy from ..studies.snapshots import create_snapshot
lazy from ..warehouse import Warehouse
lazy from ..warehouse.snapshots import drop_snapshot
lazy from ..warehouse.snapshots.storage import require_snapshot

HELP = """Freeze training data, and list, show or drop it.

Example: phylovault snapshot create y2013 --as-of 2013
"""

Name = Annotated[str, Argument(help="The snapshot's name.")]


def create(
    name: Name,
    warehouse: "Warehouse",
    output: Output,
    file: Annotated[
        Path | None,
        Option("--file", "-f", "--config", help="A TOML file of these options; yours override it."),
    ] = None,
    as_of: AsOf = None,
    go_as_of: GoAsOf = None,
    groups_as_of: GroupsAsOf = None,
    evidence: Evidence = None,
    vote: Vote = None,
    profile: Profile = None,
    line: Lines = None,
    min_groups: Annotated[
        int | None, text_option("N", "Keep the terms on this many groups. Default: 50.")
    ] = None,
    clade: Annotated[
        str | None, text_option("TAXON", "Keep this clade's genomes and groups: an id or a name.")
    ] = None,
    genomes: Annotated[str | None, text_option("SQL", "A query for the profiles' genomes.")] = None,
    groups: Annotated[str | None, text_option("SQL", "A query for the group ids to keep.")] = None,
    terms: Annotated[str | None, text_option("SQL", "A query for the terms to keep.")] = None,
    labels: Annotated[
        str | None, text_option("SQL", "A query for group_id and term, in place of the vote.")
    ] = None,
    n_genomes: Annotated[int | None, text_option("N", "Keep this many genomes.")] = None,
    select: Annotated[
        str | None, text_option("HOW", "How to choose them: diverse (default) or random.")
    ] = None,
    distances: Annotated[
        Path | None, text_option("FILE", "A matrix or a Newick tree. Default: gene content.")
    ] = None,
    seed: Annotated[int | None, text_option("N", "For a random choice. Default: 0.")] = None,
    replace: Annotated[bool, Option("--replace", help="Replace a snapshot of this name.")] = False,
) -> None:
    """Freeze the profiles and labels that the options and queries choose.

    Example: phylovault snapshot create bacteria --as-of 2013 --clade Bacteria
    """
    made = create_snapshot(
        warehouse,
        name,
        file=file,
        as_of=as_of,
        go_as_of=go_as_of,
        groups_as_of=groups_as_of,
        evidence=evidence,
        vote=vote,
        profile=profile,
        line=line or None,
        min_groups=min_groups,
        clade=clade,
        genomes=genomes,
        groups=groups,
        terms=terms,
        labels=labels,
        n_genomes=n_genomes,
        select=select,
        distances=distances,
        seed=seed,
        replace=replace,
    )
    output.write({"snapshot": name, **made.summary()})


def list_(warehouse: "Warehouse", output: Output) -> None:
    """List the snapshots.

    Example: phylovault snapshot list
    """
    output.write_query(warehouse, sql_text("snapshot/list"))


def show(name: Name, warehouse: "Warehouse", output: Output) -> None:
    """Show a snapshot's size, options, queries, source releases and hash.

    Example: phylovault snapshot show bacteria
    """
    with warehouse.read() as session:
        require_snapshot(session, name)
    query = "snapshot/show_upright" if output.is_text_table else "snapshot/show"
    output.write_query(warehouse, sql_text(query), {"name": name})


def drop(
    name: Name,
    warehouse: "Warehouse",
    with_runs: Annotated[bool, Option("--with-runs", help="Drop its runs too.")] = False,
) -> None:
    """Drop a snapshot.

    Example: phylovault snapshot drop bacteria
    """
    drop_snapshot(warehouse, name, with_runs=with_runs)


COMMANDS = (create, list_, show, drop)
