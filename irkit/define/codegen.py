"""Building functions from source text, so that they show in tracebacks and in `pdb`."""

from __future__ import annotations

import linecache
from contextlib import contextmanager
from functools import cache
from types import FunctionType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType


@cache
def _compile(source: str) -> CodeType:
    """The members of a family have the same source, so they are compiled once."""
    filename = f"<irkit generated {_compile.cache_info().currsize}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    return compile(source, filename, "exec")


def own_copy(function: Any) -> Callable[..., Any]:
    """Python tunes bytecode to the classes it meets, so each op class gets a copy to itself."""
    copy = FunctionType(
        function.__code__.replace(), function.__globals__, None, function.__defaults__
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


class Code:
    """The source of one function, and the objects that it refers to."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.scope: dict[str, Any] = {}
        self._indent = ""

    def add(self, line: str) -> None:
        self.lines.append(self._indent + line)

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.add(header + ":")
        length, outer = len(self.lines), self._indent
        self._indent += "    "
        yield
        if len(self.lines) == length:
            self.add("pass")
        self._indent = outer

    def bind(self, hint: str, value: object) -> str:
        """A name by which the code can refer to `value`."""
        name = f"_{hint}"
        while self.scope.setdefault(name, value) is not value:
            name += "_"
        return name

    def build(self, name: str) -> Callable[..., Any]:
        exec(_compile("\n".join(self.lines) + "\n"), self.scope)
        return own_copy(self.scope[name])
