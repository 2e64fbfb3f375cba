"""`stablehlo-legalize-to-linalg`.

Inside a function every integer becomes signless. Its arguments and results keep their signs.
"""

from __future__ import annotations

from irkit import ir
from irkit.dialects import builtin, func, linalg, scf, stablehlo, tensor
from irkit.dialects.linalg.building import sizes_of
from irkit.dialects.linalg.maps import element_of, projection, shape_of
from irkit.ir import journal
from irkit.lowerings.linalg import (
    contractions,
    control,
    dynamic,
    elementwise,
    fourier,
    indexing,
    movement,
    normalization,
    reductions,
    sorting,
)
from irkit.lowerings.linalg.rewriter import LinalgRewriter, patterns
from irkit.rewrite import Rewriter, Target, convert, define_pass, step

__all__ = [
    "contractions",
    "dynamic",
    "elementwise",
    "fourier",
    "indexing",
    "movement",
    "normalization",
    "reductions",
    "sorting",
]


@step
def cast_each_element(cast: builtin.UnrealizedConversionCast) -> None:
    """A cast of a tensor, which cannot be bufferized, becomes a generic that casts scalars."""
    rewriter, [source], [result] = Rewriter(cast), cast.operands, cast.results
    init = rewriter.emit(tensor.Empty.of(sizes_of(source, rewriter), element_of(result)))
    block, rank = ir.Block(map(element_of, (source, result))), len(shape_of(source))
    scalar = block.insert(cast.create(block.arguments[:1], [element_of(result)]))
    block.insert(linalg.Yield(scalar.results))
    maps, kinds = [projection(rank, range(rank))] * 2, ["parallel"] * rank
    body = ir.Region(block)
    generic = linalg.Generic.of([source], [init], body, indexing_maps=maps, iterator_types=kinds)
    rewriter.replace(cast, generic)


@step
def protect_arguments(function: func.Func) -> None:
    """The caller keeps its arrays, so bufferization may not update them in place."""
    inputs = function.function_type.inputs
    given = [
        dict(each.entries) for each in function.arg_attrs or [ir.DictionaryAttr(())] * len(inputs)
    ]
    for attributes, type in zip(given, inputs, strict=True):
        if isinstance(type, ir.BaseTensorType):
            attributes.setdefault("bufferization.writable", ir.false)
    if any(given):
        function.arg_attrs = [ir.DictionaryAttr(tuple(sorted(each.items()))) for each in given]


@define_pass("stablehlo-legalize-to-linalg")
def stablehlo_legalize_to_linalg(root: ir.Op) -> None:
    """Turn StableHLO and CHLO into `linalg`, `tensor` and `scf`, around ops on scalars."""
    first_new = journal.next_id()
    # A `return` goes with the op around it.
    target = Target(legal=stablehlo.Return, illegal=("stablehlo", "chlo"), others=True)
    convert(root, patterns, target, rewriter=LinalgRewriter(root))
    made = [op for op in root.walk() if op.id > first_new]
    for op in made:
        if isinstance(op, builtin.UnrealizedConversionCast):
            cast_each_element(op)
    for op in made:
        if isinstance(op, scf.While):
            control.keep_buffers(op)
    if any(isinstance(op, scf.While | tensor.Insert | tensor.InsertSlice) for op in made):
        for op in root.walk():
            if isinstance(op, func.Func) and op.sym_visibility in (None, "public"):
                protect_arguments(op)
