"""One known set of groups, written in each layout that is read, gives the same profiles back."""

import random

import pytest
from group_files import DAY, orthoxml, refs, rows, write

from phylovault.etl import load_groups

TAXA = {"ECOLI": 83333, "BACSU": 224308, "YEAST": 559292, "AQUAE": 224324, "MYCGE": 243273}
ROARY = "Gene,Non-unique Gene name,Annotation,No. isolates,No. sequences,Inference"


def random_groups(chance):
    """For each group, the members in each genome. Some genome has some group twice."""
    numbers, groups = iter(range(1, 999)), []
    for _ in range(12):
        copies = [chance.choice([0, 0, 1, 1, 2]) for _ in TAXA]
        copies[chance.randrange(len(TAXA))] += 1
        groups.append(
            {
                genome: [f"{genome}{next(numbers):05}" for _ in range(count)]
                for genome, count in zip(TAXA, copies, strict=True)
            }
        )
    return groups


def wide(head, start, cell, mark="\t", genome=str, end=lambda group: [], last=()):
    def text(groups):
        lines = [[*head, *map(genome, TAXA), *last]]
        lines += [[*start(n, g), *map(cell, g.values()), *end(g)] for n, g in enumerate(groups)]
        return "".join(mark.join(map(str, line)) + "\n" for line in lines)

    return text


def long(head, row):
    return lambda groups: (
        head
        + "".join(
            row(n, genome, member) + "\n"
            for n, g in enumerate(groups)
            for genome, member in flat(g)
        )
    )


def lists(row):
    return lambda groups: "".join(row(n, flat(g)) + "\n" for n, g in enumerate(groups))


def turned(corner, group, extra=""):
    return lambda groups: "".join(
        "\t".join(map(str, line)) + "\n"
        for line in [
            [corner, *map(group, range(len(groups))), *(["metadata_NSTI"] if extra else [])],
            *([genome, *(len(g[genome]) for g in groups), *extra.split()] for genome in TAXA),
        ]
    )


def flat(group):
    return [(genome, member) for genome in group for member in group[genome]]


def size(group):
    return len(flat(group))


def spread(group):
    return sum(map(bool, group.values()))


def families(groups):
    species = {genome: [member for g in groups for member in g[genome]] for genome in TAXA}
    nested = "".join(
        f'<orthologGroup id="HOG:{n:07}_1">{refs(*(m for _, m in flat(g)))}</orthologGroup>'
        for n, g in enumerate(groups)
    )
    return orthoxml(species, nested, "FastOMA")


def plain(n, _):
    return [f"g{n}"]


def og(n, _):
    return [f"OG{n:07}"]


def hog(n, _):
    return [f"N0.HOG{n:07}", f"OG{n:07}", "n0"]


def ncbi(genome):
    return f"ncbi{TAXA[genome]}"


HOGS = ["HOG", "OG", "Gene Tree Parent Clade"]
COUNTS = {
    "0 and 1": wide(["group"], plain, lambda m: int(bool(m))),
    "R": wide([], plain, lambda m: "TRUE" if m else "NA", " "),
    "pandas": wide(["", "id"], lambda n, _: [n, f"g{n}"], lambda m: float(len(m)), ","),
    "commented header": wide(["#query"], plain, len),
    "sums under any name": wide(["group", "Arten"], lambda n, g: [f"g{n}", spread(g)], len, end=lambda g: [size(g)], last=["Summe"]),
    "text and measures": wide(["group", "role", "p", "best"], lambda n, _: [f"g{n}", "DNA repair", n / 7, f"P{n}"], len),
    "lengths": wide(["group", "aa"], lambda n, _: [f"g{n}", 100 + n * n], lambda m: int(bool(m))),
    "CAFE": wide(["Desc", "Family ID"], lambda n, _: ["(null)", n], len),
    "Roary Rtab": wide(["Gene"], plain, lambda m: int(bool(m))),
    "Roary counts": wide(ROARY.split(","), lambda n, g: [f"g{n}", "", "a", spread(g), size(g), "x y"], len, ","),
    "GeneCount": wide(["Orthogroup"], og, len, end=lambda g: [size(g)], last=["Total"]),
    "GeneCount of 2.2": wide([""], og, len, end=lambda g: [size(g)], last=["Total"]),
    "N0 counts": wide(HOGS, hog, len),
    "PICRUSt2": turned("sequence", lambda n: f"K{n:05}", "0.03"),
    "genomes in rows": turned("", lambda n: f"COG{n:04}"),
    "long counts": lambda groups: "family,species,abundance\n" + "".join(f"g{n},{genome},{len(g[genome])}\n" for n, g in enumerate(groups) for genome in g),
}  # fmt: skip
MEMBERS = {
    "Orthogroups": wide(["Orthogroup"], og, ", ".join),
    "Orthogroups of 2.2": wide([""], og, ", ".join),
    "Orthogroups with additions": wide(["Orthogroup", "k", "role"], lambda n, g: [f"OG{n:07}", size(g), f"Sigma factor {n}"], lambda m: ", ".join(m) or "NA"),
    "N0": wide(HOGS, hog, lambda m: ", ".join(m) or "0"),
    "Roary": wide(ROARY.split(","), lambda n, g: [f"g{n}", "", "a", spread(g), size(g), "x y"], lambda m: '"' + "\t".join(m) + '"', ","),
    "Panaroo": wide(ROARY.split(",")[:3], lambda n, _: [f"g{n}", "", "a"], lambda m: "_len;".join(m), ","),
    "own lists": wide(["group"], plain, lambda m: ";".join(m) or "-"),
    "long": long("group\tgenome\tmember\n", lambda n, genome, m: f"g{n}\t{genome}\t{m}"),
    "PhyloProfile long": long("geneID\tncbiID\torthoID\tFAS\n", lambda n, genome, m: f"g{n}\t{ncbi(genome)}\t{m}\t0.9"),
    "COG": long("", lambda n, genome, m: f"x{m},{genome},{m},300,1-300,300,COG{n:04},COG{n:04},0,9.5,1e-5,310,1-310"),
    "eggNOG 5": lists(lambda n, ms: f"2\tG{n}\t{len(ms)}\t1\t" + ",".join(f"{TAXA[g]}.{m}" for g, m in ms) + "\t1,2"),
    "eggNOG 4": lists(lambda n, ms: f"NOG\tG{n}\t{len(ms)}\t1\tS\t" + ",".join(f"{TAXA[g]}.{m}" for g, m in ms)),
    "OMA": lists(lambda n, ms: "\t".join([str(n), "n/a", *(m for _, m in ms)])),
    "OMA standalone": lists(lambda n, ms: "\t".join([f"OMA{n:05}", *map(":".join, ms)])),
    "OrthoXML": families,
    "FastOMA": long("RootHOG\tProtein\tOMAmerRootHOG\n", lambda n, _, m: f"HOG:{n:07}\t{m}\tHOG:E1"),
    "Orthogroups.txt": lists(lambda n, ms: f"OG{n:07}: " + " ".join(m for _, m in ms)),
}  # fmt: skip
FIRST_MEMBERS = {
    "PhyloProfile wide": wide(["geneID"], plain, lambda m: f"{m[0]}#1#0.5" if m else "NA#NA", genome=ncbi),
}  # fmt: skip
LAYOUTS = COUNTS | MEMBERS | FIRST_MEMBERS


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_profiles(warehouse, tmp_path, layout):
    groups = random_groups(random.Random(layout))
    write(tmp_path / "run.orthoxml", families(groups))
    loaded = load_groups(warehouse, write(tmp_path / "groups", LAYOUTS[layout](groups)), date=DAY)
    assert loaded.rows_kept == loaded.rows_read
    codes = {taxon: genome for genome, taxon in TAXA.items()}
    number = r"regexp_extract(group_id, '(\d+)(_1)?$', 1)::int"
    genomes = {genome: codes.get(taxon, genome) for genome, taxon in rows(warehouse, "select genome, taxon from genomes")}  # fmt: skip
    assert sorted(genomes.values()) == sorted(TAXA)
    cells = rows(warehouse, f"select {number}, genome from profiles")
    expected = {(n, genome, m) for n, group in enumerate(groups) for genome, m in flat(group)}
    assert {(n, genomes[genome]) for n, genome in cells} == {each[:2] for each in expected}
    if layout in COUNTS:
        expected = set()
    elif layout in FIRST_MEMBERS:
        expected = {(n, genome, groups[n][genome][0]) for n, genome, _ in expected}
    members = rows(warehouse, f"select {number}, genome, member from group_members")
    assert {(n, genomes[genome], m.split(".")[-1]) for n, genome, m in members} == expected
