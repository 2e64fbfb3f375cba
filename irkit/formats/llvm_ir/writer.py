"""What the parts of the translation share: the names of things, and the table of instructions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import singledispatch

from irkit import ir
from irkit.dialects import llvm
from irkit.formats.llvm_ir.constants import Constant, Constants
from irkit.formats.llvm_ir.errors import misplaced, unsupported
from irkit.formats.llvm_ir.spelling import Types, symbol


class Writer:
    def __init__(self, module: ir.Op) -> None:
        self.module = module
        self.symbols = ir.SymbolTables()
        self.types = Types()
        self.constants = Constants(self.types, self.declared)
        self.intrinsics: dict[str, str] = {}
        """The declaration of each intrinsic that is called, by name."""
        self.names: dict[ir.Value, str] = {}
        """For each value in the current function, its register or its constant."""
        self.targets: list[str] = []
        """The label to go to for each successor of the current terminator."""
        self._tags: dict[ir.Op, dict[ir.Attribute, int]] = {}

    def declared(self, name: str) -> str:
        """A symbol, where the verifier has not made sure that it exists."""
        if self.symbols.lookup_in(self.module, name) is None:
            raise ir.Invalid(f"refers to {symbol(name)}, which the module does not declare")
        return symbol(name)

    def typed(self, value: ir.Value) -> str:
        return f"{self.types[value.type]} {self.names[value]}"

    def listed(self, values: Iterable[ir.Value]) -> str:
        return ", ".join(map(self.typed, values))

    def result_type(self, op: ir.Op) -> str:
        if type(op) is llvm.intrinsics.CoroEnd:  # LLVM has dropped the result that MLIR still has
            if op.is_used:
                raise unsupported("a result that is used")
            return "void"
        return self.types[op.results[0].type] if op.results else "void"

    def constant(self, op: ir.Op) -> Constant | None:
        """What an op stands for, if it is a constant and so needs no instruction."""
        if op.dialect != "llvm":
            return None
        match op:
            case llvm.AddressOf():
                return symbol(op.global_name)
            case llvm.DSOLocalEquivalent():
                return f"dso_local_equivalent {symbol(op.function_name)}"
            case llvm.BlockAddress():
                return self._block_address(op.block_addr)
            case llvm.NoneToken():
                return "none"
        return llvm.constant_held(op.results[0]) if op.is_constant else None

    def _block_address(self, address: llvm.BlockAddressAttr) -> str:
        function = self.symbols.lookup_in(self.module, address.function)
        assert isinstance(function, llvm.Func)
        if function not in self._tags:
            self._tags[function] = {
                op.tag: position
                for position, block in enumerate(function.body)
                for op in block
                if isinstance(op, llvm.BlockTag)
            }
        if not (position := self._tags[function].get(address.tag)):
            raise unsupported("the address of an entry block")
        return f"blockaddress({symbol(address.function)}, %{label(position)})"


def label(position: int) -> str:
    return f"bb{position}"


@singledispatch
def instruction(op: ir.Op, writer: Writer) -> str:
    """The instruction for an op, without `%name =`. It is empty if the op leaves no trace."""
    raise misplaced(op, "a function")


Instruction = Callable[[ir.Op, Writer], str]
