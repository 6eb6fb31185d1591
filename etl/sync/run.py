"""Carry a plan out: load each release while the next one downloads."""

import logging
import shutil
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from multiprocessing.pool import ThreadPool
from pathlib import Path

from rich.filesize import decimal

from ... import etl
from ...common.errors import InputError
from ...common.years import Years, parse_years
from ...warehouse import Warehouse
from ...warehouse.ingest.lines import usual_line
from ...warehouse.ingest.scope import check_scope
from ...warehouse.storage.sources import ANNOTATIONS
from .catalogue import read_catalogue
from .downloads import Downloads
from .finder import Finder, Held
from .origin import Origin
from .plan import make_plan
from .release import FAILED, HELD, LOADED, TO_LOAD, Release, SyncReport, make_report
from .web import FetchError, Web

log = logging.getLogger("phylovault")


def sync(
    warehouse: Warehouse,
    years: Years,
    *,
    taxon: int | str | None = None,
    mirror: str | Path | None = None,
    catalogue: str | Path | None = None,
    pairs: bool = True,
    keep: bool = False,
    download_dir: str | Path | None = None,
    dry_run: bool = False,
    skip_bad_rows: bool = False,
) -> SyncReport:
    """Load each year's first GOA release, with the latest OMA, GO and taxonomy on or before it.

    A release that is not served or fails is reported, and the others go on: see the report's
    `complete`. `pairs` also fetches OMA's pairs and HOGs, which the paper's profiles need.
    Downloads go to `download_dir`, by default beside the warehouse, and are deleted once loaded
    unless `keep` is set. After any interruption, the same call goes on where it stopped.
    """
    wanted, known = parse_years(years), read_catalogue(catalogue)
    held = _held(warehouse)
    if taxon is not None and any(source == "goa" for source, _ in held):
        with warehouse.read() as session:  # Now, rather than after a long download.
            check_scope(session, usual_line(session, ANNOTATIONS), taxon)
    folder = Path(download_dir or f"{warehouse.path}.downloads").expanduser().resolve()
    origin = Origin(Web(known.http), mirror)
    downloads = Downloads(folder, warehouse.path.name, origin, known.checksums, keep=keep)
    plan = make_plan(Finder(origin, known, held, pairs=pairs), wanted)
    sizes = [0, *filter(None, map(downloads.bytes_to_fetch, plan)), 0]
    disk_needed = sum(sizes) if keep else max(map(sum, pairwise(sizes)))
    _warn_if_short(folder, disk_needed)
    if not dry_run:
        try:
            load = partial(_load, warehouse, held, taxon, skip_bad_rows)
            _carry_out([each for each in plan if each.source == "taxonomy"], downloads, load)
            if taxon is not None and any(each.status == TO_LOAD for each in plan):
                with warehouse.read() as session:
                    session.taxon(taxon)  # A misspelt one ends the sync before it goes far.
            _carry_out([each for each in plan if each.source != "taxonomy"], downloads, load)
        finally:
            origin.web.stop()
            downloads.tidy(own_folder=download_dir is None)
    return make_report(plan, sum(sizes), disk_needed)


def _held(warehouse: Warehouse) -> Held:
    held: Held = {}
    if warehouse.exists:
        with warehouse.read() as session:
            for source, day, name, size, *_ in session.db.table("release_files").fetchall():
                held.setdefault((source, day), {})[name] = size
    return held


def _warn_if_short(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(next(each for each in (folder, *folder.parents) if each.exists())).free
    if needed > free:
        log.warning(
            "Downloads need %s in %s, which has %s free. Choose another with --download-dir.",
            *(decimal(needed), folder, decimal(free)),
        )


def _carry_out(
    plan: list[Release], downloads: Downloads, load: Callable[[Release, Path], object]
) -> None:
    for release in plan:
        if release.status == HELD:
            downloads.discard(release)  # left by a sync that was killed just after its load
    due = [release for release in plan if release.status == TO_LOAD]
    # Its thread, unlike an executor's, cannot hold up the exit after Ctrl-C.
    with ThreadPool(1) as pool:
        fetches = []
        for position, release in enumerate(due):
            for ahead in due[len(fetches) : position + 2]:
                fetches.append(pool.apply_async(downloads.fetch, [ahead]))
            try:
                load(release, fetches[position].get())
            except (FetchError, InputError) as error:
                # A download that would not load stays, so --skip-bad-rows need not fetch it again.
                release.status, release.note = FAILED, str(error)
                log.warning("going on without %s %s: %s", release.source, release.date, error)
            else:
                release.status = LOADED
                downloads.discard(release)


def _load(
    warehouse: Warehouse,
    held: Held,
    taxon: int | str | None,
    skip_bad_rows: bool,
    release: Release,
    path: Path,
) -> None:
    if release.source == "taxonomy":
        etl.load_taxonomy(warehouse, path, date=release.date)
        return
    loaders = {"go": etl.load_go, "accessions": etl.load_accessions, "groups": etl.load_oma}
    load = loaders.get(release.source, partial(etl.load_goa, taxon=taxon))
    replace = (release.source, release.date) in held
    load(warehouse, path, date=release.date, replace=replace, skip_bad_rows=skip_bad_rows)
