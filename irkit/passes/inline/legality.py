"""Whether a function's body would still be valid, and mean the same, where it is called."""

from __future__ import annotations

from irkit import ir
from irkit.define import (
    AffineScope,
    Call,
    Function,
    ReturnLike,
    constant_of,
    effects_of,
)
from irkit.dialects import affine, scf
from irkit.dialects.affine.validity import Role, Roles

JUMPS = {"func": "cf.br", "llvm": "llvm.br"}
"""For each dialect's functions, the branch that takes the place of a return."""

_TIED_TO_FRAME = frozenset(
    {"llvm.alloca", "llvm.intr.vastart", "llvm.blocktag", "llvm.landingpad", "llvm.resume"}
)
_EARLY_RETURNS = "spirv.Return", "spirv.ReturnValue"
_CALL_ONLY = "llvm.byval", "llvm.inalloca", "noduplicate", "noinline", "returns_twice", "strictfp"


def is_straight_line(callee: Function) -> bool:
    body = callee.regions[0]
    return body.has_one_block and isinstance(body.entry.last, ReturnLike)


def can_inline(call: Call, callee: Function) -> bool:
    host, body = call.parent, callee.regions[0]
    if host is None or not host.is_registered or call.is_terminator:
        return False
    if "no_inline" in call.attributes or "no_inline" in callee.attributes:
        return False
    if ir.types_of(call.call_arguments) != ir.types_of(body.arguments):
        return False
    can_branch = isinstance(host, Function | scf.ExecuteRegion) and callee.dialect in JUMPS
    if not (can_branch or is_straight_line(callee)):
        return False
    if callee.dialect == "llvm" and _needs_own_frame(callee):
        return False
    ops = callee.walk()[1:]
    if not all(map(_can_be_copied, ops)):
        return False
    if any(op.name in _EARLY_RETURNS and op.parent is not callee for op in ops):
        return False
    if isinstance(host, affine.Structured):
        return _stays_affine(call, callee)
    return isinstance(host, AffineScope) or all(op.dialect != "affine" for op in ops)


def _needs_own_frame(callee: Function) -> bool:
    """Whether an `llvm.func` relies on being called: to copy an argument, for one."""
    if getattr(callee.attributes["function_type"], "is_variadic", False):
        return True
    spelled = "".join(str(callee.attributes.get(key, "")) for key in ("arg_attrs", "passthrough"))
    return any(word in spelled for word in _CALL_ONLY)


def _can_be_copied(op: ir.Op) -> bool:
    # Alias scopes make promises about one call, which two copies would share.
    is_scoped = "alias_scopes" in op.attributes or "access_groups" in op.attributes
    return op.is_registered and op.name not in _TIED_TO_FRAME and not is_scoped


def _stays_affine(call: Call, callee: Function) -> bool:
    """At the top of a function every index is a valid symbol, but inside a loop it may not be."""
    body, roles = callee.regions[0], Roles.at(call)
    passed: dict[ir.Value, ir.Value] = dict(zip(body.arguments, call.call_arguments, strict=True))
    for op in body.entry:
        if isinstance(op, affine.Access):
            applied = op.subscripts
        elif isinstance(op, affine.MapEvaluation):
            applied = op.applied
        elif op.regions or effects_of(op):
            return False
        else:
            continue
        for position, value in enumerate(applied.inputs):
            needed = Role.DIMENSION if position < len(applied.dims) else Role.SYMBOL
            if constant_of(value) is None and (
                value not in passed or roles.of(passed[value]) < needed
            ):
                return False
    return True
