"""Choose the releases that some years need, in the order in which to load them."""

import logging
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial

from ...common.organisms import Organism
from ...common.progress import progress
from ...common.years import spell_years
from ...warehouse.storage.sources import ANNOTATIONS
from .finder import Finder
from .release import FAILED, NOT_SERVED, Release
from .web import FetchError

log = logging.getLogger("phylovault")

# Annotations come last, so that each large download overlaps with a large load.
SOURCES = ["taxonomy", "go", "accessions", "groups", ANNOTATIONS]


class Plan:
    def __init__(self, finder: Finder, years: list[int]) -> None:
        self._finder, self._years = finder, years
        self._releases: dict[tuple[object, ...], Release] = {}

    @property
    def releases(self) -> list[Release]:
        return sorted(
            self._releases.values(),
            key=lambda each: (SOURCES.index(each.source), each.title, each.date),
        )

    def add_goa(self, line: str) -> None:
        """Each year's first release of UniProt-GOA, and all else that is in force on its day."""
        finder, served = self._finder, False
        with progress("Looking for releases", len(self._years)) as advance:
            for year in self._years:
                if goa := self._add(
                    ANNOTATIONS, [year], partial(finder.first_goa, line, year), line
                ):
                    served = True
                    for source in ("taxonomy", "go", "groups"):
                        self._add_latest(source, goa.date)
                advance(1)
        if served:
            self._add("groups", [], partial(finder.newest_in, "groups", self._years))
            self._add("accessions", [], finder.accessions)

    def add_organism(self, organism: Organism, line: str, *, monthly: bool, taxonomy: bool) -> None:
        """An organism's first file of each year in GO's archive, or all, with their ontologies."""
        found: list[Release] = []
        lacking = Release(ANNOTATIONS, date.max, status=NOT_SERVED, line=line)
        with progress(f"Looking for releases of {organism.name}", len(self._years)) as advance:
            for year in self._years:
                before = len(found)
                for folder in self._finder.folders(year):
                    find = partial(self._finder.annotations_of, organism, line, folder)
                    if release := self._look(ANNOTATIONS, find, line):
                        found.append(self._keep(release, [year]))
                        if release.status != FAILED:
                            self._add("go", [year], partial(self._finder.ontology_in, folder))
                        if not monthly:
                            break
                if len(found) == before:
                    lacking.years.append(year)
                advance(1)
        served = [each.date for each in found if each.status != FAILED]
        if served and taxonomy:
            self._add_latest("taxonomy", served[-1])
        self._add_lacking(lacking, min(served, default=date.min))

    def _add_lacking(self, lacking: Release, first: date) -> None:
        """Years before an organism's first file are to be expected. Later gaps are not."""
        early = [year for year in lacking.years if year < first.year]
        if early:
            note = f"its first file in these years is of {first}"
            log.warning("GO's archive has no %s for %s: %s", lacking.line, spell_years(early), note)
            self._keep(replace(lacking, years=[], note=note, expected=False), early)
        if later := lacking.years[len(early) :]:
            self._keep(replace(lacking, years=[]), later)

    def _add_latest(self, source: str, day: date) -> None:
        release = self._add(source, [day.year], partial(self._finder.latest, source, day))
        if release and release.date > day:
            release.note = "stands in for earlier years"

    def _add(
        self,
        source: str,
        years: list[int],
        find: Callable[[], Release | None],
        line: str | None = None,
    ) -> Release | None:
        """The release, if it is found. One that no year needs may be missing."""
        release = self._look(source, find, line)
        if release is None and years:
            release = Release(source, date.max, status=NOT_SERVED, line=line)
        release = release and self._keep(release, years)
        return release if release and release.date < date.max else None

    def _look(
        self, source: str, find: Callable[[], Release | None], line: str | None
    ) -> Release | None:
        try:
            return find()
        except FetchError as error:
            return Release(source, date.max, note=str(error), status=FAILED, line=line)

    def _keep(self, release: Release, years: list[int]) -> Release:
        key = (
            release.title,
            release.source,
            release.note if release.date == date.max else release.date,
        )
        release = self._releases.setdefault(key, release)
        release.years = sorted({*release.years, *years})
        return release
