"""Runs a `*-opt` binary, with no shell and with a timeout."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from typing import IO, TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.debug.tools.messages import describe_crash, last_words, read_messages
from irkit.formats.files import MAX_FILE_BYTES
from irkit.ir.strings import to_bytes

if TYPE_CHECKING:
    from collections.abc import Mapping

_LISTED_PASS = re.compile(r"^  --([\w-]+)", re.MULTILINE)

Command = str | os.PathLike[str] | Sequence[str]
"""A program, or a list of a program and the flags that every run gets."""


class Outcome(NamedTuple):
    command: tuple[str, ...]
    status: int | None
    """The exit status: negative for a signal, and None if time ran out."""
    output: str
    errors: str
    seconds: float

    @property
    def failed(self) -> bool:
        return self.status != 0

    @property
    def crashed(self) -> bool:
        """Whether it ended in any way but success, a reported error or the timeout."""
        return self.status not in (0, 1, None) or (self.failed and "Stack dump:" in self.errors)

    def diagnostics(self, sources: Mapping[str, ir.Source] | None = None) -> list[ir.Diagnostic]:
        """What the tool said, and how it ended. `sources` holds the files that it may name."""
        messages, tool = read_messages(self.errors, sources or {}), self.command[0]
        if self.status is None:
            return [ir.Diagnostic(f"{tool} timed out after {self.seconds:g} s"), *messages]
        if self.crashed:
            return [describe_crash(f"{tool} crashed with {_ending(self.status)}", self.errors)]
        if self.failed and all(message.severity != "error" for message in messages):
            said = last_words(self.errors) or f"{tool} failed, and gave no reason"
            return [*messages, ir.Diagnostic(said)]
        return messages


def _ending(status: int) -> str:
    names = {-number.value: number.name for number in signal.Signals}
    return names.get(status, f"status {status}")


def _stop(process: subprocess.Popen[bytes]) -> None:
    """The tool may be a script, so end what it started too."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL) if os.name == "posix" else process.kill()


def _advice(name: str) -> str | None:
    if " " in name:
        return "to give it flags, pass a list: ['my-opt', '--flag']"
    # Debian installs LLVM's tools with their version in the name.
    versioned = (f"{name}-{version}" for version in range(40, 9, -1))
    found = next(filter(shutil.which, versioned), None)
    return found and f"did you mean '{found}'?"


class Tool:
    def __init__(self, command: Command, timeout: float = 60) -> None:
        words = [command] if isinstance(command, str | os.PathLike) else command
        self.command = tuple([os.fspath(word) for word in words])
        self.timeout = timeout
        """In seconds, for each run, or for each pass of one that dumps them."""
        name = self.command[0] if self.command else ""
        if not shutil.which(name):
            error = ir.Diagnostic(f"cannot find the program '{name}'")
            raise ir.Error(error.suggest(_advice(name)))

    def with_flags(self, *flags: str) -> Tool:
        return Tool([*self.command, *flags], self.timeout)

    def without_last_flag(self) -> Tool:
        return Tool(self.command[:-1], self.timeout)

    @property
    def name(self) -> str:
        return self.command[0]

    def pass_names(self) -> list[str]:
        return _LISTED_PASS.findall(self.run("", "--list-passes").output)

    def _wait(self, process: subprocess.Popen[bytes], errors: IO[bytes]) -> bytes | None:
        """Its output. None if it has been silent for `timeout`, as a pass that hangs is."""
        heard, size = time.monotonic(), 0
        while time.monotonic() < heard + self.timeout and size <= MAX_FILE_BYTES:
            with contextlib.suppress(subprocess.TimeoutExpired):
                return process.communicate(timeout=min(self.timeout, 0.5))[0]
            if "--mlir-print-ir-before-all" in process.args:  # type: ignore[operator]
                size, old = os.fstat(errors.fileno()).st_size, size
                heard = time.monotonic() if size > old else heard
        return None

    def run(self, given: str | bytes, *flags: str) -> Outcome:
        """Give it standard input. A failure is in the outcome, not an exception."""
        command, began = (*self.command, *flags), time.perf_counter()
        # LLVM writes dumps a few bytes at a time, which is far slower into a pipe.
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as log:
            source.write(given if isinstance(given, bytes) else to_bytes(given))
            source.seek(0)
            try:
                process = subprocess.Popen(
                    command,
                    stdin=source,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    start_new_session=True,
                )
            except OSError as error:
                raise ir.Error(f"cannot run '{command[0]}': {error.strerror}") from None
            with process:
                try:
                    printed = self._wait(process, log)
                finally:
                    if process.returncode is None:
                        _stop(process)
            log.seek(0)
            said = printed or b"", log.read(MAX_FILE_BYTES)
        output, errors = (x.decode("utf-8", "surrogateescape").replace("\r\n", "\n") for x in said)
        if printed is None:
            return Outcome(command, None, output, errors, self.timeout)
        return Outcome(command, process.returncode, output, errors, time.perf_counter() - began)

    def __repr__(self) -> str:
        return f"<Tool {' '.join(self.command)}>"
