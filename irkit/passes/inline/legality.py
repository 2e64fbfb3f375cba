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
from irkit.define.traits import LeavesFunction, TiedToFrame
from irkit.dialects import affine, scf
from irkit.dialects.affine.validity import Role, Roles
from irkit.rewrite import leave


def is_straight_line(callee: Function) -> bool:
    body = callee.regions[0]
    return body.has_one_block and isinstance(body.entry.last, ReturnLike)


def fits_any_region(callee: Function) -> bool:
    """Whether a body that can be inlined in a function can be in any op but an affine one."""
    return is_straight_line(callee) and all(op.dialect != "affine" for op in callee.walk())


def is_in_affine_op(call: Call) -> bool:
    return isinstance(call.parent, affine.Structured)


def can_inline(call: Call, callee: Function) -> bool:
    host, body = call.parent, callee.regions[0]
    if host is None or not host.is_registered:
        return leave(call, "it is in {holder}, which is not a known op", holder=host)
    if call.is_terminator:
        return leave(call, "it ends its block")
    if "no_inline" in call.attributes:
        return leave(call, "it is marked `no_inline`")
    if "no_inline" in callee.attributes:
        return leave(call, "{callee} is marked `no_inline`", callee=callee)
    if ir.types_of(call.call_arguments) != ir.types_of(body.arguments):
        return leave(call, "{callee} takes other types than it passes", callee=callee)
    can_branch = isinstance(host, Function | scf.ExecuteRegion) and callee.jump
    if not (can_branch or is_straight_line(callee)):
        sentence = "{callee} is not one block that returns, and cannot branch in {holder}"
        return leave(call, sentence, callee=callee, holder=host)
    if callee.needs_own_frame():
        return leave(call, "{callee} needs a frame of its own", callee=callee)
    is_affine_host = isinstance(host, affine.Structured | AffineScope)
    for op in callee.walk()[1:]:
        if fault := _why_not_copied(op, callee):
            return leave(call, "the callee's {obstacle} {fault}", obstacle=op, fault=fault)
        if not is_affine_host and op.dialect == "affine":
            sentence = "the callee's {obstacle} needs an affine scope, which {holder} is not"
            return leave(call, sentence, obstacle=op, holder=host)
    return not is_in_affine_op(call) or _stays_affine(call, callee)


def _why_not_copied(op: ir.Op, callee: Function) -> str | None:
    if not op.is_registered:
        return "is not a known op"
    if isinstance(op, TiedToFrame):
        return "is tied to its function's frame"
    if "alias_scopes" in op.attributes or "access_groups" in op.attributes:
        return "makes promises about one call, which two copies would share"
    if isinstance(op, LeavesFunction) and op.parent is not callee:
        return "returns from within a region"
    return None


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
            sentence = "it is in an affine op, which the callee's {obstacle} may not enter"
            return leave(call, sentence, obstacle=op)
        else:
            continue
        for position, value in enumerate(applied.inputs):
            needed = Role.DIMENSION if position < len(applied.dims) else Role.SYMBOL
            if constant_of(value) is None and (
                value not in passed or roles.of(passed[value]) < needed
            ):
                sentence = "{value} would be no valid affine index here for the callee's {obstacle}"
                return leave(call, sentence, value=value, obstacle=op)
    return True
