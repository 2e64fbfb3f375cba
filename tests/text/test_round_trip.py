"""Parsing what was printed changes nothing."""

import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

import irkit
from irkit import ir
from irkit.dialects import arith, builtin, cf, func, scf
from irkit.ir.floats import FORMATS
from irkit.ir.locations import fuse


def tuples(items, most=3, least=0):
    return st.lists(items, min_size=least, max_size=most).map(tuple)


names = st.text(min_size=1, max_size=5)
integer_types = st.builds(
    ir.IntegerType, st.sampled_from([1, 3, 8, 32, 64, 130]), st.sampled_from(["", "s", "u"])
)
# MLIR reads decimals as doubles, so what it prints for wider floats does not read back exactly.
float_types = st.sampled_from([ir.FloatType(n) for n, f in FORMATS.items() if f.width <= 64])
number_types = integer_types | float_types | st.just(ir.index)
element_types = number_types | st.builds(ir.ComplexType, integer_types | float_types)
sizes = st.integers(0, 5) | st.just(ir.DYNAMIC)

symbols = st.builds(ir.AffineSymbol, st.integers(0, 1))
factors = st.builds(ir.AffineConstant, st.integers(-9, 9)) | symbols
affine_exprs = st.recursive(
    st.builds(ir.AffineDim, st.integers(0, 1)) | factors,
    lambda exprs: st.one_of(
        # A sum on the right prints without parentheses, so it reads back regrouped, as in MLIR.
        st.builds(operator.add, exprs, exprs.filter(lambda e: getattr(e, "operator", "") != "+")),
        *(st.builds(f, exprs, factors) for f in (operator.mul, operator.mod, operator.floordiv)),
    ),
    max_leaves=3,
)
affine_maps = st.builds(ir.AffineMap, st.just(2), st.just(2), tuples(affine_exprs))


@st.composite
def memref_types(draw):
    shape = draw(tuples(sizes))
    strided = st.builds(ir.StridedLayout, tuples(sizes, len(shape), len(shape)), sizes)
    layout = draw(st.none() | strided | (affine_maps if len(shape) == 2 else st.nothing()))
    space = draw(st.none() | st.builds(ir.IntegerAttr, st.just(ir.i64), st.integers(0, 3)))
    return ir.MemRefType(shape, draw(element_types), layout, space)


@st.composite
def vector_types(draw):
    shape = draw(tuples(st.integers(1, 4)))
    return ir.VectorType(shape, draw(number_types), tuple(draw(st.booleans()) for _ in shape))


types = st.recursive(
    st.one_of(
        element_types,
        st.just(ir.none),
        vector_types(),
        memref_types(),
        st.builds(ir.TensorType, tuples(sizes), element_types, st.none() | affine_maps),
        st.builds(ir.UnrankedTensorType, element_types),
        st.builds(ir.UnrankedMemRefType, element_types),
    ),
    lambda inner: (
        st.builds(ir.TupleType, tuples(inner))
        | st.builds(ir.FunctionType, tuples(inner), tuples(inner))
    ),
    max_leaves=4,
)


def raw_values(type):
    if isinstance(type, ir.ComplexType):
        return st.tuples(raw_values(type.element), raw_values(type.element))
    bits = st.integers(0, (1 << type.width) - 1)
    return bits if isinstance(type, ir.FloatType) else bits.map(type.wrap)


@st.composite
def numbers(draw):
    type = draw(number_types)
    cls = ir.FloatAttr if isinstance(type, ir.FloatType) else ir.IntegerAttr
    return cls(type, draw(raw_values(type)))


@st.composite
def dense_elements(draw):
    shape = draw(tuples(st.integers(1, 3)) | st.sampled_from([(0,), (101,)]))  # 101 prints as hex
    type = ir.TensorType(shape, draw(element_types))
    values = draw(tuples(raw_values(type.element), least=1))
    return ir.DenseElementsAttr(type, (values * type.size)[: type.size])


positions = st.integers(0, 99)
locations = st.recursive(
    st.just(ir.unknown_location) | st.builds(ir.FileLocation, names, positions, positions),
    lambda inner: st.one_of(
        st.builds(ir.NameLocation, names, inner),
        st.builds(ir.CallSiteLocation, inner, inner),
        st.builds(fuse, tuples(inner), st.none() | numbers()),
    ),
    max_leaves=4,
)
attributes = st.recursive(
    st.one_of(
        numbers(),
        dense_elements(),
        types,
        locations,
        affine_maps,
        st.just(ir.unit),
        st.builds(ir.StringAttr, st.text(max_size=5)),
        st.builds(ir.SymbolRefAttr, names, tuples(names)),
        st.builds(ir.DenseArrayAttr, st.just(ir.i16), tuples(raw_values(ir.i16))),
    ),
    lambda inner: (
        st.builds(ir.ArrayAttr, tuples(inner))
        | st.builds(ir.DictionaryAttr.of, st.dictionaries(names, inner, max_size=3))
    ),
    max_leaves=4,
)


def fill(draw, block, integers, depth):
    """Add random ops to the block, and return an `i32` that is in scope at its end."""
    integers = list(integers)
    for kind in draw(tuples(st.sampled_from(["constant", "add", "cast", "region"]), most=4)):
        a, b = (integers[draw(st.integers(0, len(integers) - 1))] for _ in "ab")
        if kind == "add":
            op = arith.AddI(a, b)
        elif kind == "cast":
            results = draw(tuples(types, least=1))
            op = builtin.UnrealizedConversionCast([a, b], result_types=results)
        elif kind == "region" and depth:
            body = ir.Block()
            body.insert(scf.Yield([fill(draw, body, integers, depth - 1)]))
            op = scf.ExecuteRegion.create((), [ir.i32], {}, [ir.Region(body)])
        else:
            op = arith.Constant.of(ir.i32, draw(st.integers(-2, 2)))
        if draw(st.booleans()):
            op = op.with_attributes({"user.tag": draw(attributes)})
        op.location = draw(locations)
        block.insert(op)
        integers += [result for result in op.results if result.type is ir.i32]
    return integers[-1]


@st.composite
def modules(draw):
    inputs = (ir.i32, *draw(tuples(types, most=2)))
    entry, exit = ir.Block(inputs), ir.Block([ir.i32])
    entry.insert(cf.Br(exit, [fill(draw, entry, entry.arguments[:1], depth=2)]))
    exit.insert(func.Return([fill(draw, exit, exit.arguments, depth=1)]))
    top = ir.Block()
    top.insert(func.Func(draw(names), ir.FunctionType(inputs, (ir.i32,)), ir.Region(entry, exit)))
    return builtin.Module(ir.Region(top))


def structure(module):
    """Everything about a module, without the help of the printer."""
    values = {}

    def number(value):
        return values.setdefault(value, len(values)), value.type

    return [
        (op.name, [*map(number, [*op.operands, *op.results])], dict(op.attributes), op.location)
        for op in module.walk()
    ]


@pytest.mark.parametrize(
    "values", [types, attributes, locations], ids=["type", "attribute", "location"]
)
@given(st.data())
def test_an_attribute_reads_back_as_itself(values, data):
    attribute = data.draw(values)
    module = irkit.parse(f"module attributes {{user.a = {attribute}}} {{}}")
    assert module.attributes["user.a"] is attribute
    assert irkit.parse(str(module)).attributes["user.a"] is attribute


@given(modules(), st.booleans(), st.booleans())
def test_a_module_reads_back_as_itself(module, generic, local_scope):
    options = {"generic": generic, "local_scope": local_scope, "debug_info": True}
    text = module.to_text(**options)
    again = irkit.parse(text)
    assert structure(again) == structure(module)
    assert again.to_text(**options) == text
