"""Divisions, remainders and loop bounds stay exact at both ends of the range of integers."""

import itertools
import operator

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import irkit
from irkit.lowerings.spirv_kernel import TO_VULKAN
from native import printed_everywhere

LEAST, GREATEST = -(1 << 63), (1 << 63) - 1


def ceildiv(a, b):
    return -(-a // b)


def truncdiv(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def ends(width):
    half = 1 << width - 1
    near = {-half, 1 - half, 2 - half, -3, -1, 0, 1, 2, 5, half - 2, half - 1}
    return sorted(n for n in near if -half <= n < half)


def value(module, *arguments):
    return irkit.run(module, "f", *arguments).values[0]


AFFINE = {"ceildiv": ceildiv, "floordiv": operator.floordiv, "mod": operator.mod}
DIVISIONS = {
    "divsi": truncdiv,
    "remsi": lambda a, b: a - b * truncdiv(a, b),
    "ceildivsi": ceildiv,
    "floordivsi": operator.floordiv,
    "divui": operator.floordiv,
    "remui": operator.mod,
    "ceildivui": ceildiv,
}


def applying(expr):
    return f"""func.func @f(%x: index, %y: index) -> index {{
      %r = affine.apply affine_map<(x)[y] -> ({expr})>(%x)[%y]
      return %r : index
    }}"""


@pytest.mark.parametrize("width", [8, 32, 64])
@pytest.mark.parametrize("name", AFFINE)
def test_lowered_affine_divisions_are_exact(name, width):
    narrow = f"{{index-bitwidth={width}}}"
    pipeline = f"lower-affine,convert-arith-to-llvm{narrow},convert-func-to-llvm{narrow}"
    for divisor in "y", 5, 4:
        module = irkit.apply(
            applying(f"x {name} {divisor}"), f"{pipeline},reconcile-unrealized-casts"
        )
        for x, y in itertools.product(ends(width), [1, 3, ends(width)[-1]]):
            assert value(module, x, y) == AFFINE[name](x, y if divisor == "y" else divisor)


def test_a_shader_rounds_its_least_index_up():
    text = """func.func @f(%x: index, %m: memref<1xi32>) {
      %q = affine.apply affine_map<()[x] -> (x ceildiv 5)>()[%x]
      %r = arith.index_cast %q : index to i32
      affine.store %r, %m[0] : memref<1xi32>
      return
    }"""
    result = np.zeros(1, np.int32)
    irkit.run(irkit.apply(text, TO_VULKAN), "f", -(1 << 31), result)
    assert result[0] == ceildiv(-(1 << 31), 5)


def _divided(pair):
    (text, function), name, divisor = pair
    return f"(({text}) {name} {divisor})", lambda x, y: AFFINE[name](function(x, y), divisor)


def _combined(triple):
    (a, f), (b, g), factor = triple
    return f"({a} + {b} * {factor})", lambda x, y: f(x, y) + g(x, y) * factor


INPUTS = st.sampled_from([("x", lambda x, y: x), ("y", lambda x, y: y)])
DIVISORS = st.sampled_from([2, 4, 5, 12])
REMAINDERS = st.tuples(INPUTS, st.just("mod"), DIVISORS).map(_divided)
SMALL = st.recursive(
    REMAINDERS,
    lambda parts: (
        st.tuples(parts, parts, st.sampled_from([1, -1, 2, 7])).map(_combined)
        | st.tuples(parts, st.sampled_from(list(AFFINE)), DIVISORS).map(_divided)
    ),
    max_leaves=4,
)
QUOTIENTS = st.tuples(INPUTS, st.sampled_from(["floordiv", "ceildiv"]), DIVISORS).map(_divided)


@given(SMALL | st.tuples(QUOTIENTS, SMALL, st.just(1)).map(_combined))
def test_simplifying_a_remainder_adds_no_overflow(case):
    text, exact = case
    for pipeline in "canonicalize", "canonicalize,lower-affine":
        module = irkit.apply(applying(text), pipeline)
        for x, y in itertools.product([LEAST, -7, GREATEST], repeat=2):
            assert value(module, x, y) == exact(x, y), module


def defined_divisions(name, width):
    """Operands and the result, all as signed numbers."""
    half = 1 << width - 1
    for a, b in itertools.product(ends(width), repeat=2):
        read = (a % (2 * half), b % (2 * half)) if name.endswith("ui") else (a, b)
        if b and (name.endswith("ui") or name == "remsi" or (a, b) != (-half, -1)):
            yield a, b, (DIVISIONS[name](*read) + half) % (2 * half) - half


def dividing(name, type, lhs="%a", rhs="%b", constants=""):
    return f"""func.func @f(%a: {type}, %b: {type}) -> {type} {{
      {constants}
      %r = arith.{name} {lhs}, {rhs} : {type}
      return %r : {type}
    }}"""


@pytest.mark.parametrize("width", [2, 3, 8, 32, 64])
@pytest.mark.parametrize("name", DIVISIONS)
def test_arith_divisions_are_exact_after_each_pass(name, width):
    text = dividing(name, f"i{width}")
    modules = [irkit.apply(text, each) for each in ("arith-expand", "convert-to-llvm")]
    for a, b, expected in defined_divisions(name, width):
        assert [value(module, a, b) for module in modules] == [expected] * 2, (a, b)
    for a, b, expected in defined_divisions(name, width):
        if abs(a) > 5 and (abs(b) > 5 or b == -1):
            constants = f"%x = arith.constant {a} : i{width}\n%y = arith.constant {b} : i{width}"
            for lhs, pipeline in ("%x", "canonicalize"), ("%a", "canonicalize,convert-to-llvm"):
                known = dividing(name, f"i{width}", lhs, "%y", constants)
                assert value(irkit.apply(known, pipeline), a, b) == expected, (a, b)


@pytest.mark.parametrize("width", [8, 16, 32, 64])
@pytest.mark.parametrize("name", DIVISIONS)
def test_divisions_are_exact_in_a_shader(name, width):
    type = f"i{width}"
    text = f"""func.func @f(%m: memref<4x{type}>) {{
      %a = affine.load %m[0] : memref<4x{type}>
      %b = affine.load %m[1] : memref<4x{type}>
      %r = arith.{name} %a, %b : {type}
      affine.store %r, %m[2] : memref<4x{type}>
      return
    }}"""
    shader = irkit.apply(text, f"arith-expand,{TO_VULKAN}")
    for a, b, expected in defined_divisions(name, width):
        memory = np.array([a, b, 0, 0], f"int{width}")
        irkit.run(shader, "f", memory.view(np.int32) if width == 8 else memory)
        assert memory[2] == expected, (a, b)


def test_the_remainder_of_the_least_integer_by_minus_one_does_not_trap():
    main = f"""func.func @main() {{
      %a = arith.constant {LEAST} : i64
      %b = arith.constant -1 : i64
      %r = call @f(%a, %b) : (i64, i64) -> i64
      vector.print %r : i64
      return
    }}"""
    assert printed_everywhere(dividing("remsi", "i64") + main, level="-O0") == "0\n"


@pytest.mark.parametrize(
    "pipeline",
    ["canonicalize", "affine-expand-index-ops,arith-expand", "lower-affine,convert-arith-to-llvm"],
)
def test_delinearizing_is_exact(pipeline):
    text = """func.func @f(%x: index, %n: index) -> (index, index, index) {
      %r:3 = affine.delinearize_index %x into (%n, 5) : index, index, index
      return %r#0, %r#1, %r#2 : index, index, index
    }"""
    module = irkit.apply(text, pipeline)
    for x, n in itertools.product(ends(64), [1, 3, GREATEST // 5]):
        assert irkit.run(module, "f", x, n).values == (x // (5 * n), x // 5 % n, x % 5)


def test_linearizing_overflows_if_any_partial_sum_does():
    text = """func.func @f(%i: index, %j: index, %k: index) -> index {
      %r = affine.linearize_index [%i, %j, %k] by (1, 1) : index
      return %r : index
    }"""
    for module in text, irkit.apply(text, "lower-affine"):
        assert value(module, GREATEST - 1, 1, -5) == GREATEST - 5
        assert value(module, GREATEST, 1, -5) is None


def digest(counters, width=64):
    total = 0
    for counter in counters:
        total = (total * 3 + counter + 1) % (1 << width)
    return total - (total >> width - 1 << width)


def digesting(loops, counter, type="index"):
    return f"""func.func @f(%lo: {type}, %hi: {type}, %step: {type}, %m: memref<1xi64>) {{
      %one = arith.constant 1 : i64
      %three = arith.constant 3 : i64
      {loops}
        %c = arith.{counter} %i : {type} to i64
        %old = affine.load %m[0] : memref<1xi64>
        %scaled = arith.muli %old, %three : i64
        %next = arith.addi %c, %one : i64
        %new = arith.addi %scaled, %next : i64
        affine.store %new, %m[0] : memref<1xi64>
      {"}" * loops.count("{")}
      return
    }}"""


def visited(module, *bounds):
    memory = np.zeros(1, np.int64)
    irkit.run(module, "f", *bounds, memory, max_steps=100_000)
    return memory[0]


@pytest.mark.parametrize("is_unsigned", [False, True])
@pytest.mark.parametrize("width", [8, 32])
@pytest.mark.parametrize("pipeline", ["convert-scf-to-cf", TO_VULKAN])
def test_a_counter_stops_instead_of_wrapping(pipeline, width, is_unsigned):
    top = (1 << width - (not is_unsigned)) - 1
    for lo, hi, step in (top - 5, top, 4), (0, top, top // 2 + 2), (top, 0, 3):
        constants = "".join(
            f"%k{i} = arith.constant {n} : i{width}\n" for i, n in enumerate([lo, hi, step])
        )
        for bounds in "%lo to %hi step %step", "%k0 to %k1 step %k2", "%k0 to %hi step %k2":
            loop = f"{constants} scf.for {'unsigned' * is_unsigned} %i = {bounds} : i{width} {{"
            text = digesting(loop, "extui", f"i{width}")
            module = irkit.apply(text, f"lower-affine,{pipeline}")
            assert visited(module, lo, hi, step) == digest(range(lo, hi, step))


SHORT_RANGES = [
    (LEAST, LEAST + 11),
    (LEAST + 1, LEAST + 2),
    (GREATEST - 11, GREATEST),
    (GREATEST - 1, GREATEST),
    (GREATEST, LEAST),
    (1, LEAST),
    (0, LEAST),
    (GREATEST, -5),
    (-3, 9),
]
LOOP_PASSES = [
    "canonicalize",
    "affine-loop-normalize",
    "affine-loop-unroll{unroll-factor=3}",
    "affine-loop-unroll{unroll-factor=4}",
    "affine-loop-tile{tile-size=4}",
    "affine-loop-tile{tile-size=3 separate}",
]


@pytest.mark.parametrize("step", [1, 3])
@pytest.mark.parametrize("pipeline", LOOP_PASSES)
def test_loop_bounds_do_not_wrap(pipeline, step):
    for lo, hi in SHORT_RANGES:
        # The least index has no spelling in a bound.
        for lower, upper in itertools.product(
            *[{f"%{k}", n} - {LEAST} for k, n in (("lo", lo), ("hi", hi))]
        ):
            text = digesting(f"affine.for %i = {lower} to {upper} step {step} {{", "index_cast")
            for rest in "", ",canonicalize,lower-affine,convert-scf-to-cf":
                module = irkit.apply(text, pipeline + rest)
                assert visited(module, lo, hi, 0) == digest(range(lo, hi, step)), module


@pytest.mark.parametrize("pipeline", LOOP_PASSES)
@pytest.mark.parametrize(
    ("loops", "lo", "hi", "expected"),
    [
        (
            f"affine.for %i = %lo to %hi step {1 << 60} {{",
            LEAST,
            GREATEST,
            range(LEAST, GREATEST, 1 << 60),
        ),
        (
            f"affine.for %i = {-GREATEST} to {GREATEST - (1 << 60)} step {1 << 60} {{",
            0,
            0,
            range(-GREATEST, GREATEST - (1 << 60), 1 << 60),
        ),
        (
            "affine.for %j = 0 to 3 { affine.for %i = affine_map<(j) -> (j)>(%j) to %hi {",
            0,
            LEAST,
            [],
        ),
        (
            "affine.for %j = 0 to 3 { affine.for %i = affine_map<(j) -> (j)>(%j) to %hi {",
            0,
            3,
            [0, 1, 2, 1, 2, 2],
        ),
        (
            "affine.for %i = -3 to min affine_map<()[n] -> (n, 2)>()[%hi] {",
            0,
            GREATEST,
            range(-3, 2),
        ),
        (
            "affine.for %i = max affine_map<()[n] -> (n, 2)>()[%lo] to %hi {",
            GREATEST - 2,
            GREATEST,
            range(GREATEST - 2, GREATEST),
        ),
        (
            "affine.parallel (%j, %i) = (1, symbol(%lo)) to (2, symbol(%hi)) {",
            LEAST,
            LEAST + 1,
            [LEAST],
        ),
        ("affine.parallel (%j, %i) = (1, symbol(%lo)) to (2, symbol(%hi)) {", 1, LEAST, []),
    ],
)
def test_long_steps_and_bounds_of_every_form(pipeline, loops, lo, hi, expected):
    module = irkit.apply(digesting(loops, "index_cast"), pipeline)
    assert visited(module, lo, hi, 0) == digest(expected), module
