"""POSIX regular expressions, which LLVM's tools take, as Python's."""

from __future__ import annotations

import re
import string

_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": re.escape(string.punctuation),
    "space": r" \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
_WORD_EDGES = {"[[:<:]]": r"\b(?=\w)", "[[:>:]]": r"\b(?<=\w)"}
_NAMED = r"\[:(\w*):\]|\[[.=](.)[.=]\]"
_BRACKETS = re.compile(rf"\\.|\[\[:[<>]:\]\]|\[(\^?)(\]?(?:{_NAMED}|[^\]])*+)\]")
_MEMBER = re.compile(rf"{_NAMED}|[^-]")


def _member(found: re.Match[str]) -> str:
    if found[1] is None:
        return re.escape(found[2] or found[0])  # even a backslash stands for itself
    if found[1] not in _CLASSES:
        raise re.error(f"invalid character class '{found[1]}'")
    return _CLASSES[found[1]]


def _brackets(found: re.Match[str]) -> str:
    if found[2] is None:
        return _WORD_EDGES.get(found[0], found[0])
    return f"[{found[1]}{_MEMBER.sub(_member, found[2])}]"


def translate(pattern: str) -> str:
    """The two differ in what stands between square brackets."""
    return _BRACKETS.sub(_brackets, pattern)
