"""What a run of a pass rests on besides its input, so as to tell when its record is out of date.

That is what users have put into irkit's tables, and what their functions can reach by name.
"""

from __future__ import annotations

import hashlib
import sys
from collections import deque
from collections.abc import Collection, Iterator
from functools import cache, partial
from types import (
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.ir.tables import Table, edited_tables
from irkit.rewrite.passes import SHIPPED, passes
from irkit.rewrite.patterns import PatternSet
from irkit.rewrite.steps import Label

if TYPE_CHECKING:
    from irkit.rewrite.passes import Pass

Reads = dict[tuple[int, object], tuple[object, ...]]
"""By the id of a holder and a name in it, what was there."""
_Parts = Iterator[tuple[object, Collection[Any]]]
_Cached: type[Any] = type(cache(len))
_PLAIN = {type(None), bool, int, float, str, bytes, CodeType}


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


@cache
def _is_users(module: str) -> bool:
    """Whether it is a notebook, a script or a file of the user's, and no installed library."""
    if (package := module.partition(".")[0]) == "irkit" or package in sys.stdlib_module_names:
        return False
    return "-packages" not in (getattr(sys.modules.get(module), "__file__", None) or "")


def _digest(holder: Any) -> str | None:
    """Of what has no parts to tell by identity. Equal digests are one object."""
    if isinstance(holder, ir.Op):
        ops = holder.walk()
        types = [result.type for op in ops for result in op._results]
        parts = [*ops, *types, *[x._operands for x in ops], *[x._attributes for x in ops]]
        return sys.intern(str(hash(tuple(map(id, parts)))))
    if isinstance(holder, bytearray) or hasattr(type(holder), "tobytes"):
        data = holder if isinstance(holder, bytearray) else holder.tobytes()
        return sys.intern(hashlib.sha256(data).hexdigest())
    return None


def _fields(holder: object) -> _Parts:
    yield from ((name, [x]) for name, x in list(getattr(holder, "__dict__", {}).items()))
    for base in type(holder).__mro__ if _is_users(type(holder).__module__) else ():
        slots = [name for name, x in vars(base).items() if isinstance(x, MemberDescriptorType)]
        yield from ((name, [getattr(holder, name, None)]) for name in slots)


def _parts(holder: Any, homes: Collection[str]) -> _Parts:
    """A library's code is entered only if it is in `homes`, which define passes and patterns."""
    if isinstance(holder, Label):
        yield "", [holder.function]
    elif isinstance(holder, MethodType):
        yield "", [holder.__func__, holder.__self__]
    elif isinstance(holder, partial):
        yield "", [holder.func, holder.args, holder.keywords]
    elif isinstance(holder, property):
        yield "", [holder.fget]
    elif isinstance(holder, staticmethod | classmethod):
        yield "", [holder.__func__]
    elif isinstance(holder, PatternSet):
        yield "", [holder._own, *holder._included]
    elif isinstance(holder, dict):
        if not (isinstance(holder, Table) and holder.is_irkits):
            yield "", list(holder)
            yield from ((id(key), [x]) for key, x in list(holder.items()))
    elif isinstance(holder, list | tuple | set | frozenset | deque):
        yield "", holder
    elif isinstance(holder, FunctionType):
        if (home := holder.__module__ or "") in homes or _is_users(home):
            yield from ((name, [value]) for name, value in _named_by(holder))
        yield from _fields(holder)
    elif isinstance(holder, ModuleType):
        return
    elif isinstance(holder, _Cached):
        yield "", [holder.__wrapped__]
    elif digest := _digest(holder):
        yield "", [digest]
    elif (home := (holder if isinstance(holder, type) else type(holder)).__module__) in homes or (
        _is_users(home) or isinstance(holder, SimpleNamespace)
    ):
        yield "__class__", holder.__bases__ if isinstance(holder, type) else [type(holder)]
        yield from _fields(holder)


def _settings(holder: object) -> _Parts:
    """What a library's object holds itself, such as a slider's value. It may lead anywhere."""
    if isinstance(holder, ModuleType | type) or type(holder).__module__.startswith("irkit."):
        return
    for name, [value] in _fields(holder):
        is_container = isinstance(value, dict | list | set)
        yield name, [*value, *getattr(value, "values", tuple)()] if is_container else [value]


def _reads(definition: Pass) -> Reads:
    pending: list[Any] = [definition]
    for table in edited_tables():
        pending += [table[x] for x in table.by_users() if table is not passes or x in SHIPPED]
    reads: Reads = {(0, "definitions"): tuple(pending)}
    modules = [
        getattr(x.function if isinstance(x, Label) else x, "__module__", "") for x in pending
    ]
    homes, seen = {x for x in modules if not x.startswith("irkit.")}, set[int]()
    while pending:
        if type(holder := pending.pop()) not in _PLAIN and id(holder) not in seen:
            seen.add(id(holder))
            parts = list(_parts(holder, homes))
            for name, values in parts or _settings(holder):
                reads[id(holder), name] = tuple(values)
            pending += [x for _, values in parts for x in values]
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
