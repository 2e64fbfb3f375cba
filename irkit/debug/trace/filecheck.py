"""Turns a step into a lit test, whose checks do not depend on the names of values."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.diffing.outline import Outline
from irkit.debug.diffing.printed import split_resources
from irkit.debug.trace.journal.engine import Rewrite
from irkit.debug.trace.log.engine import TextPass
from irkit.debug.trace.log.live import ToolRun
from irkit.define.verifier import find_faults
from irkit.ir.symbols import symbol_name, symbol_references
from irkit.rewrite.apply import apply
from irkit.text.read.scanner import STRING, SUFFIX

if TYPE_CHECKING:
    from collections.abc import Iterator

    from irkit.debug.trace.journal.engine import Step

_NAME = re.compile(rf"{STRING}|([%^]){SUFFIX}")
_SPECIAL = re.compile(r"[\[{]{2,}")
_LABEL = re.compile(rf"([^%^]*?@(?:{STRING}|[\w$.-]+)\(?)(.*)")


def _literal(text: str) -> str:
    """`[[` and `{{` start FileCheck's own syntax."""
    return _SPECIAL.sub(lambda found: "{{" + re.escape(found[0]) + "}}", text)


def check_lines(text: str) -> Iterator[str]:
    """A check for each line. A value or block is captured where it is first mentioned."""
    outline, lines = Outline(text), text.split("\n")
    variables: dict[object, str] = {}
    uses = Counter[str]()
    mentions = {node: node.mentions[::-1] for node in outline.nodes}

    def capture(value: tuple[object, str]) -> str:
        sigil, name = value[1][0], value[1][1:]
        if value in variables:
            return f"{sigil}[[{variables[value]}]]"
        stem = re.sub(r"\W", "_", name if name[0].isalpha() else f"v{name}").upper()
        uses[stem] += 1
        variables[value] = stem if uses[stem] == 1 else f"{stem}__{uses[stem]}"
        return f"{sigil}[[{variables[value]}:[^ ,:()]+]]"

    owners = dict(zip(outline.line_numbers, outline.owners, strict=True))
    directive = "CHECK"
    for number, line in enumerate(lines):
        line, node = re.sub(r"\s+// (?:pred:|\d+ preds:|no pred).*", "", line), owners.get(number)
        if not line.strip():
            directive = "CHECK"
            continue
        if node is not None and node.symbol and node.has_regions and "@" in line:
            if outline.line_numbers[node.rows[0]] == number and (head := _LABEL.match(line)):
                # Variables from one function mean nothing in the next.
                variables.clear()
                uses.clear()
                yield f"// {'CHECK-LABEL:':13}{_literal(head[1])}"
                directive, line = "CHECK-SAME", " " * (node.indent + 4) + head[2].lstrip()
        pieces, at = list[str](), 0
        for found in _NAME.finditer(line) if node else ():
            if found[1] and node:
                pieces += _literal(line[at : found.start()]), capture(mentions[node].pop())
                at = found.end()
        yield f"// {directive + ':':13}{''.join(pieces)}{_literal(line[at:])}"
        directive = "CHECK-NEXT"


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


def _test(command: list[str], about: str, given: str, outcome: str | ir.Diagnostic) -> str:
    run = shlex.join(command).replace("%", "%%")
    if isinstance(outcome, str):
        header, checks = f"{run} %s", list(check_lines(outcome))
    else:
        first = outcome.message.partition("\n")[0]
        crashes = re.search(" crashed with (SIG)?", first)
        header = f"not {'--crash ' * bool(crashes and crashes[1])}{run} %s 2>&1"
        checks = [f"// CHECK: {'{{.}}' if crashes else _literal(first)}"]
    lines = [f"// RUN: {header} | FileCheck %s", *([f"// {about}"] if about else [])]
    return "\n".join([*lines, "", *checks, "", given.strip(), ""])


def _export_text(step: TextPass) -> str:
    if not isinstance(step, ToolRun):
        (old, resources), (new, _) = map(split_resources, (step.before_text, step.text))
        given, printed = "\n".join([*Outline(old).rows, resources]), "\n".join(Outline(new).rows)
        command = ["mlir-opt", f"--{step.name}", "--mlir-print-local-scope"]
        return _test(command, "From a log, which names neither tool nor options.", given, printed)
    given = step.tool.run(step.before_text).output
    outcome = step.tool.run(given, step.flag)
    errors = (said for said in outcome.diagnostics() if said.severity == "error")
    result = next(errors) if outcome.failed else outcome.output
    return _test([*step.tool.command, step.flag], "", given, result)


def export_step(step: Step | TextPass) -> str:
    """A command runs whole passes, so a rewrite's test checks what its pass does from there on."""
    if isinstance(step, TextPass):
        return _export_text(step)
    before, about = step.before, ""
    if isinstance(step, Rewrite):
        if faults := find_faults(before):
            raise ir.Error("the IR before this rewrite is not valid: export its pass", faults[0])
        before = _relevant_part(before, step.module)
        about = ": ".join(filter(None, [step.pattern, step.equation]))
    command = ["irkit-opt", f"--pass-pipeline={step.pipeline}"]
    if any(not op.is_registered for op in before.walk()):
        command.append("--allow-unregistered-dialect")
    given = str(before)
    try:
        return _test(command, about, given, str(apply(given, step.pipeline)))
    except ir.Error as error:
        return _test(command, about, given, error.diagnostics[0])
    except Exception as error:
        return _test(command, about, given, ir.Diagnostic(f"{type(error).__name__}: {error}"))
