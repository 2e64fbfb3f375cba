"""Starts workers, talks to them against the clock, and keeps one ready for the next run."""

from __future__ import annotations

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import weakref
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from multiprocessing.connection import Connection
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from irkit.interpret.errors import BudgetExceeded, UndefinedBehavior, Unsupported

if TYPE_CHECKING:
    from collections.abc import Iterator

_LONGEST_WAIT = 1e6


class Crashed(UndefinedBehavior):
    """Compiled code ended its process."""


def _stop(process: subprocess.Popen[bytes], owner: int, *files: Connection | IO[bytes]) -> None:
    if os.getpid() == owner:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    for file in files:
        file.close()


class _Process:
    def __init__(self) -> None:
        if os.name != "posix":
            raise Unsupported("the native engine needs Linux or macOS")
        if find_spec("llvmlite") is None:
            raise Unsupported("the native engine needs llvmlite: install irkit's extra 'native'")
        ours, theirs = socket.socketpair()
        self.owner, self.errors = os.getpid(), tempfile.TemporaryFile()  # noqa: SIM115
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", Path(__file__).with_name("worker.py"), str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=self.errors,
                stderr=self.errors,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.control = Connection(ours.detach())
        self.stop = weakref.finalize(
            self, _stop, self.process, self.owner, self.control, self.errors
        )


_idle: list[_Process] = []


def _take() -> _Process:
    with suppress(IndexError):
        if (worker := _idle.pop()).owner == os.getpid() and worker.process.poll() is None:
            return worker
    return _Process()


def warm_up() -> None:
    """Let a worker start while there is other work to do."""
    _idle.append(_take())


class Session:
    """One run."""

    def __init__(self, worker: _Process, timeout: float) -> None:
        self._worker, self._timeout = worker, timeout
        self._deadline = time.monotonic() + timeout
        self._read_errors = worker.errors.seek(0, os.SEEK_END)
        self.is_paused = self.is_over = False

    def _receive(self, connection: Connection) -> Any:
        left = min(self._deadline - time.monotonic(), _LONGEST_WAIT)
        if left < 0 or not connection.poll(left):
            raise BudgetExceeded(f"is still running after the timeout of {self._timeout:g} s")
        return connection.recv()

    def _last_words(self) -> str:
        self._worker.errors.seek(self._read_errors)
        lines = self._worker.errors.read().decode(errors="replace").strip().splitlines()
        return f": {lines[-1]}" if lines else ""

    def start(self, text: str) -> Connection:
        control = self._worker.control
        try:
            control.send(text)
            complaint = self._receive(control)
        except (EOFError, OSError):
            raise Unsupported(
                f"cannot be compiled, since LLVM stopped{self._last_words()}"
            ) from None
        if complaint is not None:
            raise Unsupported(f"cannot be compiled: {complaint.strip()}")
        ours, theirs = socket.socketpair()
        with theirs, socket.socket(fileno=os.dup(control.fileno())) as line:
            socket.send_fds(line, [b"!"], [theirs.fileno()])
        self._child, self.is_paused = Connection(ours.detach()), True
        return self._child

    def ask(self, message: object) -> Any:
        self.is_paused = False
        try:
            self._child.send(message)
            answer, self.is_paused = self._receive(self._child), True
        except (EOFError, OSError):
            status = self.finish()
        else:
            return answer
        cause = signal.Signals(-status).name if status < 0 else f"status {status}"
        raise Crashed(
            f"crashed with {cause}{self._last_words()}; it has undefined behavior or ran out of "
            "memory, and the interpreter can say where"
        )

    def finish(self) -> int:
        """Gives the exit status."""
        self._child.close()
        status: int = self._receive(self._worker.control)
        self.is_over = True
        return status


@contextmanager
def session(text: str, timeout: float) -> Iterator[Session]:
    """A worker that is left in the middle of something is killed."""
    run = Session(worker := _take(), timeout)
    try:
        with run.start(text):
            yield run
    finally:
        if run.is_paused:
            with suppress(BudgetExceeded):
                run.finish()
        if run.is_over:
            _idle.append(worker)
        else:
            worker.stop()
