"""Python expressions that are built by computing with them, and know what range they lie in."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

Bounds = tuple[int, int]
"""The least and the greatest value of an integer."""

AFFINE_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "*": operator.mul,
    "mod": operator.mod,
    "floordiv": operator.floordiv,
    "ceildiv": lambda a, b: -(-a // b),
}
"""On numbers, arrays and terms alike."""

_MOST_WAYS = 8
_LONGEST_SHIFT = 128
_MONOTONE: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "<<": operator.lshift,
    ">>": operator.rshift,
}
"""These have their extremes where their operands do."""
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def _bounds(symbol: str, a: Bounds, b: Bounds) -> Bounds | None:
    if symbol in ("//", "%") and b[0] <= 0:
        return None
    if symbol in ("<<", ">>") and not 0 <= b[0] <= b[1] <= _LONGEST_SHIFT:
        return None
    if symbol in _MONOTONE:
        corners = [_MONOTONE[symbol](x, y) for x in a for y in b]
        return min(corners), max(corners)
    if symbol == "%":
        return 0, b[1] - 1
    if symbol == "&" and max(a[0], b[0]) >= 0:
        return 0, min([high for low, high in (a, b) if low >= 0])
    if symbol in ("&", "|", "^"):
        power = 1 << max([max(x, ~x).bit_length() for x in (*a, *b)])
        return -power if min(a[0], b[0]) < 0 else 0, power - 1
    return None


def bounds_of(x: Term | float) -> Bounds | None:
    return x.bounds if isinstance(x, Term) else (x, x) if isinstance(x, int) else None


def lies_in(x: Term | float, low: int, high: int) -> bool:
    return (bounds := bounds_of(x)) is not None and low <= bounds[0] and bounds[1] <= high


def spelled(x: Term | float) -> str:
    return x.text if isinstance(x, Term) else f"({+x})"


def _combine(symbol: str, x: Any, y: Any) -> Any:
    if not all(isinstance(each, Term | int) for each in (x, y)):
        return NotImplemented
    a, b = bounds_of(x), bounds_of(y)
    if symbol in _ORDERS and a and b:
        if len(answers := {_ORDERS[symbol](p, q) for p in a for q in b}) == 1:
            return answers.pop()
    bounds = (0, 1) if symbol in (*_ORDERS, "==", "!=") else a and b and _bounds(symbol, a, b)
    asks = (x if isinstance(x, Term) else y).asks
    return Term(f"({spelled(x)} {symbol} {spelled(y)})", bounds, asks)


def _operator(symbol: str) -> tuple[Any, Any]:
    return (lambda x, y: _combine(symbol, x, y)), (lambda y, x: _combine(symbol, x, y))


class Term:
    def __init__(
        self, text: str, bounds: Bounds | None, asks: Callable[[str], bool] | None = None
    ) -> None:
        self.text, self.bounds = text, bounds
        self.asks = asks
        """Decides a condition, for `ways_through`."""

    __add__, __radd__ = _operator("+")
    __sub__, __rsub__ = _operator("-")
    __mul__, __rmul__ = _operator("*")
    __truediv__, __rtruediv__ = _operator("/")
    __floordiv__, __rfloordiv__ = _operator("//")
    __mod__, __rmod__ = _operator("%")
    __and__, __rand__ = _operator("&")
    __or__, __ror__ = _operator("|")
    __xor__, __rxor__ = _operator("^")
    __lshift__, __rlshift__ = _operator("<<")
    __rshift__, __rrshift__ = _operator(">>")
    __lt__, __gt__ = _operator("<")
    __le__, __ge__ = _operator("<=")
    __eq__, __ne__ = _operator("==")[0], _operator("!=")[0]

    def __neg__(self) -> Term:
        bounds = self.bounds and (-self.bounds[1], -self.bounds[0])
        return Term(f"(-{self.text})", bounds, self.asks)

    def __abs__(self) -> Term:
        if self.bounds and self.bounds[0] >= 0:
            return self
        return Term(f"abs({self.text})", self.bounds and (0, max(map(abs, self.bounds))), self.asks)

    def __divmod__(self, other: Term | int) -> tuple[Term, Term]:
        return self // other, self % other

    def __bool__(self) -> bool:
        if self.bounds and not self.bounds[0] <= 0 <= self.bounds[1]:
            return True
        if self.asks is None:
            raise TypeError(f"{self.text} has no truth value yet")
        return self.asks(self.text)


class Way(NamedTuple):
    conditions: Sequence[str]
    result: Term | int | None
    """None if it gives poison, raises, or needs the numbers themselves."""


def ways_through(function: Callable[..., Any], operands: Sequence[Term | int]) -> list[Way] | None:
    """Call a function on terms, once for each way that its branches can go. None if too many."""
    ways: list[Way] = []
    pending: list[dict[str, bool]] = [{}]

    def ask(condition: str) -> bool:
        if condition not in answers:
            pending.append({**answers, condition: False})
        return answers.setdefault(condition, True)

    terms = [Term(x.text, x.bounds, ask) if isinstance(x, Term) else x for x in operands]
    while pending:
        if len(ways) + len(pending) > _MOST_WAYS:
            return None
        answers = pending.pop()
        try:
            result = function(*terms)
        except Exception:  # the function raises it again, if a run goes this way
            result = None
        conditions = [text if holds else f"not {text}" for text, holds in answers.items()]
        ways.append(Way(conditions, result if isinstance(result, Term | int) else None))
    return ways
