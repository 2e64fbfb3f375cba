"""Finds what is defined by name, and imports what irkit ships when it is first asked for.

Ops, types and attributes have their tables here. Passes, patterns, directives and semantics have
theirs beside the code that reads them, and all share one `version`.
"""

from __future__ import annotations

import importlib
import os
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from irkit.ir.tables import Table

if TYPE_CHECKING:
    from irkit.ir.interned import Attribute
    from irkit.ir.op import Op

_DIALECTS = os.path.join(os.path.dirname(os.path.dirname(__file__)), "dialects")


def version() -> int:
    """Grows whenever anything is defined or taken back."""
    return Table.version


@cache
def shipped_dialects() -> frozenset[str]:
    return frozenset(name for name in os.listdir(_DIALECTS) if not name.startswith(("_", ".")))


_CLOSED = frozenset(
    "affine arith builtin cf func llvm math memref scf spirv substrait ub vector".split()  # noqa: SIM905
)


def is_open(dialect: str) -> bool:
    """Whether text may hold ops, types and attributes of it that are not declared.

    A dialect that irkit adds is open, so that what loaded without it still loads.
    """
    return dialect not in _CLOSED


def is_shipped(cls: type) -> bool:
    return cls.__module__.startswith("irkit.")


def dialect_of(name: str) -> str:
    return name.lstrip("#!").partition(".")[0]


@lru_cache(maxsize=1)
def _declared_dialects(version: int) -> frozenset[str]:
    return frozenset(map(dialect_of, [*ops, *attributes]))


def load_dialect(dialect: str) -> bool:
    """Import the dialect if irkit ships it. True if it is shipped or a user has defined it."""
    if dialect in shipped_dialects():
        importlib.import_module(f"irkit.dialects.{dialect}")
        return True
    return dialect in _declared_dialects(syntax_version())


@cache
def load_part(dialect: str, part: str) -> None:
    """Import a shipped dialect's `folds`, `simplify`, `semantics` or `arrays`, if it has any."""
    if dialect in shipped_dialects() and _ships(dialect, part):
        importlib.import_module(f"irkit.dialects.{dialect}.{part}")


@cache
def _ships(dialect: str, part: str) -> bool:
    path = os.path.join(_DIALECTS, dialect, part)
    return os.path.exists(path + ".py") or os.path.isdir(path)


def load_part_beside(definition: Any, part: str) -> None:
    """`load_part`, for the shipped dialect that a class or function is defined in, if any."""
    if definition.__module__.startswith("irkit.dialects."):
        load_part(definition.__module__.split(".")[2], part)


def load_all() -> None:
    for dialect in sorted(shipped_dialects()):
        load_dialect(dialect)


def _load_owner(name: str) -> None:
    if dialect_of(name) in shipped_dialects():
        load_dialect(dialect_of(name))


def _retire_op(cls: type[Op]) -> None:
    cls.is_registered = False  # so IR that was built with it holds an unknown op


def semantics_table() -> Table[str, Any]:
    """By the name of an op or type, to be filled by its dialect's `semantics` module."""
    return Table(lambda name: load_part(dialect_of(name), "semantics"))


ops: Table[str, type[Op]] = Table(_load_owner, _retire_op)
attributes: Table[str, type[Attribute]] = Table(_load_owner)
"""Keyed with the sigil: `!llvm.ptr`, `#arith.fastmath`."""
find_op, find_attribute = ops.find, attributes.find


def syntax_version() -> int:
    """The `version` at which a user last changed what a text may mean."""
    return max(ops.edited_at, attributes.edited_at)
