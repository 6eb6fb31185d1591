import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from datetime import date

import pytest
from unruly_server import UnrulyServer, after_doing, cut, flip, redirect, stall, status

from phylovault.common.errors import InputError, WarehouseError
from phylovault.common.years import parse_years, spell_years
from phylovault.etl.simulation import formats, simulate_archive
from phylovault.etl.sync import run, sync
from phylovault.etl.sync.catalogue import read_catalogue
from phylovault.warehouse import Warehouse

YEARS = [2012, 2021]
RELEASES = {
    ("taxonomy", "2021-01-01"),
    ("go", "2012-01-01"),
    ("go", "2021-01-01"),
    ("accessions", "2021-01-05"),
    ("groups", "2011-12-31"),
    ("groups", "2020-12-31"),
    ("goa", "2012-01-13"),
    ("goa", "2021-01-15"),
}


@pytest.fixture
def archive(tmp_path):
    return simulate_archive(tmp_path / "mirror", size=0.03, years=YEARS)


@pytest.fixture
def server(archive):
    with UnrulyServer(archive.folder) as server:
        yield server


@pytest.fixture
def warehouse(tmp_path):
    (tmp_path / "home").mkdir()
    return Warehouse(tmp_path / "home" / "vault.duckdb", threads=1)


@pytest.fixture
def impatient(tmp_path):
    path = tmp_path / "catalogue.toml"
    path.write_text("[http]\nattempts = 3\nfirst_wait = 0.001\n")
    return path


@pytest.fixture
def run_sync(warehouse, server, impatient):
    """Every test goes through a mirror, so that none can reach a publisher."""

    def run_sync(years=YEARS, mirror=server.url, **options):
        return sync(warehouse, years, mirror=mirror, catalogue=impatient, **options)

    return run_sync


@pytest.fixture
def plan(run_sync):
    def plan(source, years=YEARS, **options):
        files = run_sync(years, dry_run=True, **options).files
        return [day for name, day in sorted(dates(files)) if name == source]

    return plan


def dates(table):
    dated = table.dropna(subset="date")
    return {(row.source, f"{row.date:%Y-%m-%d}") for row in dated.itertuples()}


def files_in(folder):
    return {each: each.read_bytes() for each in folder.rglob("*") if each.is_file()}


def beside(warehouse):
    return [each.name for each in warehouse.path.parent.iterdir() if each != warehouse.path]


def add_goa(archive, name, day, header=True):
    """Another GOA release, with the rows of 2012."""
    lines = gzip.decompress(archive.goa(2012).read_bytes()).decode().splitlines()
    rows = [line for line in lines if line[0] != "!"]
    path = archive.goa(2012).parent / name
    formats.write_lines(path, (formats.gaf_header(day) if header else []) + rows)
    path.with_name(f"{path.name}.md5").unlink(missing_ok=True)
    return path


def add_oma(archive, month):
    folder = shutil.copytree(archive.oma(2021), archive.oma(2021).with_name(f"All.{month}"))
    groups = folder / "oma-groups.txt.gz"
    text = gzip.decompress(groups.read_bytes()).decode().replace("Dec 2020", month)
    formats.write_lines(groups, text.splitlines())
    return folder


class TestPlan:
    def test_a_dry_run_lists_files_and_sizes_and_writes_nothing(
        self, run_sync, archive, server, warehouse
    ):
        report = run_sync(dry_run=True)
        assert dates(report.files) == RELEASES and report.complete
        served = [
            archive.folder / each.removeprefix(f"{server.url}/") for each in report.files.location
        ]
        assert list(report.files.bytes) == [each.stat().st_size for each in served]
        assert report.files.bytes.max() < report.disk_needed < report.bytes_to_download
        assert run_sync(dry_run=True, keep=True).disk_needed == report.files.bytes.sum()
        assert not server.downloads() and not list(warehouse.path.parent.iterdir())

    @pytest.mark.parametrize("listed", ["1999-01-01", "2021-02-01", "2030-01-01"])
    def test_headers_decide_the_first_release_whatever_the_listing_says(
        self, plan, archive, server, listed
    ):
        add_goa(archive, "goa_uniprot_all.gaf.189.gz", date(2020, 12, 20))
        add_goa(archive, "goa_uniprot_all.gaf.191.gz", date(2021, 3, 1))
        add_goa(archive, "goa_uniprot_all.gaf.1000.gz", date(2021, 9, 1))
        server.modified = {each.name: listed for each in archive.goa(2021).parent.iterdir()}
        assert plan("goa") == ["2012-01-13", "2021-01-15"]

    def test_a_truthful_listing_spares_a_look_at_most_files(self, plan, archive, server):
        for number in range(170, 190):
            add_goa(archive, name := f"goa_uniprot_all.gaf.{number}.gz", date(2020, 5, 1))
            server.modified[name] = "2020-05-02"
        server.modified[archive.goa(2012).name] = "2012-01-14"
        assert plan("goa", 2021) == ["2021-01-15"]
        assert sum(".gaf." in each.path for each in server.requests) == 2

    def test_the_current_release_serves_a_year_that_is_not_archived_yet(self, plan, archive):
        add_goa(archive, "../../UNIPROT/goa_uniprot_all.gaf.gz", date(2022, 2, 2))
        assert plan("goa", "2021-2022") == ["2021-01-15", "2022-02-02"]

    def test_a_file_with_no_header_is_dated_by_the_listing_if_its_rows_agree(
        self, plan, archive, server
    ):
        add_goa(archive, archive.goa(2012).name, None, header=False)
        assert plan("goa", 2012) == ["2012-01-10"]
        server.modified[archive.goa(2012).name] = "2012-01-20"
        assert plan("goa", 2012) == ["2012-01-20"]

    def test_oma_is_the_latest_before_each_year_and_the_newest_of_all_years(self, plan, archive):
        for month in ("Jun2020", "Jan2021", "Apr2021", "Jul2021", "Jan2022"):
            add_oma(archive, month)
        assert plan("groups", 2021) == ["2020-12-31", "2021-07-31"]

    def test_an_oma_folder_that_is_incomplete_or_of_another_date_is_passed_over(
        self, plan, archive
    ):
        shutil.copytree(archive.oma(2012), archive.oma(2021).with_name("All.Nov2020"))
        add_oma(archive, "Jun2020")
        (archive.oma(2021) / "oma-uniprot.txt.gz").unlink()
        assert plan("groups", 2021) == ["2020-06-30"]

    def test_an_oma_release_that_is_refused_or_only_a_page_is_passed_over(
        self, plan, archive, server, caplog
    ):
        add_oma(archive, "Mar2020")
        (add_oma(archive, "Jun2020") / "oma-groups.txt.gz").write_text("<html>Moved</html>")
        server.fail("Dec2020/oma-groups.txt.gz", *[status(403)] * 9, any_request=True)
        assert plan("groups", 2021) == ["2020-03-31"]
        assert "Passed over OMA's All.Dec2020" in caplog.text

    def test_go_is_chosen_by_its_header_and_not_by_its_folder(self, plan, archive):
        for folder, header in [("2021-01-12", "2021-01-16"), ("2021-01-10", "2021-01-08")]:
            text = archive.go(2021).read_text().replace("2021-01-01", header)
            formats.write_lines(archive.folder / formats.GO / folder / "ontology/go.obo", [text])
        assert plan("go", 2021) == ["2021-01-08"]

    def test_the_earliest_release_stands_in_and_says_so(self, run_sync):
        taxonomy = run_sync(2012, dry_run=True).files.set_index("source").loc["taxonomy"]
        assert (taxonomy.file, taxonomy.years) == ("taxdmp_2021-01-01.zip", "2012")
        assert "stands in" in taxonomy.note

    def test_a_year_that_is_not_served_is_reported(self, run_sync):
        report = run_sync("2011-2014", dry_run=True)
        assert report.years_not_served == [2011, 2013, 2014] and not report.complete
        assert report.problems == ["No goa release is served for 2011,2013-2014."]
        assert ("goa", "2012-01-13") in dates(report.files)

    def test_a_first_release_that_fails_is_not_replaced_by_the_second(
        self, run_sync, archive, server
    ):
        add_goa(archive, "goa_uniprot_all.gaf.191.gz", date(2021, 3, 1))
        server.modified[archive.goa(2021).name] = "2021-01-16"
        server.fail(archive.goa(2021).name, *[status(403)] * 9, any_request=True)
        report = run_sync(dry_run=True)
        assert {day for source, day in dates(report.files) if source == "goa"} == {"2012-01-13"}
        assert "403" in report.problems[0] and not report.years_not_served

    def test_the_catalogue_names_the_releases_when_there_is_no_listing(
        self, plan, server, impatient
    ):
        server.lists = False
        with impatient.open("a") as file:
            file.write('[goa]\nknown = ["goa_uniprot_all.gaf.190.gz"]')
        assert (plan("goa"), plan("go")) == (["2021-01-15"], ["2021-01-01"])

    def test_links_in_a_listing_lead_nowhere(self, run_sync, server):
        server.extra_links = ["../../../taxdmp_2020-06-01.zip", "/x/../All.Nov2020/../../y"]
        server.extra_links += ["taxdmp_2020-13-45.zip", "..%2Fgoa_uniprot_all.gaf.189.gz"]
        assert dates(run_sync(dry_run=True).files) == RELEASES
        assert not any(".." in each.path or "/x/" in each.path for each in server.requests)

    def test_a_mirror_may_leave_out_the_hosts(self, run_sync, archive, tmp_path):
        for host in archive.folder.glob("*.*/"):
            shutil.copytree(host, tmp_path / "flat", dirs_exist_ok=True)
        assert dates(run_sync(mirror=(tmp_path / "flat").as_uri(), dry_run=True).files) == RELEASES

    def test_a_catalogue_can_point_every_source_elsewhere(self, warehouse, server, tmp_path):
        tables = [
            f"[{name}]\n"
            + "".join(
                f'{key} = "{url.replace("https:/", server.url)}"\n'
                for key in ("url", "current")
                if (url := getattr(source, key))
            )
            for name, source in read_catalogue().sources.items()
        ]
        (path := tmp_path / "local.toml").write_text("".join(tables))
        assert "https:" not in repr(read_catalogue(path).sources)
        assert dates(sync(warehouse, YEARS, catalogue=path, dry_run=True).files) == RELEASES


class TestLoading:
    def test_an_unruly_server_gives_what_a_folder_gives_and_a_rerun_fetches_nothing(
        self, run_sync, archive, server, warehouse, tmp_path
    ):
        goa = archive.goa(2021).name
        server.fail("/UNIPROT/", status(503), cut(50), any_request=True)
        server.fail(goa, status(429, Retry_After=0), cut(500), status(522), flip(100))
        server.fail(".zip", redirect(f"/{archive.taxonomy(2021).relative_to(archive.folder)}"))
        assert run_sync().complete
        assert not any(server.faults.values()) and not beside(warehouse)
        assert dates(warehouse.sql("from releases")) == RELEASES

        before, other = files_in(archive.folder), Warehouse(tmp_path / "other.duckdb", threads=1)
        assert sync(other, YEARS, mirror=archive.folder).disk_needed == 0
        assert files_in(archive.folder) == before
        for relation in ("release_files", "annotation_history", "profiles"):
            query = f"from {relation} order by all"
            assert warehouse.sql(query).equals(other.sql(query))

        server.requests.clear()
        assert set(run_sync().files.status) == {"already loaded"}
        assert not server.downloads()

    def test_a_failed_release_stops_no_other_and_a_rerun_fetches_only_it(
        self, run_sync, archive, server, warehouse
    ):
        server.fail(archive.goa(2012).name, *[status(500)] * 3)
        [problem] = run_sync().problems
        assert "goa 2012-01-13" in problem and "500" in problem
        assert dates(warehouse.sql("from releases")) == RELEASES - {("goa", "2012-01-13")}
        server.requests.clear()
        assert run_sync().complete
        assert len(server.downloads()) == 1

    def test_a_wrong_checksum_keeps_a_release_out(self, run_sync, archive):
        archive.goa(2012).with_suffix(".gz.md5").write_text("0" * 32)
        for mirror in ({}, {"mirror": archive.folder}):
            [problem] = run_sync(2012, **mirror).problems
            assert "md5" in problem

    def test_a_file_replaced_by_another_release_is_not_loaded_under_the_old_date(
        self, run_sync, archive, server, warehouse
    ):
        name = archive.goa(2012).name
        server.fail(name, after_doing(lambda: add_goa(archive, name, date(2012, 3, 3))))
        assert "another release" in run_sync(2012).problems[0]
        assert run_sync(2012).complete and not beside(warehouse)
        assert ("goa", "2012-03-03") in dates(warehouse.sql("from releases"))

    def test_a_download_with_bad_rows_waits_for_skip_bad_rows(
        self, run_sync, archive, server, warehouse
    ):
        path = add_goa(archive, archive.goa(2012).name, date(2012, 1, 13))
        path.write_bytes(path.read_bytes() + gzip.compress(b"not\ta\trow\n"))
        assert "--skip-bad-rows" in run_sync(2012).problems[0]
        assert run_sync(2012, skip_bad_rows=True).complete
        assert len(server.downloads(path.name)) == 1 and not beside(warehouse)

    def test_pairs_can_be_left_out_and_added_later(self, run_sync, archive, warehouse):
        presences = []
        for pairs in (False, True):
            assert run_sync(2021, mirror=archive.folder, pairs=pairs).complete
            presences.append(len(warehouse.sql("from profiles")))
        assert presences[0] < presences[1]

    def test_refused_pairs_and_a_disk_without_links_stop_no_release(
        self, run_sync, server, warehouse, monkeypatch
    ):
        for link in ("link", "symlink"):
            monkeypatch.delattr(os, link)
        server.fail("oma-pairs.txt.gz", status(403), any_request=True)
        server.fail("oma-hogs.orthoXML.gz", status(403))
        report = run_sync(2021)
        assert report.complete and not report.files.file.str.contains("pairs|hogs").any()
        assert warehouse.sql("from releases where source = 'groups'").profile[0] == "members"

    def test_a_taxon_scopes_the_warehouse_and_another_is_refused_before_any_request(
        self, run_sync, server, warehouse
    ):
        with pytest.raises(InputError, match="Bacteria"):
            run_sync(2021, taxon="Bacterria")
        assert not server.downloads(".gaf.190.gz")
        assert run_sync(2021, taxon="bacteria").complete
        assert warehouse.scope() == 2
        assert warehouse.sql("from releases where source = 'goa'").rows_filtered[0] > 0
        server.requests.clear()
        with pytest.raises(WarehouseError, match="new --line"):
            run_sync(taxon=2157)
        assert not server.requests


class TestDownloadFolder:
    """The loaders are replaced by a list of what they were given."""

    @pytest.fixture(autouse=True)
    def loads(self, monkeypatch):
        loads = []
        monkeypatch.setattr(run, "_load", lambda *arguments: loads.append(arguments[-1]))
        return loads

    def test_kept_files_form_a_mirror_and_are_reused_but_never_deleted(
        self, run_sync, server, tmp_path
    ):
        folder = tmp_path / "kept"
        run_sync(keep=True, download_dir=folder)
        kept = files_in(folder)
        assert dates(run_sync(mirror=folder, dry_run=True).files) == RELEASES
        server.requests.clear()
        assert run_sync(download_dir=folder).bytes_to_download == 0
        assert files_in(folder) == kept and not server.downloads()

    @pytest.mark.parametrize("keep", [False, True])
    def test_a_users_file_of_the_same_name_is_left_alone(self, run_sync, archive, tmp_path, keep):
        mine = tmp_path / "mine" / archive.goa(2012).relative_to(archive.folder)
        mine.parent.mkdir(parents=True)
        mine.write_text("mine")
        assert run_sync(keep=keep, download_dir=tmp_path / "mine").complete
        assert mine.read_text() == "mine"
        assert len(list(mine.parent.iterdir())) == (3 if keep else 1)

    def test_the_next_release_downloads_during_a_load_and_the_last_is_gone(
        self, run_sync, archive, server, warehouse, monkeypatch
    ):
        requested, seen = threading.Event(), {}
        server.fail(archive.goa(2021).name, after_doing(requested.set))

        def load(*arguments):
            path = arguments[-1][0]
            if path.name == archive.goa(2012).name:
                seen["overlap"] = requested.wait(10)
                seen["folders"] = {each.name[:4] for each in path.parent.parent.iterdir()}

        monkeypatch.setattr(run, "_load", load)
        run_sync()
        assert seen == {"overlap": True, "folders": {"goa-"}}

    def test_a_folder_that_cannot_be_written_is_named(self, run_sync, impatient):
        with pytest.raises(WarehouseError, match=r"catalogue\.toml.*--download-dir"):
            run_sync(download_dir=impatient / "downloads")


class TestCommand:
    def command(self, warehouse, mirror, *options):
        main = "from phylovault.cli import main; main()"
        options = ["--db", warehouse.path, "--mirror", mirror, "--threads", "1", *options]
        return [sys.executable, "-c", main, "sync", *map(str, options)]

    def test_the_exit_status_tells_of_a_year_not_served(self, warehouse, archive):
        options = ["--years", "2020-2021", "--dry-run", "--format", "json"]
        result = subprocess.run(
            self.command(warehouse, archive.folder, *options), capture_output=True, text=True
        )
        assert result.returncode == 1 and "2020" in result.stderr
        assert {row["status"] for row in json.loads(result.stdout)} == {"to load", "not served"}

    @pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
    def test_an_interrupted_sync_ends_and_the_next_resumes(
        self, run_sync, warehouse, archive, server, ending
    ):
        server.fail(name := archive.goa(2012).name, stall(400))
        with subprocess.Popen(
            self.command(warehouse, server.url, "--years", "2012"),
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            assert server.stalled.wait(60)
            process.send_signal(ending)
            errors = process.communicate(timeout=20)[1]  # the server stays silent for longer
        assert process.returncode != 0 and "Traceback" not in errors
        assert run_sync(2012).complete and not beside(warehouse)
        assert len(server.downloads(name)) == 2


@pytest.mark.parametrize("text", ["2005,2010-2012", " 2010 – 2012, 2005 ", "2005 2010..2012 2011"])
def test_years_are_read_as_people_write_them(text):
    assert spell_years(parse_years(text)) == "2005,2010-2012"


@pytest.mark.parametrize("text", ["", "13", "2012-2010", "2005-", "last"])
def test_other_years_are_refused(text):
    with pytest.raises(InputError, match="2005-2026"):
        parse_years(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[group]", "Did you mean 'groups'"),
        ("[goa]\nurls = ''", "Did you mean 'url'"),
        ("[goa]\nknown = 'one'", "list of strings"),
        ("[goa]\npattern = 'x'", "brackets"),
        ("[http]\ntimeout = 0", "above 0"),
        ("[checksums]\nx = 'abc'", "md5:"),
        ("[goa", "line 1|end of document"),
    ],
)
def test_a_faulty_catalogue_is_explained(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=rf"mine\.toml.*({message})"):
        read_catalogue(tmp_path / "mine.toml")
