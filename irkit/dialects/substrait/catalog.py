"""What irkit knows of the spec's standard functions, and how to declare one."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from itertools import count

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait.extensions.model import STANDARD_URN

NEVER_FAIL = frozenset(
    """and or not xor and_not equal not_equal lt lte gt gte between is_null is_not_null
    is_distinct_from is_not_distinct_from is_true is_not_true is_false is_not_false is_nan is_finite
    is_infinite like starts_with ends_with contains coalesce nullif least greatest lower
    upper""".split()  # noqa: SIM905
)


def standard_name(op: ir.Op | None) -> str | None:
    """Of a call or a declaration. None unless the function is in the spec's extension files."""
    function = op.function() if isinstance(op, ops.FunctionCall) else op
    overloads = function.overloads() if isinstance(function, ops.ExtensionFunction) else ()
    return overloads[0].name if overloads and overloads[0].is_standard else None


def _declarer(plan: ops.Plan, kind: type[ops.Anchored]) -> Callable[[ops.Anchored], str]:
    """A function that adds a declaration after its like, under the lowest anchor that is free."""
    children, stem = plan.children(), kind.name.removeprefix("substrait.")
    taken = {each.sym_name for each in children if isinstance(each, ops.Anchored)}
    taken |= {each.source for each in children if isinstance(each, ops.Declaration)}
    free = (name for n in count(1) if (name := f"{stem}.{n}") not in taken)
    earlier = ops.ExtensionSource if issubclass(kind, ops.ExtensionSource) else ops.Anchored
    following = next((each for each in children if not isinstance(each, earlier)), None)

    def declare(op: ops.Anchored) -> str:
        op.sym_name = next(free)
        op.locate_at(plan)
        plan.body.entry.insert(op, following)
        return op.sym_name

    return declare


def source_symbols(plan: ops.Plan, kind: type[ops.ExtensionSource]) -> Callable[[str], str]:
    """A function that gives the symbol of a URI or URN, which it adds unless the plan has it."""
    known = {op.address: op.sym_name for op in reversed(plan.children()) if isinstance(op, kind)}
    declare = _declarer(plan, kind)
    return cache(lambda address: known.get(address) or declare(kind("new", address)))


def declare_and(plan: ops.Plan) -> str:
    """The symbol of the function `and`, which is added unless the plan has it."""
    child = plan.body.entry.first
    while child is not None:  # it is usually near the top, and the plan may be long
        if isinstance(child, ops.Declaration) and child.plain_name == "and" == standard_name(child):
            return child.sym_name
        child = child.next
    children = plan.children()
    if any(isinstance(op, ops.ExtensionUri) for op in children) or any(
        isinstance(op, ops.Declaration) and op.source.startswith("extension_uri") for op in children
    ):
        source = source_symbols(plan, ops.ExtensionUri)("/functions_boolean.yaml")
    else:
        source = source_symbols(plan, ops.ExtensionUrn)(STANDARD_URN + "functions_boolean")
    return _declarer(plan, ops.ExtensionFunction)(ops.ExtensionFunction("new", source, "and:bool"))
