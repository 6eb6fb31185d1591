"""The terms that GO's taxon constraints leave open to a group."""

from typing import NamedTuple, Self

import numpy as np

from ...warehouse import Session
from .labels import Sources


class Constraints(NamedTuple):
    """One row for each set of genomes that have the same terms ruled out."""

    genomes: np.ndarray  # packed like a profile
    allowed: np.ndarray  # 0 or 1 for each term

    @classmethod
    def read(cls, session: Session, sources: Sources, n_terms: int) -> Self | None:
        """None if no constraint bears on the snapshot."""
        if not session.db.sql("from releases where source = 'constraints'").fetchall():
            return None
        day = sources.date_of("groups")
        found = session.rows("predictions/ruled_out", snapshot=sources.snapshot, day=day)
        genomes = np.zeros((len(found), sum(len(each) for _, each in found)), bool)
        allowed = np.ones((len(found), n_terms), np.float32)
        for row, (terms, positions) in enumerate(found):
            allowed[row, terms], genomes[row, positions] = 0, True
        return None if allowed.all() else cls(np.packbits(genomes, axis=1), allowed)

    def allow(self, profiles: np.ndarray) -> np.ndarray:
        """Groups × terms: whether any genome of a packed profile may have the term."""
        present = np.array([(profiles & genomes).any(axis=1) for genomes in self.genomes])
        return ((self.allowed.T @ present > 0) | ~present.any(axis=0)).T
