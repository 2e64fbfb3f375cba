"""How a semantic function wants its operands, and gives its results, by its annotations."""

from __future__ import annotations

import enum
from collections import ChainMap
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, get_args, get_origin
from weakref import WeakKeyDictionary

from irkit.support.hints import Unbound, alternatives

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping


class Reading(enum.Enum):
    NUMBER = enum.auto()
    UNSIGNED = enum.auto()
    BITS = enum.auto()
    UNTOUCHED = enum.auto()


Unsigned = Annotated[int, Reading.UNSIGNED]
Bits = Annotated[int, Reading.BITS]


class View(NamedTuple):
    reading: Reading = Reading.NUMBER
    takes_poison: bool = False
    unbound: str = ""
    """A part of the annotation that could not be evaluated."""


def _view(annotation: object, scope: Mapping[str, Any]) -> View:
    view = View()
    for member in alternatives(annotation, scope):
        if member is None:
            view = view._replace(takes_poison=True)
        elif isinstance(member, Unbound):
            view = view._replace(unbound=member.text)
        elif member is Any:
            view = view._replace(reading=Reading.UNTOUCHED)
        elif get_origin(member) is tuple:  # several results, which are all of a kind
            view = view._replace(reading=_view(get_args(member)[0], scope).reading)
        elif get_origin(member) is Annotated:
            inner, *marks = get_args(member)
            inside = _view(inner, scope)
            reading = next((x for x in marks if isinstance(x, Reading)), inside.reading)
            view = View(reading, view.takes_poison or inside.takes_poison, view.unbound)
    return view


_views: WeakKeyDictionary[object, dict[str, View]] = WeakKeyDictionary()


def views_of(function: Callable[..., Any], local: Mapping[str, Any] = {}) -> dict[str, View]:
    """By parameter, and for "return". `local` has the names around a nested function."""
    if function not in _views:
        scope = ChainMap(dict(local), function.__globals__, {"Unsigned": Unsigned, "Bits": Bits})
        code, notes = function.__code__, function.__annotations__
        _views[function] = {
            name: _view(notes[name], scope) if name in notes else View()
            for name in (*code.co_varnames[: code.co_argcount], "return")
        }
    return _views[function]


def operand_views(function: Callable[..., Any], count: int) -> list[View]:
    *named, _ = views_of(function).values()
    return (named + [View()] * count)[:count]
