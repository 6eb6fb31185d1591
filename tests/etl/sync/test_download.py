import gzip
import hashlib
import socket
import threading
import time
import zipfile
from random import Random

import pytest
from unruly_server import UnrulyServer, after_doing, cut, flip, redirect, stall, status

from phylovault.etl.sync.catalogue import Retries
from phylovault.etl.sync.download import DamagedError, download
from phylovault.etl.sync.web import FetchError, NotServedError, StoppedError, Web

NAME = "release.gz"
CONTENT = gzip.compress(Random(1).randbytes(50_000), mtime=0)


@pytest.fixture
def server(tmp_path):
    (tmp_path / "served").mkdir()
    (tmp_path / "served" / NAME).write_bytes(CONTENT)
    with UnrulyServer(tmp_path / "served") as server:
        yield server


@pytest.fixture
def fetch(server, tmp_path):
    def fetch(name=NAME, checksum=None, web=None, url=None):
        target = tmp_path / "downloads" / name
        web = web or quick_web()
        download(web, f"{url or server.url}/{name}", target, None, lambda: checksum)
        assert [each.name for each in target.parent.iterdir()] == [name]
        return target.read_bytes()

    return fetch


def quick_web(attempts=4, timeout=5.0):
    return Web(Retries(attempts=attempts, first_wait=0.001, timeout=timeout))


def test_a_download_names_the_project(server, fetch):
    assert fetch() == CONTENT
    assert server.requests[0].headers["User-Agent"].startswith("phylovault/")


def test_a_broken_download_resumes_where_it_stopped(server, fetch):
    server.fail(NAME, cut(20_000))
    assert fetch() == CONTENT
    assert [each.status for each in server.requests] == [200, 206]
    assert sum(each.sent for each in server.requests) == len(CONTENT) + 1


def test_breaks_cost_no_attempt_while_the_download_gets_further(server, fetch):
    server.fail(NAME, *[cut(2_000)] * 20)
    assert fetch() == CONTENT


def test_a_later_run_resumes_what_an_earlier_one_gave_up(server, fetch):
    server.fail(NAME, cut(30_000), *[status(503)] * 4)
    with pytest.raises(FetchError, match=r"503.*later"):
        fetch()
    assert fetch() == CONTENT
    assert server.requests[-1].headers["Range"] == "bytes=29999-"


def test_a_server_that_ignores_range_gives_the_right_file(server, fetch):
    server.honours_range = False
    server.fail(NAME, cut(20_000), cut(10_000))
    assert fetch() == CONTENT


def test_a_server_that_ignores_range_and_always_breaks_is_given_up(server, fetch):
    server.honours_range = False
    server.fail(NAME, *[cut(20_000)] * 50)
    with pytest.raises(FetchError):
        fetch()
    assert len(server.requests) == 5


@pytest.mark.parametrize("honours_if_range", [True, False])
def test_a_file_that_changed_meanwhile_is_not_spliced(server, fetch, honours_if_range):
    (server.folder / "plain.txt").write_bytes(b"a" * 900)
    server.honours_if_range = honours_if_range
    change = after_doing(lambda: (server.folder / "plain.txt").write_bytes(b"b" * 900))
    server.fail("plain.txt", cut(300), change)
    assert fetch("plain.txt") == b"b" * 900


def test_a_file_that_shrank_meanwhile_is_fetched_anew(server, fetch):
    server.honours_if_range = False
    small = gzip.compress(b"small")
    server.fail(NAME, cut(20_000), after_doing(lambda: (server.folder / NAME).write_bytes(small)))
    assert fetch() == small


def test_an_answer_from_the_wrong_offset_is_not_appended(server, fetch):
    def wrong_offset(handler):
        handler.headers.replace_header("Range", "bytes=100-")
        handler.serve()

    (server.folder / "plain.txt").write_bytes(CONTENT)
    server.fail("plain.txt", cut(20_000), wrong_offset)
    assert fetch("plain.txt") == CONTENT


@pytest.mark.parametrize("code", [429, 500, 502, 503, 522])
def test_a_busy_server_is_asked_again(server, fetch, code):
    server.fail(NAME, *[status(code)] * 3)
    assert fetch() == CONTENT


def test_waits_double_and_respect_retry_after(server, fetch, monkeypatch):
    web, waits = Web(Retries(attempts=5, first_wait=1, timeout=5)), []
    monkeypatch.setattr(web._stopped, "wait", waits.append)
    server.fail(NAME, status(503), status(503), status(429, Retry_After=70), status(503))
    assert fetch(web=web) == CONTENT
    assert waits == [1, 2, 70, 8]


@pytest.mark.parametrize(("code", "error"), [(403, FetchError), (404, NotServedError)])
def test_a_refusal_is_reported_at_once(server, fetch, code, error):
    server.fail(NAME, status(code))
    with pytest.raises(error, match=f"{NAME}.*{code}"):
        fetch()
    assert len(server.requests) == 1


def test_a_host_that_cannot_be_reached_is_named(fetch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(FetchError, match=r"127\.0\.0\.1.*refused"):
            fetch(url=f"http://127.0.0.1:{deaf.getsockname()[1]}")


def test_a_download_resumes_through_a_redirect_to_another_server(server, fetch):
    with UnrulyServer(server.folder) as other:
        server.fail(NAME, *[redirect(f"{other.url}/{NAME}")] * 2)
        other.fail(NAME, cut(20_000))
        assert fetch() == CONTENT
        assert [each.status for each in other.requests] == [200, 206]
        assert other.requests[0].headers["User-Agent"].startswith("phylovault/")


def test_a_loop_of_redirects_is_an_error(server, fetch):
    server.fail(NAME, *[redirect(f"/{NAME}")] * 40)
    with pytest.raises(FetchError, match="redirects"):
        fetch()


def test_a_silent_server_times_out_and_the_download_resumes(server, fetch):
    server.fail(NAME, stall(20_000))
    assert fetch(web=quick_web(timeout=0.3)) == CONTENT
    assert server.requests[-1].status == 206


def test_a_gzip_file_labelled_as_content_encoding_stays_packed(server, fetch):
    server.fail(NAME, lambda handler: handler.answer(200, CONTENT, {"Content-Encoding": "gzip"}))
    assert fetch() == CONTENT


def test_damage_on_the_way_is_caught_by_the_gzip_trailer(server, fetch):
    server.fail(NAME, flip(10_000))
    assert fetch() == CONTENT


def test_a_cut_that_no_length_reveals_is_caught_by_the_gzip_trailer(server, fetch):
    server.states_length = False
    server.fail(NAME, cut(20_000))
    assert fetch() == CONTENT


def test_damage_to_a_zip_is_caught(server, fetch):
    with zipfile.ZipFile(server.folder / "dump.zip", "w") as archive:
        archive.writestr("nodes.dmp", CONTENT)
    server.fail("dump.zip", flip(10_000))
    assert fetch("dump.zip") == (server.folder / "dump.zip").read_bytes()


@pytest.mark.parametrize("algorithm", ["md5", "sha256"])
def test_damage_to_a_plain_file_is_caught_by_its_checksum(server, fetch, algorithm):
    (server.folder / "plain.txt").write_bytes(CONTENT)
    server.fail("plain.txt", flip(10))
    checksum = f"{algorithm}:{hashlib.new(algorithm, CONTENT).hexdigest()}"
    assert fetch("plain.txt", checksum) == CONTENT


@pytest.mark.parametrize("served", [CONTENT[:-4], b"", b"<html>Gone</html>"], ids=len)
def test_a_file_that_is_damaged_at_the_source_leaves_nothing(server, fetch, tmp_path, served):
    (server.folder / NAME).write_bytes(served)
    with pytest.raises(DamagedError, match=NAME):
        fetch()
    assert not list((tmp_path / "downloads").iterdir())


def test_stopping_frees_a_thread_that_waits_on_a_silent_server(server, fetch):
    web = quick_web(timeout=30)
    server.fail(NAME, stall(20_000))
    threading.Thread(target=lambda: (server.stalled.wait(), time.sleep(0.2), web.stop())).start()
    with pytest.raises(StoppedError):
        fetch(web=web)
    assert len(server.requests) == 1
    assert fetch() == CONTENT
