"""The stepper's part in showing values. It loads nothing of a run until they are switched on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import traitlets

from irkit_widgets.base.ahead import WorkingAhead
from irkit_widgets.base.patience import Patient

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.debug.trace.protocol import Step, Trace
    from irkit_widgets.base.diff_rows import DiffRows
    from irkit_widgets.stepper.values import Call, StepValues


class Watching(Patient, WorkingAhead):
    requests = (*WorkingAhead.requests, "_pick", "_read_map", "_next_oddity")
    values = traitlets.Bool(False, help="Run the program, and show its values beside the diff.")
    _values = traitlets.Dict().tag(sync=True)

    trace: Trace
    call: tuple[str | None, Sequence[Any]] = None, ()
    """The entry and the arguments that `values` are of."""
    _called: tuple[object, Trace, Call] | None = None
    _step_values: StepValues | None = None

    def watch(self, entry: str = "main", *args: Any) -> None:
        """Show the values of this call beside each step. With no arguments, some are made up."""
        from irkit_widgets.stepper.values import Call

        call = Call.of(self.trace, entry, args)  # a slip shows here, and not in the view
        self.call = entry, args
        self._called = self.call, self.trace, call
        self.values = False
        self.values = True

    def _add_values(self, step: Step, rows: DiffRows) -> None:
        """Call it before the rows are offered."""
        if not self.values:
            rows.beside, self._step_values, self._values = None, None, {}
            return
        from irkit_widgets.stepper.values import Call, StepValues

        if (
            not self._called
            or self._called[0] is not self.call
            or self._called[1] is not self.trace
        ):
            try:
                self._called = self.call, self.trace, Call.of(self.trace, *self.call)
            except Exception:
                self.values = False
                raise
        shown, call = self._step_values, self._called[2]
        if shown is None or shown.step is not step or shown.call is not call:
            self._step_values = shown = StepValues(step, call)
        self._rows = rows
        rows.beside, self._values = shown.beside, shown.describe()

    def _inspect(self, rows: DiffRows, row: int) -> None:
        if self._step_values:
            self._step_values.choose(rows, row)
            self._values = self._step_values.describe()

    def _redraw(self, row: int) -> None:
        raise NotImplementedError

    def _pick(self, position: int, number: int, is_relative: bool = False) -> None:
        if self._step_values and self._step_values.row is not None:
            self._step_values.pick(position, number, is_relative)
            self._redraw(self._step_values.row)

    def _next_oddity(self, step: int) -> None:
        if (shown := self._step_values) and (owner := shown.next_oddity(step)) is not None:
            shown.choose_odd(self._rows, owner)
            self._redraw(shown.row or 0)

    def _read_map(self, *request: Any) -> dict[str, Any] | None:
        return self._step_values.read_map(*request) if self._step_values else None
