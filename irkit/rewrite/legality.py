"""What a conversion aims at: which ops may stay, and what each type becomes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable

from irkit import ir
from irkit.ir.op_class import identity

Selector = str | type[ir.Op]
"""A dialect's name, an op's name, or an op class, which may be a family."""


class Target:
    """An op that is `optional`, neither legal nor illegal, is converted only if it can be."""

    def __init__(
        self,
        legal: Selector | Iterable[Selector] = (),
        illegal: Selector | Iterable[Selector] = (),
        others: bool | None = None,
        optional: Selector | Iterable[Selector] = (),
    ) -> None:
        self._verdicts: dict[Selector, bool | Callable[..., bool] | None] = {
            selector: verdict
            for selectors, verdict in ((optional, None), (legal, True), (illegal, False))
            for selector in ([selectors] if isinstance(selectors, str | type) else selectors)
        }
        self._others = others
        self._by_class: dict[type[ir.Op], bool | Callable[..., bool] | None] = {}

    def legal_if(self, selector: Selector, test: Callable[..., bool]) -> Target:
        self._verdicts[selector] = test
        self._by_class.clear()
        return self

    def verdict_on_class(self, cls: type[ir.Op]) -> bool | Callable[..., bool] | None:
        if cls not in self._by_class:
            known = {k if isinstance(k, str) else identity(k): v for k, v in self._verdicts.items()}
            selectors = (cls.name, *map(identity, cls.__mro__), cls.name.partition(".")[0])
            self._by_class[cls] = next((known[s] for s in selectors if s in known), self._others)
        return self._by_class[cls]

    def not_legal(self, ops: Collection[ir.Op]) -> list[ir.Op]:
        """Those that `is_legal` does not say are, without a call for each."""
        verdicts = {cls: self.verdict_on_class(cls) for cls in set(map(type, ops))}
        return [
            op
            for op in ops
            if (verdict := verdicts[type(op)]) is not True and not (verdict and verdict(op))
        ]

    def is_legal(self, op: ir.Op) -> bool | None:
        """The most specific verdict: on the op, then on its families, then on its dialect."""
        try:
            verdict = self._by_class[type(op)]
        except KeyError:
            verdict = self.verdict_on_class(type(op))
        return verdict(op) if callable(verdict) else verdict


class TypeConverter:
    """Wraps a function that gives a type's counterpart, or None if it has none."""

    def __init__(self, function: Callable[[ir.Type], ir.Type | None]) -> None:
        self._function = function
        self._known: dict[ir.Type, ir.Type | None] = {}

    def convert(self, type: ir.Type) -> ir.Type | None:
        if type not in self._known:
            self._known[type] = self._function(type)
        return self._known[type]

    def is_legal(self, type: ir.Type) -> bool:
        return self.convert(type) is type
