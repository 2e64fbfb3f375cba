"""Ops that run at most one of their regions, once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    I1,
    Edge,
    ImplicitTerminator,
    Index,
    Invalid,
    NoRegionArguments,
    RecursiveEffects,
    RegionBranch,
    Value,
    attribute,
    kinds,
    operand,
    region,
    variadic_regions,
    variadic_returns,
)
from irkit.define.effects import contents_are_speculatable
from irkit.dialects.scf.terminators import Yield
from irkit.text import Directive, Parser, Printer


class RunsOnce(RegionBranch, RecursiveEffects):
    """Its results are what the region that ran yields."""

    outputs: Sequence[Value] = variadic_returns(key="results")

    def edges(self) -> Iterator[Edge]:
        for body in self._regions:
            if arguments := body.arguments:
                yield Edge(None, (), body, arguments)
            for block in body.blocks:
                if isinstance(end := block.last, Yield):
                    yield Edge(end, end.operands, None, self._results)


class If(RunsOnce, ImplicitTerminator, NoRegionArguments, name="scf.if"):
    """Runs one of two regions. The second may be left out if there are no results.

    %r = scf.if %c -> (i32) { scf.yield %a : i32 } else { scf.yield %b : i32 }
    """

    condition: Value = operand(I1)
    then: ir.Region = region("one", key="thenRegion")
    otherwise: ir.Region = region("at most one", key="elseRegion", default=None)
    terminator = "scf.yield"

    def is_speculatable(self) -> bool:
        return contents_are_speculatable(self)

    def verify(self) -> None:
        if self._results and self.otherwise.is_empty:
            raise Invalid("must have an else block if defining values")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        condition = parser.resolve(parser.operand(), ir.i1)
        types = parser.optional_arrow_types()
        then = cls.terminate(parser.region())
        otherwise = cls.terminate(parser.region()) if parser.accept("else") else ir.Region()
        return cls.create([condition], types, parser.attr_dict(), [then, otherwise])

    def format(self, printer: Printer) -> str:
        (then, otherwise), results = self._regions, self._results
        types = f" -> ({printer.types(results)})" if results else ""
        bodies = printer.region(then, implicit_terminator=True)
        if not otherwise.is_empty:
            bodies += f" else {printer.region(otherwise, implicit_terminator=True)}"
        return f" {printer.names[self.condition]}{types} {bodies}{printer.attr_dict(self)}"


class IndexCases(Directive):
    @staticmethod
    def parse(parser: Parser) -> tuple[list[int], list[ir.Region]]:
        numbers, regions = [], []
        while parser.accept("case"):
            numbers.append(parser.integer())
            regions.append(parser.region())
        return numbers, regions

    @staticmethod
    def format(printer: Printer, numbers: Sequence[int], regions: Sequence[ir.Region]) -> str:
        cases = zip(numbers, regions, strict=True)
        return "".join([f"\ncase {number} {printer.region(body)}" for number, body in cases])


class IndexSwitch(RunsOnce, ImplicitTerminator, name="scf.index_switch"):
    """Runs the region whose case equals the index, or the default.

    %r = scf.index_switch %i -> i32
    case 2 { scf.yield %a : i32 }
    default { scf.yield %b : i32 }
    """

    selector: Value = operand(Index, key="arg")
    cases: Sequence[int] = attribute(kinds.Dense64)
    default: ir.Region = region("one", key="defaultRegion")
    case_regions: Sequence[ir.Region] = variadic_regions("one", key="caseRegions")
    syntax = r"""$selector attr-dict (`->` type($outputs)^)?
        custom<IndexCases>($cases, $case_regions) `\n` `` `default` $default"""
    terminator = "scf.yield"

    def region_title(self, position: int) -> str | None:
        return f"case {self.cases[position - 1]}" if 0 < position <= len(self.cases) else "default"

    def verify(self) -> None:
        if len(self.cases) != len(self.case_regions):
            raise Invalid(
                f"has {len(self.case_regions)} case regions but {len(self.cases)} case values"
            )
        for number, count in Counter(self.cases).items():
            if count > 1:
                raise Invalid(f"has duplicate case value: {number}")
        self._verify_yield(self.default, "default region")
        for position, body in enumerate(self.case_regions):
            self._verify_yield(body, f"case region #{position}")

    def _verify_yield(self, body: ir.Region, what: str) -> None:
        end = body.entry.terminator
        if not isinstance(end, Yield):
            raise Invalid(f"expected region to end with scf.yield, but got {end.name}")
        if len(end.values) != len(self.outputs):
            raise Invalid(
                f"expected each region to return {len(self.outputs)} values, "
                f"but {what} returns {len(end.values)}",
                notes=[("see yield operation here", end)],
            )
        for i, (result, value) in enumerate(zip(self.outputs, end.values, strict=True)):
            if result.type is not value.type:
                raise Invalid(
                    f"expected result #{i} of each region to be '{result.type}'",
                    notes=[(f"{what} returns '{value.type}' here", end)],
                )


class ExecuteRegion(RunsOnce, name="scf.execute_region"):
    """Runs its region, which may have several blocks, where only one op can stand.

    %r = scf.execute_region -> i32 { scf.yield %a : i32 }
    """

    body: ir.Region = region(key="region")
    no_inline: bool = attribute(kinds.Unit, default=False)

    def verify(self) -> None:
        if self.body.is_empty:
            raise Invalid("region needs to have at least one block")
        if self.body.arguments:
            raise Invalid("region cannot have any arguments")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        types = parser.optional_arrow_types()
        attributes: dict[str, ir.Attribute] = (
            {"no_inline": ir.unit} if parser.accept("no_inline") else {}
        )
        body = parser.region()
        return cls.create((), types, parser.attr_dict(attributes), [body])

    def format(self, printer: Printer) -> str:
        return (
            f"{printer.optional_arrow_types(self.outputs)}{' no_inline' * self.no_inline} "
            f"{printer.region(self.body)}{printer.attr_dict(self, ['no_inline'])}"
        )
