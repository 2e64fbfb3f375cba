"""Kinds of attribute field: what is valid, the Python value it shows as, and its short syntax."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any, Self

from irkit import ir
from irkit.ir.attributes import spell_symbol
from irkit.ir.strings import quote

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from irkit.text.read.parser import Parser


class Kind:
    """An attribute that shows as itself and is written in full. Subclasses override both."""

    key = ""
    """The name of the field that it is used for, in the copy that each field has."""
    opening: tuple[str, ...] = ()
    """How the short syntax can start, for a field that opens an optional group."""

    fingerprint: Callable[[Any], object] | None = None
    """Where the op's parser and checks read only part of the attribute, such as a number's type,
    gives that part. Ops that differ in nothing else then have one signature, and one line shape."""

    def __init__(self, summary: str, storage: type | tuple[type, ...] = ir.Attribute) -> None:
        self.summary = summary
        """Completes "attribute 'x' failed to satisfy constraint: ..."."""
        self.storage = storage
        self._tests: tuple[Callable[[Any], bool], ...] = ()

    def stores(self, attribute: ir.Attribute) -> bool:
        """Whether it is of the right class. The parser refuses a property that is not."""
        return isinstance(attribute, self.storage)

    def accepts(self, attribute: ir.Attribute) -> bool:
        tests = self._tests
        return self.stores(attribute) and (not tests or all(test(attribute) for test in tests))

    @property
    def is_decided_by_class(self) -> bool:
        """Whether it accepts either all the attributes of a class or none."""
        kind = type(self)
        return not self._tests and kind.accepts is Kind.accepts and kind.stores is Kind.stores

    def requiring(self, summary: str, test: Callable[[Any], bool]) -> Self:
        """A narrower kind, by a test of the attribute."""
        narrower = copy.copy(self)
        narrower.summary, narrower._tests = summary, (*self._tests, test)
        narrower.fingerprint = None  # the test may read more
        return narrower

    def where(self, suffix: str, test: Callable[[Any], bool]) -> Self:
        """A narrower kind, by a test of the Python value; `suffix` extends the summary."""
        return self.requiring(f"{self.summary} {suffix}", lambda a: test(self.unwrap(a)))

    def wrap(self, value: Any) -> ir.Attribute | None:
        """The attribute for a Python value; None leaves it out."""
        raise TypeError(f"expected {self.summary}, but got {value!r}")

    def unwrap(self, attribute: Any) -> Any:
        return attribute

    def store(self, value: Any) -> ir.Attribute | None:
        """Like `wrap`, but an attribute or None passes through."""
        return value if value is None or isinstance(value, ir.Attribute) else self.wrap(value)

    def starts(self, parser: Parser) -> bool:
        return parser.text.startswith(self.opening, parser.pos)

    def parse(self, parser: Parser) -> ir.Attribute:
        return self._checked(parser, parser.pos, parser.attribute())

    def _checked(self, parser: Parser, start: int, attribute: ir.Attribute) -> ir.Attribute:
        if not self.stores(attribute):
            raise parser.op_error("invalid kind of attribute specified", start)
        return attribute

    def format(self, attribute: Any) -> str:
        return attribute.asm  # type: ignore[no-any-return]


class Integer(Kind):
    """Shows as an `int`, and is written without its type."""

    opening = tuple("-0123456789")

    def __init__(self, type: ir.IntegerType | ir.IndexType, summary: str | None = None) -> None:
        super().__init__(summary or f"{type.width}-bit signless integer attribute", ir.IntegerAttr)
        self.type = type
        self._tests = (lambda attribute: attribute.type is type,)

    def wrap(self, value: int) -> ir.Attribute:
        return ir.IntegerAttr(self.type, value)

    def unwrap(self, attribute: ir.IntegerAttr) -> Any:
        return attribute.value

    def parse(self, parser: Parser) -> ir.Attribute:
        return self._checked(parser, parser.pos, parser.attribute(self.type))

    def format(self, attribute: ir.IntegerAttr) -> str:
        return attribute.asm.partition(" ")[0]


class _Bool(Integer):
    opening = ("true", "false")

    def stores(self, attribute: ir.Attribute) -> bool:
        return attribute is ir.true or attribute is ir.false

    def unwrap(self, attribute: ir.IntegerAttr) -> bool:
        return attribute is ir.true


class _Unit(Kind):
    def wrap(self, value: bool) -> ir.Attribute | None:
        return ir.unit if value else None

    def unwrap(self, attribute: ir.UnitAttr) -> bool:
        return True


class _String(Kind):
    opening = ('"',)

    def wrap(self, value: str) -> ir.Attribute:
        return ir.StringAttr(value)

    def unwrap(self, attribute: ir.StringAttr) -> str:
        return attribute.value

    def parse(self, parser: Parser) -> ir.Attribute:
        return self._checked(parser, parser.pos, parser.attribute(ir.none))

    def format(self, attribute: ir.StringAttr) -> str:
        return quote(attribute.value)


class _SymbolName(_String):
    opening = ("@",)

    def parse(self, parser: Parser) -> ir.Attribute:
        return ir.StringAttr(parser.symbol_name())

    def format(self, attribute: ir.StringAttr) -> str:
        return spell_symbol(attribute.value)


class _SymbolRef(Kind):
    opening = ("@",)

    def wrap(self, value: str) -> ir.Attribute:
        return ir.SymbolRefAttr(value)


class _FlatSymbolRef(_SymbolRef):
    def stores(self, attribute: ir.Attribute) -> bool:
        return isinstance(attribute, ir.SymbolRefAttr) and not attribute.nested

    def unwrap(self, attribute: ir.SymbolRefAttr) -> str:
        return attribute.root


class DenseArray(Kind):
    """Shows as a tuple of `int`, and is written `[1, 2]`."""

    opening = ("[",)

    def __init__(self, element: ir.IntegerType) -> None:
        super().__init__(f"{element.spell()} dense array attribute", ir.DenseArrayAttr)
        self.element = element

    def stores(self, attribute: ir.Attribute) -> bool:
        return isinstance(attribute, ir.DenseArrayAttr) and attribute.element is self.element

    def wrap(self, value: Iterable[int]) -> ir.Attribute:
        return ir.DenseArrayAttr(self.element, tuple(map(self.element.wrap, value)))

    def unwrap(self, attribute: ir.DenseArrayAttr) -> tuple[int, ...]:
        return attribute.values

    def parse(self, parser: Parser) -> ir.Attribute:
        return self.wrap(parser.integers())

    def format(self, attribute: ir.DenseArrayAttr) -> str:
        return f"[{', '.join(map(str, attribute.values))}]"


class ArrayOf(Kind):
    """An `ArrayAttr` that shows as a tuple of its items' Python values."""

    opening = ("[",)

    def __init__(self, item: Kind, summary: str) -> None:
        super().__init__(summary, ir.ArrayAttr)
        self.item = item
        self._tests = (lambda array: all(map(item.accepts, array.items)),)

    def wrap(self, value: Iterable[Any]) -> ir.Attribute:
        return ir.ArrayAttr(tuple(filter(None, map(self.item.store, value))))

    def unwrap(self, attribute: ir.ArrayAttr) -> tuple[Any, ...]:
        return tuple(map(self.item.unwrap, attribute.items))


class TypeOf(Kind):
    """A type used as an attribute."""

    def parse(self, parser: Parser) -> ir.Attribute:
        return self._checked(parser, parser.pos, parser.type())


class _FunctionSignature(TypeOf):
    def accepts(self, attribute: ir.Attribute) -> bool:
        return isinstance(attribute, ir.FunctionType) and super().accepts(attribute)

    @property
    def is_decided_by_class(self) -> bool:
        return not self._tests


class _ConstantValue(Kind):
    @staticmethod
    def fingerprint(attribute: Any) -> object:
        kind = type(attribute)
        if kind is ir.IntegerAttr or kind is ir.FloatAttr:
            return (attribute.type,)
        return (attribute.type, attribute.is_splat) if kind is ir.DenseElementsAttr else attribute


class Stripped(Kind):
    """A dialect's attribute, written without its `#dialect.name`."""

    opening = ("<", "#")

    def __init__(self, cls: type[ir.Attribute], summary: str) -> None:
        super().__init__(summary, cls)
        self.cls = cls

    def parse(self, parser: Parser) -> ir.Attribute:
        return super().parse(parser) if parser.peek("#") else self.cls.parse_body(parser)

    def format(self, attribute: ir.Attribute) -> str:
        return attribute.spell_body() if attribute.alias() is None else attribute.asm


AnyAttribute = Kind("any attribute")
TypedValue = Kind("TypedAttr instance", (ir.TypedAttribute, ir.StringAttr))
ConstantValue = _ConstantValue(TypedValue.summary, TypedValue.storage)
"""A `TypedValue` whose op does not check which number it is."""
Elements = Kind("constant vector/tensor attribute", ir.ElementsAttr)
Dictionary = Kind("dictionary of named attribute values", ir.DictionaryAttr)
Map = Kind("AffineMap attribute", ir.AffineMap)
AnyTypeAttribute = TypeOf("any type attribute", ir.Type)
FunctionSignature = _FunctionSignature("type attribute of function type", ir.Type)
Unit = _Unit("unit attribute", ir.UnitAttr)
Bool = _Bool(ir.i1, "bool attribute")
Int32, Int64 = Integer(ir.i32), Integer(ir.i64)
IndexValue = Integer(ir.index, "index attribute")
String = _String("string attribute", ir.StringAttr)
SymbolName = _SymbolName("string attribute", ir.StringAttr)
SymbolRef = _SymbolRef("symbol reference attribute", ir.SymbolRefAttr)
FlatSymbolRef = _FlatSymbolRef("flat symbol reference attribute")
Dense32, Dense64 = DenseArray(ir.i32), DenseArray(ir.i64)
Array = ArrayOf(AnyAttribute, "array attribute")
Int64Array = ArrayOf(Int64, "64-bit integer array attribute")
DictionaryArray = ArrayOf(Dictionary, "Array of dictionary attributes")
Alignment = Int64.where(
    "whose value is positive and whose value is a power of two > 0",
    lambda value: value > 0 and value & (value - 1) == 0,
)
