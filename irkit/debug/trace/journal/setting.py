"""The part of a module that a pass may look at to decide about one op."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects.builtin import Module
from irkit.ir.clone import clone_ops
from irkit.ir.symbols import symbol_name, symbol_references
from irkit.ir.tables import edited_tables
from irkit.rewrite.passes import passes

if TYPE_CHECKING:
    from irkit.rewrite.pipeline import Invocation

LOCAL_PASSES = {
    *("canonicalize", "cse", "loop-invariant-code-motion", "reconcile-unrealized-casts"),
    *("lower-affine", "convert-scf-to-cf", "arith-expand", "convert-vector-to-scf"),
    *("convert-linalg-to-loops", "linalg-fuse-elementwise-ops", "stablehlo-legalize-to-linalg"),
    *("convert-to-llvm", "convert-arith-to-llvm", "convert-cf-to-llvm", "finalize-memref-to-llvm"),
}
"""They run on the module, but never look at a function's callers."""


def is_local(invocation: Invocation) -> bool:
    """A user's own code may look anywhere."""
    has_patterns = any(table.by_users() for table in edited_tables() if table is not passes)
    if has_patterns or invocation.name in passes.by_users():
        return False
    return bool(invocation.path) or invocation.name in LOCAL_PASSES


def local_copies(op: ir.Op) -> dict[int, ir.Op] | None:
    """By id, in a module of the op's function and what that names, however indirectly."""
    *inner, module = op, *op.ancestors()
    tops = module.children()
    if len(inner) < 2 or type(module) is not Module or any(top.results for top in tops):
        return None
    by_name = {symbol_name(top): top for top in tops}
    insides, pending = dict[ir.Op, list[ir.Op]](), [inner[-1]]
    while pending and len(tops) > 1:
        if (top := pending.pop()) not in insides:
            insides[top] = top.walk()
            names = {x.root for each in insides[top] for x in symbol_references(each)}
            pending += [by_name[name] for name in names if name in by_name]
    if not insides:
        return None
    kept = [top for top in tops if top in insides]
    copy = Module.create(
        attributes=module.attributes, regions=[ir.Region(ir.Block(ops=clone_ops(kept, {})))]
    )
    originals = [module, *[each for top in kept for each in insides[top]]]
    return {old.id: new for old, new in zip(originals, copy.walk(), strict=True)}
