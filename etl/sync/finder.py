"""Find releases in the publishers' listings, and date them by their own headers."""

import logging
import re
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from ...common.organisms import Organism
from ...warehouse.storage.sources import ANNOTATIONS
from . import headers
from .catalogue import Catalogue
from .origin import HEADER_BYTES, File, Origin
from .release import HELD, Release
from .web import FetchError, RefusedError

log = logging.getLogger("phylovault")

GO_LAG = timedelta(days=10)  # between a GO folder's date and its file's, either way
OMA_LAG = timedelta(days=185)  # OMA's headers can name an earlier month than its folders
GOA_LAG = timedelta(days=90)  # from a GAF's latest row to its publication

RENAMING = date(2026, 1, 1)  # GO's archive renamed its annotation files in the course of this year

# By source, line and date: the names and sizes of the files of each release that is loaded.
Held = dict[tuple[str, str | None, date], dict[str, int]]


class Entry(NamedTuple):
    """A release as a listing names it."""

    url: str
    name: str
    key: str  # its number or date, from the name
    modified: date | None


class Finder:
    """Looks at as few files as it can, and at none twice."""

    def __init__(self, origin: Origin, catalogue: Catalogue, held: Held, *, pairs: bool) -> None:
        self._origin, self._sources, self._held = origin, catalogue.sources, held
        self._mirrored, self._pairs = origin.mirror is not None, pairs
        self._entries = cache(self._list)
        self._dated = cache(self._by_date)
        self._goa = cache(self._look_at_goa)
        self._release = cache(self._look_at)

    def first_goa(self, line: str, year: int) -> Release | None:
        """Start where the listing's dates point, then let the headers decide."""
        entries = [each for each in self._entries(ANNOTATIONS) if each.key.isdecimal()]
        entries.sort(key=lambda entry: int(entry.key))
        if current := self._sources[ANNOTATIONS].current:
            entries.append(Entry(current, "", "", None))
        later = (each.modified is None or each.modified.year >= year for each in entries)
        at = next((index for index, is_later in enumerate(later) if is_later), len(entries))
        while at > 0 and self._is_from(line, entries[at - 1], year):
            at -= 1

        unreadable: FetchError | None = None  # a file that may be the year's first
        for entry in entries[at:]:
            try:
                release = self._goa(line, entry)
            except FetchError as error:
                if entry.modified and entry.modified.year == year:
                    raise
                if not entry.modified:
                    unreadable = error
                continue
            if release and release.date.year == year:
                if unreadable:
                    log.warning("Passed over a file that may be of %d: %s", year, unreadable)
                return release
            if release and release.date.year > year:
                break
            unreadable = None if release else unreadable
        if unreadable:
            raise unreadable
        return None

    def folders(self, year: int) -> list[date]:
        """The releases of GO's archive in one year."""
        return sorted(day for day in self._dated("go") if day.year == year)

    def annotations_of(self, organism: Organism, line: str, folder: date) -> Release | None:
        """An organism's file in one release of GO's archive. Its header may be years stale."""
        if (ANNOTATIONS, line, folder) in self._held:
            return Release(ANNOTATIONS, folder, status=HELD, line=line)
        # An old name that outlives the renaming is a stale copy, so the new ones come first.
        names = [f"gaf/{name}" for name in organism.files if "-" in name and folder >= RENAMING]
        names += [name for name in organism.files if "-" not in name]
        url = self._dated("go")[folder].url
        file = self._origin.find(*(f"{url}/annotations/{name}.gaf.gz" for name in names))
        return file and Release(ANNOTATIONS, folder, [file], line=line)

    def ontology_in(self, folder: date) -> Release | None:
        """The ontology that was released with a folder's annotations, and is dated like them."""
        if ("go", None, folder) in self._held:
            return Release("go", folder, status=HELD)
        file = self._find_go(self._dated("go")[folder], start=1)
        return Release("go", folder, [file]) if file else self.latest("go", folder)

    def latest(self, source: str, day: date) -> Release | None:
        """The latest release on or before a day; failing that, the earliest stands in."""
        dated = sorted(self._dated(source).items())
        last = day + GO_LAG if source == "go" else day
        for listed, entry in reversed(dated):
            release = self._release(source, entry, listed) if listed <= last else None
            if release and release.date <= day:
                return release
        releases = (self._release(source, entry, listed) for listed, entry in dated)
        return next(filter(None, releases), None)

    def newest_in(self, source: str, years: list[int]) -> Release | None:
        dated = sorted(self._dated(source).items(), reverse=True)
        releases = (self._release(source, entry, day) for day, entry in dated if day.year in years)
        return next(filter(None, releases), None)

    def accessions(self) -> Release | None:
        url = self._sources["accessions"].current
        file = self._origin.find(url, start=4096) if url else None
        if file is None:
            return None
        if (day := headers.uniprot_date(file)) is None:
            raise FetchError(
                f"{file.location} names no release date. Use `load accessions` with --date."
            )
        return self._unless_held(Release("accessions", day, [file]))

    def _list(self, source: str) -> list[Entry]:
        """Only text that fits the catalogue's pattern is used; a listing's links never are."""
        spec = self._sources[source]
        page = spec.url if self._mirrored or not spec.listing else spec.listing
        try:
            lines, fault = self._origin.listing(page), "it names no release"
        except FetchError as error:
            lines, fault = [], str(error)
        if entries := self._parse(source, lines):
            return entries
        log.warning("No listing of %s (%s); trying the catalogue's releases.", source, fault)
        return self._parse(source, [f"{name}/" for name in spec.known])

    def _parse(self, source: str, lines: list[str]) -> list[Entry]:
        spec, entries = self._sources[source], {}
        for line in lines:
            stamp = re.search(r"(\d{4}-\d\d-\d\d) \d\d:\d\d", line)
            for found in re.finditer(spec.pattern, line):
                url = f"{spec.url.rstrip('/')}/{found[0]}"
                entry = Entry(url, found[0], found[1] or "", stamp and headers.day_in(stamp[1]))
                entries.setdefault(entry.name, entry)
        return list(entries.values())

    def _by_date(self, source: str) -> dict[date, Entry]:
        return {day: each for each in self._entries(source) if (day := headers.day_in(each.key))}

    def _is_from(self, line: str, entry: Entry, year: int) -> bool:
        """Whether a GAF is of this year or later, although its listing says otherwise."""
        try:
            release = self._goa(line, entry)
        except FetchError:
            return False
        return release is not None and release.date.year >= year

    def _look_at_goa(self, line: str, entry: Entry) -> Release | None:
        for (source, of_line, day), names in self._held.items():
            if (source, of_line) == (ANNOTATIONS, line) and entry.name in names:
                return Release(source, day, status=HELD, line=line)
        if (file := self._origin.find(entry.url, start=HEADER_BYTES)) is None:
            if entry.modified:
                log.warning("%s is listed but not served.", entry.url)
            return None
        day, note = headers.gaf_date(file), ""
        if day is None:
            day, note = headers.latest_row_date(file), "no date in its header; dated by its rows"
            if entry.modified and (day is None or day <= entry.modified <= day + GOA_LAG):
                day, note = entry.modified, "no date in its header; dated by the listing"
        elif entry.modified and abs(entry.modified - day) > GOA_LAG and not self._mirrored:
            note = f"listed as of {entry.modified}; dated by its header"
        if day is None:
            raise FetchError(f"{file.location} gives no date. Use `load goa` with --date.")
        return self._unless_held(Release(ANNOTATIONS, day, [file], note, line=line))

    def _look_at(self, source: str, entry: Entry, listed: date) -> Release | None:
        if source == "go":
            return self._look_at_go(entry, listed)
        if source == "groups":
            try:
                return self._look_at_oma(entry, listed)
            except RefusedError as error:
                log.warning("Passed over OMA's %s. %s", entry.name, error)
                return None
        if (source, None, listed) in self._held:
            return Release(source, listed, status=HELD)
        file = self._origin.find(entry.url)
        return file and Release(source, listed, [file])

    def _look_at_go(self, entry: Entry, listed: date) -> Release | None:
        for source, _, day in self._held:
            near = source == "go" and abs(day - listed) <= GO_LAG
            if near and listed == min(self._dated("go"), key=lambda each: abs(each - day)):
                return Release("go", day, status=HELD)
        if (file := self._find_go(entry, HEADER_BYTES)) is None:
            return None
        day = headers.obo_date(file) or listed
        note = ""
        if abs(day - listed) > GO_LAG:
            day, note = listed, f"its header says {day}; dated by its folder"
        return self._unless_held(Release("go", day, [file], note))

    def _find_go(self, entry: Entry, start: int) -> File | None:
        urls = (f"{entry.url}/{name}" for name in self._sources["go"].files)
        return self._origin.find(*urls, start=start)

    def _look_at_oma(self, entry: Entry, listed: date) -> Release | None:
        spec, held = self._sources["groups"], self._held.get(("groups", None, listed))
        urls = [f"{entry.url}/{name}" for name in spec.pairs if self._pairs]
        if held is not None:
            # Only a release that was loaded from these very files is completed with its pairs.
            missing = [url for url in urls if url.rpartition("/")[2] not in held]
            if not held.keys() >= set(spec.files) or not self._origin.find_optional(missing):
                return Release("groups", listed, status=HELD)

        files = []
        for name in spec.files:
            if (file := self._origin.find(f"{entry.url}/{name}", start=4096)) is None:
                if files or entry.name not in spec.known or not self._mirrored:
                    log.warning("Passed over OMA's %s: it has no %s.", entry.name, name)
                return None
            files.append(file)
        named = headers.oma_date(files[0]) if files else None
        if named and abs(named - listed) > OMA_LAG:
            log.warning("Passed over OMA's %s: its header says %s.", entry.name, f"{named:%Y-%m}")
            return None
        files += self._origin.find_optional([*urls, *(f"{entry.url}/{x}" for x in spec.extras)])
        if held is None:
            return Release("groups", listed, files)
        if held.items() <= {(file.name, file.size) for file in files}:
            return Release("groups", listed, files, "loaded again, to add its pairs")
        return Release("groups", listed, status=HELD)

    def _unless_held(self, release: Release) -> Release:
        held = (release.source, release.line, release.date) in self._held
        return replace(release, files=[], note="", status=HELD) if held else release
