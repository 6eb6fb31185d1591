"""Other labels for a snapshot's groups, from the same SQL that made its own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...common.errors import PhylovaultError
from ...queries import sql_text
from ...warehouse import Session
from ...warehouse.snapshots import Snapshot, SnapshotSpec, build_snapshot
from ...warehouse.snapshots.building import EmptySnapshotError
from ..snapshots import weights_of
from .cells import Labels
from .plan import UnsupportedStudyError


def relabel(
    session: Session,
    base: Snapshot,
    spec: SnapshotSpec,
    *,
    groups: Sequence[str] | None = None,
    terms: Sequence[str] | None = None,
) -> Labels:
    """The labels that the session now gives to `base`'s groups, or to some of them."""
    # `base` has chosen the groups already, and its queries might now choose others.
    wide = replace(spec, clade=None, genomes=None, groups=None, terms=None)
    try:
        built = build_snapshot(session, wide)
    except EmptySnapshotError:
        return Labels.none()
    ids = base.groups["group_id"]
    places = pd.Index(built.groups["group_id"]).get_indexer(pd.Index(ids))
    rows = np.flatnonzero((places >= 0) & (True if groups is None else ids.isin(groups)))
    Y = csr_array(built.labels[places[rows]])

    names = built.terms["term"]
    trainable = np.bincount(Y.indices, minlength=len(names)) >= spec.min_groups
    kept = np.flatnonzero(trainable & (True if terms is None else names.isin(terms)))
    Y = csr_array(Y[:, kept])
    labelled = np.flatnonzero(np.diff(Y.indptr))
    weights = np.array(weights_of(built))[kept].tolist()
    Y = csr_array(Y[labelled]).sorted_indices()
    return Labels(rows[labelled], Y, names.iloc[kept].tolist(), weights)


class Thinning:
    """A snapshot's labels, had there been fewer annotations."""

    def __init__(self, session: Session, snapshot: Snapshot, seed: int) -> None:
        """Go back to the snapshot's own releases, which must still give its labels."""
        if snapshot.spec.labels:
            raise UnsupportedStudyError(
                "the snapshot's labels come from a --labels query, so there are no annotations to "
                "thin. Load the labels with `load group-terms`, and create a snapshot from those."
            )
        self._session, self._snapshot, self._spec = session, snapshot, _at_its_sources(snapshot)
        try:
            again, own = self._labels(self._spec), Labels.of(snapshot)
        except PhylovaultError as error:
            raise _changed(snapshot) from error
        if again.digest != own.digest or not np.array_equal(again.rows, own.rows):
            raise _changed(snapshot)
        session.db.execute(sql_text("studies/draw").format(seed=int(seed)))

    def keep(self, fraction: float) -> Labels:
        """From a random share of the annotations. A larger share holds every smaller one."""
        if fraction == 1:
            return Labels.of(self._snapshot)
        self._session.db.execute(sql_text("studies/thin").format(fraction=float(fraction), least=0))
        return self._labels(self._spec)

    def well_annotated(self, least: int) -> Labels:
        """From the proteins with so many annotations. The others neither vote nor count."""
        self._session.db.execute(sql_text("studies/thin").format(fraction=1, least=int(least)))
        return self._labels(replace(self._spec, vote="annotated"))

    def _labels(self, spec: SnapshotSpec) -> Labels:
        self._session.pin(spec)
        terms = self._snapshot.terms["term"].tolist()
        return relabel(self._session, self._snapshot, spec, terms=terms)


def _at_its_sources(snapshot: Snapshot) -> SnapshotSpec:
    days = {source: release["date"] for source, release in snapshot.releases.items()}
    # The last of the sources that follow --as-of: on its day the others were in force too.
    followers = [
        release["date"]
        for source, release in snapshot.releases.items()
        if source not in ("go", "groups") and not release["stands_in"]
    ]
    return replace(
        snapshot.spec,
        as_of=max(followers),
        go_as_of=days["go"],
        groups_as_of=days["groups"],
        profile=snapshot.profile,
    )


def _changed(snapshot: Snapshot) -> UnsupportedStudyError:
    sources = ", ".join(f"{source} {each['date']}" for source, each in snapshot.releases.items())
    return UnsupportedStudyError(
        f"the warehouse no longer gives the snapshot's labels from its releases ({sources}), so "
        "they cannot be thinned. A release was dropped, replaced or added since. Restore the "
        "releases, or create a new snapshot."
    )
