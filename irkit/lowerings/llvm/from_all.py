"""Every lowering to LLVM, in one conversion."""

from __future__ import annotations

from importlib import import_module

from irkit import ir
from irkit.ir.registry import dialect_of
from irkit.lowerings.llvm.from_arith import expand_rounded_divisions
from irkit.lowerings.llvm.rewriter import lower_to_llvm
from irkit.rewrite import PatternSet, define_pass
from irkit.text.read.suggestions import did_you_mean

DIALECTS = ("arith", "cf", "complex", "func", "index", "math", "memref", "ub", "vector")


def _patterns(dialect: str) -> PatternSet:
    if dialect not in DIALECTS:
        error = ir.Diagnostic(f"the dialect '{dialect}' has no lowering to LLVM")
        hint = did_you_mean(dialect, DIALECTS) or f"these have one: {', '.join(DIALECTS)}"
        raise ir.Error(error.suggest(hint))
    patterns: PatternSet = import_module(f"irkit.lowerings.llvm.from_{dialect}").patterns
    return patterns


@define_pass("convert-to-llvm", toward="llvm")
def convert_to_llvm(
    op: ir.Op,
    *,
    filter_dialects: tuple[str, ...] = (),
    allow_pattern_rollback: bool = True,
    dynamic: bool = False,
) -> None:
    """Turn arith, cf, complex, func, index, math, memref, ub and vector ops into `llvm` ops."""
    del allow_pattern_rollback  # no pattern here needs rolling back, so both settings agree
    if dynamic:
        raise ir.Error("'convert-to-llvm' does not support 'dynamic', which reads data layouts")
    present = set(map(dialect_of, {inner.name for inner in op.walk()}))
    # Vector patterns emit ops of the other dialects, but no pattern emits ops of these.
    absent = {"complex", "index", "vector"} - present
    dialects = filter_dialects or [d for d in DIALECTS if d not in absent]
    patterns = PatternSet(*[_patterns(str(dialect)) for dialect in dialects])
    if "arith" in dialects:
        expand_rounded_divisions(op)
    lower_to_llvm(op, patterns, legal=())
