"""A step of irkit's own as a lit test."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.trace.filecheck import lit_test
from irkit.define.verifier import find_faults
from irkit.ir.symbols import symbol_name, symbol_references
from irkit.rewrite.apply import apply

if TYPE_CHECKING:
    from irkit.debug.trace.protocol import Step


def _relevant_part(before: ir.Op, after: ir.Op) -> ir.Op:
    """`before` without the symbols that stayed the same and that nothing else needs."""
    later = {symbol_name(op): str(op) for op in after.children()}
    spare = {
        name: op
        for op in before.children()
        if (name := symbol_name(op)) and later.get(name) == str(op)
    }
    needed = [op for op in before.children() if symbol_name(op) not in spare]
    for top in needed:
        names = {found.root for op in top.walk() for found in symbol_references(op)}
        needed += [spare.pop(name) for name in names if name in spare]
    for op in spare.values() if needed else ():
        op.erase()
    return before


def command_of(step: Step, given: ir.Op) -> list[str]:
    """It runs the step's pass alone."""
    command = ["irkit-opt", f"--pass-pipeline={step.pipeline}"]
    if any(not op.is_registered for op in given.walk()):
        command.append("--allow-unregistered-dialect")
    return command


def export_step(step: Step) -> str:
    """A command runs whole passes, so a rewrite's test checks what its pass does from there on."""
    assert step.pipeline is not None
    before, about = step.before, ""
    if step.pattern:
        if faults := find_faults(before):
            raise ir.Error("the IR before this rewrite is not valid: export its pass", faults[0])
        before = _relevant_part(before, step.module)
        about = ": ".join(filter(None, [step.pattern, step.equation]))
    command = command_of(step, before)
    given = str(before)
    try:
        return lit_test(command, about, given, str(apply(given, step.pipeline)))
    except ir.Error as error:
        return lit_test(command, about, given, error.diagnostics[0])
    except Exception as error:
        return lit_test(command, about, given, ir.Diagnostic(f"{type(error).__name__}: {error}"))
