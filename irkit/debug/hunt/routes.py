"""Whether what a pass makes is on the way to a target."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

_BACK_ENDS = "llvm", "spirv"
_NEXT: dict[str, tuple[str, ...]] = {
    "linalg": ("affine", "scf"),
    "tensor": ("memref",),
    "bufferization": ("memref",),
    "affine": ("scf",),
    "scf": ("cf", "spirv"),
    "complex": ("arith", "llvm"),
    "index": ("llvm",),
    **dict.fromkeys(("arith", "cf", "func", "math", "memref", "ub", "vector"), _BACK_ENDS),
    **dict.fromkeys((*_BACK_ENDS, "substrait"), ()),
}
"""What the shipped passes turn each dialect into. Any other dialect may lead anywhere."""


def leads_to(dialect: str, legal: Collection[str]) -> bool:
    if dialect in legal or dialect not in _NEXT:
        return True
    if dialect not in _BACK_ENDS and any(x not in _NEXT and x != "builtin" for x in legal):
        return True  # the user may have passes to a dialect of their own
    return any(leads_to(lower, legal) for lower in _NEXT[dialect])


def _kinds_of_type(op: ir.Op) -> set[type[ir.Type]]:
    return {type(value.type) for value in (*op.operands, *op.results)}


def is_sideways(op: ir.Op, made: Sequence[ir.Op]) -> bool:
    """Whether an op only became others of its dialect, as in fusion. Bufferizing is progress."""
    return bool(made) and all(
        new.dialect == op.dialect and ir.MemRefType not in _kinds_of_type(new) - _kinds_of_type(op)
        for new in made
    )


def evident_target(module: ir.Op) -> str:
    """The back end that a lowering has begun to go to, or else LLVM."""
    present = {op.dialect for op in module.walk()}
    return next((end for end in _BACK_ENDS if end in present), "llvm")
