"""Where files come from: the publishers, or a mirror of them on the web or in a folder."""

import logging
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from ...common.errors import InputError
from .web import FetchError, NotServedError, RefusedError, Web

log = logging.getLogger("phylovault")

LONGEST_LISTING = 16 << 20
HEADER_BYTES = 1 << 16


class File(NamedTuple):
    """A file that is served."""

    url: str  # the publisher's, whatever the mirror
    location: str | Path  # where we get it
    size: int | None
    start: bytes = b""
    optional: bool = False  # its release loads without it

    @property
    def name(self) -> str:
        return mirror_path(self.url).name


def mirror_path(url: str) -> Path:
    """A URL's place in a mirror: its host, then its path. It cannot lead out of the mirror."""
    parts = urlsplit(url)
    steps = [parts.hostname or "", *re.split(r"[/\\]", parts.path)]
    return Path(*(step for step in steps if step != ".."))


class Origin:
    def __init__(self, web: Web, mirror: str | Path | None) -> None:
        self.web = web
        self.mirror = None if mirror is None else _parse_mirror(str(mirror))

    def listing(self, url: str) -> list[str]:
        """The lines of a page that lists releases, or the entries of a mirror's folder."""
        for location in self._locations(url):
            if isinstance(location, Path):
                if location.is_dir():
                    return [each.name + "/" * each.is_dir() for each in location.iterdir()]
            else:
                with suppress(NotServedError):
                    page = self.web.start(location, LONGEST_LISTING)[0]
                    return re.split(r"\n|(?=<tr)", page.decode(errors="replace"))
        return []

    def find(self, *urls: str, start: int = 1) -> File | None:
        """The first of some files that is served, with its size and first bytes."""
        refusal = None
        for url in urls:
            for location in self._locations(url):
                try:
                    if file := self._look(url, location, start):
                        return file
                except RefusedError as error:
                    refusal = refusal or error
        if refusal:
            raise refusal
        return None

    def find_optional(self, urls: Iterable[str]) -> list[File]:
        """Those of some files that can be had."""
        files = []
        for url in urls:
            try:
                files.append(self.find(url))
            except RefusedError as error:
                log.warning("Going on without an optional file. %s", error)
        return [file._replace(optional=True) for file in files if file]

    def published_md5(self, file: File) -> str | None:
        """The digest in a `.md5` file beside this one. Some hosts refuse what they lack."""
        location = file.location
        beside = Path(f"{location}.md5") if isinstance(location, Path) else f"{location}.md5"
        with suppress(FetchError):
            found = self._look(file.url, beside, 1024)
            if found and (digest := re.match(rb"(?:MD5.*= *)?([0-9a-fA-F]{32})\b", found.start)):
                return f"md5:{digest[1].decode()}"
        return None

    def _look(self, url: str, location: str | Path, start: int) -> File | None:
        if isinstance(location, str):
            with suppress(NotServedError):
                content, size = self.web.start(location, start)
                return File(url, location, size, content)
        elif location.is_file():
            try:
                with location.open("rb") as file:
                    return File(url, location, location.stat().st_size, file.read(start))
            except OSError as error:
                raise FetchError(f"{location}: {error.strerror}.") from error
        return None

    def _locations(self, url: str) -> list[str] | list[Path]:
        """A mirror may have a folder for each host, or hold all hosts' paths together."""
        if self.mirror is None:
            return [url]
        parts = mirror_path(url).parts
        if isinstance(self.mirror, Path):
            return [self.mirror.joinpath(*steps) for steps in (parts, parts[1:])]
        end = [""] * url.endswith("/")
        return ["/".join([self.mirror, *steps, *end]) for steps in (parts, parts[1:])]


def _parse_mirror(mirror: str) -> str | Path:
    parts = urlsplit(mirror)
    if parts.scheme in ("http", "https"):
        return mirror.rstrip("/")
    folder = Path(url2pathname(parts.path) if parts.scheme == "file" else mirror).expanduser()
    if not folder.is_dir():
        raise InputError(f"The mirror {mirror} is neither a folder nor an http(s) URL.")
    return folder.resolve()
