"""The profiles that pairs and HOGs give, against a reference that looks at every pair of proteins."""

import random
from itertools import combinations

import pytest
from group_files import DAY, orthoxml, refs, rows, write

from phylovault.etl import load_oma
from phylovault.etl.groups import blocks, pairs, presence

GENOMES = [f"G{number:04}" for number in range(70)]


def random_release(folder, chance):
    """Groups over some of the proteins, a few of which are in two groups."""
    proteins = [f"{genome}{number:05}" for genome in GENOMES for number in range(3)]
    chance.shuffle(proteins)
    groups = {str(number): chance.sample(proteins[:120], 3) for number in range(30)}
    lines = ["\t".join([group, "n/a", *members]) + "\n" for group, members in groups.items()]
    write(folder / "oma-groups.txt", "".join(lines))
    write(folder / "oma-species.txt", "".join(f"{genome}\t7\tx\n" for genome in GENOMES))
    return proteins, groups


def reference(groups, orthologs, paralogs):
    closest = {}
    for group, members in groups.items():
        for kinship, related in ("paralog", paralogs), ("ortholog", orthologs):
            for one, other in [*related, *(pair[::-1] for pair in related)]:
                if one in members:
                    closest[group, other[:5]] = kinship
        closest |= {(group, member[:5]): "member" for member in members}
    return sorted(((*cell, kinship) for cell, kinship in closest.items()), key=repr)


@pytest.mark.parametrize("seed", range(3))
def test_pairs_give_the_profiles_of_the_reference(warehouse, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 2000)
    monkeypatch.setattr(pairs, "PAIRS_A_JOIN", 150)
    monkeypatch.setattr(presence, "CELLS_A_SLAB", 500)
    chance, folder = random.Random(seed), tmp_path / "oma"
    proteins, groups = random_release(folder, chance)
    orthologs, paralogs = ([chance.sample(proteins, 2) for _ in range(400)] for _ in range(2))
    write(folder / "oma-pairs.txt.gz", "".join(f"{a}\t{b}\t1:n\t\n" for a, b in orthologs))
    write(folder / "oma-paralogs.txt", "".join(f"{a},{b}\n" for a, b in paralogs))
    loaded = load_oma(warehouse, folder, date=DAY)
    assert rows(warehouse, "from profiles") == reference(groups, orthologs, paralogs)
    members = {member for group in groups.values() for member in group}
    assert loaded.rows_filtered == sum(members.isdisjoint(pair) for pair in orthologs + paralogs)
    assert (
        rows(
            warehouse,
            "select group_no from store.presence qualify lag(group_no) over () > group_no",
        )
        == []
    )


def random_family(proteins, chance, related):
    """The XML of a random gene tree. Adds each pair of its genes to `related`, by their fork."""
    if len(proteins) == 1:
        return refs(*proteins)
    tag = chance.choice(list(related))
    cuts = sorted(
        chance.sample(range(1, len(proteins)), min(chance.randint(1, 3), len(proteins) - 1))
    )
    parts = [proteins[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
    related[tag] += [(a, b) for one, other in combinations(parts, 2) for a in one for b in other]
    return f"<{tag}>{''.join(random_family(part, chance, related) for part in parts)}</{tag}>"


@pytest.mark.parametrize("seed", range(3))
def test_hogs_give_the_profiles_of_the_reference(warehouse, tmp_path, seed):
    chance, folder = random.Random(seed), tmp_path / "oma"
    proteins, groups = random_release(folder, chance)
    related = {"orthologGroup": [], "paralogGroup": []}
    families = "".join(random_family(proteins[at:200:5], chance, related) for at in range(5))
    species = {f"Species {code}": [p for p in proteins if p[:5] == code] for code in GENOMES}
    write(folder / "oma-hogs.orthoXML.gz", orthoxml(species, families, "OMA"))
    load_oma(warehouse, folder, date=DAY)
    assert rows(warehouse, "from profiles") == reference(groups, *related.values())
    assert rows(warehouse, "from groups where family is null") == []
