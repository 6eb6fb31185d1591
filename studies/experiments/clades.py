"""What closely related genomes are worth: clades (Figure 3 of the paper) and strains (Figure 5)."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
lazy from scipy.stats import ttest_1samp

from ...common.errors import InputError, listing
from ...models import random_genomes
from ..selection import listed_columns
from .cells import Columns
from .plan import Finding, Plan, Scored, Setting, Subject, UnsupportedStudyError

log = logging.getLogger("phylovault")

N_PHYLA = 5
SMALLEST_CLADE = 10
DOMAIN_RANKS = ("superkingdom", "domain")  # NCBI renamed the rank in 2025
WITH, WITHOUT = "with strains", "without strains"


class Clade(NamedTuple):
    rank: str
    name: str
    columns: Columns


def plan_clades(subject: Subject) -> Plan:
    options, dataset = subject.options, subject.dataset
    lists = options.genome_lists
    sets = [("list", Path(path).name, listed_columns(subject.snapshot, path)) for path in lists]
    if options.clades or not sets:
        clades = _named(subject, options.clades) if options.clades else _largest_clades(subject)
        sets = [("clade", clade.name, clade.columns) for clade in clades] + sets
    names = [name for _, name, _ in sets]
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise InputError(f"two of the sets are named {listing(twice)}. Give each once.")

    plan = Plan(subject, _clades_against_others)
    for selection, name, columns in sets:
        if len(columns) == len(dataset.genomes):
            raise UnsupportedStudyError(
                f"{name} holds all {len(columns)} of the snapshot's genomes, so there is no other "
                "set of its size. Choose a smaller one."
            )
        plan.add(dataset, columns, Setting(name, selection))
        plan.add_choices(dataset, len(columns), name)
    plan.add(dataset, None, Setting("all genomes", "all"))
    return plan


def plan_strains(subject: Subject) -> Plan:
    options, dataset, count = subject.options, subject.dataset, subject.options.strains
    species = _species(subject)
    strains = species.columns[random_genomes(len(species.columns), count, options.seed)]
    others = np.setdiff1d(np.arange(len(dataset.genomes)), species.columns)
    asked = sorted(set(options.sizes or [count * times for times in (1, 2, 3, 4)]))
    sizes = [size for size in asked if size <= len(others)]
    only = f"only {len(others)} genomes are not {species.name}"
    if not sizes:
        raise UnsupportedStudyError(f"{only}. Name smaller counts with --sizes.")
    if sizes != asked:
        log.warning("%s, so strains leaves out %s", only, listing(asked[len(sizes) :]))

    plan = Plan(subject, lambda scored: _effect_of_strains(scored, species.name))
    for size in sizes:
        for repeat in range(options.repeats):
            chosen = others[random_genomes(len(others), size, options.seed + repeat)]
            for arm, added in ((WITH, strains), (WITHOUT, strains[:0])):
                setting = Setting(arm, "random", n_strains=len(added), repeat=repeat)
                plan.add(dataset, np.union1d(chosen, added), setting)
    return plan


def _lineages(subject: Subject) -> dict[int, Clade]:
    """Every taxon that holds some of the snapshot's genomes, the largest first."""
    taxa = [None if pd.isna(taxon) else int(taxon) for taxon in subject.snapshot.genomes["taxon"]]
    with subject.warehouse.read() as session:
        if "taxonomy" not in session.releases_in_force():
            raise UnsupportedStudyError("no taxonomy is loaded. Run `load taxonomy`.")
        rows = session.rows("studies/lineages", taxa=taxa)
    if not rows:
        raise UnsupportedStudyError(
            "the taxonomy places none of the snapshot's genomes. Give their taxon ids in the "
            "--genomes table of `load groups`."
        )
    return {taxon: Clade(rank, name, np.array(columns)) for taxon, rank, name, columns in rows}


def _named(subject: Subject, names: Sequence[int | str]) -> list[Clade]:
    lineages = _lineages(subject)
    with subject.warehouse.read() as session:
        taxa = {session.taxon(name): name for name in names}
    if absent := [name for taxon, name in taxa.items() if taxon not in lineages]:
        raise UnsupportedStudyError(f"the snapshot has no genome of {listing(absent)}.")
    return [lineages[taxon] for taxon in taxa]


def _largest_clades(subject: Subject) -> list[Clade]:
    """The largest phyla, as in the paper, and each domain."""
    full = len(subject.snapshot.genomes)
    fit = [
        each for each in _lineages(subject).values() if SMALLEST_CLADE <= len(each.columns) < full
    ]
    phyla = [clade for clade in fit if clade.rank == "phylum"][:N_PHYLA]
    if clades := phyla + [clade for clade in fit if clade.rank in DOMAIN_RANKS]:
        return clades
    raise UnsupportedStudyError(
        f"no phylum or domain holds at least {SMALLEST_CLADE}, but not all, of the snapshot's "
        f"{full} genomes. Name a set with `study clades --clade` or `--genome-list`."
    )


def _species(subject: Subject) -> Clade:
    named, count = subject.options.species, subject.options.strains
    found = (
        [clade for clade in _lineages(subject).values() if clade.rank == "species"]
        if named is None
        else _named(subject, [named])
    )
    most = len(found[0].columns) if found else 0
    if most < 2 and named is None:
        raise UnsupportedStudyError("no species has more than one genome in the snapshot.")
    if most < count:
        which = "" if named else ", the species with the most,"
        remedy = f"`study strains --strains {most}`" if most > 1 else "another --species"
        raise UnsupportedStudyError(
            f"{count} strains are needed, and {found[0].name}{which} has {most}. Try {remedy}."
        )
    return found[0]


def _clades_against_others(scored: Scored) -> Iterator[Finding]:
    summary = scored.summary
    for own in summary.loc[summary["selection"].isin(["clade", "list"])].to_dict("records"):
        means = summary.loc[summary["arm"] == own["arm"]].set_index("selection")["mean_auprc"]
        yield Finding(
            "set minus random",
            own["arm"],
            own["mean_auprc"] - means["random"],
            f"The {own['n_genomes']:,} genomes of {own['arm']} score {own['mean_auprc']:.3f}; as "
            f"many random ones score {means['random']:.3f}, and diverse ones "
            f"{means['diverse']:.3f}.",
        )


def _effect_of_strains(scored: Scored, species: str) -> Iterator[Finding]:
    """Both arms of a repeat share their random genomes, so the difference is paired."""
    forests = scored.forests.assign(size=scored.forests["n_genomes"] - scored.forests["n_strains"])
    pairs = forests.pivot(index=["size", "repeat"], columns="arm", values="mean_auprc")
    for size, changes in (pairs[WITH] - pairs[WITHOUT]).groupby("size"):
        interval = ""
        if changes.nunique() > 1:
            low, high = ttest_1samp(changes, 0).confidence_interval()
            interval = f" (95% interval {low:+.4f} to {high:+.4f})"
        yield Finding(
            f"strains added to {size}",
            WITH,
            changes.mean(),
            f"Adding {forests['n_strains'].max()} strains of {species} to {size} random genomes "
            f"changes mean AUPRC by {changes.mean():+.4f}{interval}.",
        )
