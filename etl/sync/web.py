"""One HTTP session that names the project and backs off."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event
from typing import TypeVar
from urllib.parse import urlsplit

import requests
import tenacity
import urllib3

from ...common import __version__
from ...common.errors import PhylovaultError
from .catalogue import Retries

log = logging.getLogger("phylovault")
T = TypeVar("T")

LONGEST_WAIT = 3600
ATTEMPTS_TO_REACH = 3  # a host that has never answered: more likely we are offline than it is down
BROKEN = (
    requests.ConnectionError,
    requests.Timeout,
    urllib3.exceptions.ProtocolError,
    urllib3.exceptions.TimeoutError,
    urllib3.exceptions.SSLError,
)


class FetchError(PhylovaultError):
    """A file cannot be had now. Other files may."""


class NotServedError(FetchError):
    """There is no such file."""


class RefusedError(FetchError):
    """The host will not give this file. Some answer so for a file that they lack."""


class TransientError(Exception):
    """A failure that another attempt may not meet."""

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class StoppedError(Exception):
    """The sync was interrupted, and the downloading thread should end."""


class Web:
    def __init__(self, retries: Retries) -> None:
        self._retries = retries
        self._stopped = Event()
        self._answered: set[str] = set()
        self._given_up: set[str] = set()
        self._response: requests.Response | None = None
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"phylovault/{__version__}"
        # Lengths and offsets must count the file's own bytes.
        self._session.headers["Accept-Encoding"] = "identity"

    def stop(self) -> None:
        """End the work of any thread, even one that waits on a silent server."""
        self._stopped.set()
        if response := self._response:
            with suppress(ValueError, RuntimeError, OSError):  # it has just ended by itself
                response.raw.shutdown()
        self._session.close()

    def raise_if_stopped(self) -> None:
        if self._stopped.is_set():
            raise StoppedError

    def start(self, url: str, most: int) -> tuple[bytes, int | None]:
        """A file's first bytes, and its size. Redirects to signed addresses often refuse HEAD."""

        def attempt() -> tuple[bytes, int | None]:
            with self.get(url, {"Range": f"bytes=0-{most - 1}"}) as response:
                if response.status_code == 416:
                    return b"", 0
                content, size = response.raw.read(most), extent(response)[1]
                if len(content) < min(most, size or 0):
                    raise TransientError("the answer was cut short")
                return content, size

        return self.retry(url, attempt)

    @contextmanager
    def get(self, url: str, headers: dict[str, str]) -> Iterator[requests.Response]:
        """One attempt at a request. Read the body from `raw`, which undoes no compression."""
        self.raise_if_stopped()
        try:
            with self._session.get(
                url, headers=headers, stream=True, timeout=self._retries.timeout
            ) as response:
                self._response = response
                self._answered.add(urlsplit(url).netloc)
                _check_status(url, response)
                yield response
        except BROKEN as error:
            raise TransientError(f"the connection failed ({_first_cause(error)})") from error
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise FetchError(f"{url}: {error}") from error

    def retry(self, url: str, attempt: Callable[[], T]) -> T:
        """Repeat an attempt with growing waits. A host that outlasted them gets one attempt."""
        host = urlsplit(url).netloc

        def stop(state: tenacity.RetryCallState) -> bool:
            made = state.attempt_number
            unreachable = host not in self._answered and made >= ATTEMPTS_TO_REACH
            return unreachable or host in self._given_up or made >= self._retries.attempts

        def wait(state: tenacity.RetryCallState) -> float:
            self.raise_if_stopped()
            error = state.outcome and state.outcome.exception()
            log.info("%s: %s (attempt %d)", url, error, state.attempt_number)
            back_off = tenacity.wait_exponential(self._retries.first_wait)(state)
            return min(max(back_off, getattr(error, "retry_after", 0)), LONGEST_WAIT)

        transient, sleep = tenacity.retry_if_exception_type(TransientError), self._stopped.wait
        retrying = tenacity.Retrying(sleep, stop, wait, transient, reraise=True)  # type: ignore
        try:
            result = retrying(attempt)
        except TransientError as error:
            self._given_up.add(host)
            raise FetchError(f"{url}: {error}. Run the same command later to go on.") from error
        self._given_up.discard(host)
        return result


def extent(response: requests.Response) -> tuple[int | None, int | None]:
    """The offset at which a body starts in its file, and that file's size; None if not stated."""
    if response.status_code == 200:
        first, size = "0", response.headers.get("Content-Length", "")
    else:
        span, _, size = response.headers.get("Content-Range", "").partition("/")
        first = span.removeprefix("bytes ").partition("-")[0]
    return int(first) if first.isdecimal() else None, int(size) if size.isdecimal() else None


def _check_status(url: str, response: requests.Response) -> None:
    status = response.status_code
    answer = f"the server answered {status} {response.reason}".strip()
    if status in (404, 410):
        raise NotServedError(f"{url}: {answer}.")
    if status in (408, 429) or status >= 500:
        try:
            asked = urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
        except urllib3.exceptions.InvalidHeader:
            asked = 0
        raise TransientError(answer, asked)
    if status not in (200, 206, 416):
        raise RefusedError(f"{url}: {answer}. Fetch it another way and `load` it, or use --mirror.")


def _first_cause(error: BaseException) -> BaseException:
    """The socket's own words, which requests wraps in several layers of detail."""
    while deeper := error.__cause__ or error.__context__:
        error = deeper
    return error
