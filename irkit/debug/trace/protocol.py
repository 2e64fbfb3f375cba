"""What irkit's own traces, a tool's and a log's have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING, Generic, TypeVar, cast

from irkit import ir
from irkit.debug.trace.lineage import at_turns, describe, family_of
from irkit.rewrite.apply import as_module
from irkit.rewrite.passes import pass_names
from irkit.rewrite.pipeline import parse_pipeline
from irkit.support import hooks

if TYPE_CHECKING:
    import os
    from collections.abc import Collection, Iterator, Sequence
    from typing import TypeAlias

    from irkit.debug.hunt.leftovers import Leftovers
    from irkit.debug.hunt.why_not import Explanation
    from irkit.debug.trace.census import Census
    from irkit.debug.trace.journal.engine import PassRun, Step
    from irkit.debug.trace.lineage import Ancestry, Fate, Lineage
    from irkit.debug.trace.log.engine import TextPass

PassT = TypeVar("PassT", "PassRun", "TextPass")
AnyTrace: TypeAlias = "BaseTrace[PassRun] | BaseTrace[TextPass]"


class BaseStep:
    def why_not(self, op: ir.Op | str | None = None) -> Explanation | Leftovers:
        """What this pass's patterns make of an op of `module`; with none, what is left to lower."""
        return cast("Explanation | Leftovers", hooks.explainer().explain_step(self, op))

    def to_filecheck(self) -> str:
        """This step as a lit test."""
        from irkit.debug.trace.filecheck import export_step

        return export_step(cast("Step | TextPass", self))


class BaseTrace(Generic[PassT]):
    passes: list[PassT]
    error: Exception | None
    spellings: Sequence[str] = ()
    """Each pass as a pipeline would name it, those after a failure too."""
    _ancestry: Ancestry

    @property
    def input(self) -> ir.Op:
        raise NotImplementedError

    def input_census(self) -> Census | None:
        raise NotImplementedError

    def fates(self, ops: Collection[int]) -> dict[int, Fate]:
        """The rewrites that made and erased the ops with these ids, if the trace has rewrites."""
        return {}

    def work_ahead(self) -> Iterator[object]:
        """Works out, a little for each item, what a first far step or lineage would wait for."""
        return iter(())

    def pipeline(self, first: int = 0) -> str:
        """The passes from index `first` on."""
        return ", ".join(self.spellings[first:])

    def pass_names(self) -> list[str]:
        """Those that `rerun` knows."""
        return pass_names()

    def rerun(self, pipeline: str, after: Step | TextPass | None = None) -> AnyTrace:
        """A trace of another pipeline, on the input or on the IR after a step."""
        from irkit.debug.trace.journal.engine import Trace

        return Trace(
            as_module(self.input if after is None else after.module), parse_pipeline(pipeline)
        )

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
        family = family_of(self._ancestry, len(self.passes), *found)
        return describe(self._ancestry, [run.name for run in self.passes], family)

    def lineage_of_row(self, index: int, owner: int) -> Lineage | None:
        """Its `turns`, for a row in the diff of pass `index`. None if the op is at neither end."""
        if (found := self._find_row(index, owner)) is None:
            return None
        family = at_turns(self._ancestry, family_of(self._ancestry, len(self.passes), *found))
        return describe(self._ancestry, [run.name for run in self.passes], family)

    def __repr__(self) -> str:
        failure: list[str] = [
            str(diagnostic) for run in self.passes for diagnostic in run.diagnostics
        ]
        return "\n".join([*map(repr, self.passes), *failure]) or "no passes"

    _repr_mimebundle_ = hooks.show
