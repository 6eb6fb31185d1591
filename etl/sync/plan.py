"""Choose the releases that some years need, in the order in which to load them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import partial

from ...common.progress import progress
from .finder import Finder, Release
from .web import FetchError

# Annotations come last, so that each large download overlaps with a large load.
SOURCES = ["taxonomy", "go", "accessions", "groups", "goa"]

TO_LOAD, LOADED, HELD = "to load", "loaded", "already loaded"
FAILED, NOT_SERVED = "failed", "not served"


@dataclass
class Step:
    """One release and what became of it, or the lack of one."""

    source: str
    release: Release | None
    status: str
    years: list[int] = field(default_factory=list)  # the years that need it
    note: str = ""


def make_plan(finder: Finder, years: list[int]) -> list[Step]:
    steps: dict[tuple[str, date | str], Step] = {}

    def add(source: str, year: int | None, find: Callable[[], Release | None]) -> Release | None:
        try:
            release = find()
        except FetchError as error:
            release, step = None, Step(source, None, FAILED, note=str(error))
        else:
            if release:
                step = Step(source, release, TO_LOAD if release.files else HELD, note=release.note)
            elif year:
                step = Step(source, None, NOT_SERVED)
            else:
                return None
        step = steps.setdefault((source, release.date if release else step.note), step)
        step.years += [year] if year else []
        return release

    served = False
    with progress("Looking for releases", len(years)) as advance:
        for year in years:
            if goa := add("goa", year, partial(finder.first_goa, year)):
                served = True
                for source in ("taxonomy", "go", "groups"):
                    release = add(source, year, partial(finder.latest, source, goa.date))
                    if release and release.date > goa.date:
                        steps[source, release.date].note = "stands in for earlier years"
            advance(1)
        if served:
            add("groups", None, partial(finder.newest_in, "groups", years))
            add("accessions", None, finder.accessions)
    return sorted(steps.values(), key=_order)


def _order(step: Step) -> tuple[int, date]:
    return SOURCES.index(step.source), step.release.date if step.release else date.max
