"""What the labelled groups with exactly a group's profile add to its scores.

The stages score each profile as if it were new. Those scores then move towards the labels of its
other groups, by as much as such groups agree beyond what their scores expect.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from ..inputs import distinct_rows

Array = np.ndarray

# With fewer repeats, the model does not keep the scores that a new group would start from.
LEAST_SHARE = 0.05


class Repeats(NamedTuple):
    agreement: Array
    unseen: Array  # float16: each training row's scores, made without its profile

    @classmethod
    def fit(
        cls, packed: Array, labels: Array, scores: Array, rows: Array
    ) -> tuple[Self | None, Array]:
        """The model, and the scores of the `rows` that repeat a profile, given the other rows."""
        if not len(rows):
            return None, scores[rows]
        profile, errors = distinct_rows(packed[rows])[1], labels[rows] - scores[rows]
        n_others = np.bincount(profile)[profile, None].astype(np.float32) - 1
        others = ((_members(profile, len(rows)) @ errors)[profile] - errors) / n_others
        agreement = np.clip(np.vdot(errors, others) / (np.vdot(errors, errors) + 1e-9), 0, 0.9)
        is_kept = len(rows) >= LEAST_SHARE * len(packed)
        model = cls(np.array(agreement), scores.astype(np.float16)) if is_kept else None
        return model, _shifted(scores[rows], others, n_others, float(agreement))

    def predict(self, training: Array, labels: Any, packed: Array) -> tuple[Array, Array]:
        """The rows of `packed` that have a `training` profile, and their scores."""
        first, profile = distinct_rows(np.vstack([training, packed]))
        known, asked = np.split(profile, [len(training)])
        rows = np.flatnonzero(first[asked] < len(training))
        members: Any = _members(known, len(first))[asked[rows]]
        counts, scores = members.sum(axis=1)[:, None], self.unseen[first[asked[rows]]]
        errors = (members @ labels).toarray() / counts - scores
        return rows, _shifted(scores, errors, counts, float(self.agreement))


def _members(profile: Array, n_profiles: int) -> sparse.csr_array:
    cells = profile, np.arange(len(profile))
    return sparse.csr_array((np.ones(len(profile), np.float32), cells), (n_profiles, len(profile)))


def _shifted(scores: Array, errors: Array, counts: Array, agreement: float) -> Array:
    """`errors` is the mean by which the labels of `counts` groups exceed the scores."""
    return np.clip(scores + errors * counts * agreement / (1 + (counts - 1) * agreement), 0, 1)
