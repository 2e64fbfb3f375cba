"""The interfaces by which an op works out its own result types."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.define.stages import runs_last, signature_only

if TYPE_CHECKING:
    from collections.abc import Sequence


def quote_types(types: Sequence[ir.Type]) -> str:
    return ", ".join(f"'{type}'" for type in types)


class InferType(ir.Op):
    """An op whose result types follow from its operand types and attributes.

    Its constructor and its syntax may leave them out, and the verifier compares them.
    """

    @abstractmethod
    def infer_types(self) -> Sequence[ir.Type]:
        """The result types. It may not read the results, and raises `Invalid` if it cannot tell."""

    def are_compatible(self, inferred: Sequence[ir.Type], declared: Sequence[ir.Type]) -> bool:
        return tuple(inferred) == tuple(declared)

    @runs_last
    @signature_only
    def verify(self) -> None:
        inferred, declared = self.infer_types(), ir.types_of(self.results)
        if not self.are_compatible(inferred, declared):
            raise ir.Invalid(
                f"inferred type(s) {quote_types(inferred)} are incompatible with "
                f"return type(s) of operation {quote_types(declared)}",
                culprit=next((type for type in declared if type not in inferred), None),
                then="failed to infer returned types",
            )


class Shape(NamedTuple):
    sizes: Sequence[int] | None
    """None when the rank is unknown; a size may be `DYNAMIC`."""
    element: ir.Type


class InferShape(InferType):
    """An op that infers the shape and element type of its results, which are tensors."""

    @abstractmethod
    def infer_shapes(self) -> Sequence[Shape]: ...

    def infer_types(self) -> Sequence[ir.Type]:
        return [
            ir.UnrankedTensorType(element)
            if sizes is None
            else ir.TensorType(tuple(sizes), element)
            for sizes, element in self.infer_shapes()
        ]
