"""Runs a `*-opt` binary, with no shell and with a timeout."""

from __future__ import annotations

import contextlib
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.debug.tools.messages import describe_crash, last_words, read_messages

if TYPE_CHECKING:
    from collections.abc import Mapping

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
        """In seconds, for each run."""
        name = self.command[0] if self.command else ""
        if not shutil.which(name):
            error = ir.Diagnostic(f"cannot find the program '{name}'")
            raise ir.Error(error.suggest(_advice(name)))

    def with_flags(self, *flags: str) -> Tool:
        return Tool([*self.command, *flags], self.timeout)

    def without_last_flag(self) -> Tool:
        return Tool(self.command[:-1], self.timeout)

    def run(self, text: str, *flags: str) -> Outcome:
        """Give it `text` as standard input. A failure is in the outcome, not an exception."""
        command, pipe, began = (*self.command, *flags), subprocess.PIPE, time.perf_counter()
        try:
            process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            raise ir.Error(f"cannot run '{command[0]}': {error.strerror}") from None
        with process:
            try:
                said = process.communicate(text.encode("utf-8", "surrogateescape"), self.timeout)
                status, seconds = process.returncode, time.perf_counter() - began
            except subprocess.TimeoutExpired as late:
                said, status, seconds = (b"", late.stderr or b""), None, self.timeout
            finally:
                if process.returncode is None:
                    _stop(process)
        output, errors = (x.decode("utf-8", "surrogateescape").replace("\r\n", "\n") for x in said)
        return Outcome(command, status, output, errors, seconds)

    def __repr__(self) -> str:
        return f"<Tool {' '.join(self.command)}>"
