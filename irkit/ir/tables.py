"""The kind of table that the registry is made of: it knows who defined each of its entries."""

from __future__ import annotations

import sys
from types import CodeType
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from irkit.support.cells import Cell, cell_of

if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from types import FrameType

Key = TypeVar("Key")
Value = TypeVar("Value")

Author = Cell | CodeType
"""A user's cell, or else the code of their script or module."""

_MACHINERY = ("support", "ir", "define", "text", "rewrite", "interpret")
"""The packages whose functions define things on behalf of their callers."""


def _users_frame(frame: FrameType) -> FrameType | None:
    """The code that the machinery in a frame works for; None if it is irkit's."""
    while (module := frame.f_globals.get("__name__", "")).startswith("irkit."):
        is_direct = frame.f_code.co_name == "<module>" or module.split(".")[1] not in _MACHINERY
        if is_direct or frame.f_back is None:
            return None
        frame = frame.f_back
        if frame.f_globals.get("__name__") == "types" and frame.f_back:  # `types.new_class`
            frame = frame.f_back
    return frame


def author() -> Author | None:
    """Who is defining something now; None if it is irkit itself."""
    if (frame := _users_frame(sys._getframe(1))) is None:
        return None
    if cell := cell_of(frame, retract):
        return cell
    while frame.f_code.co_name != "<module>" and frame.f_back:
        frame = frame.f_back
    return frame.f_code


def is_named(author: Author | None) -> bool:
    """Whether it will be recognised when it runs again."""
    return isinstance(author, Cell) and author.id is not None


class Entry(NamedTuple):
    author: Author | None
    value: Any
    about: Collection[str] = ()
    """The ops that it is meant for."""
    revive: Callable[[], object] | None = None


class Table(dict[Key, Value], Generic[Key, Value]):
    """Users' entries lie over irkit's own, and over those of other cells, until taken back."""

    version = 0
    """Grows with each change to any table, so a cache can key on it."""

    def __init__(
        self,
        load: Callable[[Key], object] = lambda key: None,
        retire: Callable[[Value], object] = lambda value: None,
    ) -> None:
        """`load` imports what irkit ships for a key. `retire` hears of a value that is gone."""
        self._load, self._retire = load, retire
        self._layers: dict[Key, list[Entry]] = {}
        self.edited_at = 0
        """The `version` at which a user last changed this table."""
        self.is_irkits = _users_frame(sys._getframe()) is None

    def by_users(self) -> list[Key]:
        return list(self._layers)

    def find(self, key: Key) -> Value | None:
        if key not in self:
            self._load(key)
        return self.get(key)

    def __setitem__(self, key: Key, value: Value) -> None:
        self.define(key, value, [key] if isinstance(key, str) else ())

    def define(
        self,
        key: Key,
        value: Value,
        about: Collection[str] = (),
        revive: Callable[[], object] | None = None,
    ) -> None:
        """`revive` is called when an entry that hid this one is taken back."""
        Table.version += 1
        if (by := author()) is not None:
            self._load(key)  # now, or a later import would replace the user's entry
            layers = self._layers.get(key) or ([Entry(None, self[key])] if key in self else [])
            kept = [
                x for x in layers if x.author is None or (x.author is not by and is_named(x.author))
            ]
            self._layers[key] = [*kept, Entry(by, value, about, revive)]
            self.edited_at, _edited[id(self)] = Table.version, self
        super().__setitem__(key, value)

    def __delitem__(self, key: Key) -> None:
        self._layers.pop(key, None)
        self.edited_at = Table.version = Table.version + 1
        _edited[id(self)] = self
        self._retire(self.pop(key))

    def retract(self, is_stale: Callable[[Entry], bool]) -> None:
        """Take back some of the users' entries."""
        for key, layers in list(self._layers.items()):
            kept = [entry for entry in layers if entry.author is None or not is_stale(entry)]
            if kept and kept[-1] is layers[-1]:
                self._layers[key] = kept
                continue
            del self[key]
            if kept:
                super().__setitem__(key, kept[-1].value)
                if kept[-1].author is not None:
                    self._layers[key] = kept
                if kept[-1].revive is not None:
                    kept[-1].revive()


_edited: WeakValueDictionary[int, Table[Any, Any]] = WeakValueDictionary()


def has_user_entries() -> bool:
    return any(table._layers for table in _edited.values())


def edited_tables() -> list[Table[Any, Any]]:
    """Those of irkit's own that a user has changed."""
    return [table for table in list(_edited.values()) if table.is_irkits]


def retract(by: Author, about: str | None = None) -> None:
    """Take back all that an author defined, or only what it defined for one op."""
    for table in list(_edited.values()):
        table.retract(lambda entry: entry.author is by and (about is None or about in entry.about))
