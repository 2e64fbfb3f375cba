"""Grouping."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import attribute, kinds, region
from irkit.dialects.substrait import types
from irkit.dialects.substrait.base import Column, computed_by, yielded
from irkit.dialects.substrait.functions import Call
from irkit.dialects.substrait.relations import FROM_INPUT, Unary
from irkit.dialects.substrait.syntax import RESULT, Encoding, Keyword
from irkit.text.syntax.language import Directive

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.text.read.parser import Parser
    from irkit.text.write.printer import Printer

    Sets = Sequence[Sequence[int]]


def _one_set(groupings: ir.Region) -> Sets:
    return (tuple(range(len(yielded(groupings)))),)


class SubstraitAggregation(Directive):
    """The regions and the grouping sets, in any order. One set of all groupings goes unsaid."""

    @staticmethod
    def parse(parser: Parser) -> tuple[ir.Region, Sets, ir.Region]:
        regions: dict[str, ir.Region] = {}
        sets: Sets | None = None
        while True:
            if sets is None and parser.accept("grouping_sets"):
                sets = parser.bracketed("[", parser.integers, "]")
            elif (word := parser.peek_keyword() or "") in {"groupings", "measures"} - set(regions):
                parser.keyword()
                regions[word] = Aggregate.terminate(parser.region())
            else:
                break
        groupings, measures = (regions.get(w) or ir.Region() for w in ("groupings", "measures"))
        return groupings, _one_set(groupings) if sets is None else sets, measures

    @staticmethod
    def format(printer: Printer, groupings: ir.Region, sets: Sets, measures: ir.Region) -> str:
        text = "" if groupings.is_empty else f"\ngroupings {printer.region(groupings)}"
        if sets != _one_set(groupings):
            text += f"\ngrouping_sets {[list(each) for each in sets]}"
        return text if measures.is_empty else f"{text}\nmeasures {printer.region(measures)}"


class Aggregate(Unary, name="substrait.aggregate"):
    """Gives the groupings, the measures and, if there are several sets, the number of the set.

    %t = substrait.named_table @t as ["a"] : rel<si32>
    %g = substrait.aggregate %t : rel<si32> -> rel<si32>
    groupings {
    ^bb0(%row: !substrait.struct<si32>):
      %a = field_reference %row[0] : !substrait.struct<si32>
      yield %a : si32
    }
    """

    grouping_sets: Sets = attribute(kinds.ArrayOf(kinds.Int64Array, "array of integer arrays"))
    encoding: str | None = attribute(Encoding, default=None)
    set_number: str | None = attribute(Keyword("absent before_measures"), default=None)
    """Where the producer has the number of the set, if not last as in the spec."""
    repeated: Sequence[int] = attribute(kinds.Dense64, default=(), stored=False)
    """The groupings that repeat an earlier one, and to which the producer gives no column."""
    groupings: ir.Region = region("at most one", key="grouping_expressions", default=None)
    measures: ir.Region = region("at most one", default=None)
    syntax = (
        FROM_INPUT
        + RESULT
        + " `` custom<SubstraitAggregation>($groupings, $grouping_sets, $measures)"
    )

    def columns(self) -> list[Column]:
        sets = self.grouping_sets
        number = [Column(types.si32, name="grouping_set")] * (len(sets) > 1)
        repeated, measures = set(self.repeated), computed_by(self.measures)
        in_sets = Counter(i for each in sets for i in set(each))
        groupings = [
            c._replace(type=types.nullable(c.type, in_sets[i] < len(sets)))
            for i, c in enumerate(computed_by(self.groupings))
            if i not in repeated
        ]
        if self.set_number == "before_measures":
            return groupings + number + measures
        return groupings + measures + number * (self.set_number != "absent")

    def check_arguments(self, region: str, wanted: str, found: str) -> None:
        raise ir.Invalid(
            f"has region #{int(region == 'measures')} with invalid argument types "
            f"(expected: {wanted}, got: {found or 'none'})"
        )

    def verify_regions(self) -> None:
        for number, each in enumerate(self.regions):
            if not each.is_empty and not yielded(each):
                message = f"has region #{number} that yields no values (use empty region instead)"
                raise ir.Invalid(message)

    def faults(self) -> Iterator[ir.Invalid]:
        if self.groupings.is_empty and self.measures.is_empty:
            yield ir.Invalid("one of 'groupings' or 'measures' must be specified")
        if self.set_number or self.repeated:
            yield ir.Invalid(
                "this producer lays out the columns of grouping sets unlike the spec: "
                "they are read as the producer meant",
                bare=True,
            )
        yield from self._set_faults()
        for measure in yielded(self.measures):
            if not (isinstance(call := measure.op, Call) and call.is_aggregate):
                yield ir.Invalid(
                    "yields value from 'measures' region that was not produced by an aggregate "
                    f"function: {call.name if call else 'its argument'}"
                )

    def _set_faults(self) -> Iterator[ir.Invalid]:
        count, seen = len(yielded(self.groupings)), dict[int, None]()
        for number, references in enumerate(self.grouping_sets):
            for position, reference in enumerate(references):
                seen[reference] = None
                if not 0 <= reference < count:
                    yield ir.Invalid(
                        f"has invalid grouping set #{number}: column reference {reference} "
                        f"(column #{position}) is out of bounds"
                    )
        # Without a list of groupings in the plan, only the sets can give the columns their order.
        if list(seen) != sorted(seen) and self.encoding in (None, "retired"):
            yield ir.Invalid(
                "has invalid grouping sets: the first occerrences of the column references "
                "must be densely increasing"
            )
        for unused in sorted(set(range(count)).difference(seen)):
            yield ir.Invalid(
                f"has 'groupings' region whose operand #{unused} is not contained in any "
                "'grouping_set'"
            )
