"""One organism's history, from a mirror of GO's archive."""

import gzip

import pytest
import toy
from toy import answer, row
from unruly_server import UnrulyServer, status

from phylovault.common.errors import InputError
from phylovault.common.organisms import find_organism, organisms
from phylovault.etl.sync import sync

TAXA = {"ecocyc": 83333, "ECOLI": 83333, "sgd": 4932, "YEAST": 559292}
FILES = {
    "2024-01-17": ["sgd"],
    "2025-02-06": ["sgd"],
    "2025-03-16": ["ecocyc", "sgd"],
    "2026-06-19": ["ecocyc", "gaf/ECOLI-mod", "gaf/YEAST-uniprot", "gaf/YEAST-mod"],
}


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    mirror = tmp_path_factory.mktemp("mirror")
    for number, (day, names) in enumerate(FILES.items()):
        folder = mirror / "release.geneontology.org" / day
        (folder / "annotations/gaf").mkdir(parents=True)
        (folder / "ontology").mkdir()
        toy.write_obo(folder / "ontology/go-basic.obo")
        for name in names:
            taxon = TAXA[name.removeprefix("gaf/").partition("-")[0]]
            first = 100 * (taxon == 83333)
            rows = [row(first + n, 3, taxon=f"taxon:{taxon}") for n in range(5 + number)]
            text = "\n".join(["!gaf-version: 2.1", "!Generated: 2013-01-01", *rows, ""])
            (folder / f"annotations/{name}.gaf.gz").write_bytes(gzip.compress(text.encode()))
    return mirror


def planned(report, source="goa"):
    files = report.files.query("source == @source").dropna(subset="date")
    return [f"{each.date:%Y-%m-%d} {each.file}" for each in files.itertuples()]


def test_each_organism_is_a_line_dated_by_its_folders_and_a_rerun_fetches_nothing(
    warehouse, mirror, cli
):
    with UnrulyServer(mirror) as server:
        command = ["sync", "--organism", "E. coli,sgd", "--years", "2025-2026"]
        command += ["--mirror", server.url, "--format", "json"]
        assert {each["status"] for each in cli(*command).rows} == {"loaded"}
        assert all("release.geneontology.org" in each.path for each in server.downloads())
        server.requests.clear()
        assert {each["status"] for each in cli(*command).rows} == {"already loaded"}
        assert not server.downloads()
    assert answer(warehouse, "select source, line, date::text from releases") == {
        *(("go", None, day) for day in ("2025-02-06", "2025-03-16", "2026-06-19")),
        *(("goa", "ecoli", day) for day in ("2025-03-16", "2026-06-19")),
        *(("goa", "yeast", day) for day in ("2025-02-06", "2026-06-19")),
    }
    counts = "select line, count(*) from annotations group by line"
    assert answer(warehouse, counts, as_of=2025) == {("ecoli", 7), ("yeast", 6)}


def test_monthly_takes_every_release_and_the_new_names_win(warehouse, mirror):
    report = sync(warehouse, "2025-2026", organism=4932, monthly=True, mirror=mirror, dry_run=True)
    assert planned(report) == [
        "2025-02-06 sgd.gaf.gz",
        "2025-03-16 sgd.gaf.gz",
        "2026-06-19 YEAST-mod.gaf.gz",
    ]
    assert set(report.files.source) == {"go", "goa"} and len(planned(report, "go")) == 3


def test_a_line_that_holds_the_organism_is_continued(warehouse, mirror):
    toy.load_goa(warehouse, [row(100, 3, taxon="taxon:511145")], line="mine")
    report = sync(warehouse, 2026, organism="ecoli", mirror=mirror, dry_run=True)
    assert report.files.line.dropna().tolist() == ["mine"]


def test_years_before_the_first_file_are_no_fault_but_later_ones_are(warehouse, mirror, caplog):
    report = sync(warehouse, "2023-2027", organism=["ecoli"], mirror=mirror, dry_run=True)
    assert report.years_not_served == [2023, 2024, 2027]
    assert report.problems == ["No ecoli release is served for 2027."]
    assert "no ecoli for 2023-2024" in caplog.text


def test_a_refused_name_gives_way_to_the_next_but_a_refused_release_does_not(warehouse, mirror):
    with UnrulyServer(mirror) as server:
        for name in ("ECOLI-uniprot.gaf.gz", "2025-02-06/annotations/sgd.gaf.gz"):
            server.fail(name, *[status(403)] * 2, any_request=True)
        report = sync(
            warehouse, "2025-2026", organism="ecoli,yeast", mirror=server.url, dry_run=True
        )
    assert "2026-06-19 ECOLI-mod.gaf.gz" in planned(report)
    assert not any("sgd" in each for each in planned(report))
    assert len(report.problems) == 1 and "403" in report.problems[0]


def test_a_taxonomy_is_looked_for_only_when_asked(warehouse, mirror):
    report = sync(warehouse, 2026, organism="yeast", taxonomy=True, mirror=mirror, dry_run=True)
    assert report.problems == ["No taxonomy release is served for 2026."]


@pytest.mark.parametrize(
    "text", ["yeast", "SGD", "S. cerevisiae", "Saccharomyces cerevisiae", "YEAST-mod", "taxon:4932"]
)
def test_an_organism_has_many_names(text):
    assert find_organism(text).name == "yeast"


def test_every_listed_name_and_id_finds_its_own_organism(cli):
    assert len(cli("organisms", "--format", "json").rows) == len(organisms())
    for each in organisms()[::5]:
        assert {find_organism(text) for text in (each.name, *each.taxa, *each.files)} == {each}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"organism": "yeats"}, "Did you mean 'yeast'"),
        ({"organism": "Streptococcus pneumoniae"}, "several organisms"),
        ({"monthly": True}, "needs --organism"),
    ],
)
def test_a_mistake_is_named(warehouse, mirror, options, message):
    with pytest.raises(InputError, match=message):
        sync(warehouse, 2026, mirror=mirror, **options)
