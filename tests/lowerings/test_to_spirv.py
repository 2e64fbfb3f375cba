"""Kernels keep their meaning on the way to SPIR-V, and Khronos's and MLIR's tools accept them."""

import contextlib
import math
import random
import re
import subprocess

import numpy as np
import pytest

import irkit
from irkit.interpret import UndefinedBehavior, Unsupported
from irkit.lowerings.spirv_kernel import TO_VULKAN
from passes.test_pass_meaning import FLOATS, Program, extremes
from support import tool

SAXPY = """
func.func @main(%a: f32, %x: memref<?xf32>, %y: memref<?xf32>, %n: index) {
  affine.parallel (%i) = (0) to (symbol(%n)) {
    %u = affine.load %x[%i] : memref<?xf32>
    %v = affine.load %y[%i] : memref<?xf32>
    %au = arith.mulf %a, %u : f32
    %r = arith.addf %au, %v : f32
    affine.store %r, %y[%i] : memref<?xf32>
  }
  return
}"""

MATMUL = """
func.func @main(%a: memref<5x7xf32>, %b: memref<7x3xf32>, %c: memref<5x3xf32>) {
  %zero = arith.constant 0.0 : f32
  affine.parallel (%i, %j) = (0, 0) to (5, 3) {
    %r = affine.for %k = 0 to 7 iter_args(%sum = %zero) -> f32 {
      %x = affine.load %a[%i, %k] : memref<5x7xf32>
      %y = affine.load %b[%k, %j] : memref<7x3xf32>
      %xy = arith.mulf %x, %y : f32
      %next = arith.addf %sum, %xy : f32
      affine.yield %next : f32
    }
    affine.store %r, %c[%i, %j] : memref<5x3xf32>
  }
  return
}"""

COLLATZ = """
func.func private @next(%n: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %odd = arith.trunci %n : i32 to i1
  %r = scf.if %odd -> i32 {
    %m = arith.muli %n, %c3 : i32
    %up = arith.addi %m, %c1 : i32
    scf.yield %up : i32
  } else {
    %down = arith.shrui %n, %c1 : i32
    scf.yield %down : i32
  }
  return %r : i32
}
func.func @main(%start: memref<8xi32>, %steps: memref<8xi8>, %total: memref<i32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  affine.parallel (%i) = (0) to (8) {
    %first = memref.load %start[%i] : memref<8xi32>
    %r:2 = scf.while (%n = %first, %k = %c0) : (i32, i32) -> (i32, i32) {
      %more = arith.cmpi ne, %n, %c1 : i32
      scf.condition(%more) %n, %k : i32, i32
    } do {
    ^bb0(%n: i32, %k: i32):
      %m = func.call @next(%n) : (i32) -> i32
      %l = arith.addi %k, %c1 : i32
      scf.yield %m, %l : i32, i32
    }
    %byte = arith.trunci %r#1 : i32 to i8
    memref.store %byte, %steps[%i] : memref<8xi8>
    %old = memref.atomic_rmw addi %r#1, %total[] : (i32, memref<i32>) -> i32
  }
  return
}"""

NORMALIZE = """
func.func @main(%m: memref<3x4xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %scratch = memref.alloca() : memref<f32, 6>
  %scale = affine.for %k = 0 to %n iter_args(%s = %one) -> f32 {
    %twice = arith.addf %s, %s : f32
    affine.yield %twice : f32
  }
  memref.store %scale, %scratch[] : memref<f32, 6>
  affine.for %i = 0 to 3 {
    %v = vector.load %m[%i, %c0] : memref<3x4xf32>, vector<4xf32>
    %squares = arith.mulf %v, %v : vector<4xf32>
    %sum = vector.reduction <add>, %squares : vector<4xf32> into f32
    %inverse = math.rsqrt %sum : f32
    %s = memref.load %scratch[] : memref<f32, 6>
    %factor = arith.mulf %inverse, %s : f32
    %factors = vector.broadcast %factor : f32 to vector<4xf32>
    %r = arith.mulf %v, %factors : vector<4xf32>
    vector.store %r, %m[%i, %c0] : memref<3x4xf32>, vector<4xf32>
  }
  return
}"""

KERNELS = {"saxpy": SAXPY, "matmul": MATMUL, "collatz": COLLATZ, "normalize": NORMALIZE}


def numbers(*shape):
    return np.random.default_rng(sum(shape)).integers(-9, 9, shape).astype(np.float32) / 4


def lowered(source, options=""):
    return irkit.apply(source, TO_VULKAN.replace("prepare-kernel", "prepare-kernel" + options))


@pytest.mark.parametrize("name", KERNELS)
@pytest.mark.parametrize(
    "command", ["spirv-val --target-env vulkan1.1", "mlir-translate-22 --deserialize-spirv"]
)
def test_other_tools_accept_the_binary(name, command, tmp_path):
    irkit.save(lowered(KERNELS[name]), path := tmp_path / "kernel.spv")
    program, *flags = command.split()
    outcome = subprocess.run([tool(program), *flags, path], capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stderr


@pytest.mark.parametrize("groups", [(), ([3, 1, 1],)])
def test_saxpy_gives_numpys_result_for_any_number_of_workgroups(groups):
    x, y = numbers(200), numbers(201)
    expected = np.append(2.5 * x + y[:200], y[200])
    irkit.run(lowered(SAXPY), "main", 2.5, x, y, 200, *groups)
    assert y.tolist() == expected.tolist()


def test_matmul_gives_numpys_result_also_once_read_back(tmp_path):
    module = lowered(MATMUL, "{workgroup-size=2,2}")
    irkit.save(module, tmp_path / "matmul.spv")
    for kernel in module, irkit.load(tmp_path / "matmul.spv"):
        a, b, c = numbers(5, 7), numbers(7, 3), numbers(5, 3)
        irkit.run(kernel, "main", a, b, c)
        assert c.tolist() == (a @ b).tolist()


@pytest.mark.parametrize(
    ("source", "arguments"),
    [
        (COLLATZ, [np.arange(20, 28, dtype="i4"), np.full(8, -1, "i1"), np.zeros((), "i4")]),
        (NORMALIZE, [numbers(3, 4), 0]),
        (NORMALIZE, [numbers(3, 4), 3]),
    ],
    ids=["collatz", "no trips", "three trips"],
)
def test_a_kernel_does_what_its_source_does(source, arguments):
    def outcome(module):
        copies = [np.copy(a) if isinstance(a, np.ndarray) else a for a in arguments]
        irkit.run(module, "main", *copies)
        return [np.asarray(copy).tolist() for copy in copies]

    assert (
        outcome(lowered(source)) == outcome(source) != [np.asarray(a).tolist() for a in arguments]
    )


def test_the_ir_is_valid_after_every_rewrite():
    for step in irkit.trace(COLLATZ, TO_VULKAN).passes:
        for rewrite in step.rewrites:
            rewrite.module.verify()


def function(body, *types):
    """`@f` of `%a` and `%b`, which returns the `%r` of `body`."""
    *inputs, result = types
    arguments = ", ".join(f"%{name}: {type}" for name, type in zip("ab", inputs, strict=False))
    return f"func.func @f({arguments}) -> {result} {{\n{body}\nreturn %r : {result}\n}}"


def defined_results(module, cases):
    """The cases for which `@f` gives more than poison, with its results. There must be some."""
    defined = []
    for case in cases:
        with contextlib.suppress(UndefinedBehavior):
            values = irkit.run(module, "f", *case).values
            if any(value is not None for value in values):
                defined.append((case, values))
    assert defined, "no case has a defined result"
    return defined


def assert_same_results(source, pipeline, cases):
    before = irkit.parse(source)
    after = irkit.apply(before, pipeline)
    assert not [op.name for op in after.walk() if op.dialect in ("arith", "math", "vector")]
    for case, expected in defined_results(before, cases):
        np.testing.assert_equal(irkit.run(after, "f", *case).values, expected, str(case))


@pytest.mark.parametrize("seed", range(15))
def test_a_random_program_keeps_its_meaning(seed):
    program = Program(rng := random.Random(seed))
    source = irkit.parse(re.sub(r"(memref<(?:[^<>]|<[^>]*>)*)>", r"\1, 6>", program.text()))
    passes = "map-memref-spirv-storage-class,convert-vector-to-spirv,convert-scf-to-spirv"
    changed = irkit.apply(source, f"lower-affine,{passes},canonicalize")
    assert any(op.dialect == "spirv" for op in changed.walk())
    cases = [
        (rng.choice(extremes(program.type)), rng.choice(FLOATS), trips) for trips in (-1, 0, 1, 4)
    ]
    cases += [(number, 1.0, 1) for number in extremes(program.type)]
    for arguments, expected in defined_results(source, cases):
        assert repr(irkit.run(changed, "f", *arguments).values) == repr(expected)


INTEGER_OPS = "divsi divui remsi remui ceildivsi floordivsi maxsi minui shli shrsi shrui"
PREDICATES = ["cmpi eq,", "cmpi slt,", "cmpi uge,"]


@pytest.mark.parametrize("op", INTEGER_OPS.split() + PREDICATES)
def test_narrow_integers_are_emulated_whatever_their_spare_bits_hold(op):
    body = f"""%x = arith.trunci %a : i32 to i8
        %y = arith.index_cast %b : index to i8
        %r = arith.{op} %x, %y : i8"""
    source = function(body, "i32", "index", "i1" if op in PREDICATES else "i8")
    cases = [(-2, 254), (128, 3), (0x17F, 0x205), (-77, -256 + 2), (5, 0x3FD)]
    assert_same_results(source, "convert-arith-to-spirv", cases)


@pytest.mark.parametrize(
    ("body", "types", "cases"),
    [
        ("arith.remsi %a, %b : i32", "i32 i32 i32", [(-(2**31), 3), (-7, 2), (7, -2)]),
        ("arith.index_cast %a : i1 to index", "i1 index", [(True,), (False,)]),
        ("arith.index_cast %a : index to i1", "index i1", [(2,), (3,)]),
        ("arith.index_castui %a : i8 to index", "i8 index", [(-1,)]),
        ("arith.uitofp %a : i16 to f32", "i16 f32", [(-1,)]),
        ("arith.cmpi slt, %a, %b : i1", "i1 i1 i1", [(True, False), (False, True)]),
        ("arith.maxnumf %a, %b : f32", "f32 f32 f32", [(math.nan, 1), (1, math.nan)]),
        ("arith.minimumf %a, %b : f32", "f32 f32 f32", [(math.nan, 1), (1, math.nan), (1, 2)]),
        ("math.round %a : f32", "f32 f32", [(-2.5,), (0.49999997,), (-0.25,)]),
        ("math.powf %a, %b : f32", "f32 f32 f32", [(-2, 3), (-2, 2), (-2, 0.5), (0.5, 1e10)]),
        ("math.powf %a, %b : f32", "f32 f32 f32", [(-1, 1e10), (-0.5, -math.inf), (-2, -3)]),
        ("math.ctlz %a : i32", "i32 i32", [(0,), (1,), (2,), (-1,)]),
        ("math.isfinite %a : f32", "f32 i1", [(1,), (math.inf,), (math.nan,)]),
        (
            "vector.reduction <maximumf>, %a : vector<3xf32> into f32",
            "vector<3xf32> f32",
            [([1, math.nan, 2],), ([1, 3, 2],)],
        ),
    ],
)
def test_edge_cases_keep_their_meaning(body, types, cases):
    pipeline = "convert-math-to-spirv,convert-vector-to-spirv,convert-arith-to-spirv"
    assert_same_results(function(f"%r = {body}", *types.split()), pipeline, cases)


@pytest.mark.parametrize(
    ("op", "type", "expected"),
    [
        ("SRem", "i32", [1, -1, 1, -1]),
        ("SMod", "i32", [1, 2, -2, -1]),
        ("FRem", "f32", [1, -1, 1, -1]),
        ("FMod", "f32", [1, 2, -2, -1]),
    ],
)
def test_a_remainder_has_the_sign_of_the_dividend_and_a_modulus_of_the_divisor(op, type, expected):
    type = f"vector<4x{type}>"
    source = function(f"%r = spirv.{op} %a, %b : {type}", type, type, type)
    (result,) = irkit.run(source, "f", [7, -7, 7, -7], [3, 3, -3, -3]).values
    assert result.tolist() == expected


EARLY_RETURN = """
spirv.func @f(%a: i32) -> i32 "None" {
  %zero = spirv.Constant 0 : i32
  %negative = spirv.SLessThan %a, %zero : i32
  spirv.mlir.selection {
    spirv.BranchConditional %negative, ^leave, ^merge
  ^leave:
    spirv.ReturnValue %zero : i32
  ^merge:
    spirv.mlir.merge
  }
  spirv.ReturnValue %a : i32
}"""


def test_a_return_leaves_the_constructs_around_it():
    assert [irkit.run(EARLY_RETURN, "f", a).values for a in (-4, 4)] == [(0,), (4,)]


def test_a_function_that_could_not_be_lowered_still_returns_its_own_type():
    body = "%r = vector.extract %a[0] : vector<1xf32> from vector<1x1xf32>"
    module = irkit.apply(
        function(body, "vector<1x1xf32>", "vector<1xf32>"), "convert-func-to-spirv"
    )
    assert irkit.run(module, "f", [[3]]).values[0].tolist() == [3]


def test_a_barrier_among_several_invocations_is_refused():
    text = """spirv.module Logical GLSL450 {
      spirv.func @main() "None" {
        spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
        spirv.Return
      }
      spirv.EntryPoint "GLCompute" @main
      spirv.ExecutionMode @main "LocalSize", 2, 1, 1
    }"""
    with pytest.raises(Unsupported, match="waits for other invocations"):
        irkit.run(text)


def test_bindings_are_checked():
    kernel, x = lowered(SAXPY), numbers(4)
    with pytest.raises(irkit.Error, match="argument 2 must have dtype float32"):
        irkit.run(kernel, "main", 1, x.astype("f8"), x, 4)
    with pytest.raises(UndefinedBehavior, match="out of bounds"):
        irkit.run(kernel, "main", 1, x, x, 5)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (function("%r = arith.negf %a : f32", "f32", "f32"), "", "cannot return values"),
        (SAXPY, "{entry=other}", "a function @other"),
        (SAXPY, "{workgroup-size=8,8}", "more dimensions"),
        (SAXPY, "{workgroup-size=0}", "positive integers"),
        (NORMALIZE.replace("rsqrt", "erf"), "", "'math.erf' has not been lowered"),
    ],
    ids=["result", "entry", "axes", "size", "leftover"],
)
def test_what_cannot_become_a_kernel_is_explained(source, options, message):
    with pytest.raises(irkit.Error, match=message):
        lowered(source, options)


def test_a_kernel_keeps_the_attributes_of_its_arguments():
    text = "func.func @k(%m: memref<4xf32> {my.tag}) { return }"
    [kernel] = irkit.apply(text, "spirv-prepare-kernel").children()
    assert sorted(kernel.arg_attrs[0].mapping) == ["my.tag", "spirv.interface_var_abi"]
