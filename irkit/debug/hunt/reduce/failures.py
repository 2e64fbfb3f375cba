"""A pipeline that crashes or reports an error."""

from __future__ import annotations

import re
import traceback
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.debug.hunt.reduce.faults import (
    Fault,
    Predicate,
    does_not_hold,
    first_trial,
    still_defined,
)
from irkit.debug.hunt.reduce.pipelines import Compiler
from irkit.debug.hunt.reduce.report import FILE, Report

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.debug.hunt.reduce.pipelines import Row
    from irkit.debug.hunt.reduce.trial import Trial
    from irkit.debug.tools.compilers import Passes

_UNSTEADY = re.compile(
    r"""('[a-z_]\w*\.[\w.]+')|'[^']*'|[%@^][\w.$-]+|-?\b\w*\d\w*|[<("\[{\n].*""", re.DOTALL
)
"""Numbers, types, names and quoted IR may well change as the module shrinks. Ops' names stay."""
_CURRENT_OP = re.compile(r'see current operation:[^"]*"([\w.]+)"')


class Failure(NamedTuple):
    said: Sequence[str]
    """The message and its notes."""
    place: object
    """The op that it is about, or the code that crashed."""
    text: str

    @property
    def identity(self) -> tuple[str, object]:
        return _UNSTEADY.sub(lambda found: found[1] or "", self.said[0]), self.place


def _from_diagnostic(error: ir.Diagnostic) -> Failure:
    notes = [note.message for note in error.notes]
    place = [found[1] for note in notes if (found := _CURRENT_OP.match(note))]
    if " crashed with " in error.message:
        place = [re.sub(r"0x[0-9a-f]+|<stdin>\S*", "", note) for note in notes[:1]]
    return Failure([error.message, *notes], place[:1], str(error))


def failures(passes: Passes, module: ir.Op) -> list[Failure]:
    """None if the passes succeed, or if a tool refuses the input."""
    try:
        passes(module)
    except ir.Error as error:
        if passes.tool is not None and passes.tool.run(str(module)).failed:
            return []
        return [_from_diagnostic(x) for x in error.diagnostics if x.severity == "error"]
    except Exception as error:
        said = [f"{type(error).__name__}: {error}", *getattr(error, "__notes__", ())]
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"  in {frame.name}, {frame.filename}:{frame.lineno}"
        return [Failure(said, place, "\n".join([said[0], place, *said[1:]]))]
    return []


class Fails(Predicate):
    def __init__(self, passes: Passes, message: str, entry: str, args: Sequence[Any]) -> None:
        self.passes, self._message, self.entry, self.args = passes, message, entry, args

    def first(self, passes: Passes, module: ir.Op) -> Failure | None:
        found = failures(passes, module)
        return next((x for x in found if any(self._message in said for said in x.said)), None)

    def __call__(self, module: ir.Op) -> bool:
        return self.first(self.passes, module) is not None

    def fault_in(self, module: ir.Op) -> Fault:
        return _SameFailure(self, module)


class _SameFailure(Fault):
    """The same pass fails in the same words, about the same op or at the same line."""

    compiler: Compiler

    def __init__(self, fails: Fails, module: ir.Op) -> None:
        if (first := fails.first(fails.passes, module)) is None:
            raise does_not_hold()
        self._fails, self._first = fails, first
        self.compiler = Compiler(fails.passes, module)
        passes = self.compiler.up_to_fault(lambda row: self._is_in(row, module))
        start = first_trial(module, fails.entry, fails.args)
        super().__init__(start._replace(passes=passes), fails)

    def _is_in(self, row: Row, module: ir.Op) -> bool:
        found = self._fails.first(self.compiler[row], module)
        return found is not None and found.identity == self._first.identity

    def seen_in(self, trial: Trial) -> Trial | None:
        defined, earlier = still_defined(trial), trial.passes[:-1]
        if defined is None or not self._is_in(trial.passes, trial.module):
            return None
        return None if earlier and failures(self.compiler[earlier], trial.module) else defined

    def report(self, trial: Trial) -> Report:
        failure = self._fails.first(self.compiler[trial.passes], trial.module) or self._first
        names = re.findall(r"([\w-]+)(?:\{.*\})?\)*$", trial.passes[-1]) if trial.passes else []
        title = f"{names[0] if names else 'The tool'} fails: {failure.said[0].splitlines()[0]}"
        command, text = self.compiler.command(trial.passes, FILE), failure.text
        return Report(
            title,
            trial.module,
            command,
            trial.pipeline,
            failure=re.sub("<stdin>|<input>", FILE, text),
        )
