"""Run a study: plan its grid, grow the missing forests, and store what they show."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Unpack

from ...common.errors import InputError
from ...warehouse import Warehouse
from ...warehouse.snapshots.building import EmptySnapshotError
from ...warehouse.storage.session import choice
from .amounts import plan_annotations, plan_genomes, plan_open_world
from .clades import plan_clades, plan_strains
from .computing import compute_cells
from .growth import plan_growth
from .options import StudyKeywords, StudyOptions
from .plan import Plan, Subject, UnsupportedStudyError
from .results import StudyResult, finish

log = logging.getLogger("phylovault")

_PLANNERS: dict[str, Callable[[Subject], Plan]] = {
    "growth": plan_growth,
    "annotations": plan_annotations,
    "genomes": plan_genomes,
    "clades": plan_clades,
    "open-world": plan_open_world,
    "strains": plan_strains,
}
STUDIES = tuple(_PLANNERS)


def run_study(
    warehouse: Warehouse,
    name: str,
    snapshot: str | None = None,
    *,
    save_as: str | None = None,
    folder: Path | str | None = None,
    scheduler: str | None = None,
    **options: Unpack[StudyKeywords],
) -> StudyResult:
    """Run one of `STUDIES`. `options` are the fields of `StudyOptions`.

    Without a `snapshot` it takes the newest. It builds one from the latest releases if there is
    none or if labelling options are given; `growth` needs none. The study is stored under
    `save_as`, by default its own name and the snapshot's, in place of an earlier one of that name.
    `folder` gets its figures and lists. `scheduler` is the address of a Dask cluster.
    """
    kind, settings = choice("study", name.replace("_", "-"), STUDIES), StudyOptions(**options)
    if save_as is not None and not save_as.strip():
        raise InputError("a study needs a name.")
    choose = Subject if kind == "growth" else _subject
    return _run(kind, choose(warehouse, snapshot, settings), save_as, folder, scheduler)


def run_all_studies(
    warehouse: Warehouse,
    snapshot: str | None = None,
    *,
    folder: Path | str | None = None,
    scheduler: str | None = None,
    **options: Unpack[StudyKeywords],
) -> list[StudyResult]:
    """Run every study that the data supports, and say why each of the others is skipped.

    The parameters are those of `run_study`.
    """
    subject, results = _subject(warehouse, snapshot, StudyOptions(**options)), []
    _ = subject.order  # A fault in what all studies share is an error, and is found first.
    for kind in STUDIES:
        try:
            results.append(_run(kind, subject, None, folder, scheduler))
        except (UnsupportedStudyError, EmptySnapshotError) as reason:
            log.warning("%s is skipped: %s", kind, reason)
    if not results:
        raise UnsupportedStudyError("the data supports none of the studies.")
    return results


def _subject(warehouse: Warehouse, snapshot: str | None, options: StudyOptions) -> Subject:
    if snapshot is not None and options.labelling:
        flags = ", ".join(f"--{name.replace('_', '-')}" for name in options.labelling)
        raise InputError(
            f"snapshot {snapshot} is frozen, so {flags} cannot change it. Leave out its name to "
            "study the latest releases, or create another snapshot."
        )
    if snapshot is None and not options.labelling:
        with warehouse.read() as session:
            for (snapshot,) in session.rows("studies/newest_snapshot"):
                log.info("Studying the newest snapshot, %s", snapshot)
    return Subject(warehouse, snapshot, options)


def _run(
    kind: str,
    subject: Subject,
    save_as: str | None,
    folder: Path | str | None,
    scheduler: str | None,
) -> StudyResult:
    with _each_message_once():
        plan = _PLANNERS[kind](subject)
    if folder is not None:
        folder = Path(folder).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
    study = save_as or "-".join(filter(None, (kind, subject.name)))
    cells = [point.cell for point in plan.points if point.cell]
    scores, n_computed = compute_cells(subject.warehouse, cells, study, scheduler)
    return finish(plan, kind, study, scores, n_computed, folder)


@contextmanager
def _each_message_once() -> Iterator[None]:
    """A plan builds labels many times, and each build would say the same."""
    said: dict[str, logging.LogRecord] = {}

    def is_new(record: logging.LogRecord) -> bool:
        return said.setdefault(record.getMessage(), record) is record

    log.addFilter(is_new)
    try:
        yield
    finally:
        log.removeFilter(is_new)
