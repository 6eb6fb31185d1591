"""The evidence behind one prediction."""

import numpy as np
import pandas as pd

from ... import models
from ...warehouse import Warehouse
from .run import Run

Finding = tuple[str, str, float, str]


def explain(
    warehouse: Warehouse, run: str | Run, group: str, term: str, *, count: int = 5
) -> pd.DataFrame:
    """The prediction, the labelled groups most like this one, and the genomes that matter.

    `value` is the score for the prediction, Jaccard similarity for a similar group, the part of the
    score that rests on a clade, and for a genome its correlation with the term over all groups.
    """
    run = Run.read(warehouse, run)
    data = run.snapshot
    rows, [column] = run.rows_of([group]), run.columns_of([term])
    profile, X = data.unpacked(rows)[0], data.X
    has_term = data.Y[:, [column]].toarray().ravel()
    score = run.scores(rows)[0, column]
    known = "already known" if data.labels[rows[0], column] else "new"
    about = f"{data.terms['name'][column]}; {known}; precision {run.calibrator(score):.2f}"
    findings: list[Finding] = [("prediction", data.terms["term"][column], float(score), about)]

    ids = data.groups["group_id"].to_numpy()[data.training_rows]
    others = data.training_rows != rows[0]
    for kind, among in (("similar group", others), ("similar group with term", others & has_term)):
        for row, similarity in zip(
            *models.similar_profiles(X, profile, count, among=among), strict=True
        ):
            findings.append(
                (kind, ids[row], similarity, f"{'has' if has_term[row] else 'lacks'} the term")
            )

    findings += _clades(warehouse, run, profile, column, count)
    links = models.term_associations(X, has_term)
    for at in np.argsort(-np.abs(links.correlation), kind="stable")[:count]:
        detail = (
            f"group {'present' if profile[at] else 'absent'}; "
            f"holds {links.share_with_term[at]:.0%} of groups with the term, "
            f"{links.share_without_term[at]:.0%} of the rest"
        )
        findings.append(
            ("genome", data.genomes["genome"][at], float(links.correlation[at]), detail)
        )
    return pd.DataFrame(findings, columns=["evidence", "name", "value", "detail"])


def _clades(
    warehouse: Warehouse, run: Run, profile: np.ndarray, column: int, count: int
) -> list[Finding]:
    with warehouse.read() as session:
        lineages = session.rows("runs/lineages", snapshot=run.info["snapshot"])
    # Of clades that hold the same genomes, one is enough.
    clades = {tuple(genomes): name for name, genomes in lineages if len(genomes) < len(profile)}
    if not clades:
        return []
    members = np.array([np.isin(np.arange(len(profile)), genomes) for genomes in clades])
    effects, names = models.genome_effects(run.model, profile, column, members), [*clades.values()]
    return [
        (
            "clade",
            names[at],
            float(effects[at]),
            f"present in {profile[members[at]].sum()} of {members[at].sum()} genomes",
        )
        for at in np.argsort(-np.abs(effects), kind="stable")[:count]
    ]
