"""Reading and writing whole files. The path `-` is standard input or output."""

from __future__ import annotations

import io
import os
import re
import stat
import sys
from contextlib import suppress

from irkit import ir
from irkit.ir.strings import to_bytes

MAX_FILE_BYTES = 2 << 30

_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(?:dev|proc/self)/fd/([0-9]{1,9})")


def _contents(file: io.BufferedReader) -> bytes | None:
    """None if there is too much. A pipe does not tell its size beforehand."""
    if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
        return None
    data = io.BytesIO()
    while data.tell() <= MAX_FILE_BYTES:
        if not data.write(file.read1(1 << 20)):
            return data.getvalue()
    return None


def read_bytes(path: str) -> bytes:
    try:
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
            if file.isatty():
                print("reading the standard input: end it with Ctrl-D", file=sys.stderr)
            data = _contents(file)
    except OSError as error:
        raise ir.Error(f"cannot open input file '{path}': {error.strerror}") from None
    if data is None:
        raise ir.Error(f"cannot read '{path}': it has more than {MAX_FILE_BYTES:,} bytes")
    return data


def read_compressed(path: str) -> bytes | None:
    """What a `.gz` or `.xz` file holds; None for any other."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in (".gz", ".xz"):
        return None
    import gzip
    import lzma
    import zlib

    try:
        with (gzip.open if suffix == ".gz" else lzma.open)(io.BytesIO(read_bytes(path))) as file:
            data: bytes = file.read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise ir.Error(f"cannot decompress '{path}': {error}") from None
    if len(data) > MAX_FILE_BYTES:
        raise ir.Error(f"cannot read '{path}': it holds more than {MAX_FILE_BYTES:,} bytes")
    return data


def read_source(path: str) -> ir.Source:
    text = read_bytes(path).decode("utf-8-sig", "surrogateescape")
    return ir.Source(text, "<stdin>" if path == "-" else path)


def _replace(target: str, data: bytes, old: os.stat_result | None) -> None:
    """Write beside the file and rename, so that a failure leaves the old one whole."""
    draft = os.path.join(os.path.dirname(target), f".irkit-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if old:
                os.close(os.open(target, os.O_WRONLY))  # renaming would ignore that it is read-only
                if hasattr(os, "chown"):
                    with suppress(OSError):  # only root can give a file away
                        os.chown(draft, old.st_uid, old.st_gid)
                os.chmod(draft, stat.S_IMODE(old.st_mode))
            file.write(data)
            if old:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            os.remove(draft)


def _write(path: str, data: bytes) -> None:
    stream: str | int = path
    if found := _DESCRIPTOR.fullmatch(path):  # it may lead to a file that the shell appends to
        stream = int(found[2] or {"out": 1, "err": 2}[found[1]])
    else:
        old = os.stat(path) if os.path.exists(path) else None
        if old is None or stat.S_ISREG(old.st_mode):
            _replace(os.path.realpath(path), data, old)
            return
    with open(stream, "wb", closefd=not found) as file:  # a pipe or a device
        file.write(data)


def write_text(path: str | os.PathLike[str], text: str) -> None:
    write_bytes(path, to_bytes(text))


def write_bytes(path: str | os.PathLike[str], data: bytes) -> None:
    """Write all of it, or leave the file as it was. A symbolic link is followed."""
    if path == "-":
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    try:
        _write(os.fspath(path), data)
    except OSError as error:
        raise ir.Error(f"cannot write output file '{path}': {error.strerror}") from None
