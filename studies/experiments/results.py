"""Turn a scored grid into a stored study, with its summary, findings and files."""

import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa

from ...common import __version__
from ...common.dates import now
from ...queries import sql_names, sql_text
from ...warehouse import Session
from ...warehouse.exports.tables import replacing
from ...warehouse.storage import pending
from .computing import Tables
from .plan import Finding, Plan, Scored
lazy from ..style import save_figure
lazy from .figures import slug_of, study_figures


@dataclass(frozen=True)
class StudyResult:
    study: str
    summary: pd.DataFrame  # its rows of `study_summary`
    findings: list[Finding]
    n_computed: int  # cells that were not stored before
    files: list[Path]
    simulated: bool


def finish(
    plan: Plan, kind: str, study: str, cells: Tables, n_computed: int, folder: Path | None
) -> StudyResult:
    warehouse = plan.subject.warehouse
    tables = dict(pending.keyed("study", study, _tables(plan, kind)))
    # The relations run on a copy in memory, so that a lock on the file cannot hide the result.
    with warehouse.resources.connect() as db:
        session = Session(db)
        _define_relations(session)
        pending.store(db, cells | tables)
        summary, first = session.frame("studies/summary", study=study), next(iter(plan.term_sets))
        forests = session.frame("studies/forests", study=study, term_set=first)
        findings = list(plan.conclude(Scored(summary.loc[summary["term_set"] == first], forests)))
        rows = [{"position": number, **each._asdict()} for number, each in enumerate(findings)]
        found = pending.keyed("study", study, {"study_findings": pa.Table.from_pylist(rows)})
        pending.store(db, found)
        warehouse.keep({**tables, **found})
        files = _write_files(session, study, findings, folder) if folder else []
    return StudyResult(study, summary, findings, n_computed, files, plan.snapshot.simulated)


def _define_relations(session: Session) -> None:
    session.db.execute("create schema store")
    session.run("schema/6_studies")
    for name in sql_names("relations"):
        if name.startswith(("relations/studies", "relations/study_")):
            session.db.execute(f"create view {Path(name).name} as\n{sql_text(name)}")


def _tables(plan: Plan, kind: str) -> Tables:
    snapshot = plan.snapshot
    settings = {**plan.options.as_dict(), "spec": snapshot.spec.as_json()}
    described = {
        "kind": kind,
        "snapshot": plan.subject.name,
        "content_hash": snapshot.content_hash,
        "trees": plan.options.trees,
        "options": json.dumps({**settings, "releases": snapshot.releases}, default=str),
        "simulated": snapshot.simulated,
        "software": __version__,
        "created_at": now(),
    }
    points = [
        {
            **setting._asdict(),
            "position": position,
            "n_genomes": len(genomes),
            "genomes": genomes,
            "cell": cell and cell.key,
        }
        for position, (setting, genomes, cell) in enumerate(plan.points)
    ]
    term_sets = [
        {"position": position, "term_set": name, "terms": terms}
        for position, (name, terms) in enumerate(plan.term_sets.items())
        if terms
    ]
    tables = {"studies": [described], "study_points": points, "study_term_sets": term_sets}
    return {name: pa.Table.from_pylist(rows) for name, rows in tables.items()}


def _write_files(session: Session, study: str, findings: list[Finding], folder: Path) -> list[Path]:
    files = []
    for slug, _, figure in study_figures(session):
        for format in ("png", "svg"):
            files.append(folder / f"{slug}.{format}")
            save_figure(figure, files[-1])
    for finding in findings:
        if finding.genomes:
            files.append(folder / f"{slug_of(f'{study}-enough-with-{finding.arm}')}.txt")
            with replacing(files[-1]) as draft:
                draft.write_text("".join(f"{name}\n" for name in finding.genomes), "utf-8")
    return files
