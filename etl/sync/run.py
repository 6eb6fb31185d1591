"""Carry a plan out: load each release while the next one downloads."""

import logging
import shutil
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from itertools import pairwise
from pathlib import Path

from rich.filesize import decimal

from ... import etl
from ...common.errors import InputError, WarehouseError
from ...warehouse import Warehouse
from ...warehouse.ingest.scope import check_scope
from .catalogue import read_catalogue
from .downloads import Downloads
from .finder import Finder, Held, Release
from .origin import Origin
from .plan import FAILED, HELD, LOADED, TO_LOAD, Step, make_plan
from .report import SyncReport, make_report
from .web import FetchError, Web
from .years import Years, parse_years

log = logging.getLogger("phylovault")

THREAD = "phylovault-download"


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
            check_scope(session, taxon)
    folder = Path(download_dir or f"{warehouse.path}.downloads").expanduser().resolve()
    web = Web(known.http)
    origin = Origin(web, mirror)
    downloads = Downloads(folder, warehouse.path.name, origin, known.checksums, keep=keep)
    try:
        finder = Finder(origin, known, held, mirrored=mirror is not None, pairs=pairs)
        steps = make_plan(finder, wanted)
        sizes = [downloads.bytes_to_fetch(step.release) for step in steps if step.release]
        sizes = [0, *filter(None, sizes), 0]
        disk_needed = sum(sizes) if keep else max(map(sum, pairwise(sizes)))
        _warn_if_short(folder, disk_needed)
        if not dry_run:
            _carry_out(steps, warehouse, downloads, held, taxon, skip_bad_rows)
    finally:
        web.stop()
        for thread in threading.enumerate():
            if thread.name == THREAD:
                thread.join(0.5)  # time to close its file and its progress bar
        if not dry_run:
            downloads.tidy(own_folder=download_dir is None)
    return make_report(steps, sum(sizes), disk_needed)


def _held(warehouse: Warehouse) -> Held:
    held: Held = {}
    if warehouse.exists:
        with warehouse.read() as session:
            for source, day, name, size, *_ in session.db.table("release_files").fetchall():
                held.setdefault((source, day), {})[name] = size
    return held


def _resolve(warehouse: Warehouse, taxon: int | str) -> int:
    with warehouse.read() as session:
        return session.taxon(taxon)


def _warn_if_short(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(next(each for each in (folder, *folder.parents) if each.exists())).free
    if needed > free:
        log.warning(
            "Downloads need %s in %s, which has %s free. Choose another with --download-dir.",
            *(decimal(needed), folder, decimal(free)),
        )


def _carry_out(
    steps: list[Step],
    warehouse: Warehouse,
    downloads: Downloads,
    held: Held,
    taxon: int | str | None,
    skip_bad_rows: bool,
) -> None:
    for step in steps:
        if step.release and step.status == HELD:
            downloads.discard(step.release)  # left by a sync that was killed just after its load
    due = [(step, step.release) for step in steps if step.release and step.status == TO_LOAD]
    fetches = _one_ahead(downloads, [release for _, release in due])
    for (step, release), fetched in zip(due, fetches, strict=True):
        if release.source != "taxonomy" and taxon is not None:
            taxon = _resolve(warehouse, taxon)  # a misspelt one ends the sync before it goes far
        try:
            path = fetched.result()
            replace = (release.source, release.date) in held
            _load(warehouse, release, path, taxon, skip_bad_rows, replace)
        except (FetchError, InputError) as error:
            # A download that would not load stays, so that --skip-bad-rows need not fetch it again.
            step.status, step.note = FAILED, str(error)
            log.warning("going on without %s %s: %s", release.source, release.date, error)
        else:
            step.status = LOADED
            downloads.discard(release)


def _one_ahead(downloads: Downloads, releases: list[Release]) -> Iterator[Future[Path]]:
    """Each release's finished download, handed over as the next one starts."""
    done = None
    for release in releases:
        running = _in_background(downloads, release)
        if done:
            yield done
        running.exception()
        done = running
    if done:
        yield done


def _in_background(downloads: Downloads, release: Release) -> Future[Path]:
    """A daemon thread, unlike an executor's, cannot hold up the exit after Ctrl-C."""
    future: Future[Path] = Future()

    def fetch() -> None:
        try:
            future.set_result(downloads.fetch(release))
        except OSError as error:
            future.set_exception(
                WarehouseError(
                    f"{error.filename or downloads.folder}: {error.strerror}. Free some space or "
                    "choose another folder with --download-dir, then run the command again."
                )
            )
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=fetch, name=THREAD, daemon=True).start()
    return future


def _load(
    warehouse: Warehouse,
    release: Release,
    path: Path,
    taxon: int | str | None,
    skip_bad_rows: bool,
    replace: bool,
) -> None:
    if release.source == "taxonomy":
        etl.load_taxonomy(warehouse, path, date=release.date)
    elif release.source == "goa":
        etl.load_goa(warehouse, path, date=release.date, taxon=taxon, skip_bad_rows=skip_bad_rows)
    else:
        loaders = {"go": etl.load_go, "accessions": etl.load_accessions, "groups": etl.load_oma}
        load = loaders[release.source]
        load(warehouse, path, date=release.date, replace=replace, skip_bad_rows=skip_bad_rows)
