"""The syntax and checks that functions, globals and aliases share."""

from __future__ import annotations

from irkit import ir
from irkit.define import (
    Enum,
    IntEnum,
    Invalid,
    IsolatedFromAbove,
    NoRegionArguments,
    NoTerminator,
    Op,
    Symbol,
    SymbolTable,
    attribute,
    kinds,
    region,
)
from irkit.dialects.llvm.attributes import Linkage, UnnamedAddress, Visibility
from irkit.text import Parser


def optional_case(parser: Parser, kind: Enum | IntEnum, default: str) -> ir.Attribute:
    """The case of an enumeration whose keyword comes next, or else the default."""
    is_written = not parser.peek('"') and kind.starts(parser)
    return kind.parse(parser) if is_written else kind.wrap(default)


def parse_linkage(parser: Parser) -> dict[str, ir.Attribute]:
    return {
        "linkage": optional_case(parser, Linkage, "external"),
        "visibility_": optional_case(parser, Visibility, ""),
    }


def parse_comdat(parser: Parser, attributes: dict[str, ir.Attribute]) -> None:
    if parser.accept("comdat"):
        parser.expect("(")
        attributes["comdat"] = kinds.SymbolRef.parse(parser)
        parser.expect(")")


def format_comdat(selector: ir.SymbolRefAttr | None) -> str:
    return "" if selector is None else f" comdat({selector.asm})"


def words(*keywords: str | None) -> str:
    """Those that are not empty, each after a space."""
    return "".join([f" {keyword}" for keyword in keywords if keyword])


def check_at_module_level(op: Op, message: str = "must appear at the module level") -> None:
    parent = op.parent
    if parent is not None and not (parent.is_symbol_table and parent.is_isolated):
        raise Invalid(message)


class GlobalValue(Symbol, IsolatedFromAbove):
    """Something with an address that the linker knows about."""

    sym_name: str = attribute(kinds.SymbolName)
    linkage: str = attribute(Linkage, kw_only=True)
    dso_local: bool = attribute(kinds.Unit, default=False, kw_only=True)
    unnamed_addr: str | None = attribute(UnnamedAddress, default=None, kw_only=True)
    linker_visibility: str = attribute(Visibility, key="visibility_", default="", kw_only=True)


class Comdat(NoTerminator, NoRegionArguments, SymbolTable, Symbol, name="llvm.comdat"):
    """Holds the selectors that tell the linker how to merge sections of the same name.

    llvm.comdat @groups { llvm.comdat_selector @first any }
    """

    sym_name: str = attribute(kinds.SymbolName)
    body: ir.Region = region("one")
    syntax = "$sym_name $body attr-dict"

    def verify_regions(self) -> None:
        for op in self.children():
            if not isinstance(op, ComdatSelector):
                raise Invalid(
                    "only comdat selector symbols can appear in a comdat region", at=op, bare=True
                )


class ComdatSelector(Symbol, name="llvm.comdat_selector"):
    """Says which of several sections of one name the linker keeps.

    llvm.comdat @groups { llvm.comdat_selector @first largest }
    """

    sym_name: str = attribute(kinds.SymbolName)
    comdat: str = attribute(IntEnum("any exactmatch largest nodeduplicate samesize"))
    syntax = "$sym_name $comdat attr-dict"


class InComdat(Op):
    comdat: ir.SymbolRefAttr | None = attribute(kinds.SymbolRef, default=None, kw_only=True)

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        if self.comdat and not isinstance(symbols.lookup(self, self.comdat), ComdatSelector):
            raise Invalid("expected comdat symbol", bare=True)
