"""What a module tells the linker and the loader: constructors, options and flags."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import Invalid, Op, attribute, kinds
from irkit.define.symbols import AroundMain
from irkit.dialects.llvm.attributes import ZeroAttr
from irkit.dialects.llvm.functions import Func
from irkit.dialects.llvm.linkage import (
    check_at_module_level,
)

_Functions = kinds.ArrayOf(kinds.FlatSymbolRef, "flat symbol ref array attribute")


class _Structors(AroundMain):
    """Functions that run around `main`, in order of priority."""

    functions: Sequence[str] = attribute(_Functions)
    priorities: Sequence[int] = attribute(
        kinds.ArrayOf(kinds.Int32, "32-bit integer array attribute")
    )
    data: Sequence[ir.Attribute] = attribute(kinds.Array)

    def _by_priority(self) -> list[str]:
        pairs = sorted(zip(self.priorities, self.functions, strict=True), key=lambda pair: pair[0])
        return [name for _, name in pairs]

    def verify(self) -> None:
        if not all(kinds.FlatSymbolRef.stores(item) or item is ZeroAttr() for item in self.data):
            raise Invalid("data element must be symbol or #llvm.zero", bare=True)
        if not len(self.functions) == len(self.priorities) == len(self.data):
            key = self.declaration.fields["functions"].key
            raise Invalid(
                f"{key}, priorities, and data must have the same number of elements", bare=True
            )

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        for name in self.functions:
            if not isinstance(function := symbols.lookup(self, name), Func):
                raise Invalid(f"'{name}' does not reference a valid LLVM function")
            if function.body.is_empty:
                raise Invalid(f"'{name}' does not have a definition")


_STRUCTORS = "`=` $functions `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict"


class GlobalCtors(_Structors, name="llvm.mlir.global_ctors"):
    """Lists the functions to run before `main`.

    llvm.mlir.global_ctors ctors = [], priorities = [], data = []
    """

    functions: Sequence[str] = attribute(_Functions, key="ctors")
    syntax = f"`ctors` {_STRUCTORS}"

    def before_main(self) -> Sequence[str]:
        return self._by_priority()


class GlobalDtors(_Structors, name="llvm.mlir.global_dtors"):
    """Lists the functions to run after `main`.

    llvm.mlir.global_dtors dtors = [], priorities = [], data = []
    """

    functions: Sequence[str] = attribute(_Functions, key="dtors")
    syntax = f"`dtors` {_STRUCTORS}"

    def after_main(self) -> Sequence[str]:
        return self._by_priority()[::-1]


class LinkerOptions(Op, name="llvm.linker_options"):
    """Flags for the linker, kept in the object file.

    llvm.linker_options ["-lm"]
    """

    options: Sequence[str] = attribute(kinds.ArrayOf(kinds.String, "string array attribute"))
    syntax = "$options attr-dict"

    def verify(self) -> None:
        check_at_module_level(self)


class ModuleFlags(Op, name="llvm.module_flags"):
    """Settings of the whole module, with how to merge each when modules are linked.

    llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>]
    """

    flags: Sequence[ir.Attribute] = attribute(kinds.Array)
    syntax = "$flags attr-dict"

    def verify(self) -> None:
        check_at_module_level(self)
        if any(flag.mnemonic != "llvm.mlir.module_flag" for flag in self.flags):
            raise Invalid("expected a module flag attribute")
