"""A pipeline as a row of passes, any of which can be run without the rest."""

from __future__ import annotations

import shlex
import time
from bisect import bisect_left
from typing import TYPE_CHECKING

from irkit.debug.tools.compilers import Passes
from irkit.debug.tools.pipeline import Plan, as_flags, split_pipeline
from irkit.debug.tools.reproducer import own_pipeline
from irkit.rewrite.pipeline import parse_pipeline

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit import ir

Row = tuple[str, ...]


class Compiler:
    def __init__(self, whole: Passes, module: ir.Op) -> None:
        self._whole, self.tool = whole, whole.tool
        self._known: dict[Row, Passes] = {}
        if whole.tool is None:
            self.passes = tuple([each.nested for each in parse_pipeline(whole.pipeline)])
            return
        is_replay = "-run-reproducer" in whole.pipeline
        plan = Plan(whole.tool, (is_replay and own_pipeline(module)) or whole.pipeline)
        plan.learn(plan.run("", "--dump-pass-pipeline").errors)
        self.tool = plan.tool_alone
        self.passes = tuple(
            ["(".join([*x.path[1:], x.spelling]) + ")" * len(x.path[1:]) for x in plan.passes]
        )

    def __getitem__(self, row: Row) -> Passes:
        if row not in self._known:
            self._known[row] = Passes(",".join(row), self.tool)
        return self._known[row]

    def up_to_fault(self, shows_fault: Callable[[Row], bool], guess: int | None = None) -> Row:
        """The fewest passes from the start that show it. Where they do not split, all as one."""
        passes, began = self.passes, time.monotonic()
        if guess is not None and shows_fault(passes[:guess]):
            count = guess
        elif shows_fault(passes):
            count = bisect_left(range(len(passes)), True, key=lambda n: shows_fault(passes[:n]))
        else:
            self._known[row := (self._whole.pipeline,)] = self._whole
            self.tool = self._whole.tool
            return row
        if self.tool is not None:  # the tool may hang on a candidate
            self.tool.timeout = min(self.tool.timeout, max(1, 3 * (time.monotonic() - began)))
        return passes[:count]

    def flags(self, row: Row) -> list[str]:
        if self.tool is None:
            return as_flags(split_pipeline(",".join(row)))
        (plan := Plan(self.tool, ",".join(row))).run("")  # which nests the passes that need it
        return plan.flags

    def command(self, row: Row, file: str) -> str:
        program = self.tool.command if self.tool else ["irkit-opt"]
        return shlex.join([*program, file, *self.flags(row)])
