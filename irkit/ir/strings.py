"""String literals and names, as MLIR quotes them."""

import re

BARE_NAME = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)
_UNPRINTABLE = re.compile(r"[^ !#-\[\]-~]")
_ESCAPE = re.compile(rb'\\([0-9A-Fa-f]{2}|["\\nt])')
_NAMED_ESCAPES = {b'"': b'"', b"\\": b"\\", b"n": b"\n", b"t": b"\t"}


def to_bytes(text: str) -> bytes:
    """MLIR's strings are bytes. Those that are not UTF-8 are held as lone surrogates."""
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # half of a UTF-16 pair, as a browser can send
        return text.encode("utf-8", "surrogatepass")


def _escape(match: re.Match[str]) -> str:
    return "\\\\" if match[0] == "\\" else "".join(f"\\{byte:02X}" for byte in to_bytes(match[0]))


def quote(text: str) -> str:
    return f'"{_UNPRINTABLE.sub(_escape, text)}"'


def unquote(literal: str) -> str:
    if "\\" not in literal:
        return literal[1:-1]
    raw = _ESCAPE.sub(
        lambda m: _NAMED_ESCAPES.get(m[1]) or bytes([int(m[1], 16)]), to_bytes(literal[1:-1])
    )
    return raw.decode("utf-8", "surrogateescape")


def bare_or_quoted(name: str) -> str:
    return name if BARE_NAME.fullmatch(name) else quote(name)
