"""The evidence behind one prediction."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd

from ... import models
from ...models.explaining import associations_of, jaccard
from ...models.predicting.new_terms import some_rows
from ...models.predicting.predictor import Predictor
from ...warehouse import Session, Warehouse
from .assessing import predictor_of, read_groups, read_profiles
from .constraints import Constraints
from .labels import Sources
from .lookup import find_columns, find_rows
from .prediction import how_well_learnt
from .run import Rows, Run
lazy from ..linking.picture import plot_profiles
lazy from ..style import save_figure

log = logging.getLogger("phylovault")

Finding = tuple[str, str, str | None, float, str]

GROUPS_PER_BLOCK = 2**13
MOST_COMPARED = 5_000


def explain(
    warehouse: Warehouse,
    run: str | Run,
    group: str,
    term: str,
    *,
    count: int = 5,
    plot: Path | str | None = None,
) -> pd.DataFrame:
    """The prediction, what the group is known to do, similar groups, and the genomes that matter.

    Args:
        run: A run, or its name; a snapshot's name or `latest` stands for the newest.
        group: The group's id or name, or one of its members.
        term: The term's id or name.
        count: Rows of each kind of evidence.
        plot: A file for a picture of the group's profile beside the similar groups'.
    """
    with warehouse.hold(), warehouse.read() as session:
        run = Run.read(warehouse, run)
        sources, predictor = Sources.read(session, run.info["snapshot"]), predictor_of(run)
        rows = find_rows(session, sources, [group])
        [column] = find_columns(session, sources, [term], predictor.terms.listable)
        findings = _own_evidence(session, run, sources, predictor, rows, column, count)
        similar, genomes = _from_profiles(session, run, rows, column, count)
        findings += [*similar, *_clades(session, run, rows, column, count), *genomes]
        [(group_id, _)] = _names(session, run, rows.tolist()).values()
    if plot:
        ids = [group_id, *(name for kind, name, *_ in similar if kind.endswith("term"))]
        title = f"{group_id} and the closest groups with {findings[0][4].split(';')[0]}"
        figure = plot_profiles(
            warehouse,
            ids,
            title=title,
            as_of=sources.day,
            groups_as_of=sources.date_of("groups"),
            profile=sources.spec.get("profile"),
        )
        save_figure(figure, Path(plot))
    return pd.DataFrame(findings, columns=["evidence", "name", "group_name", "value", "detail"])


def _own_evidence(
    session: Session,
    run: Run,
    sources: Sources,
    predictor: Predictor,
    rows: Rows,
    column: int,
    count: int,
) -> list[Finding]:
    terms = session.rows("predictions/terms", snapshot=sources.snapshot)
    (term, name), group = terms[column], read_groups(run, rows)
    [found] = predictor.assess(*group)
    [(_, group_name)] = _names(session, run, rows.tolist()).values()
    state = f"new; precision {found.precisions[0, column]:.2f}; {found.bits[0, column]:.1f} bits"
    constraints = Constraints.read(session, sources, len(terms))
    if group.known[0, column]:
        state = "already known"
    elif constraints and not constraints.allow(read_profiles(run, rows))[0, column]:
        state = "ruled out by taxon constraints"
    findings: list[Finding] = [
        ("prediction", term, group_name, float(found.scores[0, column]), f"{name}; {state}"),
        (
            "term",
            term,
            None,
            float(predictor.terms.prevalence[column]),
            how_well_learnt(session, run, term),
        ),
    ]
    if share := float(group.support[0, column]):
        findings.append(("members", term, None, share, "of the voters have it, on any evidence"))
    others = predictor.cooccurrence.predictors
    slopes = predictor.cooccurrence.slopes[column] * group.known[0, others]
    for at in _strongest(slopes, count):
        if abs(slopes[at]) >= 0.01:
            other, other_name = terms[others[at]]
            findings.append(("known term", other, None, float(slopes[at]), other_name))
    return findings


def _from_profiles(
    session: Session, run: Run, rows: Rows, column: int, count: int
) -> tuple[list[Finding], list[Finding]]:
    """The similar groups and the telling genomes, in one pass over the labelled groups."""
    snapshot, n_genomes = run.info["snapshot"], run.info["n_genomes"]
    found = session.run("runs/labelled", snapshot=snapshot, term=column).fetchnumpy()
    labelled, has_term = np.asarray(found["position"]), np.asarray(found["has_term"])
    own = read_profiles(run, rows)[0]
    similarity, held = np.empty(len(labelled)), np.zeros((2, n_genomes))
    for start in range(0, len(labelled), GROUPS_PER_BLOCK):
        block = slice(start, start + GROUPS_PER_BLOCK)
        packed = read_profiles(run, labelled[block])
        similarity[block] = jaccard(packed, own)
        X = np.unpackbits(packed, axis=1, count=n_genomes)
        held += X[has_term[block]].sum(axis=0), X.sum(axis=0, dtype=np.uint16)

    order = np.argsort(-similarity, kind="stable")
    order = order[labelled[order] != rows[0]]
    kinds = {
        "similar group": order[:count],
        "similar group with term": order[has_term[order]][:count],
    }
    names = _names(session, run, labelled[np.concatenate([*kinds.values()])].tolist())
    similar: list[Finding] = [
        (
            kind,
            *names[int(labelled[at])],
            float(similarity[at]),
            f"{'has' if has_term[at] else 'lacks'} the term",
        )
        for kind, places in kinds.items()
        for at in places
    ]
    links, profile = associations_of(held[0], held[1], has_term), np.unpackbits(own)
    codes = session.rows("predictions/genomes", snapshot=snapshot)
    genomes: list[Finding] = []
    for at in _strongest(links.correlation, count):
        detail = (
            f"group {'present' if profile[at] else 'absent'}; "
            f"holds {links.share_with_term[at]:.0%} of groups with the term, "
            f"{links.share_without_term[at]:.0%} of the rest"
        )
        genomes.append(("genome", codes[at][0], None, float(links.correlation[at]), detail))
    return similar, genomes


def _clades(session: Session, run: Run, rows: Rows, column: int, count: int) -> list[Finding]:
    profile = np.unpackbits(read_profiles(run, rows)[0], count=run.info["n_genomes"])
    lineages = session.rows("runs/lineages", snapshot=run.info["snapshot"])
    # Of clades that hold the same genomes, one is enough.
    clades = {tuple(genomes): name for name, genomes in lineages if len(genomes) < len(profile)}
    needed = session.value("runs/model_bytes", run=run.name)
    if not clades or not needed:  # A user's estimator is not stored.
        return []
    if needed > run.warehouse.memory:
        log.warning("clades are left out, since they need --memory %.1fGB", needed / 1e9 + 0.05)
        return []
    members = np.array([np.isin(np.arange(len(profile)), genomes) for genomes in clades])
    effects, names = models.genome_effects(run.model, profile, column, members), [*clades.values()]
    present, sizes = (members * profile).sum(axis=1), members.sum(axis=1)
    return [
        (
            "clade",
            names[at],
            None,
            float(effects[at]),
            f"present in {present[at]} of {sizes[at]} genomes",
        )
        for at in _strongest(effects, count)
    ]


def nearest_with_term(
    warehouse: Warehouse, run: str | Run, predictions: pd.DataFrame
) -> pd.DataFrame:
    """For each row of `predict`, the other labelled group with its term and the closest profile.

    Of a term's groups, at most 5,000 are compared.
    """
    data = Run.read(warehouse, run).snapshot
    rows = pd.Index(data.groups["group_id"]).get_indexer(pd.Index(predictions["group_id"]))
    columns = pd.Index(data.terms["term"]).get_indexer(pd.Index(predictions["term"]))
    by_term = data.labels.tocsc()
    nearest, similarity = np.full(len(rows), -1), np.full(len(rows), np.nan)
    for column in np.unique(columns):
        holders = some_rows(by_term[:, [column]].indices, MOST_COMPARED)
        profiles, asked = _words(data.profiles[holders]), np.flatnonzero(columns == column)
        for at, own in zip(asked, _words(data.profiles[rows[asked]]), strict=True):
            found = np.where(holders == rows[at], -1, jaccard(profiles, own))
            if found.max() >= 0:
                nearest[at], similarity[at] = holders[found.argmax()], found.max()
    groups = data.groups.reindex(nearest).set_axis(predictions.index)
    names = {"similar_group": groups["group_id"], "similar_name": groups.get("name")}
    return pd.DataFrame(names).assign(similarity=similarity)


def _words(packed: np.ndarray) -> np.ndarray:
    """Bits are counted several times faster in 64-bit words than in bytes."""
    return np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)]).view(np.uint64)


def _names(session: Session, run: Run, rows: list[int]) -> dict[int, tuple[str, str | None]]:
    found = session.rows("runs/group_names", snapshot=run.info["snapshot"], rows=rows)
    return {row: (group_id, name) for row, group_id, name in found}


def _strongest(values: np.ndarray, count: int) -> np.ndarray:
    return np.argsort(-np.abs(values), kind="stable")[:count]
