"""What a call does to its operands, as the analysis of the function that it calls has found."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.dialects import func
from irkit.lowerings.buffers.analysis import reasons
from irkit.lowerings.buffers.interface import Access, Accesses, is_tensor

if TYPE_CHECKING:
    from collections.abc import Collection, Mapping, Sequence

    from irkit.lowerings.buffers.analysis.alias_sets import AliasSet
    from irkit.lowerings.buffers.analysis.decisions import Decisions

_DECLARED = {"none": (False, False), "read": (True, False), "write": (False, True)}
_DECLARED["read-write"] = True, True


def argument_attribute(function: func.Func, position: int, key: str) -> ir.Attribute | None:
    given = function.arg_attrs
    return given[position].mapping.get(f"bufferization.{key}") if given else None


def returns_of(function: func.Func) -> list[ir.Op]:
    return [block.last for block in function.body if isinstance(block.last, func.Return)]


class _Parameter(NamedTuple):
    reads: bool
    writes: bool
    results: Sequence[int]
    is_whole: bool


class _Summary(NamedTuple):
    parameters: Mapping[int, _Parameter]
    sharing: Collection[Sequence[int]] = ()
    read_only: Collection[int] = ()


def _tensors(types: Sequence[ir.Type]) -> list[int]:
    return [i for i, type in enumerate(types) if isinstance(type, ir.BaseTensorType)]


def _declared(function: func.Func, position: int) -> tuple[bool, bool] | None:
    if (given := argument_attribute(function, position, "access")) is None:
        return None
    if not isinstance(given, ir.StringAttr) or given.value not in _DECLARED:
        error = ir.Diagnostic.at(function, "invalid value for 'bufferization.access'")
        raise ir.Error(error.suggest(f"it is one of: {', '.join(_DECLARED)}"))
    return _DECLARED[given.value]


def _worst_case(function: func.Func) -> _Summary:
    results = _tensors(function.signature.results)
    parameters = {
        i: _Parameter(*(_declared(function, i) or (True, True)), results, is_whole=False)
        for i in _tensors(function.signature.inputs)
    }
    return _Summary(parameters, [results] if results else [])


class Summaries:
    def __init__(self) -> None:
        self.symbols = ir.SymbolTables()
        self.recursive: set[ir.Op] = set()
        self._known: dict[ir.Op, _Summary] = {}

    def callee_of(self, call: func.Call) -> func.Func:
        callee = self.symbols.lookup(call, call.callee)
        assert isinstance(callee, func.Func)
        return callee

    def of_call(self, call: func.Call) -> Accesses:
        callee, results = self.callee_of(call), call.results
        summary = self._known.get(callee) or _worst_case(callee)
        operands = {
            position: Access(reads, writes, [results[i] for i in aliases], is_whole)
            for position, (reads, writes, aliases, is_whole) in summary.parameters.items()
        }
        return Accesses(
            operands,
            sharing=[[results[i] for i in group] for group in summary.sharing],
            read_only=[results[i] for i in summary.read_only],
        )

    def add(self, function: func.Func, decisions: Decisions) -> None:
        if function.is_declaration:
            return
        arguments = function.body.arguments
        returned: dict[AliasSet, dict[int, None]] = {}
        origins: dict[int, set[ir.Value | None]] = {}
        read_only: set[int] = set()
        for end in returns_of(function):
            for use, _ in decisions.flow.uses(end):
                shared, origin = decisions.sets[use.value], None
                fixed = next((x for x in shared.read_only if x not in arguments), None)
                if fixed and function in self.recursive:  # whose calls took the result as writable
                    decisions.copied[use] = reasons.returned_to_itself(use, fixed)
                else:
                    origin = decisions.same_as(use.value)
                    returned.setdefault(shared, {})[use.position] = None
                    read_only |= {use.position} if fixed else set()
                origins.setdefault(use.position, set()).add(origin)
        parameters = {}
        for position, argument in enumerate(arguments):
            if is_tensor(argument):
                shared = decisions.sets[argument]
                found = argument in decisions.flow.reader, bool(shared.writes)
                results = list(returned.get(shared, ()))
                is_whole = all(origins[i] == {argument} for i in results)
                reads, writes = _declared(function, position) or found
                parameters[position] = _Parameter(reads, writes, results, is_whole)
        self._known[function] = _Summary(parameters, list(map(list, returned.values())), read_only)
