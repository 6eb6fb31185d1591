"""Which pairs of group and term to list."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...common.errors import InputError
from ...models.predicting.predictor import Assessed, Predictor
from ...models.threads import threads
from .assessing import Groups, read_groups, read_profiles
from .constraints import Constraints
from .run import Rows, Run

Cells = dict[str, np.ndarray]

BUDGET_PER_THREAD = 10**9


@dataclass(frozen=True, eq=False)
class Wanted:
    """The options of `predict`. `columns` are the terms asked for; `among` marks an aspect."""

    min_precision: float | None = None
    min_score: float | None = None
    top: int | None = None
    all_terms: bool = False
    columns: Sequence[int] = ()
    among: np.ndarray | bool = True

    def __post_init__(self) -> None:
        for name in ("min_precision", "min_score"):
            if not 0 <= (getattr(self, name) or 0) <= 1:
                raise InputError(f"--{name.replace('_', '-')} is a share, from 0 to 1.")
        if self.top is not None and self.top < 1:
            raise InputError("--top starts at 1.")


@dataclass(frozen=True, eq=False)
class Lister:
    predictor: Predictor
    constraints: Constraints | None
    wanted: Wanted

    def of_run(
        self, run: Run, rows: Rows, advance: Callable[[float], None] = lambda _: None
    ) -> Iterator[Cells]:
        """Blocks are read in this thread, and assessed in as many as the memory allows."""

        def assess(block: tuple[Rows, Groups, np.ndarray]) -> tuple[int, list[Cells]]:
            return len(block[0]), list(self.cells(*block))

        blocks = [*run.blocks(rows)]
        room = min(run.threads, run.warehouse.memory // BUDGET_PER_THREAD) if blocks[1:] else 1
        read = ((block, read_groups(run, block), read_profiles(run, block)) for block in blocks)
        with threads(max(room, 1)) as each:
            for n_rows, parts in each(assess, read):
                yield from parts
                advance(n_rows)

    def cells(self, rows: Rows, groups: Groups, profiles: np.ndarray) -> Iterator[Cells]:
        """The columns of the table `listed`, in parts."""
        allowed = self.constraints and self.constraints.allow(profiles)
        for found in self.predictor.assess(*groups):
            chosen = self._chosen(found, True if allowed is None else allowed[found.places])
            columns, places = np.nonzero(chosen.T)
            yield {
                "position": rows[found.places[places]],
                "term_position": np.ascontiguousarray(columns),
                "score": found.scores[places, columns],
                "precision": found.precisions[places, columns],
                "bits": found.bits[places, columns],
                "known": found.known[places, columns],
            }

    def _chosen(self, found: Assessed, allowed: np.ndarray | bool) -> np.ndarray:
        wanted, terms = self.wanted, self.predictor.terms
        passing = found.scores >= (wanted.min_score or 0)
        passing &= found.precisions >= (wanted.min_precision or 0)
        passing &= terms.listable & wanted.among & allowed
        if wanted.columns:
            passing &= np.isin(np.arange(len(terms)), wanted.columns)
        elif wanted.all_terms:
            pass
        elif wanted.min_precision is None and wanted.min_score is None:
            return terms.informative(found.precisions, found.bits, passing & ~found.known)
        else:
            return terms.most_specific(passing & ~found.known)
        # The ranks are given later. This only spares them the bulk of what cannot be among the top.
        axis = 0 if wanted.columns else 1
        if wanted.top and wanted.top < passing.shape[axis]:
            expected = np.where(passing, found.precisions * found.bits, -1)
            passing &= expected >= np.partition(expected, -wanted.top, axis).take(
                [-wanted.top], axis
            )
        return passing
