"""The names that may come next. They go by spelling, since text seldom parses as it is typed."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit.ir import registry
from irkit.text.read.scanner import STRING

if TYPE_CHECKING:
    from collections.abc import Iterable

WORD = re.compile(r"[%^@#!][\w$.-]*|[A-Za-z_][\w$.]*")
_TOKEN = re.compile(rf"{STRING}|//.*|[{{}}\n]|[%^][\w$.-]+")
_RESULTS = re.compile(r"\s*(?:%[\w$.-]+(?::\d+)?\s*,?\s*)+=\s*")
_QUOTED = re.compile(rf"{STRING}|//.*|\".*")
_BEFORE_TYPE = re.compile(r"(?::|->)(?:[^=%{]*[,(<])?\s*$|\bto\s+$")
_TYPES = (
    *("i1", "i8", "i16", "i32", "i64", "index", "f16", "bf16", "f32", "f64"),
    *("complex", "memref", "tensor", "tuple", "vector"),
)
_WITHOUT_PREFIX = "call", "module", "return"


def in_scope(text: str, at: int) -> dict[str, int]:
    """Where each value and block is first named, of those in the braces that are open at `at`."""
    scopes: list[dict[str, int]] = [{}]
    line: dict[str, int] = {}
    opened: list[dict[str, int]] = []

    def own(names: dict[str, int], scope: dict[str, int]) -> None:
        for name, offset in names.items():
            scope.setdefault(name, offset)

    for token in _TOKEN.finditer(text, 0, at):
        if token[0] == "{":
            scopes.append({})
            opened.append(scopes[-1])
        elif token[0] == "}" and len(scopes) > 1:
            closed = scopes.pop()
            opened = [scope for scope in opened if scope is not closed]
        elif token[0][0] in "%^":
            line.setdefault(token[0], token.start())
        elif token[0] == "\n":
            if opened:  # the results outlast the region, and the arguments do not
                results = _RESULTS.match(text, text.rfind("\n", 0, token.start()) + 1)
                end = results.end() if results else 0
                own({name: start for name, start in line.items() if start < end}, scopes[-2])
            own(line, scopes[-1])
            line, opened = {}, []
    results = _RESULTS.match(text, text.rfind("\n", 0, at) + 1)
    own({n: start for n, start in line.items() if not results or start > results.end()}, scopes[-1])
    return {name: offset for scope in reversed(scopes) for name, offset in scope.items()}


def _labels_ahead(text: str, at: int) -> Iterable[str]:
    depth = 0
    for token in _TOKEN.finditer(text, at):
        if (depth := depth + (token[0] == "{") - (token[0] == "}")) < 0:
            return
        if not depth and token[0][0] == "^":
            yield token[0]


def _declared(word: str, names: Iterable[str]) -> list[str]:
    """A dialect's names once its dot is typed, and until then the dialects."""
    sigil = word[:1] if word[:1] in ("#", "!") else ""
    if "." in word:
        registry.load_dialect(registry.dialect_of(word))
        return [name for name in names if name.startswith(word.partition(".")[0] + ".")]
    dialects = {registry.dialect_of(name) for name in names if name.startswith(sigil)}
    return [f"{sigil}{dialect}." for dialect in dialects]


def complete(text: str, at: int) -> tuple[str, list[str]]:
    """The word that ends at an offset, and names of its kind. The editor picks those that match."""
    before = text[text.rfind("\n", 0, at) + 1 : at]
    if any(not re.fullmatch(STRING, quoted) for quoted in _QUOTED.findall(before)):
        return "", []
    word = next((found[0] for found in WORD.finditer(before) if found.end() == len(before)), "")
    start, before = at - len(word), before.removesuffix(word)
    rest = WORD.match(text, start)
    end = rest.end() if rest else at
    if word.startswith("%"):
        scope = in_scope(text, start)
        return word, sorted([n for n in scope if n[0] == "%"], key=scope.__getitem__, reverse=True)
    names: Iterable[str] = ()
    if word.startswith("^"):
        names = [name for name in in_scope(text, start) if name[0] == "^"]
        names += _labels_ahead(text, end)
    elif word.startswith("@"):
        names = re.findall(rf"@(?:{STRING}|[\w$.-]+)", f"{text[:start]} {text[end:]}")
    elif word.startswith(("#", "!")):
        if "." not in word:
            registry.load_all()  # or it would depend on what has been parsed
        names = re.findall(rf"^\s*({word[0]}[\w$.-]+) *=", text, re.MULTILINE)
        names += _declared(word, registry.attributes)
    elif not before.strip() or _RESULTS.fullmatch(before):
        names = _declared(word, registry.ops)
        if "." not in word:
            names += [*_WITHOUT_PREFIX, *(f"{name}." for name in registry.shipped_dialects())]
    elif _BEFORE_TYPE.search(before[-200:]):
        names = _TYPES
    return word, sorted(set(names))
