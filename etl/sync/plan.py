"""Choose the releases that some years need, in the order in which to load them."""

from collections.abc import Callable
from datetime import date
from functools import partial

from ...common.progress import progress
from .finder import Finder
from .release import FAILED, NOT_SERVED, Release
from .web import FetchError

# Annotations come last, so that each large download overlaps with a large load.
SOURCES = ["taxonomy", "go", "accessions", "groups", "goa"]


def make_plan(finder: Finder, years: list[int]) -> list[Release]:
    plan: dict[tuple[str, date, str], Release] = {}

    def add(source: str, years: list[int], find: Callable[[], Release | None]) -> Release | None:
        """The release that is found. One that no year needs may be missing."""
        found, missing = None, Release(source, date.max, status=NOT_SERVED)
        try:
            found = find()
        except FetchError as error:
            missing.status, missing.note = FAILED, str(error)
        if found or years or missing.note:
            release = found or missing
            release = plan.setdefault((source, release.date, missing.note), release)
            release.years += years
            return found and release
        return None

    served = False
    with progress("Looking for releases", len(years)) as advance:
        for year in years:
            if goa := add("goa", [year], partial(finder.first_goa, year)):
                served = True
                for source in ("taxonomy", "go", "groups"):
                    release = add(source, [year], partial(finder.latest, source, goa.date))
                    if release and release.date > goa.date:
                        release.note = "stands in for earlier years"
            advance(1)
        if served:
            add("groups", [], partial(finder.newest_in, "groups", years))
            add("accessions", [], finder.accessions)
    return sorted(plan.values(), key=lambda each: (SOURCES.index(each.source), each.date))
