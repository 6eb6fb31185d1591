"""How the command behaves as a process of its own."""

import atexit
import gc
import os
import signal
import socket
import sys
import threading
import time

SECONDS_TO_WIND_UP = 1.5

_in_charge = threading.Event()


def take_charge() -> None:
    # Importing the scientific libraries makes millions of objects, and frees none.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    _in_charge.set()
    threading.Thread(target=_enforce_ctrl_c, args=_signal_pipe(), daemon=True).start()


def do_without_pandas() -> None:
    """Arrow and DuckDB import pandas if they can, which takes longer than a small load."""
    if _in_charge.is_set():
        sys.meta_path.insert(0, _NoPandas())


class _NoPandas:
    def find_spec(self, fullname: str, path: object = None, target: object = None) -> None:
        if fullname == "pandas":
            raise ModuleNotFoundError(name=fullname)


def _signal_pipe() -> tuple[socket.socket, socket.socket]:
    """Tells of a signal at once, whereas Python's handlers wait for native code to return."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.fileno())
    return reader, writer


def _enforce_ctrl_c(reader: socket.socket, writer: socket.socket) -> None:
    """A checkpoint or a large sort cannot be interrupted. A warehouse survives a kill, so kill."""
    with reader, writer:
        while reader.recv(1)[0] != signal.SIGINT:
            pass
        time.sleep(SECONDS_TO_WIND_UP)
        os._exit(128 + signal.SIGINT)
