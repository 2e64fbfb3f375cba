"""Patterns and folds: functions whose first parameter's annotation says which ops they match."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar, overload

from irkit import ir
from irkit.ir import registry
from irkit.ir.op_class import OpClass, identity
from irkit.ir.tables import Table
from irkit.rewrite.steps import Label
from irkit.support.hints import alternatives

Function = TypeVar("Function", bound=Callable[..., Any])


class Declined(NamedTuple):
    """What a pattern returns to say why it does not apply."""

    reason: str


class Decline(Exception):
    """Raised with a reason, by a function that a pattern calls, to decline on its behalf."""


Rewrite = ir.Value | Sequence[ir.Value] | ir.Op | Declined | None
"""What a pattern returns: the values or the op that replace its root. After None, the pattern
counts as applied if it changed anything."""

Folded = ir.Value | ir.Attribute | Sequence[ir.Value | ir.Attribute] | None
"""What a fold returns: for each result, an existing value or a constant. A fold makes no ops,
but may change its own in place and return None."""


def _annotated_roots(function: Callable[..., Any]) -> tuple[type[ir.Op], ...]:
    code = function.__code__
    annotation = function.__annotations__.get(code.co_varnames[0] if code.co_argcount else "")
    roots = tuple(alternatives(annotation, function.__globals__))
    if not all(isinstance(root, type) and issubclass(root, ir.Op) for root in roots):
        raise ir.Error(
            f"cannot tell which ops `{function.__name__}` matches: annotate its first parameter "
            "with an op class, or pass root="
        )
    return roots


class Pattern(Label):
    def __init__(
        self,
        function: Callable[..., Any],
        roots: Sequence[type[ir.Op]],
        benefit: int,
        name: str | None,
    ) -> None:
        super().__init__(function, name)
        self.roots = tuple(roots)
        is_settled = all(type(root) is OpClass for root in roots)
        self._identities = tuple(map(identity, roots)) if is_settled else None
        self.benefit = benefit

    @property
    def root_identities(self) -> Iterable[object]:
        """Those of a user's classes are not kept, since a cell gets its name after it has run."""
        return self._identities or map(identity, self.roots)


class PatternSet:
    """Patterns, indexed by root. They are tried by falling `benefit`, then in the order added."""

    def __init__(self, *included: PatternSet, part: str | None = None) -> None:
        """`part` names the module of each dialect that adds to this set when first needed."""
        self._own: Table[tuple[str, str, object], Pattern] = Table()
        self._included = included
        self._part = part
        self._index: dict[type[ir.Op], tuple[Pattern, ...]] = {}
        self._indexed_at = 0

    @overload
    def add(self, function: Function, /) -> Function: ...

    @overload
    def add(
        self,
        /,
        *,
        root: type[ir.Op] | Sequence[type[ir.Op]] | None = None,
        benefit: int = 1,
        name: str | None = None,
    ) -> Callable[[Function], Function]: ...

    def add(
        self,
        function: Any = None,
        /,
        *,
        root: Any = None,
        benefit: int = 1,
        name: str | None = None,
    ) -> Any:
        """A decorator. Adding a function of the same module, name and `root` replaces it."""
        if function is None:
            return lambda decorated: self.add(decorated, root=root, benefit=benefit, name=name)  # type: ignore[call-overload]
        roots: Any = (root,) if isinstance(root, type) else root or _annotated_roots(function)
        pattern = Pattern(function, roots, benefit, name)
        key = function.__module__, pattern.name, root and frozenset(map(identity, roots))
        self._own.define(key, pattern, about=[cls.name for cls in roots])
        return function

    def remove(self, name: str) -> None:
        """Take out a pattern that was added to this set."""
        keys = [key for key in self._own if key[1] == name]
        if not keys:
            raise ir.Error(f"no pattern is called '{name}'")
        for key in keys:
            del self._own[key]

    def only(self, keep: Callable[[str, str], bool]) -> PatternSet:
        """A view of the patterns that `keep` accepts, given the op's name and the pattern's."""
        return _Selection(self, keep)

    def matching(self, cls: type[ir.Op]) -> tuple[Pattern, ...]:
        if self._indexed_at == Table.version and cls in self._index:
            return self._index[cls]
        if self._part:
            registry.load_part(registry.dialect_of(cls.name), self._part)
        identities = set(map(identity, cls.__mro__ if cls.is_registered else [ir.Op]))
        found = [pattern for included in self._included for pattern in included.matching(cls)]
        found += [p for p in self._own.values() if not identities.isdisjoint(p.root_identities)]
        if self._indexed_at != Table.version:
            self._index, self._indexed_at = {}, Table.version
        self._index[cls] = tuple(sorted(dict.fromkeys(found), key=lambda p: -p.benefit))
        return self._index[cls]


class _Selection(PatternSet):
    def __init__(self, whole: PatternSet, keep: Callable[[str, str], bool]) -> None:
        super().__init__(whole)
        self._keep = keep

    def matching(self, cls: type[ir.Op]) -> tuple[Pattern, ...]:
        return tuple([p for p in super().matching(cls) if self._keep(cls.name, p.name)])


folds = PatternSet(part="folds")
"""Every driver tries these. A fold takes only the op."""

simplify = PatternSet(part="simplify")
"""The patterns of `canonicalize`."""
