import gzip
import importlib.util
import re
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from phylovault.common.errors import InputError
from phylovault.etl.simulation import simulate_archive

ACCESSION = r"[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2}"


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return simulate_archive(tmp_path_factory.mktemp("archive"), size=0.25)


def text(path):
    if path.suffix == ".zip":
        return zipfile.ZipFile(path).read("readme.txt").decode()
    return (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes()).decode()


def rows(path):
    return [line.split("\t") for line in text(path).splitlines() if line[0] not in "!#"]


def dump(path, name):
    lines = zipfile.ZipFile(path).read(name).decode().splitlines()
    return [line.removesuffix("\t|").split("\t|\t") for line in lines]


def contents(folder):
    return {
        each.relative_to(folder): each.read_bytes()
        for each in folder.rglob("*.*")
        if each.is_file()
    }


def groups_by_accession(folder):
    accession = {oma: name for oma, name in rows(folder / "oma-uniprot.txt.gz") if "_" not in name}
    groups = rows(folder / "oma-groups.txt.gz")
    return {accession[each]: row[0] for row in groups for each in row[2:] if each in accession}


def test_the_seed_decides_every_byte(tmp_path):
    first, again, other = (
        contents(simulate_archive(tmp_path / name, seed=seed, size=0.05).folder)
        for name, seed in [("first", 1), ("again", 1), ("other", 2)]
    )
    assert first == again
    assert first.keys() == other.keys() and first != other


def test_every_file_says_that_it_is_simulated(archive):
    files = [each for each in archive.folder.rglob("*") if each.is_file() and each.suffix != ".md5"]
    assert len(files) > 40
    assert [each for each in files if "simulated" not in text(each)[:500]] == []


def test_the_years_span_every_era_of_the_formats(archive):
    gafs = [archive.goa(year) for year in archive.years]
    assert {text(gaf)[14:17] for gaf in gafs} == {"1.0", "2.0", "2.1", "2.2"}
    assert [{len(row) for row in rows(gaf)} for gaf in gafs] == [{15}] + [{17}] * 5
    assert {gaf.name.split(".")[0] for gaf in gafs} == {"gene_association", "goa_uniprot_all"}
    keywords = {row[5] for gaf in gafs for row in rows(gaf) if "KW-" in row[7]}
    assert keywords == {"GOA:spkw|GO_REF:0000004", "GO_REF:0000038", "GO_REF:0000043"}
    assert {text(archive.go(year))[16:19] for year in archive.years} == {"1.0", "1.2"}
    species = [rows(archive.oma(year) / "oma-species.txt") for year in archive.years]
    assert {len(table[0]) for table in species} == {5, 7}


def test_genomes_and_annotations_grow_every_year(archive):
    for path in (archive.goa, lambda year: archive.oma(year) / "oma-species.txt"):
        counts = [len(rows(path(year))) for year in archive.years]
        assert counts == sorted(set(counts))


def test_annotations_are_withdrawn_recoded_and_negated(archive):
    before, after = (rows(archive.goa(year)) for year in archive.years[-2:])
    codes = [defaultdict(set), defaultdict(set)]
    for release, by_claim in zip((before, after), codes, strict=True):
        for row in release:
            by_claim[row[1], row[4]].add(row[6])
    proteins = {row[1] for row in after}
    assert any(claim[0] in proteins and claim not in codes[1] for claim in codes[0])
    assert any("ISS" in old - codes[1].get(claim, old) for claim, old in codes[0].items())
    assert any(row[3].startswith("NOT|") for row in after)
    assert {row[0] for row in after} == {"UniProtKB", "ComplexPortal"}


def test_every_cited_term_and_taxon_is_known_in_its_year(archive):
    for year in archive.years:
        terms = set(re.findall(r"id: (GO:\d+)", text(archive.go(year))))
        tables = [dump(archive.taxonomy(year), name) for name in ("nodes.dmp", "merged.dmp")]
        taxa = {f"taxon:{row[0]}" for table in tables for row in table}
        assert all(row[4] in terms and row[12] in taxa for row in rows(archive.goa(year)))


def test_terms_taxa_and_accessions_are_retired(archive):
    last = archive.years[-1]
    assert all(
        f"\n{tag}: " in text(archive.go(last)) for tag in ("alt_id", "replaced_by", "consider")
    )
    assert dump(archive.taxonomy(last), "merged.dmp")
    retired = {line.split()[0] for line in text(archive.accessions).split("_\n")[1].splitlines()}
    assert retired & {row[1] for row in rows(archive.goa(archive.years[-2]))}
    assert not retired & {row[1] for row in rows(archive.goa(last))}


def test_groups_are_renumbered_split_and_merged(archive):
    before, after = (groups_by_accession(archive.oma(year)) for year in archive.years[-2:])
    links = {(before[each], after[each]) for each in before.keys() & after.keys()}
    assert sum(old != new for old, new in links) > len(links) / 2
    assert max(Counter(old for old, _ in links).values()) == 2
    assert max(Counter(new for _, new in links).values()) == 2


def test_one_year_is_an_archive_too(tmp_path):
    assert rows(simulate_archive(tmp_path, size=0.02, years=[2013]).goa(2013))


@pytest.mark.parametrize("arguments", [{"size": 0}, {"years": []}, {"years": [13]}])
def test_an_impossible_archive_is_refused(tmp_path, arguments):
    with pytest.raises(InputError):
        simulate_archive(tmp_path, **arguments)


class TestBenchmarkInputs:
    ROWS = 30_000

    @pytest.fixture(scope="class")
    @staticmethod
    def generate():
        path = Path(__file__).parents[2] / "benchmarks" / "generate.py"
        spec = importlib.util.spec_from_file_location("generate", path)
        assert spec and spec.loader
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        return module

    @pytest.fixture(scope="class")
    @classmethod
    def series(cls, generate, archive, tmp_path_factory):
        folder = tmp_path_factory.mktemp("series")
        paths = generate.write_goa_series(folder, archive.go(2024), rows=cls.ROWS, releases=2)
        return [rows(path) for path in paths]

    def test_releases_are_sorted_and_of_equal_size_with_15_percent_churn(self, series):
        for release in series:
            assert len(release) == self.ROWS
            assert release == sorted(release, key=lambda row: (row[1], row[4]))
            assert all(len(row) == 17 and re.fullmatch(ACCESSION, row[1]) for row in release)
        before, after = ({(row[1], *row[3:8]) for row in release} for release in series)
        assert len(before - after) / len(before) == pytest.approx(0.15, abs=0.02)

    def test_a_shuffled_release_has_the_same_rows(self, generate, archive, series, tmp_path):
        go = archive.go(2024)
        [path] = generate.write_goa_series(tmp_path, go, rows=self.ROWS, order="shuffled")
        assert rows(path) != series[0]
        assert sorted(rows(path)) == sorted(series[0])

    def test_archaea_hold_a_tenth_of_the_rows(self, generate, series, tmp_path):
        nodes = dump(generate.write_taxonomy(tmp_path / "taxa.zip", rows=self.ROWS), "nodes.dmp")
        parent = {row[0]: row[1] for row in nodes}
        domains = Counter(parent[parent[parent[row[12][6:]]]] for row in series[0])
        assert domains["2157"] / self.ROWS == pytest.approx(0.1, abs=0.01)

    def test_the_members_of_a_group_agree_on_terms(self, generate, series, tmp_path):
        folder = generate.write_oma(tmp_path, rows=self.ROWS, groups=500, release=1)
        members = [row[2:] for row in rows(folder / "oma-groups.txt.gz")]
        assert {len({member[:5] for member in group}) for group in members} == {8}
        group_of = groups_by_accession(folder)
        assert len(group_of) == 4000
        claims = {(row[1], row[4]) for row in series[1] if row[1] in group_of}
        votes = Counter((group_of[protein], term) for protein, term in claims)
        assert len({group for (group, _), count in votes.items() if count >= 4}) > 480
