"""A nest gives on whole arrays what it gives point by point."""

import tracemalloc
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit.interpret import BudgetExceeded, UndefinedBehavior
from irkit.interpret.tensors import reductions, sweeps
from irkit.interpret.tensors.bodies import ArrayBody

DTYPES = {"f32": "f4", "f16": "f2", "bf16": "f4", "f64": "f8", "i8": "i1", "i5": "i1", "i64": "i8"}
BINARY = {
    "f": ["addf", "mulf", "subf", "maximumf", "minnumf", "divf", "addf fastmath<ninf>"],
    "i": ["addi", "muli", "subi", "maxsi", "xori", "shli", "divsi", "addi overflow<nsw>"],
}


@st.composite
def accesses(draw, sizes, is_output):
    """The results of a map, and a shape that holds them."""
    loops = draw(st.permutations(range(len(sizes))))[: draw(st.integers(0, len(sizes)))]
    results, shape = [], []
    for i in loops:
        j, n = draw(st.integers(0, len(sizes) - 1)), sizes[i]
        odd = [
            (f"d{i} * 2 + d{j}", 2 * n + sizes[j]),
            (f"d{i} mod 2", 2),
            (f"d{i}", n) if is_output else (f"{n} - 1 - d{i}", n),
            ("1", 2),
        ]
        result, size = draw(st.sampled_from([(f"d{i}", n)] * 12 + odd))
        results.append(result)
        shape.append(size)
    return results, shape


@st.composite
def nests(draw):
    element, kind = draw(st.sampled_from(list(DTYPES))), draw(st.sampled_from(["tensor", "memref"]))
    sizes, outputs = (
        draw(st.lists(st.integers(1, 5), min_size=1, max_size=3)),
        draw(st.integers(1, 2)),
    )
    loops = [f"d{i}" for i in range(len(sizes))]
    operands = [(loops, sizes)] + [draw(accesses(sizes, i > 1)) for i in range(2 + outputs)]
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    is_float = "f" in element
    names, lines = BINARY["if"[is_float]], ["%k = linalg.index 0 : index"]
    lines.append("%m = affine.apply affine_map<(i) -> (i * 3 mod 4)>(%k)")
    lines.append(f"%n = arith.index_cast %m : index to {'i8' if is_float else element}")
    if is_float:
        lines.append(f"%f = arith.sitofp %n : i8 to {element}")

    def apply(result, choices, *sides):
        name, _, flags = draw(st.sampled_from(choices)).partition(" ")
        lines.append(f"{result} = arith.{name} {', '.join(sides)} {flags} : {element}")

    for i in range(outputs):
        others = ["%x2"] * 3 + ["%f" if is_float else "%n", "%x0", "%x3"]
        apply(f"%t{i}", names[1:2] * 6 + names, "%x1", draw(st.sampled_from(others)))
        apply(f"%y{i}", names[:1] * 4 + names, *draw(st.permutations([f"%x{3 + i}", f"%t{i}"])))

    def listed(form, numbers):
        return ", ".join(form.format(i, types[i]) for i in numbers)

    types = [f"{kind}<{'?x' * len(shape)}{element}>" for _, shape in operands]
    every, inits = range(len(types)), range(3, len(types))
    maps = [f"affine_map<({', '.join(loops)}) -> ({', '.join(x)})>" for x, _ in operands]
    results = listed("{1}", inits) if kind == "tensor" else ""
    text = f"""func.func @main({listed("%a{}: {}", every)}) -> ({results}) {{
      {f"%r:{outputs} =" if results else ""} linalg.generic {{indexing_maps = [{", ".join(maps)}],
          iterator_types = [{", ".join(['"reduction"'] * len(sizes))}]}}
          ins({listed("%a{}", range(3))} : {listed("{1}", range(3))})
          outs({listed("%a{}", inits)} : {listed("{1}", inits)}) {{
      ^bb0({listed("%x{}: " + element, every)}):
        {chr(10).join(lines)}
        linalg.yield {listed("%y{}", range(outputs))} : {", ".join([element] * outputs)}
      }} {results and f"-> ({results})"}
      return {results and listed("%r#{}", range(outputs)) + " : " + results}
    }}"""
    arrays = []
    for _, shape in operands:
        numbers = rng.standard_normal(shape) * 3 if is_float else rng.integers(-9, 15, shape)
        array = np.array(numbers, DTYPES[element])
        has_poison = kind == "tensor" and draw(st.integers(0, 4)) == 4
        arrays.append(np.ma.array(array, mask=rng.random(shape) < 0.1) if has_poison else array)
    return irkit.parse(text), arrays


def outcome(module, arrays):
    given = [array.copy() for array in arrays]
    try:
        values = irkit.run(module, "main", *given).values
    except UndefinedBehavior:
        return "undefined"
    return [repr(array.tolist()) for array in (*values, *given)]


@settings(max_examples=150)
@given(nests(), st.sampled_from([4, 1 << 18]))
def test_whole_arrays_agree_with_single_points(nest, chunk):
    with mock.patch.object(ArrayBody, "of", return_value=None):
        expected = outcome(*nest)
    limits = dict.fromkeys(["_MOST_POINTS", "_MOST_TOTALS", "_MOST_FACTORS"], chunk)
    rows = mock.patch.object(reductions, "_LONG_ROW", chunk)
    lanes = mock.patch("irkit.interpret.tensors.nests._FEWEST_LANES", 1)
    with rows, lanes, mock.patch.multiple(sweeps, **limits):
        assert outcome(*nest) == expected, str(nest[0])


def named(op, *arrays, **options):
    names = {"f4": "f32", "i1": "i8", "i4": "i32", "i8": "i64"}
    a, b, c = (f"tensor<{'?x' * x.ndim}{names[x.dtype.str[1:]]}>" for x in arrays)
    text = f"""func.func @main(%a: {a}, %b: {b}, %c: {c}) -> {c} {{
      %r = linalg.{op} ins(%a, %b : {a}, {b}) outs(%c : {c}) -> {c}
      return %r : {c}
    }}"""
    return irkit.run(text, "main", *arrays, **options).values[0]


def test_a_middling_matmul_rounds_as_its_loops_do():
    a, b, total = np.random.default_rng(0).standard_normal((3, 100, 100), np.float32)
    found = named("matmul", a, b, total)
    for k in range(100):
        total += a[:, k, None] * b[k]
    assert (found == total).all()


def test_a_large_matmul_fits_a_small_budget():
    a, b, c = np.random.default_rng(0).standard_normal((3, 300, 300), np.float32)
    np.testing.assert_allclose(named("matmul", a, b, c, max_steps=20_000), a @ b + c, atol=1e-3)


@pytest.mark.parametrize("bits", [3, 20, 62])
def test_integer_products_are_exact(bits):
    a, b, c = np.random.default_rng(0).integers(-1 << bits, 1 << bits, (3, 40, 40))
    assert (named("matmul", a, b, c) == a @ b + c).all()


def test_memory_stays_near_the_size_of_the_operands():
    image, window = np.ones((1, 200, 200, 4), np.float32), np.ones((10, 10), np.float32)
    tracemalloc.start()
    try:
        found = named("pooling_nhwc_sum", image, window, np.zeros((1, 191, 191, 4), np.float32))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (found == 100).all() and peak < 12 * image.nbytes


def test_a_vast_nest_runs_out_of_steps():
    long = np.ones(1 << 20, np.float32)
    with pytest.raises(BudgetExceeded):
        named("conv_1d", np.ones(1 << 21, np.float32), long, long, max_steps=50_000)


def test_shapes_must_agree():
    a, b = np.ones((2, 3), np.float32), np.ones((4, 2), np.float32)
    with pytest.raises(
        UndefinedBehavior, match=r"2:.*size 3 in dimension 1 of operand #0, but size 4"
    ):
        named("matmul", a, b, np.ones((2, 2), np.float32))
    with pytest.raises(UndefinedBehavior, match=r"out of bounds: index \[4\] in shape \[3\]"):
        named("conv_1d", a[0], a[0], a[0])


def test_an_error_in_a_named_op_is_located_at_it():
    zeros = np.zeros(3, np.int32)
    with pytest.raises(UndefinedBehavior, match=r":2:\d+: error: .* divides by zero"):
        named("div", zeros, zeros, zeros)


@pytest.mark.parametrize("shift", [-1, 0, 1, 40])
def test_memrefs_that_overlap_see_each_store(shift):
    text = """func.func @main(%a: memref<40xi32>, %b: memref<40xi32>) {
      linalg.add ins(%a, %b : memref<40xi32>, memref<40xi32>) outs(%b : memref<40xi32>)
      return
    }"""
    whole, expected = np.arange(82, dtype=np.int32), list(range(82))
    irkit.run(text, "main", whole[1:41], whole[1 + shift : 41 + shift])
    for i in range(1, 41):
        expected[i + shift] += expected[i]
    assert whole.tolist() == expected


@given(st.lists(st.complex_numbers(width=64), min_size=20, max_size=20))
@settings(max_examples=10)
def test_complex_bodies_agree_with_single_points(numbers):
    module = irkit.parse("""
    !z = complex<f32>
    func.func @main(%a: tensor<20x!z>, %b: tensor<20x!z>) -> tensor<20x!z> {
      %r = linalg.map ins(%a : tensor<20x!z>) outs(%b : tensor<20x!z>) (%x: !z, %y: !z) {
        %0 = complex.conj %x : !z
        %1 = complex.mul %0, %y : !z
        %2 = complex.im %1 : !z
        %3 = complex.re %x : !z
        %4 = complex.create %2, %3 : !z
        %5 = complex.neg %4 : !z
        %6 = complex.sub %5, %1 : !z
        %7 = complex.add %6, %y : !z
        linalg.yield %7 : !z
      }
      return %r : tensor<20x!z>
    }""")
    arrays = np.array([numbers, numbers[::-1]], np.complex64)
    with mock.patch.object(ArrayBody, "of", return_value=None):
        expected = outcome(module, arrays)
    with mock.patch.object(sweeps.Sweep, "run", autospec=True, side_effect=sweeps.Sweep.run) as run:
        assert outcome(module, arrays) == expected and run.called
