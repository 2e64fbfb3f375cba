"""Traces a pipeline through a real tool: it runs once, and what it prints is read as a log."""

from __future__ import annotations

import shlex
from functools import cached_property, partial
from typing import TYPE_CHECKING, Self

from irkit import ir
from irkit.debug import progress
from irkit.debug.diffing.printed import split_locations
from irkit.debug.tools.exact import generic_form, read_printed
from irkit.debug.tools.logs.compilations import split
from irkit.debug.tools.logs.dumps import Dump, dumps_in, prepare
from irkit.debug.tools.logs.files import tidy
from irkit.debug.tools.pipeline import Plan
from irkit.debug.trace.compilations import Compilations
from irkit.debug.trace.log.saved import LogTrace, title_of

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from irkit.debug.tools.tool import Outcome, Tool
    from irkit.debug.trace.log.engine import TextPass
    from irkit.debug.trace.protocol import Step, Trace

_PRINTING = (
    *("--mlir-print-ir-before-all", "--mlir-print-ir-after-all", "--mlir-print-ir-after-change"),
    *("--mlir-print-debuginfo", "--dump-pass-pipeline", "--mlir-timing"),
    "--mlir-disable-threading",  # or messages come long after the dumps of their passes
)
_STDIN = "<stdin>"


class ToolTrace(LogTrace):
    """A pass that fails, crashes or times out ends the trace, and shows the IR that it got."""

    def __init__(
        self,
        dumps: Sequence[Dump],
        plan: Plan,
        sources: Mapping[str, ir.Source],
        ending: Outcome | None,
    ) -> None:
        """`ending` is how the tool ended, if it ended badly and in this compilation."""
        super().__init__(dumps, is_live=True, is_complete=ending is None)
        self._plan, self._sources = plan, sources
        self._last_generic: dict[str, str | None] = {}
        self.attach_messages(sources)
        if ending is not None and (self.error is None or ending.crashed or ending.status is None):
            run = next((x for x in self.passes if not x.has_after), None) or self.add_unknown_pass()
            run.failed, run.diagnostics = True, run.diagnostics or ending.diagnostics(sources)[-1:]
            if ending.crashed or ending.status is None:
                run.diagnostics = ending.diagnostics(sources)[:1]
        self._end_at_failure()
        self._name_passes()

    def _end_at_failure(self) -> None:
        if not (failed := [run for run in self.passes if run.failed]):
            return
        del self.passes[self.passes.index(failed[-1]) + 1 :]
        for run in failed:
            run.later = run.earlier
            run.equation = ""
        said = [x for run in failed[:-1] for x in run.diagnostics] + failed[-1].diagnostics
        failed[-1].diagnostics = [x for x in said if not x.message.startswith("the pass '")] or said
        self.error = ir.Error(*failed[-1].diagnostics)

    def _name_passes(self) -> None:
        outer = [run for run in self.passes if run.inside is None]
        pairs = self._plan.positions_of([run.name for run in outer])
        self._positions = {outer[number]: position for number, position in pairs}
        for run, position in self._positions.items():
            entry = self._plan.passes[position]
            run.spelling = entry.spelling
            run.run_alone = partial(self._with_flag, entry.flag)
        for run in self.passes:
            for note in (note for diagnostic in run.diagnostics for note in diagnostic.notes):
                note.message = split_locations(note.message)[0]
            for side in filter(None, (run.earlier, run.later)):
                side.read_module = self._read_module

    def _with_flag(self, flag: str) -> Tool:
        return self.tool.with_flags(flag)

    def _read_module(self, source: ir.Source) -> ir.Op:
        return read_printed(source, lambda: self._generic_form(source.text))

    def _generic_form(self, text: str) -> str | None:
        if text not in self._last_generic:
            self._last_generic = {text: generic_form(self.tool, text)}
        return self._last_generic[text]

    @property
    def _input_text(self) -> str:
        assert self._start is not None
        return self._start.source.text

    @property
    def tool(self) -> Tool:
        """With the flags that are no passes."""
        return self._plan.tool_alone

    @property
    def has_reproducer(self) -> bool:
        return self.error is not None

    @cached_property
    def reproducer(self) -> str | None:
        if self.error is None:
            return None
        run: TextPass = self.passes[-1]
        command = run.alone or self._plan.tool.with_flags(*self._plan.flags)
        text = run.before_text if run.alone else self._input_text
        return f"// RUN: {shlex.join(command.command)} %s\n{text}"

    def pipeline(self, first: int = 0) -> str:
        ahead = [self._positions[run] for run in self.passes[first:] if run in self._positions]
        done = [self._positions[run] + 1 for run in self.passes[:first] if run in self._positions]
        return self._plan.rest(min(ahead or [max(done, default=0)]) if first else 0)

    def with_split(self, index: int, parts: Sequence[Step]) -> Self:
        """Until its last part is done, the pass is among those that are left to run."""
        split = super().with_split(index, parts)
        if (position := self._positions.get(self.passes[index])) is not None:
            split._positions = self._positions | {split.passes[index + len(parts) - 1]: position}
        return split

    def pass_names(self) -> list[str]:
        return self._plan.tool.pass_names()

    def rerun(self, pipeline: str, after: Step | None = None) -> Trace:
        text = after.text if after else self._input_text
        return trace_tool(text, pipeline, self.tool, self._sources)


def _sources_of(given: ir.Op | str, text: str) -> dict[str, ir.Source]:
    """What the locations in the tool's messages point into."""
    if isinstance(given, ir.Op):  # the text that it was read from
        return {given._source.name: given._source} if given._source else {}
    is_reprint = f'loc("{_STDIN}":' in text  # of some other input
    return {} if is_reprint else {_STDIN: ir.Source(text)}


def trace_tool(
    given: ir.Op | str, pipeline: str, tool: Tool, sources: Mapping[str, ir.Source] | None = None
) -> Trace:
    """The first compilation, which knows the others if the input was split."""
    text = (
        given.removeprefix("\ufeff") if isinstance(given, str) else given.to_text(debug_info=True)
    )
    plan, named = Plan(tool, pipeline), _sources_of(given, text) if sources is None else sources
    progress.report(f"Running {tool.name}", 0, 1)
    outcome = plan.run(text, *_PRINTING)
    if not (dumps := list(dumps_in(tidy(outcome.errors)))):
        if outcome.failed:
            raise ir.Error(*outcome.diagnostics({_STDIN: ir.Source(text)}))
        error = ir.Diagnostic(f"{tool.name} ran no pass")
        raise ir.Error(error.suggest("a nested pass runs only where the module has its op"))
    plan.learn(dumps[0].preamble)
    prepare(dumps)
    runs = split(dumps, is_listed=True)
    outputs = [part for part in outcome.output.split("\n// -----\n") if part.strip()]
    finished = [run for run in runs if not any(dump.failed for dump in run)]
    if outcome.status in (0, 1) and len(outputs) == len(finished):
        for run, output in zip(finished, outputs, strict=True):
            run.append(Dump.of_output(output))

    def read(number: int) -> Trace:
        run = runs[number]
        if len(runs) == 1 and not any(dump.has_ir and dump.looks_whole for dump in run):
            # It stopped before it had printed the whole module, so the input stands in.
            whole = Dump.of_output(plan.tool_alone.run(text, "--mlir-print-debuginfo").output)
            whole.is_after, run = False, [whole, *run]
        is_bad = (
            outcome.failed and number == len(runs) - 1 and (len(runs) == 1 or outcome.status != 1)
        )
        return ToolTrace(run, plan, named, outcome if is_bad else None)

    compilations = Compilations(list(map(title_of, runs)), read)
    return compilations[next((n for n, run in enumerate(runs) if run not in finished), 0)]
