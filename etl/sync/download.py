"""Download one file so that any interruption resumes, and verify what arrives."""

import hashlib
import json
import logging
import os
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import requests
from isal import igzip

from ...common.errors import InputError
from ...common.progress import Advance, progress
from ..files import damage_reported
from .web import FetchError, TransientError, Web, extent

log = logging.getLogger("phylovault")

CHUNK = 1 << 20


class DamagedError(FetchError):
    """A file's bytes are not the ones that were published."""


def download(
    web: Web, url: str, target: Path, size: int | None, checksum: Callable[[], str | None]
) -> None:
    """Put a verified file at `target`; until then it has another name. `size` is for progress."""
    for last_try in (False, True):
        with progress(f"Downloading {target.name}", size) as advance:
            partial = _Partial(web, url, target, advance)
            while not web.retry(url, partial.attempt):
                pass
        try:
            verify_checksum(partial.path, checksum(), url)
            _verify_packing(partial.path, target.suffix, url)
        except DamagedError as error:
            partial.discard()
            if last_try:
                raise
            log.warning("%s Downloading it once more.", error)
        else:
            partial.path.replace(target)
            partial.discard()
            break


class _Partial:
    """The bytes so far, with a note of which version of the file they belong to."""

    def __init__(self, web: Web, url: str, target: Path, advance: Advance) -> None:
        self.web, self.url, self.advance = web, url, advance
        self.path = target.with_name(f"{target.name}.part")
        self.note = target.with_name(f"{target.name}.part.json")
        self.furthest, self.shown = self._length(), 0
        target.parent.mkdir(parents=True, exist_ok=True)

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        self.note.unlink(missing_ok=True)

    def attempt(self) -> bool:
        """Whether the file is whole. A break is a failure only if it got no further than before."""
        try:
            self._transfer()
        except TransientError:
            if self._length() <= self.furthest:
                raise
            self.furthest = self._length()
            return False
        return True

    def _transfer(self) -> None:
        noted, offset, headers = None, 0, {}
        with suppress(FileNotFoundError, ValueError):  # a kill can leave the note half written
            noted = json.loads(self.note.read_text())
        if noted and self._length():
            # Asking for the last byte again keeps the range valid when we already have them all.
            offset = self._length() - 1
            headers = {"Range": f"bytes={offset}-", "If-Range": noted[0]}
        with self.web.get(self.url, {key: each for key, each in headers.items() if each}) as answer:
            first, size = extent(answer)
            version = [_validator(answer), size]
            if first == 0:
                offset = 0
                self.path.write_bytes(b"")
                self.note.write_text(json.dumps(version))
            elif first != offset or version != noted:
                self.discard()
                raise TransientError("the file changed, or the server sent another part of it")
            with self.path.open("r+b") as file:
                file.seek(offset)
                while chunk := answer.raw.read1(CHUNK):
                    self.web.raise_if_stopped()
                    offset += file.write(chunk)
                    self.advance(offset - self.shown)
                    self.shown = offset
        self.web.raise_if_stopped()
        if size is not None and offset != size:
            raise TransientError(f"{offset:,} of {size:,} bytes arrived")

    def _length(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0


def _validator(response: requests.Response) -> str:
    """What tells one version of a file from the next. If-Range may not use a weak tag."""
    tag = response.headers.get("ETag", "")
    return tag if tag and not tag.startswith("W/") else response.headers.get("Last-Modified", "")


def verify_checksum(path: Path, checksum: str | None, origin: str) -> None:
    if checksum is None:
        return
    algorithm, expected = checksum.lower().split(":")
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.new(algorithm, usedforsecurity=False))
    if (found := digest.hexdigest()) != expected:
        raise DamagedError(f"{origin} is damaged: its {algorithm} is {found}, not {expected}.")


def _verify_packing(path: Path, suffix: str, origin: str) -> None:
    """Unpack to nowhere, which checks a gzip trailer or a zip's checksums."""
    try:
        with damage_reported(path):
            if not path.stat().st_size:
                raise EOFError
            if suffix == ".gz":
                with igzip.IGzipFile(path) as file:
                    file.seek(0, os.SEEK_END)
            elif suffix == ".zip":
                with zipfile.ZipFile(path) as archive:
                    if archive.testzip():
                        raise zipfile.BadZipFile
    except InputError as error:
        raise DamagedError(f"{origin} is damaged or truncated: it does not unpack.") from error
