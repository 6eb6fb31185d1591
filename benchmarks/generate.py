"""Large simulated releases for the benchmarks, about as varied as UniProt-GOA's.

Every field is a hash of its row's number, the release and the seed. So rows can be made in any
order, a chunk at a time, and the three writers agree without sharing any state: give them the
same `rows` and `seed`.
"""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from itertools import product
from pathlib import Path
from random import Random
from string import ascii_lowercase, ascii_uppercase, digits
from typing import IO, Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from isal import igzip
from xopen import xopen

from phylovault.etl.simulation import formats

ARCHAEA = 2157  # holds a tenth of the rows
MEMBERS = 8
GENOMES = 2000
FIRST_TAXON = 9_000_000
PROTEIN_CHURN, ANNOTATION_CHURN = 0.07, 0.086  # together, 15% of the rows a year
SHARED_WITH_FAMILY = 0.85
SHORT_ACCESSIONS = 0.15
TERMS_IN_USE = 28_000

# Rows for each protein of a block of 64: 6 on average, with a long tail.
ROWS_A_PROTEIN = np.repeat(
    [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 28], [8, 9, 8, 7, 6, 5, 4, 4, 4, 4, 2, 2, 1]
)[np.arange(64) * 27 % 64]
BLOCK, BLOCK_ROWS = len(ROWS_A_PROTEIN), int(ROWS_A_PROTEIN.sum())
CHUNK = 256 * BLOCK_ROWS

# Share of the rows in ‰, distinct values, columns 6 to 8, and assigner. {0} counts the values.
SOURCES = [
    (300, 15_000, "GO_REF:0000002\tIEA\tInterPro:IPR{0:06}", "InterPro"),
    (80, 60_000, "GO_REF:0000002\tIEA\tInterPro:IPR{1:06}|InterPro:IPR{2:06}", "InterPro"),
    (220, 900, "GO_REF:0000043\tIEA\tUniProtKB-KW:KW-{0:04}", "UniProt"),
    (130, 9_000, "GO_REF:0000104\tIEA\tUniRule:UR{0:09}", "UniProt"),
    (70, 20_000, "GO_REF:0000117\tIEA\tARBA:ARBA{0:08}", "UniProt"),
    (50, 500, "GO_REF:0000044\tIEA\tUniProtKB-SubCell:SL-{0:04}", "UniProt"),
    (50, 40_000, "GO_REF:0000118\tIEA\tPANTHER:PTN{0:09}", "TreeGrafter"),
    (40, 6_000, "GO_REF:0000003\tIEA\tEC:{3}.{4}.1.{0}", "UniProt"),
    (20, 3_000, "GO_REF:0000108\tIEA\tGO:{0:07}", "GOC"),
    (25, 60_000, "GO_REF:0000107\tIEA\tUniProtKB:Q{1:05}|ensembl:ENSP{0:011}", "Ensembl"),
    (10, 40_000, "GO_REF:0000033\tIBA\tPANTHER:PTN{0:09}|UniProtKB:P{1:05}", "GO_Central"),
    (2, 60_000, "PMID:99{0:06}\tIDA\t", "UniProt"),
    (1, 40_000, "PMID:98{0:06}\tIMP\t", "UniProt"),
    (2, 60_000, "PMID:97{0:06}\tIPI\tUniProtKB:P{1:05}", "IntAct"),
]
SHARES, CARDINALITIES, TEMPLATES, ASSIGNERS = zip(*SOURCES, strict=True)

Numbers = np.ndarray[Any, np.dtype[np.int64]]


def write_goa_series(
    folder: Path,
    go: Path,
    *,
    rows: int,
    releases: int = 1,
    order: Literal["sorted", "shuffled"] = "sorted",
    seed: int = 0,
    first_year: int = 2016,
) -> list[Path]:
    """Write a gzipped GAF of exactly `rows` rows for 15 January of each year, with `go`'s terms."""
    annotations = _Annotations(_Proteins(rows, seed), go)
    paths = []
    for release in range(releases):
        day = date(first_year + release, 1, 15)
        paths.append(folder / f"simulated-{order}-{day}.gaf.gz")
        with _gzipped(paths[-1], formats.gaf_header(day)) as file:
            for numbers in _row_numbers(rows, order, release):
                _write(file, annotations.columns(numbers, release, day, order))
    return paths


def write_taxonomy(path: Path, *, rows: int) -> Path:
    """Write a taxdmp zip that knows every taxon of a series and of its OMA release."""
    taxa = GENOMES * _strains(rows)
    phyla = FIRST_TAXON + GENOMES + taxa + np.arange(50)
    nodes = [*formats.TOP_OF_TAXONOMY]
    for number, phylum in enumerate(phyla.tolist()):
        domain = 2 if number % 10 else ARCHAEA
        nodes.append(formats.Node(phylum, domain, "phylum", f"Simulated phylum {number}"))
    for genome in range(GENOMES):
        phylum = int(phyla[genome // MEMBERS % len(phyla)])
        nodes.append(formats.Node(FIRST_TAXON + genome, phylum, "species", _species(genome)))
    for strain in range(taxa):
        genome, taxon = strain % GENOMES, FIRST_TAXON + GENOMES + strain
        name = f"{_species(genome)} strain {strain // GENOMES}"
        nodes.append(formats.Node(taxon, FIRST_TAXON + genome, "strain", name))
    formats.write_taxdump(path, nodes, {FIRST_TAXON - 1: FIRST_TAXON})
    return path


def write_oma(folder: Path, *, rows: int, groups: int, release: int = 0, seed: int = 0) -> Path:
    """Write groups of 8 proteins of a `release`, counted from 0. A group needs 48 rows."""
    proteins = _Proteins(rows, seed)
    if groups > proteins.families:
        raise ValueError(f"{rows:,} rows make at most {proteins.families:,} groups")
    codes = [f"S{genome:04}" for genome in range(GENOMES)]
    species = [(code, FIRST_TAXON + genome, _species(genome)) for genome, code in enumerate(codes)]
    formats.write_oma_species(folder, 2021, species)

    header = formats.oma_groups_header("the benchmarks", groups, groups * MEMBERS, GENOMES)
    genes = np.zeros(GENOMES, np.int64)
    with (
        _gzipped(folder / "oma-groups.txt.gz", header) as groups_file,
        _gzipped(folder / "oma-uniprot.txt.gz", formats.oma_uniprot_header()) as mapping_file,
    ):
        for first in range(0, groups, CHUNK):
            families = np.arange(first, min(first + CHUNK, groups))
            line = [_digits(families + 1), "\tn/a"]
            for member in range(MEMBERS):
                slots = families + member * proteins.families
                genomes = proteins.taxa(slots) % GENOMES
                code = pa.array(codes).take(genomes)
                oma_id = [code, _digits(_next_numbers(genes, genomes), 5)]
                accession = proteins.accessions(slots, release)
                _write(mapping_file, [*oma_id, "\t", *accession, "\n"])
                _write(mapping_file, [*oma_id, "\t", *accession, "_", code, "\n"])
                line += ["\t", *oma_id]
            _write(groups_file, [*line, "\n"])
    return folder


class _Proteins:
    """Proteins sit in numbered slots, in order of accession. Churn puts a new one in a slot.

    Slots `families` apart are of one family, and of different genomes.
    """

    def __init__(self, rows: int, seed: int) -> None:
        self.rows, self.seed = rows, seed
        self.families = max(rows // BLOCK_ROWS // MEMBERS, 1) * BLOCK
        self.first_short = int(rows / BLOCK_ROWS * BLOCK * (1 - SHORT_ACCESSIONS))
        both = digits + ascii_uppercase
        long_heads = _words(["A0A"], both, both, digits)
        self._heads = pa.array(long_heads + _words("BCDEFGHIJKLMN", digits))
        self._tails = pa.array(_words(ascii_uppercase, both, both, digits))
        self._first_short_number = len(long_heads) * len(self._tails)

    def hash(self, numbers: Numbers, purpose: int) -> Numbers:
        """SplitMix64, cut to 62 bits: an independent draw for each number, purpose and seed."""
        salt = np.uint64(Random(f"{self.seed} {purpose}").getrandbits(64))
        mixed = numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + salt
        mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        return ((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(2)).view(np.int64)

    def uniform(self, numbers: Numbers, purpose: int) -> np.ndarray:
        return self.hash(numbers, purpose) / 2**62

    def skewed(self, numbers: Numbers, purpose: int, count: int) -> Numbers:
        """A rank below `count`, by Zipf's law with a flattened head."""
        return (4 * (1 + count / 4) ** self.uniform(numbers, purpose) - 4).astype(np.int64) % count

    def changes(self, numbers: Numbers, purpose: int, rate: float, release: int) -> Numbers:
        """How often something has been replaced, when a share `rate` is replaced each year."""
        return (self.uniform(numbers, purpose) + rate * release).astype(np.int64)

    def accessions(self, slots: Numbers, release: int) -> list[pa.Array]:
        short = (slots - self.first_short) * 8 + self._first_short_number
        numbers = np.where(slots < self.first_short, slots * 8, short)
        numbers += self.changes(slots, 1, PROTEIN_CHURN, release) % 8
        head, tail = np.divmod(numbers, len(self._tails))
        return [self._heads.take(head), self._tails.take(tail)]

    def taxa(self, slots: Numbers) -> Numbers:
        """Strain numbers. Neighbouring accessions come from a few organisms, as in TrEMBL."""
        batch = slots // (4 * BLOCK) * 4 + self.hash(slots, 2) % 4
        tenth = slots // BLOCK % 10  # the first is archaeal
        clade = tenth + 10 * (self.hash(batch, 3) % (GENOMES // MEMBERS // 10))
        genome = slots // self.families % MEMBERS + MEMBERS * clade
        return genome + GENOMES * self.skewed(batch, 4, _strains(self.rows))


class _Annotations:
    """Each column is a choice from a pool of strings."""

    def __init__(self, proteins: _Proteins, go: Path) -> None:
        self.proteins, chance = proteins, Random(proteins.seed)
        terms = _read_terms(go)
        terms = chance.sample(terms, min(len(terms), TERMS_IN_USE))
        ids, names, aspects = zip(*terms, strict=True)
        self.terms, self.aspects = pa.array(ids), pa.array(aspects)
        self.term_numbers = np.array([int(term[3:]) for term in ids])
        self.relations = pa.array([formats.DEFAULT_RELATIONS[aspect] for aspect in aspects])

        self.sources = np.repeat(np.arange(len(SOURCES)), SHARES)
        self.first_reason = np.cumsum([0, *CARDINALITIES])
        self.reasons = pa.array(
            template.format(each, each % 14_983, each * 7 % 15_013, each % 7 + 1, each % 20 + 1)
            for template, count in zip(TEMPLATES, CARDINALITIES, strict=True)
            for each in range(count)
        )
        self.curated = np.array(["\tIEA\t" not in template for template in TEMPLATES])
        self.curation_days = [f"{date(2003, 1, 1) + timedelta(day):%Y%m%d}" for day in range(1400)]

        stems = [name.removesuffix(" activity")[:48].capitalize() for name in names]
        forms = ["{}", "{} family protein", "{} domain-containing protein", "{} (Fragment)"]
        named = [form.format(stem) for stem in stems for form in forms]
        self.names = pa.array(["Uncharacterized protein"] * 4 + named)
        letters = [ascii_lowercase] * 3 + [ascii_uppercase]
        self.genes = pa.array(["".join(map(chance.choice, letters)) for _ in range(30_000)])
        taxa = range(GENOMES * _strains(proteins.rows))
        self.taxa = pa.array([f"taxon:{FIRST_TAXON + GENOMES + each}" for each in taxa])
        tags = ("".join(chance.choices(ascii_uppercase, k=3 + each % 2)) for each in taxa)
        self.locus_prefixes = pa.array([f"{tag}{chance.randrange(100):02}_" for tag in tags])
        self.loci = pa.array([f"{number:05}" for number in range(0, 100_000, 5)])

    def columns(self, rows: Numbers, release: int, day: date, order: str) -> list[pa.Array | str]:
        """The pieces of these rows' lines."""
        draw, version = self.proteins, formats.gaf_version(day.year)
        slots, facts = self._facts(rows, release)
        terms = draw.skewed(facts, 7, len(self.terms))
        if order == "sorted":
            by_term = np.argsort(slots * 10**7 + self.term_numbers[terms], kind="stable")
            facts, terms = facts[by_term], terms[by_term]

        # A pipeline reaches a term by a few rules; curators cite a paper of their own each time.
        sources = self.sources[draw.hash(facts, 8) % len(self.sources)]
        curated = self.curated[sources]
        rules = draw.hash(np.where(curated, facts, terms * 32 + draw.skewed(facts, 9, 32)), 10)
        reasons = self.first_reason[sources] + rules % np.diff(self.first_reason)[sources]
        days = pa.array([f"{day - timedelta(5):%Y%m%d}", *self.curation_days])
        dates = days.take(np.where(curated, 1 + rules % len(self.curation_days), 0))
        negation = pa.array(["", "NOT|" if version == "2.2" else "NOT"])
        negated = negation.take((curated & (rules % 199 == 0)).astype(np.int64))
        relation = self.relations.take(terms) if version == "2.2" else ""

        taxa = draw.taxa(slots)
        symbol, name, synonyms = self._describe(slots, taxa)
        return [
            *("UniProtKB\t", *draw.accessions(slots, release), "\t", symbol, "\t"),
            *(negated, relation, "\t", self.terms.take(terms), "\t", self.reasons.take(reasons)),
            *("\t", self.aspects.take(terms), "\t", name, "\t", synonyms, "\tprotein\t"),
            *(self.taxa.take(taxa), "\t", dates, "\t", pa.array(ASSIGNERS).take(sources)),
            "\n" if version == "1.0" else "\t\t\n",
        ]

    def _facts(self, rows: Numbers, release: int) -> tuple[Numbers, Numbers]:
        """Each row's slot, and a number for what it says, which most of its family says too."""
        draw = self.proteins
        block, offset = np.divmod(rows, BLOCK_ROWS)
        slots = block * BLOCK + np.repeat(np.arange(BLOCK), ROWS_A_PROTEIN)[offset]
        first_member = rows % (draw.families // BLOCK * BLOCK_ROWS)
        facts = np.where(draw.uniform(rows, 5) < SHARED_WITH_FAMILY, first_member, rows + draw.rows)
        return slots, facts * 64 + draw.changes(facts, 6, ANNOTATION_CHURN, release)

    def _describe(self, slots: Numbers, taxa: Numbers) -> tuple[pa.Array, pa.Array, pa.Array]:
        """Symbol, name and synonyms. Three proteins in four go by their locus tag."""
        draw = self.proteins
        families = slots % draw.families
        number = self.loci.take(draw.hash(slots, 11) % len(self.loci))
        locus = _joined([self.locus_prefixes.take(taxa), number])
        gene = self.genes.take(draw.skewed(families, 12, len(self.genes)))
        has_gene = pa.array(draw.hash(slots, 13) % 4 == 0)
        return (
            pc.call_function("if_else", [has_gene, gene, locus]),
            self.names.take(draw.skewed(families, 14, len(self.names))),
            pc.call_function("if_else", [has_gene, _joined([gene, "|", locus]), locus]),
        )


def _row_numbers(rows: int, order: str, release: int) -> Iterator[Numbers]:
    """Shuffling steps through the rows by a long stride that shares no factor with their count."""
    stride = {"sorted": 1, "shuffled": int(rows * (0.618034 + release * 0.0271828)) % rows}[order]
    while math.gcd(stride, rows) != 1:
        stride += 1
    for first in range(0, rows, CHUNK):
        yield np.arange(first, min(first + CHUNK, rows)) * stride % rows


def _next_numbers(counts: Numbers, genomes: Numbers) -> Numbers:
    """Number the genes of each genome onward from its count so far, and update the counts."""
    by_genome = np.argsort(genomes, kind="stable")
    ranked = genomes[by_genome]
    numbers = np.empty_like(genomes)
    numbers[by_genome] = counts[ranked] + np.arange(len(ranked)) - np.searchsorted(ranked, ranked)
    counts += np.bincount(genomes, minlength=len(counts))
    return numbers + 1


def _read_terms(go: Path) -> list[tuple[str, str, str]]:
    """The id, name and aspect of each term in use, but for the roots."""
    aspects = {"biological_process": "P", "molecular_function": "F", "cellular_component": "C"}
    with xopen(go, threads=0, encoding="utf-8") as file:
        stanzas = [each for each in file.read().split("[Term]") if "\nis_a: GO:" in each]
    tags = [dict(re.findall(r"\n(id|name|namespace): (.*)", each)[:3]) for each in stanzas]
    return [(tag["id"], tag["name"], aspects[tag["namespace"]]) for tag in tags]


def _strains(rows: int) -> int:
    return min(max(rows // 400_000, 1), 250)


def _species(genome: int) -> str:
    return f"Simulated species {genome}"


def _words(*alphabets: str | list[str]) -> list[str]:
    return list(map("".join, product(*alphabets)))


def _digits(numbers: Numbers, width: int = 1) -> pa.Array:
    text = pa.array(numbers).cast(pa.string())
    return pc.call_function("ascii_lpad", [text], pc.PadOptions(width, "0"))


def _joined(pieces: list[pa.Array | str]) -> pa.Array:
    return pc.call_function("binary_join_element_wise", [*pieces, ""])


def _write(file: IO[bytes], pieces: list[pa.Array | str]) -> None:
    """The joined strings lie end to end in Arrow's buffer, which is the file's text as it is."""
    lines = _joined(pieces)
    _, offsets, text = lines.buffers()
    file.write(text[: np.frombuffer(offsets, np.int32)[len(lines)]])


@contextmanager
def _gzipped(path: Path, header: list[str]) -> Iterator[Any]:
    """A file that takes its name only once it is whole, so that a benchmark can reuse it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    with igzip.IGzipFile(draft, "wb", compresslevel=1, mtime=0) as file:
        file.write("".join(f"{line}\n" for line in header).encode())
        yield file
    draft.replace(path)
