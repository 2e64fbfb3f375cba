"""Traces a pipeline through a real tool, with one run for each pass.

Before each pass every op's location is wrapped in a tag that names the op. What the pass makes
inherits the tags, which gives the lineage. They are unwrapped again, so locations stay as the
tool would have left them.
"""

from __future__ import annotations

import re
import shlex
from functools import cached_property
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug import progress
from irkit.debug.diffing.outline import Outline
from irkit.debug.diffing.printed import TAG, split_locations
from irkit.debug.tools.pipeline import plan
from irkit.debug.trace.log.engine import Snapshot, TextPass, TextTrace
from irkit.ir.bulk import building

if TYPE_CHECKING:
    from irkit.debug.tools.pipeline import ToolPass
    from irkit.debug.tools.tool import Tool
    from irkit.debug.trace.protocol import Step

_LOCATIONS = "--mlir-print-debuginfo"
_LISTED_PASS = re.compile(r"^  --([\w-]+)", re.MULTILINE)
_TAGGED = re.compile(rf'"{TAG}[0-9]+"(?:\((#[\w$-]+)\)|(?!\())')


class _Output(Snapshot):
    def __init__(self, printed: str, name: str) -> None:
        self._printed, self.size = printed, len(printed)
        self.source = ir.Source(_TAGGED.sub(lambda tag: tag[1] or "unknown", printed), name)
        self.tags = {op: f'"{TAG}{op.id}"' for op in self.outline.nodes if op.location}

    @cached_property
    def outline(self) -> Outline:
        with building():
            return Outline(self._printed)

    def tagged(self) -> str:
        """The tags are aliases at the end, the only place where all other aliases are known."""
        assert self.tags is not None
        lines, definitions = self.source.text.split("\n"), []
        for op, tag in self.tags.items():
            number = self.outline.line_numbers[op.rows[-1]]
            if lines[number].endswith(written := f" loc({op.location})"):
                lines[number] = f"{lines[number].removesuffix(written)} loc(#irkit{op.id})"
                definitions.append(f"#irkit{op.id} = loc({tag}({op.location}))")
        return "\n".join(lines + definitions)


class ToolTrace(TextTrace):
    """A pass that fails, crashes or times out ends the trace, and shows the IR that it got."""

    def __init__(self, module: ir.Op | str, pipeline: str, tool: Tool) -> None:
        self.tool, passes = plan(tool, pipeline)
        self.reproducer: str | None = None
        """After a failure, a test that runs the failing pass on the IR that it was given."""
        text = module if isinstance(module, str) else module.to_text(debug_info=True)
        self._sources = {"<stdin>": ir.Source(text := text.removeprefix("\ufeff"))}
        read = self.tool.run(text, _LOCATIONS)
        if read.failed:
            raise ir.Error(*read.diagnostics(self._sources))
        if isinstance(module, ir.Op):  # its locations are in the text that it was read from
            self._sources = {module._source.name: module._source} if module._source else {}
        if not (state := _Output(read.output, "<input>")).outline.nodes:
            raise ir.Error(f"{tool.command[0]} printed no IR")
        super().__init__(state)
        self.spellings = [entry.flag for entry in passes]
        for number, entry in enumerate(passes):
            if self.error is None:
                progress.report(f"Running {entry.name}", number, len(passes))
                state = self._run(entry, state)

    def pipeline(self, first: int = 0) -> str:
        return shlex.join(self.spellings[first:])

    def pass_names(self) -> list[str]:
        return _LISTED_PASS.findall(self.tool.run("", "--list-passes").output)

    def rerun(self, pipeline: str, after: Step | None = None) -> ToolTrace:
        assert self._start is not None
        text = after.text if after else self._start.source.text
        return ToolTrace(text, pipeline, self.tool)

    def _run(self, entry: ToolPass, state: _Output) -> _Output:
        tagged, command = state.tagged(), shlex.join([*self.tool.command, entry.flag])
        outcome = self.tool.run(tagged, _LOCATIONS, entry.flag)
        failed = outcome.failed or not outcome.output.strip()
        later = _Output(tagged if failed else outcome.output, f"<after {entry.name}>")
        run = TextPass(entry.name, entry.spelling, state, later)
        run.seconds, run.equation = outcome.seconds, f"`{command}`"
        run.alone = self.tool.with_flags(entry.flag)
        run.failed, run.diagnostics = failed, outcome.diagnostics(self._sources)
        self.passes.append(run)
        for note in (note for diagnostic in run.diagnostics for note in diagnostic.notes):
            note.message = split_locations(note.message)[0]
        if failed:
            if not outcome.failed:
                run.diagnostics.append(ir.Diagnostic(f"{self.tool.command[0]} printed no IR"))
            self.reproducer = f"// RUN: {command} %s\n{state.source.text}"
            run.diagnostics[-1].suggest("trace.reproducer is a test that fails this way")
            self.error = ir.Error(*run.diagnostics)
        return later
