"""The settings of the studies."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypedDict

from ...common.dates import When
from ...common.errors import InputError
from ...common.years import Years, parse_years
from ...warehouse.storage.session import choice

DESIGNS = ("dated", "releases", "both")
_LABELLING = ("evidence", "vote", "profile", "min_groups", "clade", "go_as_of", "line")
_LEAST = {"trees": 1, "repeats": 1, "seed": 0, "strains": 2, "cross": 0}
_MOST_SEED = 2**31


class StudyKeywords(TypedDict, total=False):
    """The fields of `StudyOptions`, as a type checker sees them among a study's keywords."""

    trees: int
    repeats: int
    seed: int
    sizes: Sequence[int]
    distances: Path | str | None
    fractions: Sequence[float]
    clades: Sequence[int | str]
    genome_lists: Sequence[Path | str]
    species: int | str | None
    strains: int
    years: Years | None
    design: str
    cross: int
    term_list: Path | str | None
    evidence: str | None
    vote: str | None
    profile: str | None
    min_groups: int | None
    clade: int | str | None
    go_as_of: When | None
    line: str | Sequence[str] | None


@dataclass(frozen=True)
class StudyOptions:
    """Each study reads the fields that concern it. Empty ones are chosen to suit the data."""

    trees: int = 500
    repeats: int = 10  # random choices of genomes for each setting
    seed: int = 0
    sizes: Sequence[int] = ()  # genome counts
    distances: Path | str | None = None  # a matrix or a Newick tree; the default is gene content
    # annotations
    fractions: Sequence[float] = (0.2, 0.4, 0.6, 0.8, 1.0)
    # clades
    clades: Sequence[int | str] = ()
    genome_lists: Sequence[Path | str] = ()
    # strains
    species: int | str | None = None
    strains: int = 31
    # growth
    years: Years | None = None
    design: str = "both"
    cross: int = 3  # years of genomes to cross with as many years of annotations
    term_list: Path | str | None = None  # in place of gosubset_prok
    # As for a snapshot, where the study builds its own.
    evidence: str | None = None
    vote: str | None = None
    profile: str | None = None
    min_groups: int | None = None
    clade: int | str | None = None
    go_as_of: When | None = None
    line: str | Sequence[str] | None = None

    def __post_init__(self) -> None:
        counts = [(name, getattr(self, name), least) for name, least in _LEAST.items()]
        for name, value, least in counts + [("sizes", size, 1) for size in self.sizes]:
            if type(value) is not int or value < least:
                raise InputError(f"--{name} takes whole numbers from {least}, not {value!r}.")
        if self.seed > _MOST_SEED:
            raise InputError(f"--seed must be at most {_MOST_SEED}, not {self.seed}.")
        if not self.fractions or not all(0 < fraction <= 1 for fraction in self.fractions):
            raise InputError("--fractions must be above 0 and at most 1, as in 0.2,0.6,1.")
        for name in ("clades", "genome_lists"):
            if isinstance(one := getattr(self, name), str | int | Path):
                object.__setattr__(self, name, [one])
        object.__setattr__(self, "design", choice("design", self.design, DESIGNS))
        if self.years is not None:
            object.__setattr__(self, "years", parse_years(self.years))

    def as_dict(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if value not in (None, ())}

    @property
    def labelling(self) -> dict[str, Any]:
        return {name: value for name, value in self.as_dict().items() if name in _LABELLING}
