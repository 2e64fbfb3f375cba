"""The addresses of globals, functions and blocks."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from irkit import ir
from irkit.define import ConstantLike, Invalid, Value, attribute, kinds, returns
from irkit.dialects.llvm.attributes import BlockAddressAttr
from irkit.dialects.llvm.constraints import Pointer
from irkit.dialects.llvm.functions import BlockTag, Func
from irkit.dialects.llvm.globals import Alias, Global, IFunc
from irkit.dialects.llvm.types import PointerType


class _Address(ConstantLike):
    value_key = ""  # no attribute is an address
    result: Value[PointerType] = returns(Pointer, key="res")


class AddressOf(_Address, name="llvm.mlir.addressof"):
    """The address of a global or a function.

    llvm.mlir.global external @counter() : i32
    %r = llvm.mlir.addressof @counter : !llvm.ptr
    """

    global_name: str = attribute(kinds.FlatSymbolRef)
    syntax = "$global_name attr-dict `:` type($result)"

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        target = symbols.lookup(self, self.global_name)
        if not isinstance(target, Global | Func | Alias | IFunc):
            raise Invalid(
                "must reference a global defined by 'llvm.mlir.global', 'llvm.mlir.alias' or "
                "'llvm.func' or 'llvm.mlir.ifunc'"
            )
        if isinstance(target, Global):
            expected: ir.Type = PointerType(target.addr_space)
        elif isinstance(target, Alias):
            expected = target.initializer.entry.terminator.operands[0].type
        else:
            return
        if self.result.type is not expected:
            raise Invalid(
                "pointer address space must match address space of the referenced global or alias"
            )


class DSOLocalEquivalent(_Address, name="llvm.dso_local_equivalent"):
    """A function that acts as the named one does, and is in the same shared object as its user.

    llvm.func @callee()
    %r = llvm.dso_local_equivalent @callee : !llvm.ptr
    """

    function_name: str = attribute(kinds.FlatSymbolRef)
    syntax = "$function_name attr-dict `:` type($result)"

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        target = symbols.lookup(self, self.function_name)
        if not isinstance(target, Func | Alias):
            raise Invalid("must reference a global defined by 'llvm.func' or 'llvm.mlir.alias'")
        if isinstance(target, Alias):
            for op in target.children():
                if isinstance(op, AddressOf) and not isinstance(
                    symbols.lookup(op, op.global_name), Func | Alias
                ):
                    raise Invalid("must reference an alias to a function")
        if target.linkage == "extern_weak":
            raise Invalid("target function with 'extern_weak' linkage not allowed")


_found_tags: WeakKeyDictionary[ir.SymbolTables, dict[Func, set[ir.Attribute]]] = WeakKeyDictionary()


def _tags_in(function: Func, symbols: ir.SymbolTables) -> set[ir.Attribute]:
    """Remembered as long as `symbols` lives, so a jump table does not search once per entry."""
    found = _found_tags.setdefault(symbols, {})
    if function not in found:
        found[function] = {op.tag for op in function.walk() if isinstance(op, BlockTag)}
    return found[function]


class BlockAddress(_Address, name="llvm.blockaddress"):
    """The address of a tagged block, for `llvm.indirectbr`.

    llvm.func @f() { llvm.blocktag <id = 0>  llvm.return }
    %r = llvm.blockaddress <function = @f, tag = <id = 0>> : !llvm.ptr
    """

    block_addr: BlockAddressAttr = attribute(kinds.Stripped(BlockAddressAttr, ""))
    syntax = "$block_addr attr-dict `:` type($result)"

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        function = symbols.lookup(self, self.block_addr.function)
        if not isinstance(function, Func) or self.block_addr.tag not in _tags_in(function, symbols):
            raise Invalid("expects an existing block label target in the referenced function")
