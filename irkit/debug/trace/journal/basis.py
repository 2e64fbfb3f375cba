"""What a run of a pass rests on besides its input, so as to tell when its record is out of date.

That is what users have put into irkit's tables, and what their functions can reach by name.
"""

from __future__ import annotations

from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import TYPE_CHECKING, Any

from irkit.ir.tables import Table, edited_tables
from irkit.rewrite.passes import SHIPPED, passes
from irkit.rewrite.patterns import PatternSet
from irkit.rewrite.steps import Label

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

    from irkit.rewrite.passes import Pass

Reads = dict[tuple[int, object], tuple[object, ...]]
"""By the id of a holder and a name in it, what was there."""


def _codes(code: CodeType) -> list[CodeType]:
    return [code, *[x for c in code.co_consts if isinstance(c, CodeType) for x in _codes(c)]]


def _named_by(function: FunctionType) -> Iterator[tuple[object, object]]:
    codes = _codes(function.__code__)
    names = {name for code in codes for name in code.co_names}
    for name in names:
        yield name, (value := function.__globals__.get(name))
        if isinstance(value, ModuleType) and not value.__name__.startswith("irkit"):
            yield from (((name, x), vars(value).get(x)) for x in names)
    texts = " ".join([x for code in codes for x in code.co_consts if isinstance(x, str)])
    yield from ((("pass", x), passes[x]) for x in passes.by_users() if x in texts)
    for number, cell in enumerate(function.__closure__ or ()):
        try:
            yield number, cell.cell_contents
        except ValueError:  # the variable is not bound yet
            yield number, None
    yield from enumerate([function.__code__, function.__defaults__, function.__kwdefaults__], -3)


def _parts(holder: Any, homes: Collection[str]) -> Iterator[tuple[object, Collection[object]]]:
    """Code from outside `homes`, the modules that define passes and patterns, is not entered."""
    if isinstance(holder, Label):
        yield "", [holder.function]
    elif isinstance(holder, MethodType):
        yield "", [holder.__func__, holder.__self__]
    elif isinstance(holder, partial):
        yield "", [holder.func, holder.args, holder.keywords]
    elif isinstance(holder, PatternSet):
        yield "", [holder._own, *holder._included]
    elif isinstance(holder, dict):
        if not (isinstance(holder, Table) and holder.is_irkits):
            yield "", [*holder, *holder.values()]
    elif isinstance(holder, list | tuple | set):
        yield "", holder
    elif isinstance(holder, FunctionType):
        if holder.__module__ in homes or "__wrapped__" in vars(holder):
            yield from ((name, [value]) for name, value in _named_by(holder))
    elif (holder if isinstance(holder, type) else type(holder)).__module__ in homes:
        yield "__class__", [type(holder)]
        yield from ((name, [x]) for name, x in list(getattr(holder, "__dict__", {}).items()))


def _reads(definition: Pass) -> Reads:
    pending: list[Any] = [definition]
    for table in edited_tables():
        pending += [table[x] for x in table.by_users() if table is not passes or x in SHIPPED]
    reads: Reads = {(0, "definitions"): tuple(pending)}
    modules = [
        getattr(x.function if isinstance(x, Label) else x, "__module__", "") for x in pending
    ]
    homes, seen = {"__main__", *[x for x in modules if not x.startswith("irkit.")]}, set[int]()
    while pending:
        if id(holder := pending.pop()) not in seen:
            seen.add(id(holder))
            for name, values in _parts(holder, homes):
                reads[id(holder), name] = tuple(values)
                pending += values
    return reads


def _is_same(old: tuple[object, ...], new: tuple[object, ...] | None) -> bool:
    return new is not None and list(map(id, old)) == list(map(id, new))


def _last_edit() -> int:
    return max([table.edited_at for table in edited_tables() if table is not passes], default=0)


class Basis:
    """Make it before the pass runs, and `settle` it once the pipeline has."""

    def __init__(self, definition: Pass) -> None:
        self._definition, self._reads, self._edit = definition, _reads(definition), _last_edit()

    def holds_for(self, definition: Pass) -> bool:
        if definition is not self._definition or self._edit != _last_edit():
            return False
        now = _reads(definition)
        return all(_is_same(x, now.get(key)) for key, x in self._reads.items())


def settle(bases: Collection[Basis]) -> None:
    """What the passes changed themselves, such as a count of their runs, is only their output."""
    written = set[object]()
    for basis in bases:
        now = _reads(basis._definition)
        written |= {key for key, x in basis._reads.items() if not _is_same(x, now.get(key))}
    for basis in bases:
        basis._reads = {key: x for key, x in basis._reads.items() if key not in written}
