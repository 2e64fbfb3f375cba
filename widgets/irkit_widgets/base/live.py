"""A view that reads the user's own op, which may be edited while it is on show."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import traitlets

from irkit.ir.seals import Seal
from irkit_widgets.base.ahead import WorkingAhead

if TYPE_CHECKING:
    from irkit import ir


class LiveView(WorkingAhead):
    """What is on show never meets an edited op. Whatever would read the op either does without it
    while `_is_outdated`, or calls `_catch_up` first."""

    requests = (*WorkingAhead.requests, "_catch_up")

    _freshness = traitlets.Enum(["unedited", "outdated", "renewed"], "unedited").tag(sync=True)

    def __init__(self, root: ir.Op | None, **traits: Any) -> None:
        self._root, self._seal = root, None if root is None else Seal(root)
        super().__init__(**traits)

    @property
    def _is_outdated(self) -> bool:
        return self._seal is not None and self._seal.is_broken

    def _start_over(self) -> None:
        """Forget all that was read from the op, and show it as the traits ask."""
        raise NotImplementedError

    def _catch_up(self) -> bool:
        """Show the op as it now is, if it was edited. Whether it was."""
        if self._root is None or not self._is_outdated:
            return False
        with self.hold_sync():
            self._freshness = "outdated"
            broken, self._seal = self._seal, Seal(self._root)
            try:
                self._start_over()
            except BaseException:
                self._seal = broken
                raise
            self._freshness = "renewed"
        return True

    def _serve(self, method: str, arguments: list[Any]) -> Any:
        try:
            return super()._serve(method, arguments)
        finally:
            if self._is_outdated:
                self._freshness = "outdated"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        self._catch_up()
        return super()._repr_mimebundle_(**options)
