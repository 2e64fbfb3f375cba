"""Says where translation failed. The code that writes an op raises a bare `Invalid`."""

from __future__ import annotations

from irkit import ir

_TARGET_PREFIXES = ("nvvm.", "rocdl.", "xevm.", "omp.")


def located(fault: ir.Invalid, op: ir.Op) -> ir.Error:
    message = fault.message if fault.bare else f"'{op.name}' op {fault.message}"
    return ir.Error(ir.Diagnostic.at(op, message).suggest(fault.advice))


def misplaced(op: ir.Op, place: str) -> ir.Invalid:
    """The fault for an op that has no translation in a module, function or initializer."""
    if op.dialect == "llvm":
        return ir.Invalid(f"cannot be translated to LLVM IR in {place}")
    advice = "lower it to the llvm dialect first, as --convert-to-llvm does"
    if op.name == "builtin.unrealized_conversion_cast":
        advice = "lower the ops on both sides of it, then run --reconcile-unrealized-casts"
    if op.dialect == "builtin":
        message = f"LLVM Translation failed for operation: {op.name}"
    else:
        message = (
            "cannot be converted to LLVM IR: missing `LLVMTranslationDialectInterface` "
            f"registration for dialect for op: {op.name}"
        )
    return ir.Invalid(message, bare=True, advice=advice)


def unsupported(what: object) -> ir.Invalid:
    return ir.Invalid(f"has {what}, which cannot be translated to LLVM IR")


def refuse_target_attributes(op: ir.Op) -> None:
    """Other tools give these a meaning, such as that a function is a kernel."""
    for key in op.attributes:
        if key.startswith(_TARGET_PREFIXES):
            raise unsupported(f"the attribute '{key}'")
