"""`--verify-diagnostics`: compares diagnostics with the `expected-error` comments of a file."""

from __future__ import annotations

import copy
import re
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.support import posix_regex

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_EXPECTATION = re.compile(
    r"expected-(error|note|remark|warning)(-re)? *"
    r"(?:@([+-][0-9]+|above|below|unknown))? *\{\{(.*)\}\}\s*$"
)


class _Expectation(NamedTuple):
    severity: str
    line: int | None
    text: str
    pattern: re.Pattern[str]
    offset: int


def _pattern(text: str, has_regexes: bool) -> re.Pattern[str]:
    pieces = re.split(r"\{\{(.*?)\}\}", text) if has_regexes else [text]
    pieces[::2] = map(re.escape, pieces[::2])
    pieces[1::2] = [f"(?:{posix_regex.translate(piece)})" for piece in pieces[1::2]]
    return re.compile("".join(pieces))


def _expectations(source: ir.Source) -> Iterator[_Expectation]:
    lines = source.text.split("\n")
    matches = [_EXPECTATION.search(line) for line in lines]
    offset = 0
    for index, (line, match) in enumerate(zip(lines, matches, strict=True)):
        if match:
            severity, has_regexes, where, text = match.groups()
            target, step = index, {"above": -1, "below": 1}.get(where)
            while step and 0 <= target < len(lines) and matches[target]:
                target += step
            if where and where[0] in "+-":
                target += int(where)
            try:
                pattern = _pattern(text, bool(has_regexes))
            except re.error as error:
                raise ir.Error(ir.Diagnostic(f"invalid regex: {error}", source, offset)) from None
            number = None if where == "unknown" else source.first_line + target
            yield _Expectation(severity, number, text, pattern, offset + match.start())
        offset += len(line) + 1


def unmet(
    source: ir.Source, diagnostics: Iterable[ir.Diagnostic], only_expected: bool
) -> list[ir.Diagnostic]:
    """An error for each surprise. What irkit reports beyond MLIR need not be expected."""
    expected = list(_expectations(source))
    missing, surprises = set(expected), []
    for parent in diagnostics:
        for found in parent, *parent.notes:
            met = [
                e
                for e in expected
                if (e.severity, e.line) == (found.severity, found.line)
                and e.pattern.search(found.message)
            ]
            missing.discard(next((e for e in met if e in missing), None))
            if not (met or only_expected or found.beyond_mlir or parent.beyond_mlir):
                surprise = copy.copy(found)
                surprise.severity, surprise.notes = "error", []
                surprise.message = f"unexpected {found.severity}: {found.message}"
                surprises.append(surprise)
    return surprises + [
        ir.Diagnostic(f'expected {e.severity} "{e.text}" was not produced', source, e.offset)
        for e in expected
        if e in missing
    ]
