"""Reads from a pattern's source which test made it give up, for those that do not say."""

from __future__ import annotations

import ast
import linecache
import sys
from contextlib import contextmanager
from typing import TYPE_CHECKING

from irkit.support.wording import shorten

if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType, FrameType


@contextmanager
def exit_lines(code: CodeType) -> Iterator[list[int]]:
    """The lines from which a function returns. Debuggers and coverage use the other hook."""
    lines: list[int] = []

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "return" and frame.f_code is code:
            lines.append(frame.f_lineno)

    if sys.getprofile() is not None:
        yield lines
        return
    sys.setprofile(watch)
    try:
        yield lines
    finally:
        sys.setprofile(None)


def _says(test: ast.expr, holds: bool) -> str:
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return _says(test.operand, not holds)
    return f"{'stops if' if holds else 'needs'} `{shorten(ast.unparse(test), 200)}`"


def _is_none(value: ast.expr | None) -> bool:
    return value is None or (isinstance(value, ast.Constant) and value.value is None)


def _guard(body: list[ast.stmt], line: int, outer: ast.If | None) -> str | None:
    """`outer` is the `if` whose body this is."""
    for position, statement in enumerate(body):
        if not statement.lineno <= line <= (statement.end_lineno or 0):
            continue
        branch = statement if isinstance(statement, ast.If) else None
        for field in "body", "orelse":
            inner = getattr(statement, field, [])
            if found := _guard(inner, line, branch if field == "body" else None):
                return found
        if branch is not None:
            return _says(branch.test, False)
        if not isinstance(statement, ast.Return):
            return None
        value, before = statement.value, body[position - 1] if position else None
        if isinstance(value, ast.IfExp) and _is_none(value.body) != _is_none(value.orelse):
            return _says(value.test, _is_none(value.body))
        if value is not None and not _is_none(value):
            return f"got nothing from `{shorten(ast.unparse(value), 200)}`"
        if isinstance(before, ast.If) and isinstance(before.body[-1], ast.Return):
            return _says(before.test, False)
        return _says(outer.test, True) if outer else None
    return None


def failed_guard(file: str, line: int) -> str | None:
    """Why a function that returned None from this line did so, if its source shows it."""
    try:
        tree = ast.parse("".join(linecache.getlines(file)))
    except SyntaxError:  # a notebook cell with magics
        return None
    return _guard(tree.body, line, None)
