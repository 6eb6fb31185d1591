"""The download folder. Only what lies in its `incoming` part is ours to delete."""

import logging
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path

from ...common.errors import WarehouseError
from .download import download, verify_checksum
from .origin import File, Origin, mirror_path
from .release import Release
from .web import FetchError, NotServedError, RefusedError

log = logging.getLogger("phylovault")


class Downloads:
    """Kept files take the layout of a mirror, so the folder can serve as one."""

    def __init__(
        self, folder: Path, owner: str, origin: Origin, checksums: dict[str, str], *, keep: bool
    ) -> None:
        self.folder, self._origin, self._checksums, self._keep = folder, origin, checksums, keep
        self._incoming = folder / f"{owner}.incoming"

    def bytes_to_fetch(self, release: Release) -> int:
        return sum(file.size or 0 for file in release.files if not self._local(file))

    def fetch(self, release: Release) -> list[Path]:
        """A release's files, ready to load."""
        paths = []
        for file in list(release.files):
            try:
                paths.append(self._fetch(release, file))
            except (RefusedError, NotServedError) as error:
                if not file.optional:
                    raise
                log.warning("Going on without an optional file. %s", error)
                release.files.remove(file)
            except OSError as error:
                raise WarehouseError(
                    f"{error.filename or self.folder}: {error.strerror}. Free some space or "
                    "choose another folder with --download-dir, then run the command again."
                ) from None
        return paths

    def discard(self, release: Release) -> None:
        """Delete the downloads of a release that the warehouse holds, unless they were kept."""
        shutil.rmtree(self._stage(release), ignore_errors=True)

    def _fetch(self, release: Release, file: File) -> Path:
        checksum = partial(self._checksum, file)
        if local := self._local(file):
            verify_checksum(local, checksum(), str(local))
            return local
        path = self._stage(release) / file.name
        if not _is_same(path, file):
            download(self._origin.web, str(file.location), path, file.size, checksum)
        if not _is_same(path, file):  # The publisher has replaced it since we read its header.
            path.unlink()
            raise FetchError(f"{file.location} is now another release. Run the same command again.")
        if not self._keep:
            return path
        kept = self.folder / mirror_path(file.url)
        while kept.exists():
            kept = kept.parent / str(release.date) / kept.name
        kept.parent.mkdir(parents=True, exist_ok=True)
        return path.replace(kept)

    def tidy(self, *, own_folder: bool) -> None:
        """Remove our folders, if they are empty."""
        for folder in [*self._incoming.glob("*"), self._incoming, *[self.folder] * own_folder]:
            with suppress(OSError):
                folder.rmdir()

    def _stage(self, release: Release) -> Path:
        # Only the latest list of accessions is ever served, so one folder does for every date.
        dated = release.source != "accessions"
        return self._incoming / (f"{release.title}-{release.date}" if dated else release.source)

    def _local(self, file: File) -> Path | None:
        """The file in a mirror's folder, or as an earlier sync kept it."""
        if isinstance(file.location, Path):
            return file.location
        kept = self.folder / mirror_path(file.url)
        return kept if _is_same(kept, file) else None

    def _checksum(self, file: File) -> str | None:
        return self._checksums.get(file.url) or self._origin.published_md5(file)


def _is_same(path: Path, file: File) -> bool:
    """Whether a file on disk has the size and first bytes of the one that is served."""
    if not path.is_file() or file.size not in (path.stat().st_size, None):
        return False
    with path.open("rb") as stream:
        return stream.read(len(file.start)) == file.start
