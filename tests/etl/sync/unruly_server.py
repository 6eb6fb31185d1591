"""A real HTTP server on 127.0.0.1 that serves a folder, and misbehaves on request."""

import hashlib
import threading
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


@dataclass
class Request:
    path: str
    headers: dict
    status: int = 0
    sent: int = 0

    @property
    def is_download(self):
        """Looks at a file's start ask for a closed range; downloads ask for all the rest."""
        return self.headers.get("Range", "-").endswith("-")


class UnrulyServer(ThreadingHTTPServer):
    """`fail(name, *faults)` spends one fault on each download of a file whose path ends so."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder = Path(folder)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.honours_range = self.honours_if_range = self.states_length = self.lists = True
        self.modified = {}  # a listing's date for a file, by its name
        self.extra_links = []
        self.stalled, self.released = threading.Event(), threading.Event()
        self.faults = defaultdict(list)

    def fail(self, name, *faults, any_request=False):
        self.faults[name, any_request] += faults

    def downloads(self, name=""):
        return [each for each in self.requests if each.path.endswith(name) and each.is_download]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()


def status(code, **headers):
    """Answer with this status and no body."""
    return lambda handler: handler.answer(code, b"", headers)


def redirect(location):
    return status(302, Location=location)


def cut(after):
    """Hang up after so many bytes."""
    return lambda handler: handler.serve(lambda body: body[:after])


def stall(after):
    """Send so many bytes, then fall silent."""

    def fault(handler):
        handler.serve(lambda body: body[:after])
        handler.server.stalled.set()
        handler.server.released.wait(30)

    return fault


def flip(offset):
    """Change one byte on the way."""
    return lambda handler: handler.serve(
        lambda body: body[:offset] + bytes([body[offset] ^ 1]) + body[offset + 1 :]
    )


def after_doing(action):
    """Serve properly, but do something first."""
    return lambda handler: (action(), handler.serve())


class _Handler(BaseHTTPRequestHandler):
    server: UnrulyServer

    def log_message(self, format, *args):
        pass

    def do_GET(self):
        self.record = Request(self.path, dict(self.headers))
        self.server.requests.append(self.record)
        with suppress(ConnectionError):
            for (name, any_request), faults in list(self.server.faults.items()):
                if faults and self.path.endswith(name) and (any_request or self.record.is_download):
                    faults.pop(0)(self)
                    return
            self.serve()

    def serve(self, spoil=lambda body: body):
        server, path = self.server, self.server.folder / self.path.lstrip("/")
        if path.is_dir() and server.lists:
            return self.answer(200, self.listing(path), {}, spoil)
        if not path.is_file():
            return self.answer(404, b"", {})
        body = path.read_bytes()
        headers = {"ETag": f'"{hashlib.sha1(body).hexdigest()}"'}
        changed = self.headers.get("If-Range", headers["ETag"]) != headers["ETag"]
        span = self.headers.get("Range") if server.honours_range else None
        if not span or (changed and server.honours_if_range):
            return self.answer(200, body, headers, spoil)
        first, last = span.removeprefix("bytes=").split("-")
        first, last = int(first), min(int(last or len(body)), len(body) - 1)
        if first >= len(body):
            return self.answer(416, b"", {"Content-Range": f"bytes */{len(body)}"})
        headers["Content-Range"] = f"bytes {first}-{last}/{len(body)}"
        return self.answer(206, body[first : last + 1], headers, spoil)

    def listing(self, folder):
        """An index in the manner of Apache's."""
        names = [each.name + "/" * each.is_dir() for each in sorted(folder.iterdir())]
        rows = [
            f'<tr><td><a href="{name}">{name}</a></td>'
            f"<td>{self.server.modified.get(name, '2030-06-01')} 12:00</td><td>1.0K</td></tr>"
            for name in names + self.server.extra_links
        ]
        return "\n".join(["<html><table>", *rows, "</table></html>"]).encode()

    def answer(self, code, body, headers, spoil=lambda body: body):
        self.record.status, self.record.sent = code, len(sent := spoil(body))
        self.send_response(code)
        if self.server.states_length:
            self.send_header("Content-Length", str(len(body)))
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(sent)
