"""The rewriter that all lowerings to LLVM share, and the function that runs them."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.dialects import builtin, func, llvm
from irkit.ir.op import Attributes
from irkit.ir.symbols import nearest_symbol_table, symbol_name
from irkit.lowerings.llvm.types import LLVMTypes
from irkit.rewrite import ConversionRewriter, Decline, PatternSet, Target, convert

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from irkit.rewrite.legality import Selector

Extension = type[llvm.SExt | llvm.ZExt]


class Options(NamedTuple):
    """The options of all the passes, for the patterns that read them."""

    bare_pointers: bool = False
    aligned_alloc: bool = False
    generic_allocator: bool = False
    approximate_log1p: bool = False


_DEFAULTS = Options()


@lru_cache(maxsize=4096)
def _slot(type: ir.Type, position: tuple[int, ...]) -> tuple[Attributes, ir.Type]:
    """The attributes that name a member, and its type. The same few keep recurring."""
    return Attributes(position=ir.DenseArrayAttr(ir.i64, position)), llvm.slot_type(type, position)


@lru_cache(maxsize=1024)
def _index(value: int) -> Attributes:
    return Attributes(value=ir.IntegerAttr(ir.index, value))


class LLVMRewriter(ConversionRewriter):
    """Has a method for each short sequence of `llvm` ops that many patterns emit."""

    types: LLVMTypes
    frees_erased_ops = True

    def __init__(self, root: ir.Op, types: LLVMTypes, options: Options = _DEFAULTS) -> None:
        super().__init__(root, types)
        self.options = options
        self._symbols: dict[ir.Op, dict[str | None, ir.Op]] = {}
        self._references: dict[ir.Op, dict[str, list[ir.Op]]] = {}
        self._suffixes: dict[tuple[ir.Op, str], int] = {}

    def index(self, value: int, type: ir.Type | None = None) -> ir.Value:
        """A constant, by default of the type that `index` becomes."""
        return self.emit(llvm.Constant.create((), (type or self.types.index,), _index(value)))

    def integer(self, value: int, type: ir.IntegerType) -> ir.Value:
        return self.emit(llvm.Constant.of(value, type))

    def filled(self, value: int, type: ir.Type) -> ir.Value:
        """A constant number, or a vector with that number in each lane."""
        if isinstance(type, ir.VectorType):
            splat = ir.DenseElementsAttr.of(type, [value])
            return self.emit(llvm.Constant(splat, result_types=[type]))
        assert isinstance(type, ir.IntegerType | ir.FloatType)
        return self.emit(llvm.Constant.of(value, type))

    def resized(self, value: ir.Value, type: ir.Type, extend: Extension = llvm.SExt) -> ir.Value:
        """Integers, truncated or extended to the width of `type`."""
        if value.type is type:
            return value
        shrinks = llvm.bit_width(type) < llvm.bit_width(value.type)
        return self.emit((llvm.Trunc if shrinks else extend)(value, result_types=[type]))

    def poison(self, type: ir.Type) -> ir.Value:
        return self.emit(llvm.Poison(result_types=[type]))

    def member(self, aggregate: ir.Value, position: Sequence[int]) -> ir.Value:
        attributes, type = _slot(aggregate.type, tuple(position))
        return self.emit(llvm.ExtractValue.create((aggregate,), (type,), attributes))

    def with_member(
        self, aggregate: ir.Value, position: Sequence[int], value: ir.Value
    ) -> ir.Value:
        attributes, _ = _slot(type := aggregate.type, tuple(position))
        return self.emit(llvm.InsertValue.create((aggregate, value), (type,), attributes))

    def members(self, struct: ir.Value) -> list[ir.Value]:
        return [self.member(struct, (i,)) for i in range(len(struct.type.body))]

    def address(self, base: ir.Value, element: ir.Type, *indices: ir.Value | int) -> ir.Value:
        return self.emit(llvm.GetElementPtr.of(base, element, indices))

    def load(self, address: ir.Value, type: ir.Type) -> ir.Value:
        return self.emit(llvm.Load(address, result_types=[type]))

    def spill(self, value: ir.Value, one: ir.Value | None = None) -> ir.Value:
        """The address of a copy on the stack."""
        slot = self.emit(llvm.Alloca(one or self.index(1, ir.i64), value.type))
        self.insert(llvm.Store(value, slot))
        return slot

    def size_of(self, element: ir.Type, count: ir.Value | int = 1) -> ir.Value:
        """In bytes. Only LLVM knows the layout, so this asks for an address counted from null."""
        end = self.address(self.emit(llvm.Zero(result_types=[llvm.ptr])), element, count)
        return self.emit(llvm.PtrToInt(end, result_types=[self.types.index]))

    def _table(self) -> tuple[ir.Op, dict[str | None, ir.Op]]:
        parent = None if self.block is None else self.block.parent
        if parent is None or (table := nearest_symbol_table(parent)) is None:
            raise Decline("it is not inside a module")
        if table not in self._symbols:
            self._symbols[table] = {symbol_name(op): op for op in table.children()}
        return table, self._symbols[table]

    def symbol(self, name: str) -> ir.Op | None:
        """What a name means in the module, or meant before its op was converted."""
        return self._table()[1].get(name)

    def references(self, name: str) -> list[ir.Op]:
        """The ops that name a function or a global of the module."""
        table, _ = self._table()
        if table not in self._references:
            found = self._references[table] = {}
            pending = table.children()[::-1]
            while pending:
                op = pending.pop()
                if type(op) is func.Call:
                    found.setdefault(op.callee, []).append(op)
                elif type(op) is func.Constant:
                    found.setdefault(op.value, []).append(op)
                elif op.name == "memref.get_global":  # by name, so that `memref` need not load
                    found.setdefault(op.symbol, []).append(op)  # type: ignore[attr-defined]
                elif op.regions and not op.is_symbol_table:
                    pending += reversed(op.children())
        return self._references[table].get(name, [])

    def unused_name(self, stem: str) -> str:
        """`stem`, or else the first of `stem_0`, `stem_1`, ... that the module does not define."""
        table, symbols = self._table()
        name, suffix = stem, self._suffixes.get((table, stem), 0)
        while name in symbols:
            name, suffix = f"{stem}_{suffix}", suffix + 1
        self._suffixes[table, stem] = max(suffix - 1, 0)
        return name

    def define(self, symbol: llvm.Func | llvm.Global) -> None:
        """Put a function or a global at the top of the module."""
        table, symbols = self._table()
        symbols[symbol.sym_name] = symbol
        body = table.regions[0].entry
        with self.at(body.first or body):
            self.insert(symbol)

    def declare(self, name: str, inputs: Sequence[ir.Type], result: ir.Type = llvm.void) -> None:
        """Declare a library's function, unless the module has it already."""
        type = llvm.FunctionType(result, tuple(inputs))
        if (known := self.symbol(name)) is None:
            self.define(llvm.Func(name, type))
        elif isinstance(known, llvm.Func) and known.function_type is not type:
            message = (
                f"redefinition of function '{name}' of different type '{known.function_type}' "
                "is prohibited"
            )
            raise ir.Error(ir.Diagnostic.at(known, message))

    def can_call(self, name: str, inputs: Sequence[ir.Type], result: ir.Type) -> bool:
        """Whether a name is free for a library's function, or already declares it."""
        if not isinstance(known := self.symbol(name), llvm.Func):
            return known is None
        type = llvm.FunctionType(result, tuple(inputs))
        return known.function_type is type and known.body.is_empty

    def call(self, name: str, *arguments: ir.Value, result: ir.Type = llvm.void) -> llvm.Call:
        """Call a library's function, such as `malloc`, and declare it if need be."""
        self.declare(name, ir.types_of(arguments), result)
        results = [] if result is llvm.void else [result]
        return self.insert(llvm.Call(name, arguments, result_types=results))

    def print_line(self, text: str, stem: str, function: str = "puts") -> None:
        """Keep `text` in a global named after `stem`, and pass it to a function."""
        data = [*text.encode(errors="surrogateescape"), 0]
        array, name = llvm.ArrayType(len(data), ir.i8), self.unused_name(stem)
        value = ir.DenseElementsAttr.of(ir.TensorType((len(data),), ir.i8), data)
        self.define(llvm.Global(name, array, value, constant=True, linkage="private"))
        start = self.emit(llvm.AddressOf(name, result_types=[llvm.ptr]))
        self.call(function, self.address(start, array, 0))


def lower_to_llvm(
    root: ir.Op,
    patterns: PatternSet,
    index_bitwidth: int = 0,
    options: Options = _DEFAULTS,
    *,
    legal: Iterable[Selector] = (builtin.UnrealizedConversionCast,),
    target: Target | None = None,
) -> None:
    """Convert what the patterns can, and fold or leave the rest.

    Ops of `llvm` and those that are `legal` are not touched, unless a `target` says otherwise.
    """
    rewriter = LLVMRewriter(root, LLVMTypes(index_bitwidth), options)
    convert(root, patterns, target or Target(legal=["llvm", *legal]), rewriter=rewriter)
