"""The files that the two demos share."""

import hashlib
import logging
import tarfile
from itertools import count
from pathlib import Path

from ..common.errors import InputError
from ..warehouse import Warehouse
from ..warehouse.storage.sources import ANNOTATIONS

EXTRACT = Path(__file__).with_name("extract.tar.xz")
SNAPSHOT = "demo"
REPORT = "report.html"


def make_room(warehouse: Warehouse, *, simulated: bool) -> None:
    """Keep the other demo's warehouse under a new name. One with a user's own data is refused."""
    if not warehouse.exists:
        return
    files = warehouse.sql("from release_files join releases using (source, date)")
    real = files[~files["simulated"]]
    if files.loc[files["source"] == ANNOTATIONS, "simulated"].any():
        holds_simulated = True
        is_demo = ANNOTATIONS not in set(real["source"])
    else:
        holds_simulated = False
        is_demo = set(real["sha256"]) <= _checksums()
    if not is_demo:
        raise InputError(f"{warehouse.path} holds other data. Give the demo a folder of its own.")
    if len(files) and holds_simulated != simulated:
        with warehouse.write():  # Fails if it is in use, and takes in any result that waits.
            pass
        path, kind = warehouse.path, "simulated" if holds_simulated else "real"
        names = (path.with_stem(f"{path.stem}-{kind}-{number}") for number in count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
        logging.getLogger("phylovault").warning("the %s demo's warehouse is now %s", kind, kept)


def _checksums() -> set[str]:
    with tarfile.open(EXTRACT) as tar:
        files = filter(None, map(tar.extractfile, tar))
        return {hashlib.sha256(file.read()).hexdigest() for file in files}
