"""Ops that cut a tensor into tiles, and put it together again."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence

from irkit import ir
from irkit.define import (
    Derived,
    DestinationStyle,
    Index,
    Invalid,
    NoEffects,
    RankedTensor,
    Value,
    attribute,
    integer_of,
    kinds,
    operand,
    optional,
    returns,
    variadic,
)
from irkit.dialects.linalg.maps import element_of, shape_of
from irkit.ir.shaped import compatible_sizes
from irkit.text import merge_indices

_TILES = """
    (`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos
    `inner_tiles` `=` custom<DynamicIndexList>($dynamic_tiles, $static_tiles)
    `into` $dest attr-dict `:` type($source) `->` type($dest)
"""


def _are_dimensions(dimensions: Sequence[int], rank: int) -> bool:
    return len(set(dimensions) & set(range(rank))) == len(dimensions)


class Relayout(NoEffects, DestinationStyle):
    """Relates a plain tensor to a packed one. That has a dimension for each of the plain one's,
    in the order `outer_dims_perm`, and then one for the inside of each tile."""

    source: Value = operand(RankedTensor)
    dest: Value = operand(RankedTensor)
    outer_dims_perm: Sequence[int] = attribute(
        kinds.Dense64, default=(), stored=False, kw_only=True
    )
    inner_dims_pos: Sequence[int] = attribute(kinds.Dense64)
    static_tiles: Sequence[int] = attribute(kinds.Dense64, key="static_inner_tiles")
    result: Value = returns(RankedTensor)
    rules = (Derived("result", "dest", lambda type: type, "result type matches type of dest"),)

    @property
    @abstractmethod
    def plain(self) -> Value: ...

    @property
    @abstractmethod
    def packed(self) -> Value: ...

    def init_positions(self) -> range:
        return range(1, 2)

    def result_names(self) -> Sequence[str]:
        return (self.name.removeprefix("linalg."),)

    @property
    def tiles(self) -> list[Value | int]:
        """The size of a tile along each of `inner_dims_pos`."""
        first = len(self._operands) - self.static_tiles.count(ir.DYNAMIC)
        return merge_indices(self._operands[first:], self.static_tiles)

    @property
    def known_tiles(self) -> list[int]:
        """The `tiles`, with `ir.DYNAMIC` for each that is not a constant."""
        known = (x if isinstance(x, int) else integer_of(x) for x in self.tiles)
        return [ir.DYNAMIC if size is None else size for size in known]

    @property
    def outer_order(self) -> Sequence[int]:
        """The dimension of the plain tensor that each outer one of the packed tensor counts."""
        return self.outer_dims_perm or range(len(shape_of(self.plain)))

    def packed_shape(self, plain: Sequence[int], tiles: Sequence[int]) -> tuple[int, ...]:
        outer = list(plain)
        for i, tile in zip(self.inner_dims_pos, tiles, strict=True):
            outer[i] = ir.DYNAMIC if ir.DYNAMIC in (outer[i], tile) else -(-outer[i] // tile)
        return (*[outer[i] for i in self.outer_order], *tiles)

    def is_speculatable(self) -> bool:
        return ir.DYNAMIC not in (*shape_of(self.packed), *self.known_tiles)

    def verify_tiles(self, dynamic: Sequence[Value]) -> None:
        def fault(message: str) -> Invalid:
            return Invalid(message, bare=True)

        if len(dynamic) != self.static_tiles.count(ir.DYNAMIC):
            raise fault(f"expected {self.static_tiles.count(ir.DYNAMIC)} dynamic tile values")
        tiles, plain, packed = self.static_tiles, shape_of(self.plain), shape_of(self.packed)
        if 0 in self.known_tiles:
            raise fault("invalid zero tile factor")
        if not _are_dimensions(self.inner_dims_pos, len(plain)):
            raise fault("invalid inner_dims_pos vector")
        if not _are_dimensions(self.outer_dims_perm, len(plain)):
            raise fault("invalid outer_dims_perm vector")
        if len(self.outer_order) != len(plain):
            raise fault("outer_dims_perm must be a permutation or empty")
        if len(tiles) > len(plain):
            raise fault(
                "tiling factors must be less than or equal to the input rank for pack or output "
                "rank for unpack"
            )
        if len(tiles) != len(self.inner_dims_pos):
            raise fault("tiling factors must equal the number of dimensions to tile")
        if len(packed) != len(plain) + len(tiles):
            raise fault(
                "packed rank != (unpacked rank + num tiling factors), got "
                f"{len(packed)} != {len(plain) + len(tiles)}"
            )
        if packed[len(plain) :] != tuple(tiles):
            raise fault(
                "mismatch in inner tile sizes specified and shaped of tiled dimension in the "
                "packed type"
            )
        if not compatible_sizes(shape := self.packed_shape(plain, tiles), packed):
            expected = ir.TensorType(shape, element_of(self.plain))
            raise fault(
                f"expected '{expected}' for the packed domain value, got '{self.packed.type}'"
            )


class Pack(Relayout, name="linalg.pack"):
    """Cuts dimensions into tiles. `padding_value` completes those that stick out.

    func.func @f(%in: tensor<6xf32>, %out: tensor<2x3xf32>) {
      %r = linalg.pack %in inner_dims_pos = [0] inner_tiles = [3] into %out
          : tensor<6xf32> -> tensor<2x3xf32>
      return
    }
    """

    padding_value: Value | None = optional(default=None)
    dynamic_tiles: Sequence[Value] = variadic(Index, key="inner_tiles", default=())
    syntax = "$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)?" + _TILES

    @property
    def plain(self) -> Value:
        return self.source

    @property
    def packed(self) -> Value:
        return self.dest

    @property
    def pads(self) -> bool:
        """Whether a tile may stick out of the source."""
        sizes = [shape_of(self.source)[i] for i in self.inner_dims_pos]
        return any(
            ir.DYNAMIC in (size, tile) or size % tile
            for size, tile in zip(sizes, self.static_tiles, strict=True)
        )

    def is_speculatable(self) -> bool:
        return self.padding_value is not None or super().is_speculatable()

    def verify(self) -> None:
        self.verify_tiles(self.dynamic_tiles)
        padding, element = self.padding_value, element_of(self.source)
        if padding is not None:
            if padding.type is not element:
                raise Invalid(f"expected padding_value has '{element}' but got: '{padding.type}'")
            return
        counts = dict(zip(self.outer_order, shape_of(self.dest), strict=False))
        for i, tile in zip(self.inner_dims_pos, self.known_tiles, strict=True):
            size, divisor = shape_of(self.source)[i], counts[i] if tile == ir.DYNAMIC else tile
            if ir.DYNAMIC not in (size, divisor) and divisor and size % divisor:
                raise Invalid(
                    "invalid tile factor or output size provided. Only full tiles are supported "
                    "when padding_value is not set"
                )


class Unpack(Relayout, name="linalg.unpack"):
    """The inverse of `linalg.pack`. It drops the parts of tiles that stick out of `dest`.

    func.func @f(%in: tensor<2x3xf32>, %out: tensor<5xf32>) {
      %r = linalg.unpack %in inner_dims_pos = [0] inner_tiles = [3] into %out
          : tensor<2x3xf32> -> tensor<5xf32>
      return
    }
    """

    dynamic_tiles: Sequence[Value] = variadic(Index, key="inner_tiles", default=())
    syntax = "$source" + _TILES

    @property
    def plain(self) -> Value:
        return self.dest

    @property
    def packed(self) -> Value:
        return self.source

    def verify(self) -> None:
        self.verify_tiles(self.dynamic_tiles)
