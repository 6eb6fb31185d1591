"""A run's scores with their precision and information, for groups with and without labels."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, Self

import numpy as np
lazy from scipy.sparse import csr_array
lazy from threadpoolctl import threadpool_limits

from ..evaluation.calibration import PrecisionCalibrator
from .new_terms import LEAST_GROUPS_TO_FIT, Cooccurrence, GainModel, Past, some_rows
from .terms import Terms

Array = np.ndarray

CELLS_TO_CALIBRATE = 2**22
LEAST_SEEN = 200  # groups with a shared profile, for a calibration of their own


class Scored(Protocol):
    """Each method takes rows of the labels. No row's own labels have reached its scores."""

    def scores(self, rows: Array) -> Array: ...

    def held_out(self, rows: Array) -> Array:
        """Scores made without any row of the same profile."""
        ...

    def seen(self, rows: Array) -> Array:
        """Whether another labelled row has the same profile."""
        ...


class Assessed(NamedTuple):
    """Groups of one kind: their `places` among those asked about, and arrays of them × terms."""

    places: Array
    scores: Array
    precisions: Array
    bits: Array
    known: Array


@dataclass(frozen=True, eq=False)
class Predictor:
    """With a `ranking`, what a group is known to do also decides the scores of its new terms.

    A score that rests on labelled groups with the very same profile means something else than
    one for a new profile, so each kind has its calibrator.
    """

    calibrator: PrecisionCalibrator
    seen_calibrator: PrecisionCalibrator
    cooccurrence: Cooccurrence
    precision: GainModel
    ranking: GainModel | None

    @classmethod
    def fit(
        cls,
        terms: Terms,
        labels: csr_array,
        scored: Scored,
        past: Past,
        recent_past: Past | None = None,
    ) -> Self:
        """`recent_past` is for ranking."""
        rows, scores_of = rows_to_calibrate(labels), scored.scores
        seen = rows[scored.seen(rows)]
        with threadpool_limits(1, "blas"):  # Threads would change the rounding.
            calibrator = PrecisionCalibrator.fit(labels[rows], scored.held_out(rows), terms)
            return cls(
                calibrator,
                PrecisionCalibrator.fit(labels[seen], scores_of(seen), terms)
                if len(seen) >= LEAST_SEEN
                else calibrator,
                Cooccurrence.fit(labels, terms),
                GainModel.fit(terms, labels, past, scores_of, ranking=False),
                recent_past and GainModel.fit(terms, labels, recent_past, scores_of, ranking=True),
            )

    @property
    def terms(self) -> Terms:
        return self.calibrator.terms

    def assess(
        self, scores: Array, known: Array, support: Array, seen: Array
    ) -> Iterator[Assessed]:
        """`support` is the share of a group's voters that have a term on any evidence at all."""
        labelled = known.any(axis=1)
        for kind, calibrator in (~seen, self.calibrator), (seen, self.seen_calibrator):
            if len(places := np.flatnonzero(kind & ~labelled)):
                own, nothing = (np.asfortranarray(each[places]) for each in (scores, known))
                bits = np.broadcast_to(self.terms.information, own.shape)
                yield Assessed(places, own, calibrator(own), bits, nothing)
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
        calibration = self.calibrator.to_arrays() | {"seen_table": self.seen_calibrator.table}
        return calibration | {
            f"{name}.{field}": array
            for name, part in parts.items()
            for field, array in (part._asdict() if part else {}).items()
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        def part(name: str, fields: tuple[str, ...]) -> list[Array]:
            return [arrays[f"{name}.{field}"] for field in fields]

        calibrator = PrecisionCalibrator.from_arrays(arrays)
        return cls(
            calibrator,
            replace(calibrator, table=arrays.get("seen_table", calibrator.table)),
            Cooccurrence(*part("cooccurrence", Cooccurrence._fields)),
            GainModel(*part("precision", GainModel._fields)),
            GainModel(*part("ranking", GainModel._fields)) if "ranking.rates" in arrays else None,
        )


def most_to_calibrate(n_terms: int) -> int:
    return max(CELLS_TO_CALIBRATE // n_terms, LEAST_GROUPS_TO_FIT)


def rows_to_calibrate(labels: csr_array) -> Array:
    return some_rows(np.flatnonzero(np.diff(labels.indptr)), most_to_calibrate(labels.shape[1]))
