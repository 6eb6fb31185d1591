"""An invented history that is small enough to work out in plain Python."""

import random
from collections import Counter

import toy
from toy import ROOT, go, row

from phylovault import etl
from phylovault.studies import create_snapshot

GENOMES = [f"TOYA{letter}" for letter in "ABCDEFGHIJKLMN"]
EARLY = GENOMES[2:8]
TAXA = {genome: 100 + number for number, genome in enumerate(GENOMES)}
STRAINS, PHYLUM = GENOMES[:4], GENOMES[:10]
MIN_GROUPS = 8
# The later ontology gives term 5 the id 6.
OLD_GO, NEW_GO = toy.CHAIN | {5: [ROOT], 7: [ROOT]}, toy.CHAIN | {6: [ROOT], 7: [ROOT]}


def _invent():
    chance = random.Random(0)
    groups, claims, n_proteins = [], [], 0
    for _ in range(110):
        terms = chance.sample([2, 3, 4, 5], 2)
        typical = {genome for term in terms for genome in GENOMES[term - 2 :: 4]}
        present = [g for g in GENOMES if chance.random() < (0.6 if g in typical else 0.1)]
        groups.append({genome: [n_proteins + at] for at, genome in enumerate(present)})
        for member in range(n_proteins, n_proteins := n_proteins + len(present)):
            for term in terms:
                for paper in range(chance.choice([0, 1, 1, 3])):
                    early = chance.random() < (0.1 if term == 4 else 0.7)
                    claims.append((member, term, paper, 2010 if early else 2012))
    return [group for group in groups if group], claims


GROUPS, CLAIMS = _invent()
EARLY_GROUPS = [kept for group in GROUPS if (kept := {g: group[g] for g in EARLY if g in group})]


def gaf_rows(year):
    return [row(n, term, reference=f"PMID:{k}") for n, term, k, since in CLAIMS if since <= year]


def load_world(warehouse):
    subset = ["subset: gosubset_prok"]
    toy.load_go(warehouse, OLD_GO, {ROOT: subset, 5: subset, 7: subset}, date="2009-01-01")
    toy.load_go(warehouse, NEW_GO, {6: [f"alt_id: {go(5)}"]}, date="2011-01-01")
    _load_taxonomy(warehouse)
    toy.load_oma(warehouse, EARLY_GROUPS, TAXA, date="2009-12-31")
    toy.load_oma(warehouse, GROUPS, TAXA, date="2011-12-31")
    for year in (2010, 2012):
        toy.load_goa(warehouse, gaf_rows(year), f"{year}-01-10")
    create_snapshot(warehouse, "toy", min_groups=MIN_GROUPS)


def _load_taxonomy(warehouse):
    nodes = {1: (1, "no rank"), 10: (1, "phylum"), 11: (1, "phylum"), 20: (10, "species")}
    for genome, taxon in TAXA.items():
        nodes[taxon] = (20 if genome in STRAINS else 10 if genome in PHYLUM else 11, "strain")
    names = {10: "Toyota", 11: "Ludota", 20: "Toyella prima"}
    folder = toy.write_taxonomy(warehouse.path.with_name("taxonomy"), {}, names)
    lines = [f"{taxon}\t|\t{up}\t|\t{rank}\t|\n" for taxon, (up, rank) in nodes.items()]
    (folder / "nodes.dmp").write_text("".join(lines))
    etl.load_taxonomy(warehouse, folder, date="2009-01-01")


def voted(year=2012, genomes=GENOMES, least_annotations=0):
    """The slow twin of the labels: each trainable term's groups, under the later ids."""
    claims = [(member, term) for member, term, _, since in CLAIMS if since <= year]
    counts = Counter(member for member, _ in claims)
    implied = {2: [1, 2], 3: [1, 2, 3], 4: [4], 5: [6]}
    has = {(member, label) for member, term in claims for label in implied[term]}
    labelled = {}
    for number, group in enumerate(GROUPS, 1):
        voters = [m for g, [m] in group.items() if g in genomes and counts[m] >= least_annotations]
        for label in (1, 2, 3, 4, 6):
            if voters and 2 * sum((member, label) in has for member in voters) >= len(voters):
                labelled.setdefault(go(label), set()).add(str(number))
    return {term: groups for term, groups in labelled.items() if len(groups) >= MIN_GROUPS}


def groups_by_term(snapshot, labels):
    ids, Y = snapshot.groups["group_id"].to_numpy()[labels.rows], labels.Y.toarray()
    return {term: set(ids[Y[:, column]]) for column, term in enumerate(labels.terms)}
