"""Holds the array forms against loops that follow the specification point by point."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit.dialects.stablehlo import custom_calls
from irkit.interpret import RunError, UndefinedBehavior, Unsupported

quick = settings(max_examples=25, deadline=None, derandomize=True)
seeds = st.integers(0, 1 << 30).map(np.random.default_rng)
NAMES = {"int8": "i8", "int32": "i32", "uint8": "ui8", "float32": "f32", "float64": "f64"}
S = "tensor<i32>"


def type_of(array):
    return f"tensor<{''.join(f'{n}x' for n in array.shape)}{NAMES[array.dtype.name]}>"


def program(body, arrays, result):
    """The body has %0, %1 and so on, defines %r, and may write $ for the function type."""
    types = list(map(type_of, arrays))
    arguments = ", ".join(f"%{i}: {type}" for i, type in enumerate(types))
    body = body.replace("$", f"({', '.join(types)}) -> {result}")
    return f"func.func @main({arguments}) -> {result} {{\n{body}\nreturn %r : {result}\n}}"


def check(body, arrays, wanted):
    module = irkit.parse(program(body, arrays, type_of(wanted)))
    assert str(irkit.parse(module.to_text(generic=True))) == str(irkit.parse(str(module)))
    [found] = irkit.run(module, "main", *arrays).values
    assert not np.ma.is_masked(found)
    np.testing.assert_allclose(found, wanted, 1e-12)


def region(*lines):
    return f"({{ ^bb0(%a: {S}, %b: {S}):\n" + "\n".join(lines) + "\n})"


def combining(name):
    return region(f"%c = stablehlo.{name} %a, %b : {S}", f"stablehlo.return %c : {S}")


def integers(rng, *shape):
    return np.asarray(rng.integers(-9, 9, shape), np.int32)


def dilated(row, dilation, low, high, filler):
    cells = [filler] * ((len(row) - 1) * dilation + 1)
    cells[::dilation] = list(row)
    return [cells[i] if 0 <= i < len(cells) else filler for i in range(-low, len(cells) + high)]


@quick
@given(seeds)
def test_convolution(rng):
    stride, spread, gap, groups, taps = rng.integers(1, 4, 5).tolist()
    low, high, is_reversed = *rng.integers(-1, 4, 2).tolist(), bool(rng.integers(2))
    x, kernel = integers(rng, 2 * groups, 9, 2), integers(rng, taps, 3 * groups, 2)
    places = range(0, 8 * spread + 1 + low + high - (taps - 1) * gap, stride)
    wanted = np.zeros((len(places), 2, 3 * groups), np.int32)
    for place, batch, out, tap, feature in np.ndindex(*wanted.shape, taps, 2):
        row = dilated(x[out // 3 * 2 + feature, :, batch], spread, low, high, 0)
        weight = kernel[taps - 1 - tap if is_reversed else tap, out, feature]
        wanted[place, batch, out] += row[places[place] + tap * gap] * weight
    body = f"""%r = stablehlo.convolution(%0, %1) dim_numbers = [f, 0, b]x[0, o, i]->[0, b, f],
        window = {{stride = [{stride}], pad = [[{low}, {high}]], lhs_dilate = [{spread}],
        rhs_dilate = [{gap}], reverse = [{int(is_reversed)}]}}
        {{batch_group_count = 1, feature_group_count = {groups}}} : $"""
    check(body, [x, kernel], wanted)


@quick
@given(seeds, st.booleans())
def test_reduce_window(rng, is_running_sum):
    size, stride, spread, low, high = (7, 1, 1, 6, 0) if is_running_sum else rng.integers(1, 5, 5)
    row = dilated(x := integers(rng, 7), spread, low, high, 0)
    wanted = [sum(row[i : i + size]) for i in range(0, len(row) - size + 1, stride)]
    body = f"""%r = "stablehlo.reduce_window"(%0, %1) {combining("add")} {{
        window_dimensions = array<i64: {size}>, window_strides = array<i64: {stride}>,
        base_dilations = array<i64: {spread}>, padding = dense<[[{low}, {high}]]> : tensor<1x2xi64>
        }} : $"""
    check(body, [x, np.zeros((), np.int32)], np.array(wanted, np.int32))


@quick
@given(seeds, st.sampled_from(["add", "maximum", "subtract"]))
def test_scatter_drops_what_is_out_of_bounds(rng, name):
    x, indices, updates = integers(rng, 5, 3), integers(rng, 12) % 8 - 1, integers(rng, 3, 12)
    wanted = x.copy()
    for index, update in zip(indices, updates.T, strict=True):
        if 0 <= index < 5:
            wanted[index] = getattr(np, name)(wanted[index], update)
    body = f"""%r = "stablehlo.scatter"(%0, %1, %2) {combining(name)} {{
        scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], index_vector_dim = 1,
        inserted_window_dims = [0], scatter_dims_to_operand_dims = [0]>}} : $"""
    check(body, [x, indices, updates], wanted)


@quick
@given(seeds)
def test_gather_clamps_and_batches(rng):
    x, indices = integers(rng, 6, 3), integers(rng, 1, 4, 3)
    wanted = np.zeros((4, 2, 3), np.int32)
    for i, offset, batch in np.ndindex(wanted.shape):
        wanted[i, offset, batch] = x[min(max(indices[0, i, batch], 0), 4) + offset, batch]
    body = """%r = "stablehlo.gather"(%0, %1) {slice_sizes = array<i64: 2, 1>,
        dimension_numbers = #stablehlo.gather<offset_dims = [1], operand_batching_dims = [1],
        start_indices_batching_dims = [2], start_index_map = [0]>} : $"""
    check(body, [x, indices], wanted)


BY_MAGNITUDE = f"%p = stablehlo.abs %a : {S}", f"%q = stablehlo.abs %b : {S}"
DESCENDING = f"%c = stablehlo.compare GT, %p, %q : ({S}, {S}) -> tensor<i1>"
ENDINGS = [
    "stablehlo.return %c : tensor<i1>",
    "%d = stablehlo.or %c, %c : tensor<i1>\nstablehlo.return %d : tensor<i1>",
    '%d = "stablehlo.if"(%c) ({stablehlo.return %c : tensor<i1>}, {stablehlo.return %c : tensor<i1>})'
    " : (tensor<i1>) -> tensor<i1>\nstablehlo.return %d : tensor<i1>",
]


@quick
@given(st.lists(st.integers(-4, 4), max_size=20), st.sampled_from(ENDINGS))
def test_sort_is_stable_by_key_by_network_and_point_by_point(numbers, ending):
    body = f'%r = "stablehlo.sort"(%0) {region(*BY_MAGNITUDE, DESCENDING, ending)} : $'
    wanted = sorted(numbers, key=lambda n: -abs(n))
    check(body, [np.array(numbers, np.int32)], np.array(wanted, np.int32))


@pytest.mark.parametrize("count", [0, 5, 37, 5001])
def test_long_reductions_keep_the_order_of_operands(count):
    x = np.arange(count, dtype=np.int32)
    last = region(f"stablehlo.return %b : {S}")
    for body, wanted in (combining("add"), x.sum() - 1), (last, count - 1):
        text = f'%r = "stablehlo.reduce"(%0, %1) {body} {{dimensions = array<i64: 0>}} : $'
        check(text, [x, np.array(-1, np.int32)], np.array(wanted, np.int32))


@pytest.mark.parametrize(
    ("name", "dtype", "exact"),
    [
        ("divide", "int8", lambda a, b: int(a / b) if b else -1),
        ("divide", "uint8", lambda a, b: a // b if b else -1),
        ("remainder", "int8", lambda a, b: int(math.fmod(a, b)) if b else a),
        ("maximum", "uint8", max),
        ("shift_left", "int8", lambda a, b: a << b % 256),
        ("shift_right_logical", "int8", lambda a, b: a % 256 >> b % 256),
        ("shift_right_arithmetic", "uint8", lambda a, b: (a ^ 128) - 128 >> b),
    ],
)
def test_integer_corners(name, dtype, exact):
    corners = np.array([0, 1, -1, 3, 7, 8, 127, -128]).astype(dtype).tolist()
    pairs = list(itertools.product(corners, repeat=2))
    wanted = np.array([exact(a, b) % 256 for a, b in pairs]).astype(dtype)
    check(f"%r = stablehlo.{name} %0, %1 : $", list(np.array(pairs, dtype).T), wanted)


@pytest.mark.parametrize(
    ("name", "x", "wanted"),
    [
        ("erf_inv", math.erf(1.25), 1.25),
        ("digamma", 1.0, -np.euler_gamma),
        ("digamma", -0.5, 2 - np.euler_gamma - 2 * math.log(2)),
        ("lgamma", -1.0, math.inf),
    ],
)
def test_special_functions(name, x, wanted):
    body = f"%r = chlo.{name} %0 : tensor<f64> -> tensor<f64>"
    check(body, [np.array(x)], np.array(wanted))


def test_dynamic_sizes_are_verified_when_they_are_known():
    text = """func.func @main(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<f32> {
      %r = stablehlo.dot %a, %b : (tensor<?xf32>, tensor<?xf32>) -> tensor<f32>
      return %r : tensor<f32>
    }"""
    assert irkit.run(text, "main", [1, 2], [3, 4]).values[0] == 11
    with pytest.raises(UndefinedBehavior, match=r"contracting sizes to match.*\[2\] and \[1\]"):
        irkit.run(text, "main", [1, 2], [3])


def test_custom_calls(monkeypatch):
    x = np.array([1, 2], np.int32)
    text = program("%r = stablehlo.custom_call @mine(%0) {by = 3} : $", [x], type_of(x))
    with pytest.raises(Unsupported, match=r"custom_calls\['mine'\]"):
        irkit.run(text, "main", x)
    monkeypatch.setitem(custom_calls, "mine", lambda x, op: x * op.attributes["by"].value)
    assert irkit.run(text, "main", x).values[0].tolist() == [3, 6]
    monkeypatch.setitem(custom_calls, "mine", np.sum)
    with pytest.raises(RunError, match=r"got int\d+ of shape \(\)"):
        irkit.run(text, "main", x)


def test_collectives_stop_a_run():
    x = np.zeros(2, np.int32)
    groups = "{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}"
    body = f'%r = "stablehlo.all_reduce"(%0) {combining("add")} {groups} : $'
    with pytest.raises(Unsupported, match="one device"):
        irkit.run(program(body, [x], type_of(x)), "main", x)


def test_blame_allows_any_result_that_is_left_to_the_implementation():
    x = np.array([1.5, 300, np.nan], np.float32)
    text = program("%r = stablehlo.convert %0 : $", [x], "tensor<3xi8>")
    assert irkit.run(text, "main", x).values[0].tolist() == [1, 127, 0]
    replacement = []

    @irkit.rewrite.define_pass("test-fold-convert")
    def fold_convert(module):
        """Replace the conversion by a constant."""
        [op] = [op for op in module.walk() if op.name == "stablehlo.convert"]
        value = irkit.ir.DenseElementsAttr.of(op.result.type, replacement)
        op.replace_with(op.block.insert(irkit.dialects.stablehlo.Constant(value), op).results)

    for replacement[:], culprit in ([1, 44, -128], None), ([2, 127, 0], "test-fold-convert"):
        found = irkit.blame(text, "test-fold-convert", entry="main", args=(x,))
        assert (found.pass_name if found else None) == culprit


def test_weights_from_bindings_are_held_once():
    weights = np.arange(5000, dtype=np.float32)
    type = type_of(weights)
    body = f'%w = stablehlo.constant dense<"0x{weights.tobytes().hex()}"> : {type}\n'
    text = program(body + f"%r = stablehlo.add %w, %0 : {type}", [weights], type)

    class Exported:
        def mlir_module(self):
            return text

    class ForeignArray:
        def __array__(self, dtype=None, copy=None):
            return weights

    module = irkit.parse(Exported())
    add = next(op for op in module.walk() if op.name == "stablehlo.add")
    assert len(add._source.text) < 500 and add.location.line == 3
    assert (irkit.run(module, "main", ForeignArray()).values[0] == 2 * weights).all()


@quick
@given(seeds)
def test_lapack_factors_multiply_back(rng):
    a, types = rng.standard_normal((2, 3, 3)), "tensor<2x3x3xf64>, tensor<2x3xi32>, tensor<2xi32>"
    text = f"""func.func @main(%a: {type_of(a)}) -> ({types}) {{
      %r:3 = stablehlo.custom_call @lapack_dgetrf_ffi(%a) : ({type_of(a)}) -> ({types})
      return %r#0, %r#1, %r#2 : {types}
    }}"""
    for matrix, packed, pivots, _ in zip(a, *irkit.run(text, "main", a).values, strict=True):
        for row, other in enumerate(pivots - 1):
            matrix[[row, other]] = matrix[[other, row]]
        np.testing.assert_allclose((np.tril(packed, -1) + np.eye(3)) @ np.triu(packed), matrix)


def test_chlo_broadcasts_along_the_given_dimensions():
    rows, column = np.arange(6, dtype=np.int32).reshape(2, 3), np.array([10, 20], np.int32)
    body = "%r = chlo.broadcast_subtract %0, %1 {broadcast_dimensions = array<i64: 0>} : $"
    check(body, [rows, column], rows - column[:, None])
    check("%r = chlo.broadcast_add %0, %1 : $", [rows, rows[0]], rows + rows[0])


def test_an_op_of_another_version_stops_a_run():
    x = np.zeros((), np.int32)
    text = program(f"%r = stablehlo.add %0, %0, mode = new : {S}", [x], S)
    with pytest.warns(UserWarning, match="kept"), pytest.raises(Unsupported, match="kept as text"):
        irkit.run(text, "main", x)


def test_an_exported_window_may_have_any_size():
    one, edges = np.ones(1, np.int32), np.array([[1, 0]], np.int32)
    arrays = [np.arange(4, dtype=np.int32), np.zeros((), np.int32), 2 * one, one, one, one, edges]
    call = "%r = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%0, %1, %2, %3, %4, %5, %6)"
    text = program(call + " {called_computations = [@add]} : $", arrays, "tensor<?xi32>")
    text += program("%r = stablehlo.add %0, %1 : $", arrays[1:2] * 2, S).replace("main", "add")
    assert irkit.run(text, "main", *arrays).values[0].tolist() == [0, 1, 3, 5]


@pytest.mark.parametrize("size", [1.0, 1e160, 1e-170])
def test_complex_atan2_depends_on_the_ratio_alone(size):
    type = "tensor<2xcomplex<f64>>"
    module = irkit.parse(
        f"func.func @main(%y: {type}, %x: {type}) -> {type} {{\n"
        f"%r = stablehlo.atan2 %y, %x : {type}\nreturn %r : {type}\n}}"
    )
    y, x = np.array([1, 1 + 2j]), np.array([1, 3 - 1j])
    [found] = irkit.run(module, "main", y * size, x * size).values
    np.testing.assert_allclose(found, np.arctan(y / x), 1e-12)


@pytest.mark.parametrize("size", [2, 40])
def test_blame_runs_a_product_of_complex_matrices(size):
    type = f"tensor<{size}x{size}xcomplex<f32>>"
    text = f"""func.func @main(%a: {type}) -> {type} {{
      %r = stablehlo.dot_general %a, %a, contracting_dims = [1] x [0] : ({type}, {type}) -> {type}
      return %r : {type}
    }}"""
    given = np.full((size, size), 1 + 2j, np.complex64)
    assert irkit.blame(text, "stablehlo-legalize-to-linalg", args=[given]) is None


@pytest.mark.parametrize(
    ("type", "start", "first"), [("i8", -1, 0), ("i8", 1, 1), ("i8", 9, 2), ("ui8", 255, 2)]
)
def test_a_dynamic_slice_is_moved_inside(type, start, first):
    text = f"""func.func @main(%x: tensor<4xi32>) -> tensor<2xi32> {{
      %at = stablehlo.constant dense<{start}> : tensor<{type}>
      %r = stablehlo.dynamic_slice %x, %at, sizes = [2] : (tensor<4xi32>, tensor<{type}>) -> tensor<2xi32>
      return %r : tensor<2xi32>
    }}"""
    [found] = irkit.run(text, "main", np.arange(4, dtype=np.int32)).values
    assert found.tolist() == [first, first + 1]
