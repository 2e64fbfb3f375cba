"""What every trace and every step of one has, whichever engine made it.

A member with a default is an ability that only some have. Ask for the ability, not for the class.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar, cast

from irkit import ir
from irkit.debug.diffing.diff import Lens
from irkit.debug.trace import search
from irkit.debug.trace.lineage import at_turns, describing, finding_family
from irkit.ir.bulk import building
from irkit.rewrite.passes import pass_names
from irkit.support import hooks
from irkit.support.errands import finish

if TYPE_CHECKING:
    import os
    from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
    from contextlib import AbstractContextManager

    from irkit.debug.diffing.diff import Diff
    from irkit.debug.hunt.leftovers import Leftovers
    from irkit.debug.hunt.why_not import Explanation
    from irkit.debug.tools.tool import Tool
    from irkit.debug.trace.census import Census
    from irkit.debug.trace.lineage import Ancestry, Fate, Lineage
    from irkit.support.errands import Work
    from irkit.text.write.naming import Names

    Peek = tuple[dict[int | None, ir.Op], Names | None]

T = TypeVar("T")


class Step:
    """A whole pass, or one rewrite of one."""

    name: str
    """Of the pass."""
    spelling: str
    """The pass with its options, or the pattern."""
    equation: str
    """What the step does or ran, in a sentence."""
    diagnostics: list[ir.Diagnostic]
    failed = False
    seconds: float | None = None
    path: tuple[str, ...] = ()
    """The names of the ops that the pass is nested in, below the top one."""
    ran_on = "builtin.module"
    inside: Step | None = None
    """The pass that ran this one, which comes after it among a trace's passes."""

    # Of irkit's own passes

    rewrites: Sequence[Step] = ()
    pattern: str | None = None
    root: str | None = None
    """The name of the op that the pattern matched."""
    root_id: int | None = None
    """The `owner` of that op's rows in `diff`."""
    reason: str = ""
    """Why the rewrite was made here, if it called `explain`."""
    function: Callable[..., object] | None = None
    """The pattern or pass itself."""
    source: tuple[str, int] | None = None
    """Its file and line."""
    pipeline: str | None = None
    """What has irkit run this step's pass alone."""

    # Of another compiler's

    is_printed = False
    """Whether the IR is a tool's text, all of which is in the diff, and `module` only reads it."""
    has_before = has_after = True
    """A log may lack either side."""
    doubts: Sequence[str] = ()
    """Which parts of the IR after it are guessed, and which flags would settle them."""
    size = 0
    """About how many characters the text has."""
    alone: Tool | None = None
    """The tool, with the flag that has it run this pass alone."""

    @property
    def module(self) -> ir.Op:
        """The IR after this step. Each access gives a new copy, which is free to edit."""
        raise NotImplementedError

    @property
    def before(self) -> ir.Op:
        raise NotImplementedError

    @property
    def text(self) -> str:
        return str(self.module)

    @property
    def before_text(self) -> str:
        return str(self.before)

    @property
    def is_exact(self) -> bool:
        return not self.doubts

    @property
    def state(self) -> ir.Op | str:
        """The IR after this step, in the form that is true to it."""
        return self.text if self.is_printed else self.module

    @property
    def changed(self) -> bool:
        raise NotImplementedError

    @property
    def outcome(self) -> str:
        """A word or two for a list of passes; nothing if that would take long to find out."""
        raise NotImplementedError

    def outcome_in(self, function: str) -> str:
        """The same, for the functions of this name."""
        raise NotImplementedError

    @property
    def diff(self) -> Diff:
        return self.diff_through(Lens())

    def diff_through(self, lens: Lens) -> Diff:
        with building():
            return finish(self.diffing(lens))

    def diffing(self, lens: Lens) -> Work[Diff]:
        raise NotImplementedError

    def reading(self, is_after: bool, read: Callable[[ir.Op | str], Work[T]]) -> Work[T]:
        """Lends one side as `state` has it, but with no copying: it must not be edited or kept."""
        return read(self.text if is_after else self.before_text)

    def lacks(self, word: str) -> bool:
        """Whether it is sure, without a diff, that no line has this run of letters and digits."""
        return False

    def peek(self, is_after: bool) -> AbstractContextManager[Peek]:
        """The ops of one side by their `owner` in `diff`, outermost first, and the diff's names."""
        raise NotImplementedError

    def earlier_names(self, ops: Iterable[ir.Op]) -> dict[ir.Value, str]:
        """Where `peek` has no names: what `diff` calls the results of ops from before the step."""
        return {}

    @property
    def concerned(self) -> dict[str, ir.Op]:
        """Copies of the ops that `reason` is about, by the part that each plays."""
        return {}

    def replacements(self) -> dict[tuple[int, int], tuple[int, int]]:
        """The result that took over each result's uses, both as an `owner` and a position."""
        return {}

    def to_filecheck(self) -> str:
        """This step as a lit test."""
        raise NotImplementedError

    def lines_with(self, text: str, function: str | None = None) -> tuple[int | None, int | None]:
        """How many lines hold the text before and after a pass, as far as those are known."""
        raise NotImplementedError

    def op_counts(self, function: str | None = None) -> tuple[int | None, int | None]:
        raise NotImplementedError

    def prepare_search(self) -> Iterator[None]:
        """Works out, a little for each item, what `lines_with` would wait for."""
        return iter(())

    def prepare_counts(self, function: str | None) -> Iterator[None]:
        """The same for `op_counts` and `rewrites_in`."""
        return iter(())

    def census(self, function: str | None = None) -> Census | None:
        """Of the IR after a pass. None if it is not known, or waits for `op_counts`."""
        return None

    def approach(self) -> Iterator[object] | None:
        """Brings the trace to this step a little at a time, if getting there takes time."""
        return None

    @property
    def rewrite_count(self) -> int:
        return len(self.rewrites)

    def rewrite(self, index: int) -> Step:
        """`rewrites[index]`, without waiting for all the others to be made."""
        return self.rewrites[index]

    def rewrites_in(self, function: str) -> Sequence[int]:
        """The indices of the rewrites that changed a function of this name."""
        return ()

    def setting_of(self, owner: int) -> dict[int, ir.Op]:
        """Copies by `owner` of an op of `diff` and of all that the pass may judge it by."""
        return {}

    def why_not(self, op: ir.Op | str | None = None) -> Explanation | Leftovers:
        """What this pass's patterns make of an op of `module`; with none, what is left to lower."""
        return cast("Explanation | Leftovers", hooks.explainer().explain_step(self, op))


class Trace:
    passes: Sequence[Step]
    error: Exception | None = None
    """What ended the trace early."""
    spellings: Sequence[str] = ()
    """Each pass as a pipeline would name it, those after a failure too."""
    compilations: Sequence[Trace] = ()
    """Of a log or a tool: the trace of each run of the compiler in it, this one included."""
    compilation = 0
    title = ""
    """What that compilation is of."""
    _ancestry: Ancestry

    @property
    def input(self) -> ir.Op:
        raise NotImplementedError

    @property
    def result(self) -> ir.Op:
        """The IR after the last pass. It raises `error` if there was one."""
        if self.error is not None:
            raise self.error
        return self.passes[-1].module if self.passes else self.input

    @property
    def ancestry(self) -> Ancestry:
        return self._ancestry

    @property
    def has_reproducer(self) -> bool:
        """It takes no time, where `reproducer` may."""
        return False

    @property
    def reproducer(self) -> str | None:
        """After a failure, a test that runs the failing pass on the IR that it was given."""
        return None

    def input_census(self, function: str | None = None) -> Census | None:
        raise NotImplementedError

    def rerun(self, pipeline: str, after: Step | None = None) -> Trace:
        """A trace of another pipeline, on the input or on the IR after a step."""
        raise NotImplementedError

    def pipeline(self, first: int = 0) -> str:
        """The passes from index `first` on."""
        return ", ".join(self.spellings[first:])

    def pass_names(self) -> list[str]:
        """Those that `rerun` knows."""
        return pass_names()

    def find(self, text: str, function: str | None = None) -> search.Changes:
        """Each pass that changes how many lines hold the text, in all or in one function."""
        with building():
            return finish(search.finding(self.passes, text, function))

    def table(self) -> search.Table:
        """For each pass: its name, what it ran on, the ops after it, their change, and its time."""
        return search.table(self)

    def with_split(self, index: int, parts: Sequence[Step]) -> Trace:
        """A copy in which a pass that has no rewrites is replaced by its parts."""
        raise NotImplementedError

    def fates(self, ops: Collection[int]) -> dict[int, Fate]:
        """The rewrites that made and erased the ops with these ids, if the trace has rewrites."""
        return {}

    def work_ahead(self) -> Iterator[object]:
        """Works out, a little for each item, what a first far step or lineage would wait for."""
        return iter(())

    def save_html(self, path: str | os.PathLike[str], rewrites: bool = True) -> None:
        """Write the stepper as one page that needs no kernel or network.

        Without `rewrites` it steps by pass, which makes the page of a large trace much smaller.
        """
        hooks.views().save_page(self, path, rewrites)

    def _find(self, op: ir.Op) -> tuple[int, int] | None:
        """The stage that an op is from, and its number there."""
        raise NotImplementedError

    def _find_row(self, index: int, owner: int) -> tuple[int, int] | None:
        raise NotImplementedError

    def lineage(self, op: ir.Op) -> Lineage:
        """Where an op of `input`, `result` or a pass's `module` came from, and what it became."""
        if not isinstance(op, ir.Op):
            raise TypeError(f"expected an op, such as trace.input.walk()[1], not {op!r:.40}")
        if (found := self._find(op)) is None:
            raise ir.Error(f"this '{op.name}' is not from the input or a pass of this trace")
        with building():
            return finish(self._tracing(*found, only_turns=False))

    def tracing_row(self, index: int, owner: int) -> Work[Lineage | None]:
        """The `turns` of a row in the diff of pass `index`. None if the op is at neither end."""
        if (found := self._find_row(index, owner)) is None:
            return None
        return (yield from self._tracing(*found, only_turns=True))

    def _tracing(self, stage: int, op: int, only_turns: bool) -> Work[Lineage]:
        kin = yield from finding_family(self._ancestry, len(self.passes), stage, op)
        kin = at_turns(self._ancestry, kin) if only_turns else kin
        return (yield from describing(self._ancestry, [run.name for run in self.passes], kin))

    def __repr__(self) -> str:
        failure = [str(diagnostic) for run in self.passes for diagnostic in run.diagnostics]
        total = len(self.compilations)
        heading = [f"compilations[{self.compilation}] of {total}: {self.title}"] * (total > 1)
        return "\n".join([*heading, *map(repr, self.passes), *failure]) or "no passes"

    _repr_mimebundle_ = hooks.show
