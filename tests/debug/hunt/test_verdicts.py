"""Blame clears only what it has run, and accuses only what the IR does not allow."""

import math
import operator
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
import planted
import support
from irkit import ir
from irkit.cli.main import main
from irkit.debug.hunt.blame.behavior import copy_with_aliasing
from irkit.debug.hunt.blame.nudges import IF_ROUNDED
from irkit.dialects import arith
from irkit.interpret import computes, scalar
from irkit.lowerings.spirv_kernel import TO_VULKAN

TO_LLVM = "lower-affine,convert-scf-to-cf,convert-vector-to-llvm,convert-to-llvm"
TO_LOOPS = "one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops"


def function(signature, *lines):
    return "\n".join([f"func.func @main{signature} {{", *lines, "}"])


def blame(text, pipeline="", fault=None, **options):
    """With `fault` as the last pass."""
    if fault is None:
        return irkit.blame(text, pipeline, **options)
    with planted.defined_pass(fault):
        return irkit.blame(text, f"{pipeline},{fault.__name__}".lstrip(","), **options)


def drop_store(module):
    next(op for op in module.walk() if op.name.endswith(".store")).erase()


def fill(*guard):
    return function(
        "(%m: memref<?xi32>)",
        "%c0 = arith.constant 0 : index",
        "%n = memref.dim %m, %c0 : memref<?xi32>",
        *guard,
        "%k = arith.constant 7 : i32",
        "affine.for %i = 0 to %n { affine.store %k, %m[%i] : memref<?xi32> }",
        "return",
    )


def store_if(*condition):
    return function(
        "(%x: i32, %m: memref<i32>)",
        "%key = arith.constant 70001 : i32",
        *condition,
        "scf.if %is { memref.store %x, %m[] : memref<i32> }",
        "return",
    )


LONG = function(
    "(%m: memref<160x160xf32>)",
    "affine.for %i = 0 to 160 { affine.for %j = 0 to 160 {",
    "%x = affine.load %m[%i, %j] : memref<160x160xf32>",
    "%y = arith.mulf %x, %x : f32",
    "affine.store %y, %m[%i, %j] : memref<160x160xf32> } }",
    "return",
)
IN_THIRTEENS = fill(
    "%c13 = arith.constant 13 : index",
    "%ok = arith.cmpi eq, %n, %c13 : index",
    'cf.assert %ok, "thirteen"',
)
IN_A_GLOBAL = "memref.global @g : memref<2xi32> = dense<0>\n" + function(
    "(%x: i32)",
    "%g = memref.get_global @g : memref<2xi32>",
    "affine.store %x, %g[1] : memref<2xi32>",
    "return",
)


@pytest.mark.parametrize(
    ("text", "pipeline"),
    [
        (LONG, "cse"),
        (IN_THIRTEENS, "cse"),
        (fill(), "affine-loop-unroll{unroll-factor=16}"),
        (store_if("%is = arith.cmpi eq, %x, %key : i32"), "cse"),
        (IN_A_GLOBAL, "cse"),
        (IN_A_GLOBAL, TO_LLVM),
    ],
)
def test_a_fault_that_plain_cases_miss_is_found(text, pipeline):
    assert blame(text, pipeline, drop_store).pass_name == "drop_store"
    assert blame(text, pipeline) is None


def test_the_constants_that_a_pass_brings_in_suggest_sizes():
    def stop_at_twenty(module):
        loop = next(op for op in module.walk() if op.name == "affine.for")
        same = irkit.parse(fill().replace("to %n", "to min affine_map<()[n] -> (n, 4 * 5)>()[%n]"))
        loop.set_attribute(key := "upperBoundMap", same.walk()[5].attributes[key])

    assert blame(fill(), "", stop_at_twenty).args[0].size > 20


def test_changed_code_that_no_case_reached_is_not_cleared():
    text = store_if("%y = arith.muli %x, %x : i32", "%is = arith.cmpi eq, %y, %key : i32")
    found = blame(text, "cse", drop_store)
    assert (found.kind, list(found.unchecked)) == ("not checked", [1])
    assert "memref.store %x" in repr(found)
    assert blame(text, "cse") is None
    assert blame(text, "cse", drop_store, args=[1, np.zeros((), "i4")]) is None


def test_nor_is_a_function_that_only_such_code_calls():
    store = "memref.store %x, %m[] : memref<i32>"
    text = store_if("%y = arith.muli %x, %x : i32", "%is = arith.cmpi eq, %y, %key : i32")
    text = text.replace(store, "func.call @keep(%x, %m) : (i32, memref<i32>) -> ()")
    text += f"func.func @keep(%x: i32, %m: memref<i32>) {{ {store}\n return }}"
    assert blame(text, "cse", drop_store).kind == "not checked"


def test_code_that_no_arguments_reach_is_no_doubt():
    text = store_if("%is = arith.cmpi ult, %key, %key : i32")
    assert blame(text, "canonicalize") is None
    assert blame(text, TO_LLVM) is None


@pytest.mark.parametrize(
    "body",
    [
        "%n = arith.constant 40 : i32\n%r = arith.shli %x, %n : i32",
        '%no = arith.constant false\ncf.assert %no, "no"\n%r = arith.addi %x, %x : i32',
    ],
)
def test_runs_that_show_nothing_clear_nothing(body):
    found = blame(function("(%x: i32) -> i32", body, "return %r : i32"), "cse")
    assert found.kind == "not checked" and "only poison" in repr(found)


def test_a_clean_verdict_gives_its_evidence(tmp_path, capsys):
    (path := tmp_path / "fill.mlir").write_text(fill())
    assert main(["blame", str(path), "--lower-affine"]) == 0
    said = capsys.readouterr().out
    assert said.startswith("Every pass is right") and "cases reached 7 of the 7 ops" in said


@given(st.lists(st.slices(12), min_size=2, max_size=4))
def test_copies_of_views_overlap_as_the_views_do(slices):
    whole = np.arange(12)
    views = [whole[each] for each in slices]
    copies = copy_with_aliasing(views)
    for number, (view, copy) in enumerate(zip(views, copies, strict=True)):
        assert not np.shares_memory(whole, copy)
        view += 100 * number
        copy += 100 * number
    assert [x.tolist() for x in copies] == [x.tolist() for x in views]


def unary(*lines):
    return function("(%x: f32) -> f32", *lines, "return %r : f32")


ZERO = "%z = arith.constant -0.0 : f32"


@pytest.mark.parametrize(
    ("text", "pipeline"),
    [
        (unary(ZERO, "%r = arith.mulf %x, %z fastmath<fast> : f32"), "canonicalize"),
        (
            function(
                "(%v: vector<1xf32>, %x: f32) -> f32",
                "%r = vector.reduction <mul>, %v, %x fastmath<ninf> : vector<1xf32> into f32",
                "return %r : f32",
            ),
            "canonicalize",
        ),
        (
            function("(%i: index) -> index", "%r = arith.muli %i, %i : index", "return %r : index"),
            "convert-arith-to-spirv",
        ),
        (unary(ZERO, "%r = arith.maxnumf %x, %z : f32"), "arith-expand"),
        (
            "func.func private @rtclock() -> f64\n"
            + function("() -> f64", "%t = call @rtclock() : () -> f64", "return %t : f64"),
            "cse",
        ),
        (
            function(
                "() -> index",
                "%unused = memref.alloc() : memref<4xf32>",
                "%m = memref.alloc() : memref<4xf32>",
                "%p = memref.extract_aligned_pointer_as_index %m : memref<4xf32> -> index",
                "return %p : index",
            ),
            "canonicalize",
        ),
        (
            function(
                "(%y: memref<70xf32>, %a: f32)",
                "affine.parallel (%i) = (0) to (70) { affine.store %a, %y[%i] : memref<70xf32> }",
                "return",
            ),
            TO_VULKAN,
        ),
        (
            function(
                "(%z: complex<f32>) -> complex<f32>",
                "%r = complex.sqrt %z : complex<f32>",
                "return %r : complex<f32>",
            ),
            "convert-complex-to-standard",
        ),
        (
            function(
                "(%z: tensor<6xcomplex<f32>>) -> tensor<6xcomplex<f32>>",
                "%r = stablehlo.fft %z, type = FFT, length = [6] : (tensor<6xcomplex<f32>>) -> tensor<6xcomplex<f32>>",
                "return %r : tensor<6xcomplex<f32>>",
            ),
            "stablehlo-legalize-to-linalg",
        ),
    ],
)
def test_what_the_ir_allows_is_no_fault(text, pipeline):
    assert blame(text, pipeline) is None


@pytest.mark.parametrize(
    ("op", "element"),
    [
        ("stablehlo.logistic %a", "f32"),
        ("chlo.zeta %a, %b", "f32"),
        ("chlo.polygamma %a, %b", "f32"),
        ("chlo.square %a", "complex<f32>"),
        *[(f"stablehlo.{name} %a", "complex<f64>") for name in ("logistic", "rsqrt", "sign")],
        *[(f"stablehlo.{x} %a, %b", "complex<f32>") for x in ("divide", "maximum", "multiply")],
    ],
)
def test_extreme_values_accuse_no_right_lowering_of_a_model(op, element):
    (name, operands), t = op.split(" ", 1), f"tensor<4x{element}>"
    types = ", ".join([t] * operands.count("%"))
    body = f'%r = "{name}"({operands}) : ({types}) -> {t}', f"return %r : {t}"
    text = function(f"(%a: {t}, %b: {t}) -> {t}", *body)
    for seed in range(3):
        assert blame(text, "stablehlo-legalize-to-linalg", seed=seed) is None


def test_a_fourier_transform_may_round_its_twiddles():
    t = "tensor<1x4x8xf32>"
    text = function(
        f"(%a: {t}, %b: {t}) -> {t}",
        f"%r, %i = tosa.fft2d %a, %b {{inverse = false}} : ({t}, {t}) -> ({t}, {t})",
        f"return %r : {t}",
    )
    assert blame(text, "func.func(tosa-to-linalg)", tool=support.tool("mlir-opt-22")) is None


def test_a_huge_made_up_bound_is_no_endless_loop():
    text = function(
        "(%n: index)",
        "%c0 = arith.constant 0 : index",
        "%c1 = arith.constant 1 : index",
        "scf.parallel (%i, %j) = (%c0, %c0) to (%n, %c0) step (%c1, %c1) { }",
        "return",
    )
    assert blame(text, "convert-scf-to-cf", max_steps=1000).pass_name is None


def scaled_by(factor, name):
    def scale(module):
        op = next(op for op in module.walk() if op.name == name)
        number = op.block.insert(arith.Constant.of(op.results[0].type, factor), op)
        made = op.block.insert(arith.MulF(op.results[0], number.result), op.next)
        op.results[0].replace_uses(made.result, lambda user: user is not made)

    return scale


@pytest.mark.parametrize(
    ("op", "error", "kind"),
    [
        ("math.sin %x", 2**-22, None),
        ("math.sin %x", 2**-15, "result"),
        ("math.absf %x", 2**-23, "result"),
        ("arith.addf %x, %x", 2**-23, "result"),
        ("arith.addf %x, %x fastmath<nsz>", 2**-23, "result"),
    ],
)
def test_only_a_math_function_may_be_off_in_its_last_bits(op, error, kind):
    found = blame(unary(f"%r = {op} : f32"), fault=scaled_by(1 + error, op.split()[0]))
    assert (found and found.kind) == kind


@pytest.mark.parametrize(("op", "kind"), [("chlo.erf_inv", None), ("chlo.square", "result")])
def test_an_exact_op_of_chlo_may_not(op, kind):
    t = "tensor<4xf32>"
    text = function(f"(%x: {t}) -> {t}", f"%r = {op} %x : {t} -> {t}", f"return %r : {t}")
    found = blame(text, fault=scaled_by(1 + 2**-23, op))
    assert (found and found.kind) == kind


def matmul(k, container="tensor"):
    a, b, c = (f"{container}<{shape}xf32>" for shape in (f"2x{k}", f"{k}x2", "2x2"))
    product = f"linalg.matmul ins(%a, %b : {a}, {b}) outs(%c : {c})"
    if container == "memref":
        return function(f"(%a: {a}, %b: {b}, %c: {c})", product, "return")
    return function(
        f"(%a: {a}, %b: {b}, %c: {c}) -> {c}", f"%r = {product} -> {c}", f"return %r : {c}"
    )


def sum_backwards(module):
    loop = [op for op in module.walk() if op.name == "scf.for"][-1]
    counter, body = loop.body.arguments[0], loop.body.entry
    last = loop.block.insert(arith.SubI(loop.operands[1], loop.operands[2]), loop)
    mirrored = body.insert(arith.SubI(last.result, counter), body.first)
    counter.replace_uses(mirrored.result, lambda user: user is not mirrored)


@settings(max_examples=6)
@given(st.integers(3, 60), st.sampled_from(["tensor", "memref"]), st.integers(0, 99))
def test_a_contraction_may_be_summed_in_any_order(k, container, seed):
    assert blame(matmul(k, container), TO_LOOPS, sum_backwards, seed=seed) is None


def test_a_loop_fixes_the_order_and_a_worse_fault_comes_first():
    loops = str(irkit.apply(matmul(200, "memref"), "convert-linalg-to-loops"))
    arguments = [np.random.default_rng(0).random(s, "f4") for s in ((2, 200), (200, 2), (2, 2))]
    found = blame(loops, "cse", sum_backwards, args=arguments)
    assert (found.kind, found.pass_name) == ("rounding", "sum_backwards")
    with planted.defined_pass(sum_backwards):
        found = blame(loops, "sum_backwards", drop_store, args=arguments)
    assert (found.kind, found.pass_name) == ("result", "drop_store")


def test_one_bit_of_a_contraction_that_is_exact_counts():
    found = blame(matmul(4), TO_LOOPS, scaled_by(1 + 2**-23, "arith.addf"))
    assert found.pass_name == "scale"


def test_a_fault_of_the_tools_parser_is_no_pass_s():
    text = function(
        "(%x: index, %q: index) -> index",
        "%r = affine.apply affine_map<(x)[q] -> (x + ((x floordiv q) * q - 1))>(%x)[%q]",
        "return %r : index",
    )
    found = irkit.blame(text, "cse", args=(10, 3), tool=support.tool("mlir-opt-22"))
    assert (found.kind, found.pass_name) == ("tool", None)


HALF = function(
    "(%x: i32) -> i32",
    "%two = arith.constant 2 : i32",
    "%r = arith.divsi %x, %two : i32",
    "return %r : i32",
)


def replaced(module, name, make):
    for op in [op for op in module.walk() if op.name == name]:
        op.replace_with(op.block.insert(make(*op.operands), op).results)


def hide(module):
    replaced(
        module, "arith.divsi", lambda *xs: ir.op.unknown_op_class("my.div").create(xs, [ir.i32])
    )


def show(module):
    replaced(module, "my.div", arith.DivSI)


def swap(module):
    for op in module.walk():
        if op.name == "my.div":
            op.set_operands(op.operands[::-1])


def test_ir_that_cannot_be_run_goes_through_the_later_passes():
    with planted.defined_pass(hide), planted.defined_pass(show), planted.defined_pass(swap):
        assert blame(HALF, "hide,cse,show") is None
        found = blame(HALF, "hide,cse,swap,cse,show")
    assert found.pass_name == "swap" and "relied on show" in repr(found)


def test_a_runner_gives_the_results_of_what_irkit_cannot_run():
    def runner(text, entry, args):
        with planted.defined_pass(show):
            return irkit.run(irkit.apply(text, "show"), entry, *args).values

    with planted.defined_pass(hide):
        assert blame(HALF, "hide,cse", runner=runner) is None
        assert blame(HALF, "hide", swap, runner=runner, args=[8]).pass_name == "swap"
        found = blame(HALF, "hide", runner=lambda *_: 1 / 0)
    assert found.kind == "not checked" and "ZeroDivisionError" in repr(found)


def test_an_unknown_op_takes_semantics_by_name():
    scalar("named.hypot")(lambda x, y: math.hypot(x, y))

    @computes("named.repeat")
    def repeat(op, operands):
        return np.tile(operands[0].data, op.attributes["times"].value)

    text = function(
        "(%x: tensor<1xf32>, %y: tensor<1xf32>) -> tensor<2xf32>",
        "%h = named.hypot %x, %y : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>",
        '%r = "named.repeat"(%h) {times = 2} : (tensor<1xf32>) -> tensor<2xf32>',
        "return %r : tensor<2xf32>",
    )
    assert irkit.run(text, "main", [3.0], [4.0]).values[0].tolist() == [5, 5]
    assert blame(text, "cse") is None


_floats = st.floats(-(2.0**40), 2.0**40).filter(lambda x: abs(x) > 2.0**-40) | st.integers(
    1, 9
).map(float)


@given(_floats, _floats, st.sampled_from(["add", "sub", "mul", "div"]))
def test_a_result_is_known_to_be_exact_just_when_it_is(a, b, name):
    compute = getattr(operator, name.replace("div", "truediv"))
    is_exact = compute(Fraction(a), Fraction(b)) == compute(a, b)
    assert IF_ROUNDED[f"arith.{name}f"](compute(a, b), a, b) == is_exact
