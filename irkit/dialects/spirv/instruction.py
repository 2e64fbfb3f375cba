"""What the dialect's ops have in common."""

from __future__ import annotations

import inspect
from typing import ClassVar, TypeVar, cast

from irkit import ir
from irkit.define import Function, Invalid, Op
from irkit.dialects.spirv import grammar

_SETS = {"GL": "GLSL.std.450", "CL": "OpenCL.std"}


class Instruction(Op):
    """An op that is one instruction of a binary, whose operands are its fields in their order."""

    opcode: ClassVar[int]
    """That of the grammar's instruction of the same name, unless the declaration gives one."""
    instruction_set: ClassVar[str] = ""
    """The extended set that `opcode` belongs to, if any."""
    example: ClassVar[str] = ""
    """A family's example, which ends each member's documentation. `OP` is the member's name."""

    def __init_subclass__(cls, name: str = "", opcode: int | None = None) -> None:
        super().__init_subclass__(name)
        if name:
            prefix, _, stem = name.removeprefix("spirv.").rpartition(".")
            cls.instruction_set = _SETS.get(prefix, cls.instruction_set)
            key = stem if cls.instruction_set else stem + prefix  # a vendor's name comes last
            if opcode is None:
                if (form := grammar.find(key, cls.instruction_set)) is None:
                    raise TypeError(f"'{name}' is not in the grammar, so it needs an opcode=")
                opcode = form.opcode
        if opcode is not None:
            cls.opcode = opcode
        if name and cls.example:
            example = inspect.cleandoc(cls.example).replace("OP", name)
            cls.__doc__ = f"{inspect.cleandoc(cls.__doc__ or '')}\n\n{example}"


class UsableInSpecConstant(Op):
    """May be wrapped in `spirv.SpecConstantOperation`."""


class InFunction(Op):
    """Stands at any depth in a function. An op of an unknown dialect may be one."""

    def verify(self) -> None:
        for op in self.ancestors():
            if isinstance(op, Function) or not op.is_registered:
                return
            if op.is_symbol_table:
                break
        raise Invalid("failed to verify that op must appear in a function-like op's block")


class InModule(Op):
    """Stands directly in a module."""

    def verify(self) -> None:
        parent = self.parent
        if parent is None or (parent.is_registered and not parent.is_symbol_table):
            raise Invalid("failed to verify that op must appear in a module-like op's block")


Family = TypeVar("Family", bound=Instruction)


def members(family: type[Family], names: str, prefix: str = "") -> dict[str, type[Family]]:
    """An op for each of `names`, for a family whose members differ in nothing else."""
    table = {}
    for name in names.split():
        body = {"__doc__": f"`{name}`: {family.__doc__}", "__module__": family.__module__}
        full_name = f"spirv.{prefix}{name}"
        cls = type(name.rpartition(".")[2], (family,), body, name=full_name)
        table[name] = cast("type[Family]", cls)
    return table


def length_of(type: ir.Type) -> int:
    """The number of components in a vector or a scalar."""
    return type.size if isinstance(type, ir.VectorType) else 1
