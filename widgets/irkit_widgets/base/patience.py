"""Long requests, of which the newest goes first and overtakes an older one on the same topic."""

from __future__ import annotations

from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from irkit.ir.bulk import building
from irkit.support.errands import Errand, finish
from irkit_widgets.base.ahead import await_work
from irkit_widgets.base.view import Unfinished, View

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.support.errands import Work

T = TypeVar("T")

_MOMENTS_IN_A_TURN = 2
"""With one, the trips to the browser would take as long as the work."""


class _Asked(NamedTuple):
    request: object
    question: object
    errand: Errand[Any]


class Patient(View):
    def __init__(self, **traits: Any) -> None:
        self._request: object = None
        """The id of the one that is being answered."""
        self._unfinished: dict[str, _Asked] = {}
        """By topic, the oldest first."""
        self._dropped: set[object] = set()
        super().__init__(**traits)

    def _answer(self, _: object, message: dict[str, Any], buffers: object) -> None:
        if (request := message.get("id")) in self._dropped:
            self._dropped.remove(request)
            self.send({"id": request, "result": None})
            return
        self._request = request
        try:
            super()._answer(_, message, buffers)
        finally:
            self._request = None

    def _drop(self, *topics: str) -> None:
        for topic in topics:
            if (asked := self._unfinished.pop(topic, None)) and asked.request != self._request:
                self._dropped.add(asked.request)

    def _await(self, topic: str, name: str, question: object, start: Callable[[], Work[T]]) -> T:
        """Call it before changing anything. The work starts again if the `question` changes."""
        if self._request is None:
            with building():
                return finish(start())
        asked = self._unfinished.get(topic)
        if asked is None or (asked.request, asked.question) != (self._request, question):
            self._drop(topic)
            asked = self._unfinished[topic] = _Asked(self._request, question, Errand(start))
        # Taking turns, two would spend them all on moving a trace back to where they were.
        queue = list(self._unfinished.values())[list(self._unfinished).index(topic) :]
        work = chain(*[each.errand.turns() for each in reversed(queue)])
        try:
            for _ in range(_MOMENTS_IN_A_TURN):
                with suppress(Unfinished):
                    await_work(name, work)
        except BaseException:
            self._unfinished.clear()
            raise
        if not asked.errand.is_done:
            raise Unfinished(name)
        return cast("T", self._unfinished.pop(topic).errand.result())
