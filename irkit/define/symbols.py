"""Interfaces for symbols, the tables that hold them, functions and calls."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING, ClassVar

from irkit import ir
from irkit.define.traits import AllocationScope, IsolatedFromAbove
from irkit.ir.symbols import symbol_name

if TYPE_CHECKING:
    from collections.abc import Sequence

VISIBILITIES = ("public", "private", "nested")


class SymbolTable(ir.Op):
    """The ops directly in its one block have distinct `sym_name`s."""

    is_symbol_table = True

    def verify_regions(self) -> None:
        first: dict[str, ir.Op] = {}
        for op in self.children():
            if (name := symbol_name(op)) is not None and first.setdefault(name, op) is not op:
                note = "see existing symbol definition here", first[name]
                message = f"redefinition of symbol named '{name}'"
                raise ir.Invalid(message, at=op, bare=True, notes=[note])


class Symbol(ir.Op):
    """Has a name, in the attribute `sym_name`, by which other ops refer to it."""

    @property
    def visibility(self) -> str:
        attribute = self._attributes.get("sym_visibility")
        return attribute.value if isinstance(attribute, ir.StringAttr) else "public"

    @property
    def is_declaration(self) -> bool:
        """Whether the definition is elsewhere."""
        return False

    def documentation(self) -> Sequence[str]:
        """Paragraphs that a view shows beside a mention of it. Code is between backticks."""
        return ()

    def verify(self) -> None:
        if symbol_name(self) is None:
            return
        if (visibility := self.visibility) not in VISIBILITIES:
            raise ir.Invalid(
                'visibility expected to be one of ["public", "private", "nested"], '
                f"but got {self._attributes['sym_visibility']}"
            )
        if visibility == "public" and self.is_declaration:
            raise ir.Invalid("symbol declaration cannot have public visibility")
        parent = self.parent
        if parent is not None and parent.is_registered and not parent.is_symbol_table:
            raise ir.Invalid("symbol's parent must have the SymbolTable trait")


class Function(Symbol, IsolatedFromAbove, AllocationScope):
    """A symbol whose first region is a body to call, or empty if it is only declared."""

    jump: ClassVar[str] = ""
    """The branch that takes the place of a return, if a body of several blocks can be inlined."""

    @property
    @abstractmethod
    def signature(self) -> ir.FunctionType: ...

    def needs_own_frame(self) -> bool:
        """Whether it relies on being called, as one that copies an argument does."""
        return False

    def verify(self) -> None:
        signature = self.signature
        self._verify_attributes("arg_attrs", "argument", len(signature.inputs))
        self._verify_attributes("res_attrs", "result", len(signature.results))
        body = self._regions[0]
        if body.is_empty or ir.types_of(body.arguments) == signature.inputs:
            return
        if len(body.arguments) != len(signature.inputs):
            count = len(signature.inputs)
            raise ir.Invalid(f"entry block must have {count} arguments to match function signature")
        for i, (argument, type) in enumerate(zip(body.arguments, signature.inputs, strict=True)):
            if argument.type is not type:
                raise ir.Invalid(
                    f"type of entry block argument #{i}('{argument.type}') must match the type of "
                    f"the corresponding argument in function signature('{type}')"
                )

    def _verify_attributes(self, key: str, noun: str, count: int) -> None:
        array = self._attributes.get(key)
        if not isinstance(array, ir.ArrayAttr):
            return
        if len(array.items) != count:
            raise ir.Invalid(
                f"expects {noun} attribute array to have the same number of elements as the "
                f"number of function {noun}s, got {len(array.items)}, but expected {count}"
            )
        for item in array.items:
            if isinstance(item, ir.DictionaryAttr) and any("." not in k for k in item.mapping):
                raise ir.Invalid(f"{noun}s may only have dialect attributes")


class Call(ir.Op):
    @property
    @abstractmethod
    def target(self) -> str | ir.Value:
        """The name of the function that is called, or the value that holds it."""

    @property
    @abstractmethod
    def call_arguments(self) -> Sequence[ir.Value]: ...


class AroundMain(ir.Op):
    """Names functions that run, in order, before a program's entry point or after it."""

    def before_main(self) -> Sequence[str]:
        return ()

    def after_main(self) -> Sequence[str]:
        return ()
