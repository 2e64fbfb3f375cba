"""A trace read from the dumps that a tool wrote."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug import progress
from irkit.debug.tools.logs.compilations import split
from irkit.debug.tools.logs.dumps import prepare
from irkit.debug.tools.logs.files import find_dumps
from irkit.debug.tools.logs.passes import gather
from irkit.debug.tools.logs.pieces import MODULE
from irkit.debug.tools.logs.placing import Placer
from irkit.debug.tools.logs.states import State
from irkit.debug.tools.messages import describe_crash, read_messages
from irkit.debug.tools.timing import seconds_of
from irkit.debug.trace.compilations import Compilations
from irkit.debug.trace.log.dumped import Assembled, DumpedPass
from irkit.debug.trace.log.engine import TextPass, TextTrace

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence
    from pathlib import Path

    from irkit.debug.tools.logs.dumps import Dump
    from irkit.debug.tools.logs.passes import Pass
    from irkit.debug.trace.protocol import Trace

_SMALL_LOG = 2_000_000
"""Up to this many characters, the ops of every pass are counted at once."""
_CRASH = re.compile(r"^(?:Stack dump:|PLEASE submit a bug report|LLVM ERROR|.*: Assertion )", re.M)


def _latest(dumps: Iterator[Dump | None]) -> Dump | None:
    return max(filter(None, dumps), key=lambda dump: dump.index, default=None)


def title_of(dumps: Sequence[Dump]) -> str:
    """What a compilation is of: the first symbols that it mentions."""
    first = next((dump for dump in dumps if dump.has_ir), None)
    return first.first_symbols() if first else ""


class LogTrace(TextTrace):
    """Of one compilation."""

    def __init__(
        self, dumps: Sequence[Dump], is_live: bool = False, is_complete: bool = False
    ) -> None:
        """A tool that `is_live` has one thread, and dumps before each pass but after only those
        that change something. It `is_complete` if it ended well.
        """
        super().__init__(None)
        self._dumps = dumps = [dump for dump in dumps if dump.has_ir or not dump.is_wrapper]
        prepare(dumps)
        self._unfinished = None if is_complete else dumps[-1]
        self._root = Placer(dumps, is_serial=is_live).root
        self._is_small = sum([dump.end - dump.start for dump in dumps]) <= _SMALL_LOG
        finished = {dump.key for dump in dumps if dump.is_after}
        self._is_silent = is_live or any(
            not dump.is_after and dump.key in finished for dump in dumps
        )
        self._owners: dict[Dump, TextPass] = {}
        self._list(gather(self._root, dumps, self._is_silent))
        outermost = next((run for run in self.passes if run.inside is None), None)
        self._start = outermost.earlier if outermost else None
        self.spellings = [run.spelling for run in self.passes if run.inside is None]
        self._attach_times()

    @cached_property
    def _model(self) -> list[object]:
        if self._root.epochs[0].piece:
            return []
        first = next((epoch.piece for epoch in self._root.epochs if epoch.piece), None)
        return [kind for kind, _ in first.slots] if first else []

    def _state(self, time: int, latest: Dump | None, name: str) -> Assembled:
        state = State(self._root, time, latest if latest and latest.scope else None, self._model)
        return Assembled(state, name, self._is_small)

    def _after(self, run: Pass) -> Assembled | None:
        latest = _latest(visit.dump for each in (run, *run.inner) for visit in each.visits)
        assert latest is not None
        for visit in run.visits:
            if visit.after is None and (not self._is_silent or visit.dump is self._unfinished):
                return None
        if not (run.dump.is_after or self._is_silent):
            latest = self._dumps[min(latest.index + 1, len(self._dumps) - 1)]
        return self._state(run.ends, latest, f"<after {run.dump.name}>")

    def _list(self, runs: Sequence[Pass]) -> None:
        steps: dict[Pass, DumpedPass] = {}
        state: Assembled | None = None
        for run in runs:
            if run.dump.is_wrapper:  # its dump is just what the last pass left, and all of it
                last = self.passes[-1] if self.passes else None
                if run.visits[0].place is self._root and run.dump.is_after and last:
                    state = last.later = self._state(run.ends, run.dump, f"<after {last.name}>")
                continue
            inner = [steps[each] for each in run.flattened() if each in steps]
            if before := _latest(visit.before.dump for visit in run.visits if visit.before):
                state = self._state(run.begins, before, f"<before {run.dump.name}>")
            elif inner:
                state = inner[0].earlier
            steps[run] = step = DumpedPass(run, state, self._after(run))
            for each in inner:
                each.inside = each.inside or step
            for visit in run.visits:
                dumps = visit.dump, visit.before.dump if visit.before else None
                self._owners |= dict.fromkeys(filter(None, dumps), step)
            self.passes.append(step)
            state = step.later or state

    def _attach_times(self) -> None:
        labels = [(x.title, x.path[-1:] in ((), (MODULE,))) for x in self.passes]
        report = "".join([dump.other_output() for dump in self._dumps[-2:]])
        for position, seconds in seconds_of(labels, report).items():
            self.passes[position].seconds = seconds

    def attach_messages(self, sources: Mapping[str, ir.Source], preamble: str = "") -> None:
        """A pass speaks after its `Before` dump and before its `After` dump.

        `sources` holds the files that the messages may name.
        """
        dumps = [dump for dump in self._dumps if dump in self._owners]
        speakers: list[TextPass | None] = [self._owners[dumps[0]]]
        for dump, following in zip(dumps, [*dumps[1:], None], strict=True):
            speaker = dump if not dump.is_after or dump.failed else following
            speakers.append(self._owners[speaker] if speaker else None)
        outputs = [preamble, *[dump.other_output() for dump in dumps]]
        outputs[-1] += "".join([x.other_output() for x in self._dumps[dumps[-1].index + 1 :]])
        for run, output in zip(speakers, outputs, strict=True):
            messages = read_messages(output, sources) if ": " in output else []
            if output is outputs[-1] and _CRASH.search(output):
                messages = [describe_crash("the tool crashed", output)]
            if run is None and any(message.severity == "error" for message in messages):
                run = self.add_unknown_pass()
            if run is not None:
                run.diagnostics += messages
        self._find_failure({self._owners[dump] for dump in dumps if dump.failed})

    def add_unknown_pass(self) -> TextPass:
        run = TextPass("unknown", "after the last dump", self.passes[-1].later, None)
        run.equation = "The log does not name what ran next. This is the IR that it got."
        self.passes.append(run)
        return run

    def _find_failure(self, reported: set[TextPass]) -> None:
        """An error that the tool went on from is no failure."""
        for run in self.passes:
            has_error = any(message.severity == "error" for message in run.diagnostics)
            run.failed = run in reported or (has_error and run.later is None)
            if run.failed and not has_error:
                run.diagnostics.append(ir.Diagnostic(f"the pass '{run.name}' failed"))
            if run.failed and self.error is None:
                self.error = ir.Error(*run.diagnostics)


def load_log(path: Path) -> Trace:
    """The first compilation in it, which knows the others."""
    dumps = find_dumps(path)
    prepare(dumps)
    runs = [run for run in split(dumps) if not all(dump.is_wrapper for dump in run)]
    if not runs:
        raise ir.Error(f"found no pass in '{path}'")

    def read(number: int) -> Trace:
        progress.report("Reading the log", number, len(runs))
        trace = LogTrace(runs[number])
        trace.attach_messages({}, dumps[0].preamble if runs[number][0] is dumps[0] else "")
        return trace

    return Compilations(list(map(title_of, runs)), read)[0]
