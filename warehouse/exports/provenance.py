"""A run's provenance, as a paragraph for a paper's methods section."""

import json
from typing import Any

from ...queries.labelling import EVIDENCE_SETS, VOTE_RULES
from ..runs import find_run
from ..storage.file import WarehouseFile
from ..storage.sources import ANNOTATIONS, GROUP_TERMS

_PROFILES = {
    "members": "a member",
    "orthologs": "a member or a member's ortholog",
    "homologs": "a member, or a member's ortholog or paralog",
}
_SOURCES = {
    ANNOTATIONS: "GO annotations",
    GROUP_TERMS: "terms given for groups",
    "go": "the Gene Ontology",
    "groups": "orthologous groups",
    "taxonomy": "the NCBI taxonomy",
    "accessions": "UniProt's secondary accessions",
}
_MODELS = {
    "forest": (
        "a random forest of {trees:,} trees for hierarchical multi-label classification, as in "
        "Škunca and Dessimoz (2015)"
    ),
}


def methods(warehouse: WarehouseFile, run: str) -> str:
    """`run` is a run's name, a snapshot's for its newest run, or `latest`."""
    with warehouse.read() as session:
        [found] = session.arrow("export/run", run=find_run(session, run)["run"]).to_pylist()
        origin = session.value("export/origin")
        scope = session.value("warehouse/scope")
    spec, releases = json.loads(found["spec"]), json.loads(found["releases"])
    sentences = [
        "All data were simulated." if found["simulated"] else "",
        _sources(releases, origin),
        f"Annotations were restricted to taxon {scope}."
        if scope and ANNOTATIONS in releases
        else "",
        *_labels(spec, releases),
        *_selection(spec),
        f"Each group's profile marks the genomes that hold {_PROFILES[found['profile']]}.",
        f"Keeping the terms on at least {spec['min_groups']:,} groups left {found['n_groups']:,} "
        f"groups, {found['n_genomes']:,} genomes and {found['n_terms']:,} terms "
        f"(SHA-256 {found['content_hash'][:16]}).",
        *_training(found),
    ]
    return " ".join(" ".join(sentences).split())


def _sources(releases: dict[str, dict[str, Any]], origin: str | None) -> str:
    names = _SOURCES | ({"groups": f"{origin} groups"} if origin not in (None, "table") else {})
    used = [
        f"{name} of {_dates(releases[source])}"
        + (" (the earliest release at hand)" if releases[source]["stands_in"] else "")
        for source, name in names.items()
        if source in releases
    ]
    return f"We used {_joined(used)}."


def _dates(release: dict[str, Any]) -> str:
    lines = release.get("lines") or {}
    dated = [f"{day} ({line})" for line, day in lines.items()]
    return _joined(dated) if len(lines) > 1 else release["date"]


def _labels(spec: dict[str, Any], releases: dict[str, Any]) -> list[str]:
    propagated = "propagated over is_a and part_of relations"
    if "labels" in spec:
        return [f"The groups' terms were defined by the query `{spec['labels']}`."]
    sentences = []
    if ANNOTATIONS in releases:
        named = EVIDENCE_SETS.get(spec["evidence"].lower())
        kept = named.description if named else f"that meet the condition `{spec['evidence']}`"
        sentences += [
            f"We kept annotations {kept}, and removed those that a NOT annotation contradicts.",
            f"Terms were {propagated}, and a group received each term that is on "
            f"{VOTE_RULES[spec['vote'].lower()].description}.",
        ]
    if GROUP_TERMS in releases:
        sentences.append(f"The terms given for groups were {propagated}.")
    return sentences


def _selection(spec: dict[str, Any]) -> list[str]:
    sentences = [
        f"The {kind} were limited to those of the query `{spec[kind]}`."
        for kind in ("genomes", "groups", "terms")
        if kind in spec
    ]
    if "clade" in spec:
        sentences.insert(0, f"We kept the genomes of clade {spec['clade']}, and their groups.")
    if "n_genomes" in spec:
        at_random = spec.get("select", "").lower() == "random"
        how = f"at random (seed {spec['seed']})" if at_random else "for their diversity"
        sentences.append(f"Of the genomes, {spec['n_genomes']:,} were chosen {how}.")
    return sentences


def _training(run: dict[str, Any]) -> list[str]:
    other = "phylovault's `{model}` model with {trees:,} trees"
    model = (
        f"`{run['estimator']}`"
        if run["estimator"]
        else _MODELS.get(run["model"], other).format(**run)
    )
    if run["folds"]:
        scored = f"In {run['folds']}-fold cross-validation, with identical profiles in one fold"
    elif run["paper_auprc"] is None:  # A run of format 1.
        scored = "Out of bag, where groups with identical profiles inflate it"
    else:
        scored = "On groups whose exact profile the model had not seen"
    software = json.loads(run["software"])
    ours = software.pop("phylovault")
    return [
        f"We trained {model}, with random seed {run['seed']}.",
        f"{scored}, the area under the precision-recall curve (step-wise average precision) was "
        f"{run['mean_auprc']:.3f} on average over terms, against a mean prevalence of "
        f"{run['mean_prevalence']:.3f}, and {run['pooled_auprc']:.3f} pooled over all terms.",
        f"The {run['n_unscored']:,} groups that no tree left out were not scored."
        if run["n_unscored"]
        else "",
        "The precision of predictions was estimated by logistic regression: for groups without "
        "labels on held-out groups, and for new terms of labelled groups on the difference "
        f"between the labels and {run['teacher']}."
        if run["teacher"]
        else "",
        f"The analysis ran in phylovault {ours}, with "
        f"{_joined([f'{name} {release}' for name, release in software.items()])}.",
    ]


def _joined(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
