"""The class of op classes. One that a user defines again stays the same object.

So IR, patterns and subclasses that were built on it in other cells follow the new definition.
"""

from __future__ import annotations

import warnings
from functools import partial
from types import FunctionType
from typing import Any, NamedTuple, cast

from irkit.ir import registry, tables
from irkit.ir.diagnostics import Error
from irkit.support.cells import Cell


class _Statement(NamedTuple):
    """A `class` statement, as a user wrote it."""

    name: str
    bases: tuple[type, ...]
    body: dict[str, Any]
    keywords: dict[str, Any]
    author: tables.Author


class OpClass(type):
    def __new__(
        cls, class_name: str, bases: tuple[type, ...], body: dict[str, Any], /, **keywords: Any
    ) -> OpClass:
        # No slots and no dictionary, which `__init_subclass__` is too late to see to.
        body = {"__slots__": (), **body}
        if (author := tables.author() if body.get("is_registered", True) else None) is None:
            made: Any = super().__new__(cls, class_name, bases, body, **keywords)
            if vars(made).get("name") and made.is_registered:
                registry.ops[made.name] = made
            return cast("OpClass", made)
        made = super().__new__(_UsersClass, class_name, bases, body, **keywords)
        body = {"__module__": made.__module__, "__qualname__": made.__qualname__, **body}
        made._statement = statement = _Statement(class_name, bases, body, keywords, author)
        return (
            _adopt_op(made, statement) if "name" in vars(made) else _adopt_family(made, statement)
        )


class _UsersClass(OpClass):
    _statement: _Statement

    def __instancecheck__(cls, instance: object) -> bool:
        return identity(cls) in map(identity, type(instance).__mro__)


def identity(cls: type) -> object:
    """What stays the same when a class is defined again.

    Where cells have no names, nothing tells a family's new definition from another of its name.
    """
    if name := vars(cls).get("name"):
        return name if isinstance(cls, _UsersClass) or vars(cls).get("is_registered", True) else cls
    if isinstance(cls, _UsersClass) and not tables.is_named(cls._statement.author):
        return cls.__module__, cls.__qualname__
    return cls


_declared: dict[str, _UsersClass] = {}
"""Each op that a user has ever declared."""


def _become(cls: Any, statement: _Statement) -> None:
    body = dict(statement.body)
    for key in vars(cls).keys() - {"__slots__", "__module__", "__doc__"}:
        delattr(cls, key)
    if cell := body.pop("__classcell__", None):
        cell.cell_contents = cls
    if isinstance(hook := body.get("__init_subclass__"), FunctionType):
        body["__init_subclass__"] = classmethod(hook)
    cls.__name__, cls.__bases__, cls._statement = statement.name, statement.bases, statement
    for key, value in {"__doc__": None, **body}.items():
        setattr(cls, key, value)
    super(cls, cls).__init_subclass__(**statement.keywords)
    if "name" in vars(cls):
        cls.is_registered = True
    for subclass in cls.__subclasses__():
        refresh(subclass)


def refresh(cls: Any) -> None:
    """Declare a user's class again, since something that it builds on has changed."""
    name = vars(cls).get("name")
    if isinstance(cls, _UsersClass) and (name is None or registry.ops.get(name) is cls):
        try:
            _become(cls, cls._statement)
        except Error as error:
            warnings.warn(f"{error.diagnostics[0].message}: run its cell again", stacklevel=2)
            if name is not None:
                setattr(cls, "name", name)  # noqa: B010 - the metaclass does not declare it
                del registry.ops[name]


def _replace_unnamed_run(name: str, statement: _Statement) -> None:
    """A cell with no name is known by what it declares again: an op, or its class's name."""
    for old_name, old in list(_declared.items()):
        earlier = old._statement
        if earlier.author is not statement.author and not tables.is_named(earlier.author):
            is_renamed = (
                _python_name(earlier) == _python_name(statement)
                and "<locals>" not in old.__qualname__
                and registry.dialect_of(old_name) == registry.dialect_of(name)
            )
            if old_name == name or is_renamed:
                tables.retract(earlier.author, about=old_name)


def _python_name(statement: _Statement) -> tuple[str, str]:
    return statement.body["__module__"], statement.body["__qualname__"]


def _adopt_op(made: Any, statement: _Statement) -> OpClass:
    _replace_unnamed_run(made.name, statement)
    cls: Any = _declared.setdefault(made.name, made)
    if cls is not made:
        _become(cls, statement)
    cls.is_registered = True
    registry.ops.define(cls.name, cls, [cls.name], partial(_become, cls, statement))
    return cast("OpClass", cls)


def _adopt_family(made: Any, statement: _Statement) -> OpClass:
    cell = statement.author
    if not isinstance(cell, Cell) or "<locals>" in made.__qualname__:
        return cast("OpClass", made)
    cls = cell.earlier_classes.pop(made.__qualname__, made)
    cell.classes.setdefault(made.__qualname__, cls)
    if cls is not made:
        _become(cls, statement)
        tables.Table.version += 1
    return cast("OpClass", cls)
