"""How many genomes and how many annotations are enough: Figures 2, 3 and 4 of the paper."""

import logging
from collections.abc import Iterator

import pandas as pd

from ...warehouse.storage.sources import ANNOTATIONS
from .cells import Dataset
from .labels import Thinning
from .plan import Finding, Plan, Scored, Subject, UnsupportedStudyError

log = logging.getLogger("phylovault")

CURVE_SIZES = (10, *(25 * 2**step for step in range(12)))
SIZES_FOR_THINNING = (25, 100, 400)
WITHIN = 0.05
WELL_ANNOTATED = 5
SPARSE_FRACTION = 0.4


def plan_genomes(subject: Subject) -> Plan:
    plan = Plan(subject, _enough_genomes)
    plan.add_curves(subject.dataset, _curve_sizes(subject), "all annotations")
    return plan


def plan_annotations(subject: Subject) -> Plan:
    snapshot, options = subject.snapshot, subject.options
    sizes = subject.sizes(SIZES_FOR_THINNING)
    with subject.warehouse.read(sealed=True) as session:
        thinned = Thinning(session, snapshot, options.seed)
        labels = {fraction: thinned.keep(fraction) for fraction in sorted({*options.fractions, 1})}
    plan = Plan(subject, _worth_of_annotations)
    for fraction, kept in labels.items():
        plan.add_curves(Dataset.of(snapshot, kept), sizes, "thinned", float(fraction))
    terms = snapshot.terms
    frequent = terms["term"][terms["n_groups"] >= 2 * snapshot.spec.min_groups].tolist()
    plan.term_sets |= {"frequent": frequent, "always": plan.always_trainable()}
    return plan


def plan_open_world(subject: Subject) -> Plan:
    snapshot, sizes = subject.snapshot, _curve_sizes(subject)
    arms = {}
    with subject.warehouse.read(sealed=True) as session:
        thinned = Thinning(session, snapshot, subject.options.seed)
        if ANNOTATIONS in snapshot.releases:
            arms["well-annotated proteins", None] = thinned.well_annotated(WELL_ANNOTATED)
        else:
            log.warning("open-world has no well-annotated arm: group terms name no proteins")
        removed = f"{1 - SPARSE_FRACTION:.0%} of annotations removed"
        arms[removed, SPARSE_FRACTION] = thinned.keep(SPARSE_FRACTION)
    plan = Plan(subject, _enough_genomes)
    too_few = f"no term is on {snapshot.spec.min_groups} groups (--min-groups)"
    for (arm, fraction), labels in arms.items():
        if labels.terms:
            plan.add_curves(Dataset.of(snapshot, labels), sizes, arm, fraction)
        else:
            log.warning("open-world has no arm for %s: there, %s", arm, too_few)
    if not plan.points:
        raise UnsupportedStudyError(f"under either condition {too_few}. Try a lower one.")
    plan.term_sets["always"] = plan.always_trainable()
    return plan


def _curve_sizes(subject: Subject) -> list[int]:
    if sizes := subject.sizes(CURVE_SIZES):
        return sizes
    raise UnsupportedStudyError(
        f"the snapshot has only {len(subject.snapshot.genomes)} genomes, too few for a curve. "
        "Name smaller counts with --sizes."
    )


def _enough_genomes(scored: Scored) -> Iterator[Finding]:
    for arm in scored.summary["arm"].unique():
        curve, forests = (frame.loc[frame["arm"] == arm] for frame in scored)
        yield _smallest_sufficient(arm, curve, forests)
        means = curve.pivot(index="n_genomes", columns="selection", values="mean_auprc")
        leads = (means["diverse"] - means["random"]).dropna()
        yield Finding(
            "diverse minus random",
            arm,
            leads.mean(),
            f"With {arm}, diverse genomes beat random ones at {(leads > 0).sum()} of "
            f"{len(leads)} sizes; the mean difference in AUPRC is {leads.mean():+.4f}.",
        )


def _smallest_sufficient(arm: str, curve: pd.DataFrame, forests: pd.DataFrame) -> Finding:
    """Random sets count by their mean over repeats, so that one lucky draw cannot decide."""
    full = curve.loc[curve["selection"] == "all"].iloc[0]
    least = (1 - WITHIN) * full["mean_auprc"]
    enough = curve.loc[curve["mean_auprc"] >= least].sort_values(["n_genomes", "selection"]).iloc[0]
    size, selection = int(enough["n_genomes"]), enough["selection"]
    alike = forests.loc[(forests["n_genomes"] == size) & (forests["selection"] == selection)]
    example = alike.loc[alike["mean_auprc"] >= min(least, alike["mean_auprc"].max())].iloc[0]
    of_all = f"the {full['mean_auprc']:.3f} of all {full['n_genomes']:,} genomes"
    if selection == "all":
        sentence = f"With {arm}, no smaller set that was tried is within {WITHIN:.0%} of {of_all}."
    else:
        sentence = (
            f"With {arm}, {size:,} {selection} genomes are enough: their mean AUPRC of "
            f"{enough['mean_auprc']:.3f} is within {WITHIN:.0%} of {of_all}."
        )
    return Finding("enough genomes", arm, size, sentence, list(example["genomes"]))


def _worth_of_annotations(scored: Scored) -> Iterator[Finding]:
    *thinned, full = scored.summary.loc[scored.summary["selection"] == "all"].to_dict("records")
    for row in thinned[:1] + thinned[1:][-1:]:  # the two ends of the curve
        yield Finding(
            f"{row['fraction']:.0%} of annotations",
            row["arm"],
            row["mean_auprc"],
            f"With {row['fraction']:.0%} of the annotations, {row['n_trainable']:,} of "
            f"{row['n_terms']:,} terms can be trained, and mean AUPRC is "
            f"{row['mean_auprc']:.3f}, against {full['mean_auprc']:.3f} with all.",
        )
