"""Store, read and drop snapshots."""

import json
import logging

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from ...common import __version__
from ...common.dates import now
from ...common.errors import InputError, WarehouseError, listing, suggest
from ..runs import delete_runs
from ..storage.file import WarehouseFile
from ..storage.pending import keyed
from ..storage.session import Session
from .snapshot import Snapshot, parents_of
from .spec import SnapshotSpec

log = logging.getLogger("phylovault")

_TABLES = ("snapshots", "snapshot_groups", "snapshot_genomes", "snapshot_terms", "snapshot_edges")


def store_snapshot(
    warehouse: WarehouseFile, name: str, snapshot: Snapshot, *, replace: bool = False
) -> None:
    """Storing the same content under the same name again does nothing."""
    if not name.strip():
        raise InputError("a snapshot needs a name.")
    with warehouse.read() as session:
        if stored := session.rows("snapshot/find", name=name):
            if stored[0][0] == snapshot.content_hash:
                log.info("Snapshot %s already has this content", name)
                return
            if not replace:
                raise WarehouseError(
                    f"snapshot {name} exists, with other content. Choose another name, or use "
                    "--replace."
                )
            _refuse_if_trained(session, name)
    warehouse.keep(keyed("snapshot", name, _tables(snapshot)))


def _tables(snapshot: Snapshot) -> dict[str, pa.Table]:
    def numbered(frame: pd.DataFrame) -> pa.Table:
        return pa.Table.from_pandas(frame.assign(position=range(len(frame))), preserve_index=False)

    n_all, width = snapshot.profiles.shape
    bits = [None, pa.py_buffer(np.ascontiguousarray(snapshot.profiles))]
    labels = pa.LargeListArray.from_arrays(snapshot.labels.indptr, snapshot.labels.indices)
    edges = [(term, parent) for term, parents in snapshot.parents.items() for parent in parents]
    summary = {
        **snapshot.summary(),
        "spec": json.dumps(snapshot.spec.as_json()),
        "releases": json.dumps(snapshot.releases),
        "software": __version__,
        "created_at": now(),
    }
    return {
        "snapshots": pa.Table.from_pylist([summary]),
        "snapshot_groups": numbered(snapshot.groups)
        .append_column("profile", pa.Array.from_buffers(pa.binary(width), n_all, bits))
        .append_column("labels", labels),
        "snapshot_genomes": numbered(snapshot.genomes),
        "snapshot_terms": numbered(snapshot.terms),
        "snapshot_edges": pa.table(pd.DataFrame(edges, columns=["term", "parent"], dtype=str)),
    }


def require_snapshot(session: Session, name: str) -> tuple[str, str, str, str, bool]:
    """A stored snapshot's content hash, spec, releases, profile and whether it is simulated."""
    if found := session.rows("snapshot/find", name=name):
        return found[0]
    names = [row[0] for row in session.rows("snapshot/list")]
    raise InputError(f"there is no snapshot {name!r}. {suggest(name, names)}")


def read_snapshot(session: Session, name: str) -> Snapshot:
    """A stored snapshot, checked against its content hash."""
    content_hash, spec, releases, profile, simulated = require_snapshot(session, name)
    groups = session.arrow("snapshot/stored_groups", name=name)
    genomes = session.frame("snapshot/stored_genomes", name=name)
    terms = session.frame("snapshot/stored_terms", name=name)
    width = (len(genomes) + 7) // 8
    damaged = WarehouseError(
        f"snapshot {name} no longer matches its content hash. Drop it and create it again."
    )
    try:
        bits = groups["profile"].cast(pa.binary(width)).combine_chunks()
        lists = groups["labels"].combine_chunks()
        columns = lists.flatten().to_numpy()
        profiles = np.frombuffer(bits.buffers()[1], np.uint8, len(groups) * width)
        labels = csr_array(
            (np.ones(len(columns), bool), columns.copy(), lists.offsets.to_numpy().copy()),
            shape=(len(groups), len(terms)),
        )
    except ValueError, TypeError:
        raise damaged from None
    snapshot = Snapshot(
        groups=groups.select(["group_id", "family", "name"]).to_pandas(),
        genomes=genomes,
        terms=terms,
        profiles=profiles.reshape(len(groups), width),
        labels=labels,
        parents=parents_of(session.rows("snapshot/stored_edges", name=name)),
        spec=SnapshotSpec(**json.loads(spec)),
        releases=json.loads(releases),
        profile=profile,
        simulated=simulated,
    )
    if snapshot.content_hash != content_hash:
        raise damaged
    return snapshot


def drop_snapshot(warehouse: WarehouseFile, name: str, *, with_runs: bool = False) -> None:
    with warehouse.write() as session:
        require_snapshot(session, name)
        if not with_runs:
            _refuse_if_trained(session, name)
        delete_runs(session, _runs_of(session, name))
        for table in _TABLES:
            session.db.execute(f"delete from store.{table} where snapshot = ?", [name])


def _runs_of(session: Session, name: str) -> list[str]:
    found = session.db.execute("select run from runs where snapshot = ?", [name]).fetchall()
    return [run for (run,) in found]


def _refuse_if_trained(session: Session, name: str) -> None:
    if runs := _runs_of(session, name):
        raise WarehouseError(
            f"snapshot {name} has runs, which cannot predict without it: {listing(runs)}. "
            f"To drop them too, run `snapshot drop {name} --with-runs`."
        )
