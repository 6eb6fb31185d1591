"""A snapshot's sources, and what they or other releases say of its groups."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, Self

import numpy as np
lazy from scipy.sparse import csr_array, vstack

from ...common.dates import parse_day
from ...common.errors import WarehouseError
from ...warehouse import Pin, Session
from ...warehouse.storage.sources import LABEL_SOURCES

GROUPS_PER_VOTE = 2**16


@dataclass(frozen=True)
class Sources:
    """A stored snapshot's options and releases, without its groups."""

    snapshot: str
    spec: Mapping[str, Any]
    releases: Mapping[str, Mapping[str, Any]]

    @classmethod
    def read(cls, session: Session, snapshot: str) -> Self:
        [found] = session.rows("predictions/provenance", snapshot=snapshot)
        return cls(snapshot, *map(json.loads, found))

    def date_of(self, source: str) -> date:
        return parse_day(self.releases[source]["date"])

    @property
    def day(self) -> date:
        """The date of the latest release that gave labels."""
        sources = self.releases.keys() & LABEL_SOURCES
        return max(map(self.date_of, sources or ["groups"]))

    @property
    def pin(self) -> Pin:
        """What the snapshot saw, whatever later releases have been loaded since."""
        lines = [line for each in self.releases.values() for line in each.get("lines") or ()]
        # A year takes each line's first release, which no one day may stand for.
        as_of = self.spec.get("as_of", self.day) if len(lines) > 1 else self.day
        rules = self.spec["evidence"], self.spec["vote"]
        return Pin(as_of, self.date_of("go"), self.date_of("groups"), *rules, line=lines or None)

    def require(self, session: Session, *sources: str) -> None:
        """These releases must still be as the snapshot saw them."""
        for source in sorted(self.releases.keys() & sources):
            query = "select sha256 from release_files where source = ? and date <= ?"
            stored = session.db.execute(query, [source, self.date_of(source)]).fetchall()
            if not set(self.releases[source]["files"].values()) <= {each for (each,) in stored}:
                raise WarehouseError(
                    f"this needs the {source} release of {self.date_of(source)} as snapshot "
                    f"{self.snapshot} saw it, but it was dropped or replaced. Load it again."
                )

    def labels(
        self,
        session: Session,
        pin: Pin,
        rows: np.ndarray,
        n_terms: int,
        *,
        until: date | None = None,
        shares: bool = False,
    ) -> csr_array:
        """The labels of ascending `rows` under `pin`, without annotations dated after `until`.

        With `shares`, there is no vote: each term has the share of the voters that have it.
        """
        session.pin(pin)
        session.db.register("asked_rows", {"position": rows})
        session.run("labels/follow", snapshot=self.snapshot, origin=self.date_of("groups"))
        session.run("warehouse/joins_as_written")
        blocks = []
        for some in np.split(rows, range(GROUPS_PER_VOTE, len(rows), GROUPS_PER_VOTE)):
            session.run("labels/member_terms", low=int(some[0]), high=int(some[-1]), until=until)
            found = session.run("labels/shares" if shares else "labels/labels").fetchnumpy()
            cells = np.searchsorted(some, found["position"]).astype(np.int32), found["term"]
            blocks.append(csr_array((found["value"], cells), (len(some), n_terms)))
        session.db.execute("reset disabled_optimizers")
        return csr_array(vstack(blocks, "csr"))
