"""Load GO terms that are given for groups directly: tables, and mappings like pfam2go."""

import logging
from functools import partial
from pathlib import Path

from ...common.dates import Day
from ...common.errors import InputError, listing
from ...queries import sql_text
from ...warehouse import Warehouse
from ...warehouse.ingest.lines import compare_group_terms
from ...warehouse.ingest.loading import Load, Loaded, load_release
from ...warehouse.storage.sources import GROUP_TERMS
from ..files import AnyPath, existing_file, says_simulated
from .staging import count_repeats, stage_rows
from .term_tables import given_rows

log = logging.getLogger("phylovault")


def load_group_terms(
    warehouse: Warehouse,
    path: AnyPath,
    *,
    date: Day,
    line: str | None = None,
    replace: bool = False,
    skip_bad_rows: bool = False,
) -> Loaded:
    """Load terms for the groups of the release in force on `date`, be it loaded yet or not.

    Args:
        path: A table of groups and GO ids, or a mapping like pfam2go.
        date: The release's date.
        line: The line that the terms belong to. By default, the one that they continue.
        replace: Replace other content that is loaded for that date.
        skip_bad_rows: Load even if over 0.1% of the rows are malformed.
    """
    file = existing_file(path)

    def fill(load: Load) -> None:
        load.simulated = says_simulated(file)
        load.session.run("groups/stage_terms")
        stage_rows(load, "staged_terms", given_rows(load, file))
        count_repeats(load, "staged_terms", "group_id, terms, denied")
        denied, only_denied = load.session.rows("groups/denied_terms")[0]
        load.kept -= only_denied
        load.filtered += only_denied
        if denied:
            load.notice("negated", f"{file.name} says NOT of {denied:,} terms, which were left out")
        load.check_rows([file], skip_bad_rows)
        if not load.kept:
            raise InputError(f"{file} gives no group a GO id. Nothing was loaded.")
        pairs = sql_text("groups/given_terms")
        load.choose_line(
            partial(compare_group_terms, load.session, load.request, pairs), GROUP_TERMS
        )
        load.set_rows("given_terms", pairs)
        _tell_share(load, file)

    return load_release(
        warehouse,
        GROUP_TERMS,
        date,
        [file],
        fill,
        line=line,
        replace=replace,
        skip_bad_rows=skip_bad_rows,
    )


def _tell_share(load: Load, file: Path) -> None:
    release, named, joined, theirs, ours = load.session.rows("groups/given_share", day=load.date)[0]
    if release is None:
        log.info("no groups are loaded yet; these terms will apply once they are")
    elif joined:
        log.info(
            "%s of the %s groups in %s (%.1f%%) are in the groups release of %s",
            *(f"{joined:,}", f"{named:,}", file.name, 100 * joined / named, release),
        )
    else:
        problem = (
            f"the ids in {file} join nothing: it names groups such as {listing(theirs)}, "
            f"and the groups release of {release} has {listing(ours or ['none'])}."
        )
        if release == load.date:
            raise InputError(f"{problem} Nothing was loaded. Use that release's ids.")
        log.warning("%s They apply once their own groups are loaded for %s.", problem, load.date)
