"""Contractions and outer products become multiplications of rows, and reductions."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.dialects import arith, vector
from irkit.dialects.vector.lowering.building import (
    constant,
    extract,
    insert,
    positions,
    require_modest_rank,
    rows,
    stack,
    step_outside,
    transposed,
    under_mask,
    unrolled,
)
from irkit.dialects.vector.matching import broadcast_to, combine
from irkit.dialects.vector.shapes import dims_of, vector_or_scalar, vector_type
from irkit.rewrite import Decline, Declined, PatternSet, Rewrite, Rewriter

patterns = PatternSet()
by_dot = PatternSet()
by_outer_product = PatternSet()


def _multiply_into(
    kind: str,
    factors: tuple[ir.Value, ir.Value],
    acc: ir.Value | None,
    mask: ir.Value | None,
    rewriter: Rewriter,
) -> ir.Value:
    if acc is None:
        return rewriter.emit(combine("mul", *factors))
    if kind == "add" and isinstance(vector_type(acc).element, ir.FloatType):
        result = rewriter.emit(vector.FMA(*factors, acc))
    else:
        result = rewriter.emit_folded(combine(kind, rewriter.emit(combine("mul", *factors)), acc))
    return result if mask is None else rewriter.emit(arith.Select(mask, result, acc))


@patterns.add
def unroll_outer_product(op: vector.OuterProduct, rewriter: Rewriter) -> Rewrite:
    """outerproduct(a, b, c)[i] = broadcast(a[i]) * b + c[i]"""
    type = vector_type(op.result)
    _require_signless(type.element)
    root, mask = step_outside(op, rewriter)

    def row(index: int) -> ir.Value:
        factor = rewriter.emit(broadcast_to(extract(op.lhs, [index], rewriter), op.rhs.type))
        acc, on = (None if v is None else extract(v, [index], rewriter) for v in (op.acc, mask))
        return _multiply_into(op.kind, (factor, op.rhs), acc, on, rewriter)

    if type.rank == 1:
        factor = rewriter.emit(broadcast_to(op.rhs, type))
        result = _multiply_into(op.kind, (op.lhs, factor), op.acc, mask, rewriter)
    else:
        indices = rows(type, rewriter)
        result = stack(constant(type, 0, rewriter), indices, row, rewriter)
    rewriter.replace(root, result)
    return None


def _require_signless(element: ir.Type) -> None:
    if isinstance(element, ir.IntegerType) and element.signedness:
        raise Decline("there is no arithmetic on integers with a sign")


def _require_plain_sum(op: vector.Contract, rewriter: Rewriter) -> None:
    if op.kind != "add":
        raise Decline("it combines with something other than 'add'")
    if vector_type(op.lhs).element is not ir.element_type(op.acc.type):
        raise Decline("the accumulator has another element type")
    if any(op.iterator_types[loop] == "reduction" for loop in op.operand_loops[2]):
        raise Decline("the accumulator is indexed by a loop that is summed over")
    require_modest_rank(op, op.mask_type())
    unrolled(op.mask_type().size // vector_type(op.lhs).shape[-1], rewriter)


def _matrix_factors(op: vector.Contract) -> list[tuple[ir.Value, list[int]]]:
    """The factors of a matrix product with their loops, first the one that gives the rows."""
    lhs, rhs, acc = op.operand_loops
    summed = [loop for loop, kind in enumerate(op.iterator_types) if kind == "reduction"]
    factors = [(op.lhs, lhs), (op.rhs, rhs)]
    if acc and acc[0] not in lhs:
        factors.reverse()
    kept = [[loop for loop in loops if loop not in summed] for _, loops in factors]
    if len(summed) != 1 or not acc or kept != [acc[:1], acc[1:]] or len(acc) > 2:
        raise Decline("it is not a product of a matrix with a matrix or a vector")
    return factors


def _is_in_matmul_order(op: vector.Contract) -> bool:
    *kept, last = op.iterator_types
    return last == "reduction" and (len(kept) == 1 or 0 in op.operand_loops[0])


_OUT_OF_ORDER = Declined("its loops are not in the order: left factor, right factor, sum")


@by_dot.add(benefit=2)
def contract_by_dot(op: vector.Contract, rewriter: Rewriter) -> Rewrite:
    """(a @ b)[i, j] = reduction(a[i] * transpose(b)[j], acc[i, j])"""
    _require_plain_sum(op, rewriter)
    factors, type, summed = _matrix_factors(op), vector_type(op.result), len(op.iterator_types) - 1
    if op.masking_op or type.is_scalable:
        return Declined("it is masked or scalable")
    if not _is_in_matmul_order(op):
        return _OUT_OF_ORDER
    lhs, rhs = (
        value if loops[-1] == summed else transposed(value, (1, 0), rewriter)
        for value, loops in factors
    )
    result, row, columns = constant(type, 0, rewriter), lhs, []
    is_ordered = isinstance(type.element, ir.FloatType)  # MLIR 22 adds the accumulator last
    for position in positions(type.shape, rewriter):
        i, j = (*position, 0)[:2]
        if not j:
            row = extract(lhs, [i], rewriter)
        if not i:
            columns.append(rhs if type.rank == 1 else extract(rhs, [j], rewriter))
        products = rewriter.emit(combine("mul", row, columns[j]))
        start = extract(op.acc, position, rewriter) if is_ordered else None
        total = rewriter.emit(vector.Reduction("add", products, start))
        result = insert(total, result, position, rewriter)
    return result if is_ordered else combine("add", result, op.acc)


@by_outer_product.add(benefit=2)
def contract_by_outer_product(op: vector.Contract, rewriter: Rewriter) -> Rewrite:
    """a @ b -> the sum over k of outerproduct(transpose(a)[k], b[k])"""
    _require_plain_sum(op, rewriter)
    factors, summed = _matrix_factors(op), op.iterator_types.index("reduction")
    if len(op.iterator_types) == 3 and not _is_in_matmul_order(op):
        return _OUT_OF_ORDER
    if (length := op.loop_dims[summed]).is_scalable:
        return Declined("a scalable dimension cannot be unrolled")
    if vector_type(op.result).scalable == (True, False):
        return Declined("an outer product cannot have only its first dimension scalable")
    root, mask = step_outside(op, rewriter)
    lhs, rhs = (
        value if loops[0] == summed else transposed(value, (1, 0), rewriter)
        for value, loops in factors
    )
    if mask is not None:
        mask = transposed(mask, [summed, *op.operand_loops[2]], rewriter)
    result = op.acc
    for k in unrolled(length.size, rewriter):
        product = extract(lhs, [k], rewriter), extract(rhs, [k], rewriter)
        on = None if mask is None else extract(mask, [k], rewriter)
        result = under_mask(vector.OuterProduct(*product, result), on, rewriter)
    rewriter.replace(root, result)
    return None


def _take(value: ir.Value, dim: int | None, index: int, rewriter: Rewriter) -> ir.Value:
    """`value[:, ..., index]`, indexed in dimension `dim` if there is one."""
    if dim is None:
        return value
    if dim == 0:
        return extract(value, [index], rewriter)
    dims = dims_of(value.type)
    type = vector_or_scalar(dims[:dim] + dims[dim + 1 :], vector_type(value).element)

    def row(i: int) -> ir.Value:
        return _take(extract(value, [i], rewriter), dim - 1, index, rewriter)

    return stack(constant(type, 0, rewriter), range(dims[0].size), row, rewriter)


def _put(
    value: ir.Value, whole: ir.Value, dim: int | None, index: int, rewriter: Rewriter
) -> ir.Value:
    """The inverse of `_take`."""
    if dim is None:
        return value
    if dim == 0:
        return insert(value, whole, [index], rewriter)
    for i in range(vector_type(whole).shape[0]):
        row, part = extract(whole, [i], rewriter), extract(value, [i], rewriter)
        whole = insert(_put(part, row, dim - 1, index, rewriter), whole, [i], rewriter)
    return whole


def _loop_to_peel(op: vector.Contract) -> int:
    """A batch loop, or else one that only one factor has, or else the first."""
    lhs, rhs, _ = op.operand_loops
    shared = set(lhs) & set(rhs)
    batch = sorted(loop for loop in shared if op.iterator_types[loop] == "parallel")
    return [*batch, *(loop for loop in lhs + rhs if loop not in shared), 0][0]


def _maps_without(loop: int, op: vector.Contract) -> Sequence[ir.AffineMap]:
    count = len(op.iterator_types) - 1
    return [
        ir.AffineMap(count, 0, tuple([ir.AffineDim(n - (n > loop)) for n in loops if n != loop]))
        for loops in op.operand_loops
    ]


@patterns.add
def peel_contraction(op: vector.Contract, rewriter: Rewriter) -> Rewrite:
    """contract -> a contraction for each step of one loop; at the last, reduction(a * b)"""
    _require_plain_sum(op, rewriter)
    root, mask = step_outside(op, rewriter)
    if len(op.iterator_types) == 1:
        product = rewriter.emit(combine("mul", op.lhs, op.rhs))
        result = under_mask(vector.Reduction("add", product, op.acc), mask, rewriter)
    else:
        result = _unroll_loop(op, _loop_to_peel(op), mask, rewriter)
    rewriter.replace(root, result)
    return None


def _unroll_loop(
    op: vector.Contract, loop: int, mask: ir.Value | None, rewriter: Rewriter
) -> ir.Value:
    dims = [loops.index(loop) if loop in loops else None for loops in op.operand_loops]
    for value, dim in [*zip(op.operands, dims, strict=True), (mask, loop)]:
        if value is not None and dim is not None and True in vector_type(value).scalable[: dim + 1]:
            raise Decline("a scalable dimension cannot be unrolled")
    is_summed, length = dims[2] is None, op.loop_dims[loop].size
    if is_summed and None in dims[:2] and length != 1:
        raise Decline("it sums along a dimension that only one factor has")
    maps = _maps_without(loop, op)
    iterators = [kind for n, kind in enumerate(op.iterator_types) if n != loop]
    result = op.acc if is_summed else constant(op.result.type, 0, rewriter)
    for index in range(length):
        operands = zip((op.lhs, op.rhs, result if is_summed else op.acc), dims, strict=True)
        lhs, rhs, acc = (_take(value, dim, index, rewriter) for value, dim in operands)
        on = None if mask is None else _take(mask, loop, index, rewriter)
        part = under_mask(vector.Contract(lhs, rhs, acc, maps, iterators), on, rewriter)
        result = _put(part, result, dims[2], index, rewriter)
    return result
