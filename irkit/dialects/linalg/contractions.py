"""Sums of products: matrix multiplication and its relatives."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import AnyShaped, Invalid, Value, attribute, region, variadic_returns
from irkit.dialects.linalg.attributes import Maps
from irkit.dialects.linalg.maps import loops_in, projected_loops, shape_of
from irkit.dialects.linalg.named import Casting, HasLayout, LaidOut, Layout, Named, Remappable
from irkit.dialects.linalg.scalars import Scalars
from irkit.text import Parser


class SumOfProducts(Named):
    """`init + lhs * rhs`, in the init's type. Two more inputs are zero points to subtract first."""

    def compute(self, scalars: Scalars, inputs: Sequence[Value], init: Value) -> Value:
        is_unsigned = isinstance(self, Casting) and self.cast == "cast_unsigned"

        def factor(value: Value, zero: Value | None = None) -> Value:
            value = scalars.cast(value, init.type, is_unsigned)
            return scalars.apply("sub", value, factor(zero)) if zero else value

        product = scalars.apply("mul", factor(*inputs[0::2]), factor(*inputs[1::2]))
        return scalars.apply("add", init, product)


_RINGS = {
    ("arith.addf", "arith.mulf"),
    ("arith.addi", "arith.muli"),
    ("arith.ori", "arith.andi"),
    ("complex.add", "complex.mul"),
}


def _uncast(value: Value, block: ir.Block) -> Value:
    while (op := value.op) and op.block is block and len(op.operands) == 1 and not op.own_effects():
        value = op.operands[0]
    return value


def _multiplies_and_adds(block: ir.Block) -> bool:
    *factors, init = block.arguments
    if (add := _uncast(block.terminator.operands[0], block).op) is None:
        return False
    terms = [_uncast(value, block) for value in add.operands]
    products = [term.op for term in terms if term.op]
    if len(products) != 1 or init not in terms or (add.name, products[0].name) not in _RINGS:
        return False
    return {_uncast(value, block) for value in products[0].operands} == set(factors)


class Product(SumOfProducts):
    """A sum of products of two inputs, in which each dimension is one loop."""

    def verify_regions(self) -> None:
        if len(self.inputs) != 2 or len(self.inits) != 1:
            raise Invalid("expected op with 2 inputs and 1 output", bare=True)
        if any(projected_loops(map) is None for map in self.indexing_maps):
            raise Invalid("expected indexing maps to be projected permutations", bare=True)
        if not _multiplies_and_adds(self.body.entry):
            raise Invalid("expected add/mul op in the body", bare=True)


class Dot(Product, LaidOut, name="linalg.dot"):
    """Adds the dot product of two vectors to an init of rank 0."""

    layout = Layout("k,k->")


class Matvec(Product, LaidOut, name="linalg.matvec"):
    """Adds a matrix times a vector to the init."""

    layout = Layout("mk,k->m")


class Vecmat(Product, LaidOut, name="linalg.vecmat"):
    """Adds a vector times a matrix to the init."""

    layout = Layout("k,kn->n")


class BatchMatvec(Product, LaidOut, name="linalg.batch_matvec"):
    """A `linalg.matvec` for each index of the first dimension."""

    layout = Layout("bmk,bk->bm")


class BatchVecmat(Product, LaidOut, name="linalg.batch_vecmat"):
    """A `linalg.vecmat` for each index of the first dimension."""

    layout = Layout("bk,bkn->bn")


class Mmt4D(Product, LaidOut, name="linalg.mmt4d"):
    """Adds a matrix times the transpose of another to the init. All three are matrices of tiles."""

    layout = Layout("mkxz,nkyz->mnxy", "mnkxyz")


class BatchMmt4D(Product, LaidOut, name="linalg.batch_mmt4d"):
    """A `linalg.mmt4d` for each index of the first dimension."""

    layout = Layout("bmkxz,bnkyz->bmnxy", "bmnkxyz")


class QuantizedMatmul(SumOfProducts, LaidOut, name="linalg.quantized_matmul"):
    """A `linalg.matmul` whose last two inputs are the zero points of the first two."""

    layout = Layout("mk,kn,,->mn")


class QuantizedBatchMatmul(SumOfProducts, LaidOut, name="linalg.quantized_batch_matmul"):
    """A `linalg.quantized_matmul` for each index of the first dimension."""

    layout = Layout("bmk,bkn,,->bmn")


class Contraction(Product, Remappable, Casting):
    """A sum of products whose indexing maps may transpose and broadcast."""

    arity = 2


class MatrixProduct(Contraction, HasLayout):
    def default_maps(self) -> Sequence[ir.AffineMap]:
        return self.layout.maps()

    def verify(self) -> None:
        if self.has_default_maps:
            return
        if len(self.indexing_maps) != 3:
            raise Invalid("Indexing_map attribute must have 3 affine maps.")
        for position, map in enumerate(self.indexing_maps):
            self.verify_map(position, map, self.default_maps()[position])

    def verify_map(self, position: int, map: ir.AffineMap, default: ir.AffineMap) -> None:
        """Check a map of a batched product."""
        results, batch, summed = map.results, ir.AffineDim(0), ir.AffineDim(3)
        if not set(results) <= set(default.results):
            if position == 2 and len(results) == len(default.results):
                raise Invalid("Invalid output map result dimension.")
            if position < 2:
                raise Invalid(
                    "Unexpected result dim expression (outside the set of default result dims)."
                )
        if position == 2:
            if len(results) != len(default.results):
                raise Invalid(f"expects {len(default.results)} dims, but got ({len(results)}).")
            if results != default.results:
                raise Invalid("Invalid output map result dimension.")
        elif len(results) > 3:
            raise Invalid("no. of result dim expressions exceeds 3.")
        elif len(results) < 3:
            allowed = [(summed,), (batch, summed), default.results[1:]]
            if results not in allowed:
                raise Invalid("Invalid broadcast requested.")
        elif results[0] is not batch:
            raise Invalid("Invalid batch dimension expression.")


class Matmul(MatrixProduct, name="linalg.matmul"):
    """Adds the product of two matrices to the init."""

    layout = Layout("mk,kn->mn")

    def verify_map(self, position: int, map: ir.AffineMap, default: ir.AffineMap) -> None:
        if position == 2:
            return
        if not set(map.results) <= set(default.results):
            raise Invalid("Unexpected dim expression in map result.")
        if len(map.results) < 2 and map.results != (ir.AffineDim(2),):
            raise Invalid("Invalid broadcast requested, should be (d2).")


class BatchMatmul(MatrixProduct, name="linalg.batch_matmul"):
    """A `linalg.matmul` for each index of the first dimension."""

    layout = Layout("bmk,bkn->bmn")


class BatchReduceMatmul(MatrixProduct, name="linalg.batch_reduce_matmul"):
    """Adds the products of a batch of pairs of matrices to one init."""

    layout = Layout("bmk,bkn->mn", "bmnk")


class Contract(Contraction, name="linalg.contract"):
    """Any sum of products of two inputs. It sums over the loops that the init's map lacks.

    linalg.contract indexing_maps = [
        affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]
        ins(%m, %row : memref<8x8xf32>, memref<8xf32>) outs(%row : memref<8xf32>)
    """

    given_maps: Sequence[ir.AffineMap] = attribute(Maps, key="indexing_maps", kw_only=True)
    body: ir.Region = region("one", key="combiner")
    outputs: Sequence[Value] = variadic_returns(AnyShaped, key="result_tensors")

    def default_maps(self) -> Sequence[ir.AffineMap]:
        return ()

    @property
    def iterator_types(self) -> Sequence[str]:
        if not self.given_maps:
            return ()
        kept = loops_in(*(init := self.given_maps[-1]).results)
        return ["parallel" if loop in kept else "reduction" for loop in range(init.dims)]

    @classmethod
    def parse_prefix(cls, parser: Parser) -> dict[str, ir.Attribute]:
        if not (attributes := super().parse_prefix(parser)):
            raise parser.op_error("expected 'indexing_maps' attribute")
        return attributes

    def verify(self) -> None:
        used: list[list[int]] = []
        for map, value in zip(self.given_maps, self.operands, strict=False):
            if (loops := projected_loops(map)) is None:
                raise Invalid("provided affine_map is not a projected permutation", bare=True)
            if len(loops) != len(shape_of(value)):
                raise Invalid(
                    "ranks of shaped operand and results of corresponding affine_map differ"
                    if isinstance(value.type, ir.ShapedType)
                    else "affine_map specifies shaped access while operand has non-shaped type",
                    bare=True,
                )
            if map.dims != self.given_maps[0].dims:
                raise Invalid("iteration spaces of provided affine_maps differ", bare=True)
            used.append(loops)
        if len(used) != 3:
            return  # the interface reports that
        lhs, rhs, init = map_sets = [set(loops) for loops in used]
        for loop in range(self.given_maps[0].dims):
            count, what = sum(loop in x for x in map_sets), f"iteration space dim at index {loop}"
            if count == 0:
                raise Invalid(f"{what} not used to access any operand", bare=True)
            if count == 1 and loop not in init:
                message = f"{what} is neither a contracting dim nor of parallel iteration type"
                raise Invalid(message, bare=True)
        if not (lhs & rhs) - init:
            raise Invalid("'indexing_maps' do not specify a contracting dimension", bare=True)
