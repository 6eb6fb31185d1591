"""A run's scores with their precision and information, for groups with and without labels."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from ..evaluation.calibration import PrecisionCalibrator
from .new_terms import LEAST_GROUPS_TO_FIT, Cooccurrence, GainModel, Past, ScoresOf, some_rows
from .terms import Terms

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Array = np.ndarray

CELLS_TO_CALIBRATE = 2**22


class Assessed(NamedTuple):
    """Groups of one kind: their `places` among those asked about, and arrays of them × terms."""

    places: Array
    scores: Array
    precisions: Array
    bits: Array
    known: Array


@dataclass(frozen=True, eq=False)
class Predictor:
    """With a `ranking`, what a group is known to do also decides the scores of its new terms."""

    calibrator: PrecisionCalibrator
    cooccurrence: Cooccurrence
    precision: GainModel
    ranking: GainModel | None

    @classmethod
    def fit(
        cls,
        terms: Terms,
        labels: "csr_array",
        scores_of: ScoresOf,
        past: Past,
        recent_past: Past | None = None,
    ) -> Self:
        """`scores_of` gives held-out scores for rows of `labels`. `recent_past` is for ranking."""
        from threadpoolctl import threadpool_limits

        rows = rows_to_calibrate(labels)
        with threadpool_limits(1, "blas"):  # Threads would change the rounding.
            return cls(
                PrecisionCalibrator.fit(labels[rows], scores_of(rows), terms),
                Cooccurrence.fit(labels, terms),
                GainModel.fit(terms, labels, past, scores_of, ranking=False),
                recent_past and GainModel.fit(terms, labels, recent_past, scores_of, ranking=True),
            )

    @property
    def terms(self) -> Terms:
        return self.calibrator.terms

    def assess(self, scores: Array, known: Array, support: Array) -> Iterator[Assessed]:
        """`support` is the share of a group's voters that have a term on any evidence at all."""
        labelled = known.any(axis=1)
        if len(places := np.flatnonzero(~labelled)):
            own, nothing = (np.asfortranarray(each[places]) for each in (scores, known))
            bits = np.broadcast_to(self.terms.information, own.shape)
            yield Assessed(places, own, self.calibrator(own), bits, nothing)
        if len(places := np.flatnonzero(labelled)):
            own = (np.asfortranarray(each[places]) for each in (scores, known, support))
            yield self._labelled(places, *own)

    def _labelled(self, places: Array, scores: Array, known: Array, support: Array) -> Assessed:
        terms, bits = self.terms, self.terms.bits(known)
        variables = self.cooccurrence.variables(terms, scores, known, support, bits)
        precisions = terms.capped(self.precision(variables, known))
        if self.ranking:
            # Where a term and its ancestor disagree, neither is surely right: they meet halfway.
            found = self.ranking(variables, known)
            found = (terms.capped(found) + terms.raised(found)) / 2
            scores = terms.raised(np.where(known, scores, found))
        return Assessed(places, scores, precisions, bits, known)

    def to_arrays(self) -> dict[str, Array]:
        parts = {name: getattr(self, name) for name in ("cooccurrence", "precision", "ranking")}
        return self.calibrator.to_arrays() | {
            f"{name}.{field}": array
            for name, part in parts.items()
            for field, array in (part._asdict() if part else {}).items()
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        def part(name: str, fields: tuple[str, ...]) -> list[Array]:
            return [arrays[f"{name}.{field}"] for field in fields]

        return cls(
            PrecisionCalibrator.from_arrays(arrays),
            Cooccurrence(*part("cooccurrence", Cooccurrence._fields)),
            GainModel(*part("precision", GainModel._fields)),
            GainModel(*part("ranking", GainModel._fields)) if "ranking.rates" in arrays else None,
        )


def rows_to_calibrate(labels: "csr_array") -> Array:
    most = max(CELLS_TO_CALIBRATE // labels.shape[1], LEAST_GROUPS_TO_FIT)
    return some_rows(np.flatnonzero(np.diff(labels.indptr)), most)
