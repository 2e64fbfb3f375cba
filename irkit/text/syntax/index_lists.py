"""Lists that mix constants and values, such as the offsets `[0, %i]` of a subview."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from irkit import ir
from irkit.text.syntax.language import Directive

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from irkit.text.read.parser import Parser, Use
    from irkit.text.write.printer import Printer

Dynamic = TypeVar("Dynamic")


def merge_indices(dynamic: Iterable[Dynamic], static: Iterable[int]) -> list[Dynamic | int]:
    """One list, with a value wherever `static` has `DYNAMIC`."""
    remaining = iter(dynamic)
    return [next(remaining) if size == ir.DYNAMIC else size for size in static]


def split_indices(mixed: Sequence[Dynamic | int]) -> tuple[list[Dynamic], tuple[int, ...]]:
    """The inverse of `merge_indices`."""
    dynamic = [item for item in mixed if not isinstance(item, int)]
    return dynamic, tuple([item if isinstance(item, int) else ir.DYNAMIC for item in mixed])


class DynamicIndexList(Directive):
    """`custom<DynamicIndexList>($values, $constants)`; a third argument such as "()" changes
    the brackets."""

    @staticmethod
    def parse(parser: Parser, brackets: str = "[]") -> tuple[list[Use], tuple[int, ...]]:
        def item() -> Use | int:
            return parser.operand() if parser.peek("%") else parser.integer()

        return split_indices(
            parser.bracketed(brackets[0], item, brackets[1], "in dynamic index list")
        )

    @staticmethod
    def format(
        printer: Printer, dynamic: Sequence[ir.Value], static: Sequence[int], brackets: str = "[]"
    ) -> str:
        if len(dynamic) != static.count(ir.DYNAMIC):
            raise ir.Invalid("has the wrong number of dynamic indices")
        items = merge_indices(map(printer.value, dynamic), static)
        return brackets[0] + ", ".join(map(str, items)) + brackets[1]


def verify_index_list(
    what: str, count: int, dynamic: Sequence[ir.Value], static: Sequence[int]
) -> None:
    if len(static) != count:
        raise ir.Invalid(f"expected {count} {what} values, got {len(static)}", bare=True)
    if len(dynamic) != static.count(ir.DYNAMIC):
        raise ir.Invalid(f"expected {static.count(ir.DYNAMIC)} dynamic {what} values", bare=True)
