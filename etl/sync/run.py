"""Carry a plan out: load each release while the next one downloads."""

import logging
import re
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from multiprocessing.pool import ThreadPool
from pathlib import Path

from rich.filesize import decimal

from ... import etl
from ...common.errors import InputError
from ...common.organisms import Organism, find_organism
from ...common.progress import progress
from ...common.years import Years, parse_years
from ...warehouse import Warehouse
from ...warehouse.ingest.lines import line_name, usual_line
from ...warehouse.ingest.scope import check_scope
from ...warehouse.storage.sources import ANNOTATIONS
from .catalogue import read_catalogue
from .downloads import Downloads
from .finder import Finder, Held
from .origin import Origin
from .plan import Plan
from .release import FAILED, HELD, LOADED, TO_LOAD, Release, SyncReport, make_report
from .web import FetchError, Web

log = logging.getLogger("phylovault")

_LEAST_WEIGHT = 30 * 10**6  # For the time left: the smallest release takes as long as these bytes.


def sync(
    warehouse: Warehouse,
    years: Years,
    *,
    organism: str | int | Sequence[str | int] | None = None,
    monthly: bool = False,
    taxon: int | str | None = None,
    taxonomy: bool = False,
    line: str | None = None,
    mirror: str | Path | None = None,
    catalogue: str | Path | None = None,
    pairs: bool = True,
    keep: bool = False,
    download_dir: str | Path | None = None,
    dry_run: bool = False,
    skip_bad_rows: bool = False,
) -> SyncReport:
    """Load each year's first annotation release, with what it needs.

    A release that is not served or fails is reported, and the others go on: see the report's
    `complete`. After any interruption, the same call goes on where it stopped.

    Args:
        years: Such as 2013, "2005-2026" or a list.
        organism: Names or taxon ids, as a list or with commas. Each is loaded from GO's archive
            as a line of its own, with GO. Without it, all of UniProt-GOA is loaded, with GO, OMA
            and the taxonomy.
        monthly: Load every release of the organisms.
        taxon: Keep the annotations of this clade only.
        taxonomy: Load a taxonomy with the organisms.
        line: The line to load into. The default is the one that holds the same organisms.
        mirror: A URL or a folder to use in place of the publishers.
        catalogue: A TOML file of changes to the catalogue of URLs.
        pairs: Also fetch OMA's pairs and HOGs, which the paper's profiles need.
        keep: Keep downloads once they are loaded.
        download_dir: Where downloads go. The default is beside the warehouse.
        dry_run: Only make the plan.
        skip_bad_rows: Load a release however many of its rows are malformed.
    """
    wanted, known, organisms = parse_years(years), read_catalogue(catalogue), _organisms(organism)
    if monthly and not organisms:
        raise InputError("--monthly needs --organism: a release of all UniProt-GOA is tens of GB.")
    if line and len(organisms) > 1:
        raise InputError("each organism needs a line of its own. With --line, sync one at a time.")
    names = [each.name for each in organisms] or [ANNOTATIONS]
    held, lines = _loaded(warehouse, names, line, taxon)
    folder = Path(download_dir or f"{warehouse.path}.downloads").expanduser().resolve()
    origin = Origin(Web(known.http), mirror)
    downloads = Downloads(folder, warehouse.path.name, origin, known.checksums, keep=keep)
    planning = Plan(Finder(origin, known, held, pairs=pairs), wanted)
    for each in organisms:
        with_taxonomy = taxonomy or taxon is not None
        planning.add_organism(each, lines[each.name], monthly=monthly, taxonomy=with_taxonomy)
    if not organisms:
        planning.add_goa(lines[ANNOTATIONS])
    plan = planning.releases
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


def _organisms(asked: str | int | Sequence[str | int] | None) -> list[Organism]:
    if asked is None:
        return []
    text = str(asked) if isinstance(asked, str | int) else ",".join(map(str, asked))
    return list(dict.fromkeys(map(find_organism, re.split(r"[,;]", text.strip(" ,;")))))


def _loaded(
    warehouse: Warehouse, names: list[str], asked: str | None, taxon: int | str | None
) -> tuple[Held, dict[str, str]]:
    """What the warehouse holds, and the line for each organism's name."""
    held: Held = {}
    if not warehouse.exists:
        return held, {name: asked or name for name in names}
    with warehouse.read() as session:
        query = "select source, line, date, file, bytes from release_files"
        for source, line, day, name, size in session.db.execute(query).fetchall():
            held.setdefault((source, line, day), {})[name] = size
        lines = {x: line_name(session, asked) if asked else usual_line(session, x) for x in names}
        for line in {line for _, line, _ in held} & set(lines.values()):
            check_scope(session, line, taxon)  # Now, rather than after a long download.
    return held, lines


def _warn_if_short(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(next(each for each in (folder, *folder.parents) if each.exists())).free
    if needed > free:
        log.warning(
            "Downloads need %s in %s, which has %s free. Choose another with --download-dir.",
            *(decimal(needed), folder, decimal(free)),
        )


def _carry_out(
    plan: list[Release], downloads: Downloads, load: Callable[[Release, list[Path]], object]
) -> None:
    for release in plan:
        if release.status == HELD:
            downloads.discard(release)  # left by a sync that was killed just after its load
    due = [release for release in plan if release.status == TO_LOAD]
    if not due:
        return
    weights = [max(release.size, _LEAST_WEIGHT) for release in due]
    # Its thread, unlike an executor's, cannot hold up the exit after Ctrl-C.
    with ThreadPool(1) as pool, progress(f"Loading {len(due)} releases", sum(weights)) as advance:
        fetches = []
        for position, release in enumerate(due):
            for ahead in due[len(fetches) : position + 2]:
                fetches.append(pool.apply_async(downloads.fetch, [ahead]))
            log.info("%s of %s", release.title, release.date)
            try:
                load(release, fetches[position].get())
            except (FetchError, InputError) as error:
                # A download that would not load stays, so --skip-bad-rows need not fetch it again.
                release.status, release.note = FAILED, str(error)
                log.warning("going on without %s %s: %s", release.title, release.date, error)
            else:
                release.status = LOADED
                downloads.discard(release)
            advance(weights[position])


def _load(
    warehouse: Warehouse,
    held: Held,
    taxon: int | str | None,
    skip_bad_rows: bool,
    release: Release,
    paths: list[Path],
) -> None:
    source, day = release.source, release.date
    if source == "taxonomy":
        etl.load_taxonomy(warehouse, paths[0], date=day)
        return
    load = {
        "go": partial(etl.load_go, warehouse, paths[0]),
        "accessions": partial(etl.load_accessions, warehouse, paths[0]),
        "groups": partial(etl.load_oma, warehouse, paths),
        ANNOTATIONS: partial(etl.load_goa, warehouse, paths, taxon=taxon, line=release.line),
    }[source]
    load(date=day, replace=(source, release.line, day) in held, skip_bad_rows=skip_bad_rows)
