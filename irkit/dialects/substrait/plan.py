"""A plan, its declarations of extensions, and its trees of relations."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, TypeVar

from irkit import ir
from irkit.define import (
    HasParent,
    IsolatedFromAbove,
    NoRegionArguments,
    NoTerminator,
    SingleBlock,
    Symbol,
    SymbolTable,
    attribute,
    kinds,
    region,
)
from irkit.define.stages import run_memo
from irkit.dialects.substrait import types
from irkit.dialects.substrait.attributes import AdvancedExtension
from irkit.dialects.substrait.base import (
    Column,
    Relation,
    RelationValue,
    SubstraitOp,
    SymbolUser,
    Yielding,
    check_yields_relation,
    columns_of,
    yielded,
)
from irkit.dialects.substrait.extensions import library
from irkit.dialects.substrait.names import naming_faults
from irkit.dialects.substrait.syntax import Extension, Names, typed
from irkit.ir.symbols import symbol_name
from irkit.text.syntax.language import Directive

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.dialects.substrait.extensions.model import Overload
    from irkit.text.read.parser import Parser
    from irkit.text.write.printer import Printer

AnchoredT = TypeVar("AnchoredT", bound="Anchored")


class SubstraitVersion(Directive):
    @staticmethod
    def parse(parser: Parser, separator: str) -> list[int]:
        numbers = [parser.integer()]
        for _ in "minor", "patch":
            parser.expect(":")
            numbers.append(parser.integer())
        return numbers

    @staticmethod
    def format(printer: Printer, version: Sequence[int], separator: str) -> str:
        return separator.join(map(str, version))


_NUMBERED = re.compile(r"(\w+)\.([0-9]{1,10})(\.[0-9]+)?")
_PRODUCER = " (`git_hash` $git_hash^)? (`producer` $producer^)? "


class Versioned(SubstraitOp):
    version: Sequence[int] | None = attribute(
        kinds.Dense64.where("of three numbers", lambda numbers: len(numbers) == 3), default=None
    )
    git_hash: str = attribute(kinds.String, default="", stored=False)
    producer: str = attribute(kinds.String, default="", stored=False)


class PlanVersion(Versioned, name="substrait.plan_version"):
    """The version of a plan, without the plan.

    substrait.plan_version 0:42:1 producer "by hand"
    """

    version: Sequence[int] | None = attribute(Versioned.declaration.fields["version"].kind)
    syntax = 'custom<SubstraitVersion>($version, ":")' + _PRODUCER + "attr-dict"


class Plan(
    Versioned,
    SymbolTable,
    IsolatedFromAbove,
    SingleBlock,
    NoTerminator,
    NoRegionArguments,
    name="substrait.plan",
):
    """Declarations of extensions, and the relations that use them.

    substrait.plan version 0 : 42 : 1 {}
    """

    __slots__ = ("_index",)

    advanced_extension: AdvancedExtension | None = attribute(Extension, default=None)
    expected_type_urls: Sequence[str] | None = attribute(Names, default=None)
    body: ir.Region = region("one", default=None)
    syntax = (
        '(`version` custom<SubstraitVersion>($version, " : ")^)?'
        + _PRODUCER
        + "($advanced_extension^)? (`expected_type_urls` $expected_type_urls^)? "
        "attr-dict-with-keyword $body"
    )

    @property
    def relations(self) -> list[PlanRelation]:
        """Each `reference` asks, so they are kept while the plan cannot change."""
        memo = {} if (shared := run_memo.get()) is None else shared
        if self not in memo:
            memo[self] = [op for op in self.children() if isinstance(op, PlanRelation)]
        return memo[self]  # type: ignore[no-any-return]

    def lookup(self, symbol: str, kind: type[AnchoredT]) -> AnchoredT | None:
        """Unlike `SymbolTables`, its index outlasts a rewrite, since each hit is checked."""
        found = getattr(self, "_index", {}).get(symbol)
        if found is None or found.parent is not self or found.sym_name != symbol:
            name = ir.StringAttr(symbol)
            children = self.children()
            found = next((op for op in children if op._attributes.get("sym_name") is name), None)
            if found is not None:
                self._index = {
                    symbol_name(op): op for op in children[::-1] if isinstance(op, Anchored)
                }
        return found if isinstance(found, kind) else None


class PlanRelation(SubstraitOp, Yielding, HasParent, NoRegionArguments, name="substrait.relation"):
    """A tree of relations. One that names its columns is a root: a result of the plan.

    substrait.plan {
      relation as ["total"] {
        %0 = named_table @t as ["a"] : rel<si32>
        yield %0 : rel<si32>
      }
    }
    """

    field_names: Sequence[str] | None = attribute(Names, default=None)
    body: ir.Region = region("one", default=None)
    parents = ("substrait.plan",)
    syntax = "(`as` $field_names^)? attr-dict-with-keyword $body"

    @property
    def root(self) -> RelationValue:
        return yielded(self.body)[0]

    def verify_regions(self) -> None:
        check_yields_relation(self.body, "body")

    def faults(self) -> Iterator[ir.Invalid]:
        if self.field_names is not None:
            yield from naming_faults(self.field_names, self.root.type.row)


class Reference(Relation, name="substrait.reference"):
    """The rows of another of the plan's trees.

    substrait.plan {
      relation {
        %0 = named_table @t as ["a"] : rel<si32>
        yield %0 : rel<si32>
      }
      relation {
        %0 = reference 0 : rel<si32>
        yield %0 : rel<si32>
      }
    }
    """

    ordinal: int = attribute(kinds.Int64, key="subtree_ordinal")
    syntax = "$ordinal attr-dict `:` " + typed("result")

    @property
    def target(self) -> RelationValue | None:
        plan = self.enclosing(Plan)
        trees = plan.relations if plan else []
        if not 0 <= self.ordinal < len(trees) or trees[self.ordinal].contains(self):
            return None
        roots = yielded(trees[self.ordinal].body)
        return roots[0] if roots and isinstance(roots[0].type, types.RelationType) else None

    def columns(self) -> list[Column]:
        target, declared = self.target, self.result.type.fields
        if target and types.are_alike(target.type.fields, declared):
            return columns_of(target)
        return list(map(Column, declared))

    def faults(self) -> Iterator[ir.Invalid]:
        if (target := self.target) is None:
            yield ir.Invalid(f"refers to relation {self.ordinal}, which is no other of the plan's")
        elif not types.are_alike(target.type.fields, self.result.type.fields):
            yield ir.Invalid(f"refers to a relation of another type, '{target.type}'")


def parse_anchor(kind: str, symbol: str) -> tuple[int, bool] | None:
    """The anchor in `extension_type.7`, and whether it repeats, as in `extension_type.7.2`."""
    found = _NUMBERED.fullmatch(symbol)
    return (int(found[2]), bool(found[3])) if found and found[1] == kind else None


class Anchored(SubstraitOp, Symbol):
    """A name such as `@extension_function.7` gives the anchor; any other gets a free one."""

    sym_name: str = attribute(kinds.SymbolName)

    def faults(self) -> Iterator[ir.Invalid]:
        kind = self.name.removeprefix("substrait.")
        anchor, repeats = parse_anchor(kind, self.sym_name) or (0, False)
        if repeats:
            yield ir.Invalid(f"repeats the anchor {anchor}")


class ExtensionSource(Anchored):
    address: str = attribute(kinds.String)
    syntax = "$sym_name `at` $address attr-dict"


class ExtensionUri(ExtensionSource, name="substrait.extension_uri"):
    """Names a file of extensions by its URI, which is never opened.

    substrait.extension_uri @math at "/functions_arithmetic.yaml"
    """


class ExtensionUrn(ExtensionSource, name="substrait.extension_urn"):
    """Names a file of extensions by its URN.

    substrait.extension_urn @math at "extension:io.substrait:functions_arithmetic"
    """


class Declaration(Anchored, SymbolUser):
    source: str = attribute(kinds.FlatSymbolRef, key="uri")
    declared_name: str = attribute(kinds.String, key="name")
    syntax = "$sym_name `at` $source `[` $declared_name `]` attr-dict"

    @property
    def plain_name(self) -> str:
        """Without the signature."""
        return self.declared_name.partition(":")[0]

    @property
    def address(self) -> str | None:
        """The URN or URI of its extension, if the plan lists that."""
        source = isinstance(plan := self.parent, Plan) and plan.lookup(self.source, ExtensionSource)
        return source.address if source else None

    def symbol_faults(self, symbols: ir.SymbolTables) -> Iterator[ir.Invalid]:
        if not isinstance(symbols.lookup(self, self.source), ExtensionSource):
            yield ir.Invalid(f"refers to {self.attributes['uri']}, which is not a valid 'uri' op")


class ExtensionFunction(Declaration, name="substrait.extension_function"):
    """Declares a function.

    substrait.extension_uri @math at "/math.yaml"
    substrait.extension_function @add at @math["add:i32_i32"]
    """

    def overloads(self) -> Sequence[Overload]:
        """All that go by its name in its extension. There are none if irkit lacks that file."""
        return library.find_overloads(self.address, self.plain_name)

    def documentation(self) -> Sequence[str]:
        from irkit.dialects.substrait.signatures import describe_function

        return describe_function(self)


class ExtensionType(Declaration, name="substrait.extension_type"):
    """Declares a user-defined type.

    substrait.extension_uri @geo at "/geo.yaml"
    substrait.extension_type @point at @geo["point"]
    """


class ExtensionTypeVariation(Declaration, name="substrait.extension_type_variation"):
    """Declares another representation of a type.

    substrait.extension_uri @arrow at "/arrow.yaml"
    substrait.extension_type_variation @large at @arrow["large_string"]
    """
