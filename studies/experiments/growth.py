"""Accuracy with each year's genomes and annotations: Figure 1 of the paper."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import product
from pathlib import Path

import numpy as np

from ...common.errors import InputError, listing
from ...common.years import parse_years, spell_years
from ...etl.genome_sets import read_names
from ...warehouse import Session
from ...warehouse.snapshots import SnapshotSpec, build_snapshot
from ...warehouse.snapshots.building import EmptySnapshotError
from ...warehouse.storage.session import PROFILES
from .cells import Dataset, Labels
from .labels import relabel
from .options import StudyOptions
from .plan import Finding, Plan, Scored, Setting, Subject, UnsupportedStudyError

log = logging.getLogger("phylovault")

DATED, RELEASES, CROSSED = "dated", "releases", "crossed"
_DESIGN_NAMES = {DATED: "genomes by their dates", RELEASES: "each year's own groups release"}


def plan_growth(subject: Subject) -> Plan:
    options, spec = subject.options, _labelling(subject)
    with subject.warehouse.read(sealed=True) as session:
        history = _History(session, spec, options)
        plan = Plan(subject, _gains, history.base)
        listed = history.listed_terms(Path(options.term_list)) if options.term_list else None
        own_releases = history.years_with_own_release()
        if options.design == RELEASES and not own_releases:
            raise UnsupportedStudyError(
                "--design releases needs two groups releases, each in force in a year with "
                "annotations. Load more, or use --design dated."
            )
        if options.design != RELEASES:
            for year in history.years:
                history.add_dated(plan, DATED, year, history.annotation_year(year))
        if options.design != DATED:
            for year in own_releases:
                history.add_release(plan, year)
        latest = plan.points[-1].cell
        plan.term_sets = {
            "latest": latest.dataset.labels.terms if latest else [],
            "always": plan.always_trainable(),
        }
        if not latest:
            raise UnsupportedStudyError(
                f"with the {len(plan.points[-1].genomes)} genomes of {history.years[-1]}, no term "
                f"is on {spec.min_groups} groups. Lower --min-groups, or choose later --years."
            )
        if listed:
            plan.term_sets["listed"] = listed
        elif prokaryotic := history.prokaryotic_terms():
            # As in the paper, the trainable terms are supplemented with the subset.
            plan.term_sets["prokaryotic"] = sorted({*prokaryotic, *plan.term_sets["latest"]})
        else:
            log.warning("no loaded ontology has gosubset_prok; --term-list can stand in for it")
        if options.design != RELEASES:
            for genome_year, annotation_year in product(history.years_to_cross(), repeat=2):
                history.add_dated(plan, CROSSED, genome_year, annotation_year)
    return plan


def _labelling(subject: Subject) -> SnapshotSpec:
    """A snapshot lends its labelling rules, but neither its dates nor its queries."""
    lent = subject.snapshot.spec if subject.name else SnapshotSpec()
    rules = ("evidence", "vote", "profile", "min_groups", "clade", "line")
    return SnapshotSpec(**{rule: getattr(lent, rule) for rule in rules} | subject.options.labelling)


class _History:
    """The warehouse, year by year. `base` is the last year's snapshot, with all its genomes."""

    def __init__(self, session: Session, spec: SnapshotSpec, options: StudyOptions) -> None:
        self._session, self._options = session, options
        session.choose_lines(spec.line)
        asked = None if options.years is None else parse_years(options.years)
        loaded = [year for (year,) in session.rows("studies/annotation_years")]
        if not loaded:
            raise UnsupportedStudyError(
                "no annotations or group terms are loaded. Run `sync` or `load goa`."
            )
        # With one year of annotations, those stay fixed and only the genomes grow.
        self._annotation_years = [y for y in loaded if not asked or y in asked or len(loaded) == 1]
        if len(self._annotation_years) < min(len(loaded), 2):
            raise InputError(f"--years must hold two of the loaded years: {spell_years(loaded)}.")

        self._releases = {
            year: session.releases_in_force(session.day_of(year)).get("groups")
            for year in self._annotation_years
        }
        shared = [release["profile"] for release in self._releases.values() if release]
        profile = spec.profile or min(shared, key=PROFILES.index, default=None)
        if not spec.profile and len(set(shared)) > 1:
            log.warning("growth uses %s profiles, the widest that all its releases allow", profile)
        self._spec = replace(spec, as_of=self._annotation_years[-1], profile=profile)
        session.pin(self._spec)
        self.base = build_snapshot(session, self._spec)
        if spec.clade is not None:  # An id outlives the clade's names.
            self._spec = replace(self._spec, clade=session.taxon(spec.clade))
        self._dates: dict[str, date] = dict(session.rows("studies/genome_dates"))
        if len(loaded) > 1 and not session.value("studies/has_genome_dates"):
            self._let_first_genomes_stand_in()
        self._datasets: dict[tuple[int, int, int], Dataset] = {}
        self.years = self._annotation_years if len(loaded) > 1 else self._genome_years(asked)

    def _let_first_genomes_stand_in(self) -> None:
        """As the earliest groups release does for the years before it."""
        first, start = min(self._dates.values()), self._session.day_of(self._annotation_years[0])
        if first > start:
            log.warning("the genomes have no dates, so those of %s stand in before then", first)
            self._dates |= {genome: start for genome, day in self._dates.items() if day == first}

    def annotation_year(self, year: int) -> int:
        return year if year in self._annotation_years else self._annotation_years[-1]

    def _genomes_of(self, year: int) -> set[str]:
        day = self._session.day_of(year)
        return {genome for genome, released in self._dates.items() if released <= day}

    def _columns_of(self, year: int) -> np.ndarray:
        return np.flatnonzero(self.base.genomes["genome"].isin(self._genomes_of(year)))

    def _genome_years(self, asked: list[int] | None) -> list[int]:
        """The years that brought new genomes."""
        dates = self._dates.values()
        first_with = {}
        for year in asked or range(min(dates).year, max(dates).year + 2):
            if count := len(self._columns_of(year)):
                first_with.setdefault(count, year)
        if len(first_with) < 2:
            raise UnsupportedStudyError(
                f"only {self._annotation_years[0]} has annotations, and the genomes are the same "
                "in every year. Load other years, or give each genome's first_released in the "
                "--genomes table of `load groups`."
            )
        log.warning(
            "only %d has annotations, so those stay fixed while the genomes grow",
            self._annotation_years[0],
        )
        return list(first_with.values())

    def years_with_own_release(self) -> list[int]:
        days = {
            year: release["date"]
            for year, release in self._releases.items()
            if release and not release["stands_in"]
        }
        return list(days) if len(set(days.values())) > 1 else []

    def years_to_cross(self) -> list[int]:
        """Evenly spread, from the first with genomes to the last; none unless both things grow."""
        years = [year for year in self._annotation_years if len(self._columns_of(year))]
        if self._options.cross < 2 or len(years) < 2:
            return []
        if len(self._columns_of(years[0])) == len(self._columns_of(years[-1])):
            return []
        places = np.linspace(0, len(years) - 1, min(self._options.cross, len(years)))
        return [years[round(place)] for place in places]

    def add_dated(self, plan: Plan, arm: str, genome_year: int, annotation_year: int) -> None:
        """The last year's groups, as far as the genomes of one year make them."""
        columns = self._columns_of(genome_year)
        # A genome from after the annotations has none, and would vote against every term.
        voters = self._genomes_of(min(genome_year, annotation_year))
        if (key := (len(columns), len(voters), annotation_year)) not in self._datasets:
            session, groups_day = self._session, self.base.releases["groups"]["date"]
            spec = replace(self._spec, as_of=annotation_year, groups_as_of=groups_day)
            session.pin(spec)
            session.set(voting_genomes=sorted(voters))
            genomes = self.base.genomes["genome"].iloc[columns].tolist()
            groups = session.arrow("studies/groups_with_members", genomes=genomes)
            labels = relabel(session, self.base, spec, groups=groups["group_id"].to_pylist())
            self._datasets[key] = Dataset.of(self.base, self._under_last_ids(labels))
        years = {"genome_year": genome_year, "annotation_year": annotation_year}
        plan.add(self._datasets[key], columns, Setting(arm, "year", **years))

    def add_release(self, plan: Plan, year: int) -> None:
        spec = replace(self._spec, as_of=year)
        self._session.pin(spec)
        self._session.set(voting_genomes=None)
        try:
            snapshot = build_snapshot(self._session, spec)
            dataset = Dataset.of(snapshot, self._under_last_ids(Labels.of(snapshot)))
        except EmptySnapshotError:
            genomes = [genome for genome, _ in self._session.rows("studies/genome_dates")]
            dataset = Dataset(self.base.profiles, genomes, Labels.none())
        setting = Setting(RELEASES, "year", genome_year=year, annotation_year=year)
        plan.add(dataset, None, setting)

    def _successors(self, terms: list[str]) -> dict[str, str]:
        """The ids that the last year's ontology gives these terms."""
        self._session.pin(self._spec)
        return dict(self._session.rows("studies/successors", terms=terms))

    def _under_last_ids(self, labels: Labels) -> Labels:
        """A term that only changed its id is the same term. One merged into another is not."""
        successors, taken, terms = self._successors(labels.terms), set(labels.terms), []
        for term in labels.terms:
            successor = successors.get(term, term)
            terms.append(term if successor in taken else successor)
            taken.add(successor)
        return replace(labels, terms=terms)

    def prokaryotic_terms(self) -> list[str]:
        terms = [term for (term,) in self._session.rows("studies/prokaryotic_terms")]
        return list(self._successors(terms).values())

    def listed_terms(self, path: Path) -> list[str]:
        terms = read_names(path)
        live = self._successors(terms)
        if not live:
            raise InputError(f"{path} names no live GO term. List ids like GO:0006412, one a line.")
        if unknown := [term for term in terms if term not in live]:
            log.warning("%s: these are roots or no live terms: %s", path, listing(unknown))
        return sorted(set(live.values()))


def _gains(scored: Scored) -> Iterator[Finding]:
    summary = scored.summary
    for arm, name in _DESIGN_NAMES.items():
        if years := summary.loc[summary["arm"] == arm].to_dict("records"):
            first, last = years[0], years[-1]
            fixed = first["annotation_year"] == last["annotation_year"]
            yield Finding(
                "gain",
                arm,
                last["mean_auprc"] - first["mean_auprc"],
                f"With {name}{' and fixed annotations' if fixed else ''}, mean AUPRC on the "
                f"{last['n_terms']:,} latest terms goes from {first['mean_auprc']:.3f} in "
                f"{first['genome_year']} ({first['n_genomes']:,} genomes, {first['n_trainable']:,} "
                f"terms trainable) to {last['mean_auprc']:.3f} in {last['genome_year']} "
                f"({last['n_genomes']:,} genomes).",
            )
    crossed = summary.loc[summary["arm"] == CROSSED]
    if len(crossed):
        grid = crossed.pivot(index="genome_year", columns="annotation_year", values="mean_auprc")
        corners = grid.to_numpy()[np.ix_([0, -1], [0, -1])]
        gain = corners[1, 1] - corners[0, 0]
        # Shapley values: the mean of a cause's effect before and after the other. They sum to all.
        for axis, cause in enumerate(("genomes", "annotations")):
            effect = float(np.diff(corners, axis=axis).mean())
            share = f" ({effect / gain:.0%})" if gain > 0 else ""
            yield Finding(
                f"gain from {cause}",
                CROSSED,
                effect,
                f"New {cause} explain {effect:+.3f}{share} of the change of {gain:+.3f} from "
                f"{grid.index[0]} to {grid.index[-1]}.",
            )
