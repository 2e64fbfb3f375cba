"""Reading and writing whole files. The path `-` is standard input or output."""

from __future__ import annotations

import os
import stat
import sys

from irkit import ir
from irkit.ir.strings import to_bytes


def read_bytes(path: str) -> bytes:
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            return file.read()
    except OSError as error:
        raise ir.Error(f"cannot open input file '{path}': {error.strerror}") from None


def read_source(path: str) -> ir.Source:
    text = read_bytes(path).decode("utf-8-sig", "surrogateescape")
    return ir.Source(text, "<stdin>" if path == "-" else path)


def _replace(path: str, data: bytes) -> None:
    """Write beside the file and rename, so that a failure leaves the old one whole."""
    exists = os.path.exists(path)
    if exists and not os.path.isfile(path):  # a pipe or a device cannot be renamed over
        with open(path, "wb") as file:
            file.write(data)
        return
    target = os.path.realpath(path)
    draft = f"{target}.{os.urandom(4).hex()}.tmp"
    try:
        with open(draft, "xb") as file:
            if exists:
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            file.write(data)
        os.replace(draft, target)
    finally:
        if os.path.exists(draft):
            os.remove(draft)


def write_text(path: str, text: str) -> None:
    write_bytes(path, to_bytes(text))


def write_bytes(path: str, data: bytes) -> None:
    if path == "-":
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    try:
        _replace(path, data)
    except OSError as error:
        raise ir.Error(f"cannot write output file '{path}': {error.strerror}") from None
