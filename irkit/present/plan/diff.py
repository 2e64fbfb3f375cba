"""Lines up the operators of two plans."""

from __future__ import annotations

from difflib import SequenceMatcher
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from irkit.debug.hunt.compare import Comparison
from irkit.present.plan.text import lines_of, places
from irkit.support.wording import count

if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Iterator, Sequence

    from irkit.debug.hunt.compare import Stage
    from irkit.present.plan.model import Operator, PlanTree
    from irkit.present.plan.phrases import Phrase
    from irkit.present.plan.text import Place

    Key = Callable[[Operator], Hashable]


def _exactly(operator: Operator) -> Hashable:
    clauses = tuple(clause.essence for clause in operator.clauses)
    return operator.name, len(operator.inputs), clauses


def _roughly(operator: Operator) -> Hashable:
    """Producers differ in the case of names."""
    return str(_exactly(operator)).lower()


def _by_kind(operator: Operator) -> Hashable:
    kind = type(operator.op)
    return kind if operator.inputs else (kind, operator.table.lower())


def _landmarks(key: Key) -> Key:
    """Pairs only scans, joins and unions, so that a filter is what moves past them."""
    return lambda operator: object() if len(operator.inputs) == 1 else key(operator)


_KEYS = _landmarks(_roughly), _landmarks(_by_kind), _roughly, _by_kind


class Pair(NamedTuple):
    a: Place | None
    b: Place | None

    @property
    def kind(self) -> str:
        if self.a and self.b:
            return "same" if _exactly(self.a.operator) == _exactly(self.b.operator) else "changed"
        return "removed" if self.a else "added"


def _aligned(a: Sequence[Place], b: Sequence[Place], keys: Sequence[Key]) -> Iterator[Pair]:
    """What one key leaves unpaired is tried with the next."""
    if not (keys and a and b):
        yield from [Pair(place, None) for place in a] + [Pair(None, place) for place in b]
        return
    left, right = ([keys[0](place.operator) for place in side] for side in (a, b))
    for tag, i, j, k, m in SequenceMatcher(None, left, right, autojunk=False).get_opcodes():
        if tag == "equal":
            yield from map(Pair, a[i:j], b[k:m])
        else:
            yield from _aligned(a[i:j], b[k:m], keys[1:])


class PlanComparison(Comparison):
    """`pairs` compares the operators, and `diff` still compares the IR."""

    def __init__(self, stages: list[Stage], a: PlanTree, b: PlanTree) -> None:
        super().__init__(stages)
        self.trees = a, b

    @cached_property
    def pairs(self) -> list[Pair]:
        a, b = map(places, self.trees)
        return list(_aligned(a, b, _KEYS))

    @property
    def operators_differ(self) -> bool:
        return any(pair.kind != "same" for pair in self.pairs)

    @property
    def headline(self) -> str:
        if not self.operators_differ:
            return "The operators are the same, but the IR differs" if self else super().headline
        kinds = [pair.kind for pair in self.pairs]
        (first, number), *rest = [
            (kind, kinds.count(kind)) for kind in ("changed", "removed", "added") if kind in kinds
        ]
        return ", ".join([f"{count(number, 'operator')} {first}", *(f"{n:,} {k}" for k, n in rest)])

    def lines(self) -> Iterator[tuple[str, Phrase]]:
        """The two trees as one, with `-`, `+` or a space for each line."""
        for pair in self.pairs:
            a, b = (lines_of(place) if place else [] for place in pair)
            if pair.kind == "same":
                a = b
            old, new = ([str(line).lstrip("│├└─╌ ") for line in side] for side in (a, b))
            for tag, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
                yield from [("-", line) for line in a[i:j] if tag != "equal"]
                yield from [(" " if tag == "equal" else "+", line) for line in b[k:m]]

    def __repr__(self) -> str:
        if not self.operators_differ:
            return f"{self.headline}\n{self.diff}".rstrip()
        return "\n".join([self.headline, *(f"{m} {line}".rstrip() for m, line in self.lines())])
