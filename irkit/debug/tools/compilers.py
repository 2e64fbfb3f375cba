"""irkit's own passes and a tool's, behind the few calls that blame and reduction make."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.tools.pipeline import Plan
from irkit.debug.tools.tool import Tool
from irkit.rewrite.apply import apply, as_module
from irkit.rewrite.pipeline import parse_pipeline
from irkit.text.read.file import parse_module

if TYPE_CHECKING:
    from irkit.debug.tools.tool import Command
    from irkit.debug.trace.protocol import Step

_UNKNOWN_PASS = re.compile("Unknown command line argument|does not refer to a|no such option")


def read(module: ir.Op | str) -> ir.Op:
    """A verified module. Text may be a tool's, with ops that irkit does not know."""
    if not isinstance(module, str):
        return as_module(module)
    return read_foreign(ir.Source(module, "<input>"))


def read_foreign(source: ir.Source, verify: bool = True) -> ir.Op:
    """An op in the spelling of another version of MLIR is kept as text."""
    try:
        return parse_module(source, verify=verify)
    except ir.Error:
        return parse_module(source, verify=verify, lenient=True)


def tool_for(command: Command | None, timeout: float) -> Tool | None:
    return None if command is None else Tool(command, timeout)


class Passes:
    """A pipeline to call on IR. A misspelt pass raises at once, and a failing one when called."""

    def __init__(self, pipeline: str, tool: Tool | None) -> None:
        self.pipeline, self.tool = pipeline, tool
        if self.tool is None:
            parse_pipeline(pipeline)
            return
        self._plan = Plan(self.tool, pipeline)
        if _UNKNOWN_PASS.search((outcome := self._plan.run("")).errors):
            raise ir.Error(outcome.errors.strip())

    def __call__(self, module: ir.Op | str) -> ir.Op | str:
        if self.tool is None:
            return apply(module, self.pipeline)
        if (outcome := self._plan.run(text := str(module))).failed:
            raise ir.Error(*outcome.diagnostics({"<stdin>": ir.Source(text)}))
        return outcome.output


def alone(step: Step, module: ir.Op | str) -> ir.Op | str:
    """What a step's pass makes of other IR."""
    if step.alone is None:
        if step.is_printed or step.pipeline is None:
            raise ir.Error(f"{step.name} cannot be run by itself")
        return apply(module, step.pipeline)
    if (outcome := step.alone.run(str(module))).failed:
        raise ir.Error(*outcome.diagnostics())
    return outcome.output
