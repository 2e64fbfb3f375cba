"""Ops that are handed the place where their results go."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define.stages import runs_last

if TYPE_CHECKING:
    from collections.abc import Sequence


class DestinationStyle(ir.Op):
    """Some operands are *inits*. The op writes into one that is a memref. For one that is a tensor
    it has a result, which is that tensor with the same writes made, and may share its buffer."""

    @abstractmethod
    def init_positions(self) -> Sequence[int]:
        """Which operands are inits."""

    @property
    def inits(self) -> Sequence[ir.Value]:
        return tuple([self._operands[position] for position in self.init_positions()])

    @property
    def inputs(self) -> Sequence[ir.Value]:
        """The operands that are not inits."""
        inits = self.init_positions()
        return tuple([value for i, value in enumerate(self._operands) if i not in inits])

    @property
    def is_on_tensors(self) -> bool:
        """Whether some operand is a tensor, and none is a memref."""
        return self._has(ir.BaseTensorType) and not self._has(ir.BaseMemRefType)

    @property
    def is_on_memrefs(self) -> bool:
        """Whether some operand is a memref, and none is a tensor."""
        return self._has(ir.BaseMemRefType) and not self._has(ir.BaseTensorType)

    def _has(self, kind: type[ir.Type]) -> bool:
        for value in self._operands:  # noqa: SIM110 - a generator costs more than the test
            if isinstance(value._type, kind):
                return True
        return False

    def tied_positions(self) -> list[int]:
        """For each result, the position among the operands of the init that it updates."""
        operands = self._operands
        return [i for i in self.init_positions() if isinstance(operands[i].type, ir.BaseTensorType)]

    def tied_init(self, result: ir.Value) -> ir.Value:
        return self._operands[self.tied_positions()[result.index]]

    def tied_result(self, position: int) -> ir.Value | None:
        """The result that updates the operand at `position`, if there is one."""
        tied = self.tied_positions()
        return self._results[tied.index(position)] if position in tied else None

    @runs_last
    def verify(self) -> None:
        if not self._regions:  # MLIR reports faults in the regions first
            _verify_ties(self)

    def verify_regions(self) -> None:
        _verify_ties(self)


def _verify_ties(op: DestinationStyle) -> None:
    for position in op.init_positions():
        if not isinstance(op._operands[position].type, ir.BaseTensorType | ir.BaseMemRefType):
            raise ir.Invalid(f"expected that operand #{position} is a tensor or a memref")
    tied = op.tied_positions()
    count = sum(isinstance(result.type, ir.BaseTensorType) for result in op._results)
    if count != len(tied):
        raise ir.Invalid(
            f"expected the number of tensor results ({count}) to be equal to the number of "
            f"output tensors ({len(tied)})"
        )
    for position, result in zip(tied, op._results, strict=False):
        if (type := op._operands[position].type) is not result.type:
            raise ir.Invalid(
                f"expected type of operand #{position} ('{type}') to match type of "
                f"corresponding result ('{result.type}')"
            )
