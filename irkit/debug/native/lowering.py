"""Takes a function, and all that it needs, down to the llvm dialect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import Function
from irkit.define.symbols import AroundMain
from irkit.dialects import builtin
from irkit.interpret.errors import Unsupported, located
from irkit.interpret.running import find_entry
from irkit.interpret.semantics import emitter_for
from irkit.ir import journal
from irkit.ir.symbols import symbol_name
from irkit.passes.symbol_dce import referenced_symbols
from irkit.rewrite import steps
from irkit.rewrite.manager import run_pass
from irkit.rewrite.pipeline import parse_pipeline

if TYPE_CHECKING:
    from collections.abc import Collection

_ON_TENSORS = "on tensors"
_STAGES = (
    ("stablehlo chlo", "inline,stablehlo-legalize-to-linalg"),
    ("linalg", "linalg-decompose"),
    ("vector", "lower-vector-mask"),
    (
        _ON_TENSORS,
        "convert-elementwise-to-linalg,"
        "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}",
    ),
    ("bufferization", "convert-bufferization-to-memref"),
    ("linalg", "convert-linalg-to-loops"),
    ("vector", "convert-vector-to-scf"),
    ("scf", "scf-forall-to-for"),
    ("memref", "expand-strided-metadata"),
    ("affine", "lower-affine"),
    ("affine", "affine-expand-index-ops,lower-affine"),
    ("complex", "convert-complex-to-standard"),
    ("scf", "convert-scf-to-cf"),
    ("vector", "convert-vector-to-llvm"),
    ("arith math cf func index complex memref ub vector", "convert-to-llvm"),
    ("arith", "arith-expand,convert-to-llvm"),
)
"""Each pipeline runs if the module has an op of one of these dialects by then."""


def _needed(entry: Function) -> ir.Op:
    """A module with copies of what the entry leads to. The module's target is not the host's."""
    symbols, table = ir.SymbolTables(), entry.parent
    siblings = table.children() if table else [entry]
    found: list[ir.Op] = [entry, *[op for op in siblings if isinstance(op, AroundMain)]]
    needed = set(found)
    for symbol in found:
        for op in symbol.walk():
            fresh = [x for x in referenced_symbols(op, symbols) if x not in needed]
            needed.update(fresh)
            found += fresh
    body = ir.Block()
    for op in filter(needed.__contains__, siblings):
        body.insert(op.clone())
    return builtin.Module.create(regions=[ir.Region(body)])


def _kinds(module: ir.Op) -> Collection[str]:
    ops = module.walk()
    has_tensors = any(
        isinstance(value.type, ir.BaseTensorType) for op in ops for value in op.operands
    )
    types = [t for op in ops if isinstance(op, Function) for t in op.signature.inputs]
    has_tensors = has_tensors or any(isinstance(type, ir.BaseTensorType) for type in types)
    return {op.dialect for op in ops} | ({_ON_TENSORS} if has_tensors else set())


def _apply(module: ir.Op, pipeline: str) -> None:
    for invocation in parse_pipeline(pipeline):
        run_pass(module, invocation, verify=False)


def _restrict_returned_buffers(module: ir.Op) -> None:
    """Bufferizing without function boundaries leaves tensors that are made only to be returned."""
    from irkit.dialects.bufferization import ToTensor

    for block in [b for op in module.children() for region in op.regions for b in region]:
        for op in reversed(block.ops):
            if op.regions or op.own_effects() & (ir.WRITE | ir.FREE):
                break
            if isinstance(op, ToTensor) and all(x.is_terminator for x in op.results[0].users):
                op.set_attribute("restrict", ir.UnitAttr())


def _lower(module: ir.Op) -> None:
    if "bufferization" in (kinds := _kinds(module)):
        _restrict_returned_buffers(module)
    for dialects, pipeline in _STAGES:
        if dialects in kinds or any(dialect in kinds for dialect in dialects.split()):
            _apply(module, pipeline)
            kinds = _kinds(module)
    if "math" in kinds:
        from irkit.lowerings.llvm.precise_math import call_libm_for_the_rest

        call_libm_for_the_rest(module)
    _apply(module, "reconcile-unrealized-casts")
    for op in module.walk():
        if op is not module:
            with located(op):
                if op.dialect != "llvm":
                    raise Unsupported("has no lowering to LLVM, so it cannot be compiled")
                if op.parent is not module:
                    emitter_for(op)  # which refuses inline assembly and a target's intrinsics
    module.verify()


def lowered(entry: Function) -> Function:
    """The entry, in a module of its own."""
    token = steps.marks.set(None)
    try:
        with journal.recording(None):
            _lower(module := _needed(entry))
    except Unsupported:
        raise
    except ir.Error as error:
        raise Unsupported("irkit's passes cannot take this to LLVM", *error.diagnostics) from None
    finally:
        steps.marks.reset(token)
    return find_entry(module, symbol_name(entry) or "")
