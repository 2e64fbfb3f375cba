"""A trace read from the dumps that a tool wrote earlier."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.tools.dump_log import find_dumps
from irkit.debug.tools.dump_passes import group_into_passes, level
from irkit.debug.tools.messages import MAX_MESSAGES, describe_crash, read_messages
from irkit.debug.tools.splicing import nested_units, splice
from irkit.debug.trace.log.engine import Snapshot, TextPass, TextTrace
from irkit.support.wording import count

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.debug.tools.dump_log import Dump
    from irkit.debug.tools.dump_passes import Visit

_SMALL_LOG = 1_000_000
"""Up to this many bytes, listing the passes compares their IR in full."""
_CRASH = re.compile(r"^(?:Stack dump:|PLEASE submit a bug report|LLVM ERROR|.*: Assertion )", re.M)


class _State(Snapshot):
    """An earlier state with some ops replaced by their dumps."""

    def __init__(
        self, earlier: _State | None, dumps: Sequence[Dump], name: str, model: Dump | None
    ) -> None:
        """`model` is the first dump of the whole module, which shows the order of functions."""
        self.dumps, self._name, self._model = dumps, name, model
        first, sizes = dumps[0], [dump.end - dump.start for dump in dumps]
        is_new_stretch = earlier is None or level(earlier.dumps[0]) != level(first)
        self.has_base = first.is_whole or (first.has_module_scope and is_new_stretch)
        self.earlier = None if self.has_base else earlier
        self.size = max(sum(sizes), self.earlier.size if self.earlier else 0)

    @cached_property
    def source(self) -> ir.Source:  # type: ignore[override]
        chain = [self]
        while earlier := chain[-1].earlier:
            chain.append(earlier)
        dumps = [dump for state in reversed(chain) for dump in state.dumps]
        text = dumps.pop(0).text() if chain[-1].has_base else "module {\n}"
        serial, order = 0, {}
        if not chain[-1].has_base and self._model:
            order = {unit: i for i, unit in enumerate(nested_units(self._model.text()))}
        for _, stretch in groupby(dumps, key=level):
            latest = list({dump.unit: dump for dump in stretch}.values())
            latest.sort(key=lambda dump: order.get(dump.unit, len(order)))
            text, serial = splice(text, latest, serial), serial + len(latest)
        return ir.Source(text, self._name)


class DumpedPass(TextPass):
    earlier: _State | None
    later: _State | None

    def __init__(
        self, dump: Dump, earlier: _State | None, later: _State | None, is_small: bool
    ) -> None:
        spelling = f"{dump.name}{{{dump.options}}}" if dump.options else dump.name
        super().__init__(dump.name, spelling, earlier, later)
        self._is_small = is_small

    @property
    def outcome(self) -> str:
        if self.earlier is None or self.later is None:
            return ""
        verdicts = {dump.differs for dump in self.later.dumps}
        if verdicts == {False} and not self.later.has_base:
            return "no change"
        if self._is_small:
            return super().outcome
        return "changed" if True in verdicts else "" if None in verdicts else "no change"


def _describe(visits: Sequence[Visit], run: TextPass) -> str:
    (name, symbol), sentences = visits[0].latest.unit, []
    if not visits[0].latest.is_whole:
        where = f"`{name} @{symbol}`" if len(visits) == 1 else count(len(visits), f"`{name}` op")
        sentences.append(f"On {where}.")
    if run.earlier is None or run.later is None:
        missing, shown = ("after", "before") if run.earlier else ("before", "after")
        sentences.append(f"The log lacks the IR {missing} this pass, so this is the IR {shown} it.")
    return " ".join(sentences)


def _message_offsets(log: bytes) -> Iterator[int]:
    for word in b"error: ", b"warning: ", b"remark: ":
        yield from (found.start() for found in islice(re.finditer(word, log), MAX_MESSAGES))


class DumpTrace(TextTrace):
    def __init__(self, path: Path) -> None:
        dumps = find_dumps(path)
        groups = group_into_passes(dumps)
        is_small = sum([dump.end - dump.start for dump in dumps]) <= _SMALL_LOG
        super().__init__(None)
        state: _State | None = None
        owners: dict[Dump, TextPass] = {}
        model = next((dump for dump in dumps if dump.is_whole), None)
        for visits in groups:
            name = visits[0].latest.name
            if befores := [visit.before for visit in visits if visit.before]:
                state = _State(state, befores, f"<before {name}>", model)
                if self.passes and self.passes[-1].later is None:
                    self.passes[-1].later = state
            afters = [visit.after for visit in visits if visit.after]
            later = _State(state, afters, f"<after {name}>", model) if afters else None
            self.passes.append(DumpedPass(visits[0].latest, state, later, is_small))
            owners.update(dict.fromkeys(befores + afters, self.passes[-1]))
            state = later or state
        self._start = self.passes[0].earlier
        self.spellings = [run.spelling for run in self.passes]
        for visits, run in zip(groups, self.passes, strict=True):
            run.equation = _describe(visits, run)
        if not path.is_dir():
            self._attach_messages(dumps, owners)
        self._find_failure({owners[dump] for dump in dumps if dump.failed})

    def _find_failure(self, reported: set[TextPass]) -> None:
        """An error that the tool went on from is no failure."""
        for run in self.passes:
            has_error = any(message.severity == "error" for message in run.diagnostics)
            run.failed = run in reported or (has_error and run.later is None)
            if run.failed and not has_error:
                run.diagnostics.append(ir.Diagnostic(f"the pass '{run.name}' failed"))
            if run.failed and self.error is None:
                self.error = ir.Error(*run.diagnostics)

    def _attach_messages(self, dumps: Sequence[Dump], owners: dict[Dump, TextPass]) -> None:
        """A pass speaks after its `Before` dump and before its `After` dump."""
        log, starts, last = dumps[0].log, [dump.start for dump in dumps], len(dumps) - 1
        spoken = {bisect_right(starts, offset) - 1 for offset in _message_offsets(log)}
        for index in sorted(spoken | {last}):
            text = dumps[index].other_output() if index >= 0 else dumps[0].preamble()
            messages = read_messages(text, {})
            if index == last and _CRASH.search(text):
                messages = [describe_crash("the tool crashed", text)]
            if index >= 0 and (not dumps[index].is_after or dumps[index].failed):
                owners[dumps[index]].diagnostics += messages
            elif index < last:
                owners[dumps[index + 1]].diagnostics += messages
            elif any(message.severity == "error" for message in messages):
                run = TextPass("unknown", "after the last dump", self.passes[-1].later, None)
                run.equation = "The log does not name what ran next. This is the IR that it got."
                run.diagnostics = messages
                self.passes.append(run)
