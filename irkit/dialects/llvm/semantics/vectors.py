"""Ops and intrinsics on whole vectors. `vscale` is 1."""

from __future__ import annotations

from functools import reduce
from itertools import compress
from typing import TYPE_CHECKING, Any

from irkit.dialects import llvm
from irkit.dialects.arith.semantics import combiner
from irkit.dialects.llvm.semantics.control import intrinsics
from irkit.dialects.llvm.semantics.memory import KINDS
from irkit.interpret import lanes
from irkit.interpret.errors import UndefinedBehavior
from irkit.interpret.lanes import (
    check_mask,
    compressed,
    consecutive,
    load_lanes,
    masked,
    store_lanes,
)
from irkit.interpret.layouts import layout_of
from irkit.interpret.numbers import to_bits
from irkit.interpret.semantics import computes

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit import ir
    from irkit.interpret.lanes import Addresses
    from irkit.interpret.layouts import Lanes
    from irkit.interpret.machine import Machine


def _unsigned(position: int | None, type: ir.Type) -> int | None:
    return position and to_bits(position, type)


@computes(llvm.ExtractElement)
def extract_element(vector: Lanes, position: int | None, position_type: ir.Type) -> Any:
    return lanes.window(vector, _unsigned(position, position_type), 1)[0]


@computes(llvm.InsertElement)
def insert_element(
    vector: Lanes, value: Any | None, position: int | None, position_type: ir.Type
) -> Lanes:
    return lanes.overlay(vector, _unsigned(position, position_type), value)


@computes(llvm.ShuffleVector)
def shuffle_vector(v1: Lanes, v2: Lanes, mask: Sequence[int]) -> Lanes:
    return lanes.shuffle(v1 + v2, mask)


computes("llvm.intr.vector.interleave2", lhs=lambda op: op.vec1, rhs=lambda op: op.vec2)(
    lanes.interleave
)
computes("llvm.intr.vector.deinterleave2", source=lambda op: op.vec)(lanes.deinterleave)


@computes("llvm.intr.vector.extract")
def extract(srcvec: Lanes, pos: int, result_type: ir.VectorType) -> Lanes:
    return lanes.window(srcvec, pos, result_type.size)


@computes("llvm.intr.vector.insert")
def insert(dstvec: Lanes, srcvec: Lanes, pos: int) -> Lanes:
    return lanes.overlay(dstvec, pos, srcvec)


@computes("llvm.intr.vscale")
def vscale() -> int:
    return 1


computes("llvm.intr.stepvector")(lanes.counting)


@computes("llvm.intr.get.active.lane.mask")
def active_lane_mask(base: int, n: int, n_type: ir.Type, result_type: ir.VectorType) -> Lanes:
    return [-(to_bits(base, n_type) + i < to_bits(n, n_type)) for i in range(result_type.size)]


def _reducer(op: ir.Op) -> Any:
    kind = op.name.rpartition(".")[2]
    return combiner(KINDS.get(kind, kind), op.results[0].type)


_UNORDERED = "add mul and or xor smax smin umax umin fmax fmin fmaximum fminimum"


@computes(*[f"llvm.intr.vector.reduce.{kind}" for kind in _UNORDERED.split()], combine=_reducer)
def reduction(machine: Machine, value: Lanes, combine: Any) -> Any:
    machine.charge(len(value))
    return reduce(combine, value)


@computes(*intrinsics("vector.reduce.fadd vector.reduce.fmul"), combine=_reducer)
def ordered_reduction(machine: Machine, start_value: Any | None, input: Lanes, combine: Any) -> Any:
    return reduction(machine, [start_value, *input], combine)


@computes(
    *[f"llvm.intr.vp.reduce.{kind}" for kind in f"{_UNORDERED} fadd fmul".split()],
    combine=_reducer,
    operands=lambda op: op.operands,
)
def predicated_reduction(machine: Machine, operands: Sequence[Any | None], combine: Any) -> Any:
    start, vector, mask, length = operands
    if vector is None or mask is None or length is None or not 0 <= length <= len(vector):
        raise UndefinedBehavior("has a length that is out of range")
    return reduction(machine, [start, *compress(vector, check_mask(mask[:length]))], combine)


def _addresses(op: ir.Op, pointers: Any, type: ir.VectorType, mask: Lanes) -> Addresses:
    if op.name.endswith(("expandload", "compressstore")):
        return compressed(pointers, type, mask)
    return masked(pointers if isinstance(pointers, list) else consecutive(pointers, type), mask)


@computes(
    *intrinsics("masked.load masked.gather masked.expandload"),
    pointers=lambda op: op.operands[0],
    others=lambda op: op.operands[2] if op.operands[2:] else None,
)
def masked_load(
    machine: Machine, op: ir.Op, pointers: Any, mask: Lanes, others: Lanes | None
) -> Lanes:
    type = op.results[0].type
    addresses = _addresses(op, pointers, type, mask)
    return load_lanes(machine, addresses, type.element, others or [None] * type.size)


@computes(
    *intrinsics("masked.store masked.scatter masked.compressstore"),
    pointers=lambda op: op.operands[1],
)
def masked_store(machine: Machine, op: ir.Op, value: Lanes, pointers: Any, mask: Lanes) -> None:
    type = op.operands[0].type
    store_lanes(machine, _addresses(op, pointers, type, mask), type.element, value)


# Matrices are stored column by column.


@computes("llvm.intr.matrix.transpose")
def matrix_transpose(matrix: Lanes, rows: int) -> Lanes:
    return [lane for row in range(rows) for lane in matrix[row::rows]]


@computes("llvm.intr.matrix.multiply")
def matrix_multiply(
    machine: Machine,
    lhs: Lanes,
    rhs: Lanes,
    lhs_rows: int,
    lhs_columns: int,
    lhs_type: ir.VectorType,
) -> Lanes:
    machine.charge(2 * lhs_rows * len(rhs))
    add, multiply = (combiner(kind, lhs_type.element) for kind in ("add", "mul"))
    return [
        reduce(add, map(multiply, lhs[row::lhs_rows], rhs[start : start + lhs_columns]))
        for start in range(0, len(rhs), lhs_columns)
        for row in range(lhs_rows)
    ]


def _columns(data: int, stride: int, rows: int, type: ir.VectorType) -> Addresses:
    size = layout_of(type.element).size
    return [data + (i // rows * stride + i % rows) * size for i in range(type.size)]


@computes("llvm.intr.matrix.column.major.load")
def matrix_load(
    machine: Machine, data: int, stride: int, rows: int, result_type: ir.VectorType
) -> Lanes:
    addresses = _columns(data, stride, rows, result_type)
    return load_lanes(machine, addresses, result_type.element, [None] * len(addresses))


@computes("llvm.intr.matrix.column.major.store")
def matrix_store(
    machine: Machine, matrix: Lanes, data: int, stride: int, rows: int, matrix_type: ir.VectorType
) -> None:
    store_lanes(machine, _columns(data, stride, rows, matrix_type), matrix_type.element, matrix)
