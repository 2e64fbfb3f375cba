"""Named ops against `mlir-opt`, and the interfaces that a user's op can have."""

import itertools

import pytest

import irkit
from irkit import ir
from irkit.define import DestinationStyle, Value, operand, variadic_returns
from irkit.dialects import linalg
from irkit.ir import registry
from irkit.reference import summary_and_example
from support import irkit_opt, run_tool


def assert_as_in_mlir(cases, *flags):
    text, flags = "\n// -----\n".join(cases), ("--split-input-file", *flags)
    ours, theirs = irkit_opt(text, *flags), run_tool("mlir-opt-22", text, *flags)
    assert theirs.returncode == 0, theirs.stderr
    assert ours.stdout.split() == theirs.stdout.split(), ours.stderr


@pytest.mark.parametrize("flag", ["--mlir-print-op-generic", "--linalg-generalize-named-ops"])
def test_each_named_op_has_the_maps_and_body_that_mlir_gives_it(flag):
    named = [cls for cls in registry.ops.values() if issubclass(cls, linalg.Named)]
    examples = [summary_and_example(cls)[1] for cls in named]
    functions = [example for example in examples if example.startswith("func.func")]
    assert len(functions) > 75
    assert_as_in_mlir(functions, flag)


def test_inputs_are_cast_as_in_mlir():
    numbers, cases = ["i1", "i8", "i64", "f16", "f64"], []
    for source, target in itertools.product(numbers, [*numbers, "complex<f32>"]):
        for cast in "cast_signed", "cast_unsigned":
            a, c = f"memref<2x2x{source}>", f"memref<2x2x{target}>"
            cases.append(f"""func.func @f(%a: {a}, %c: {c}) {{
              linalg.copy {{cast = #linalg.type_fn<{cast}>}} ins(%a : {a}) outs(%c : {c})
              return
            }}""")
    assert_as_in_mlir(cases, "--mlir-print-op-generic")


def test_a_named_op_is_built_from_its_operands():
    shapes = (1, 9, 3), (2, 3, 5), (1, 4, 5)
    image, filter, init = ir.Block([ir.TensorType(shape, ir.f32) for shape in shapes]).arguments
    op = registry.ops["linalg.conv_1d_nwc_wcf"].of([image, filter], [init], strides=[2])
    assert op.indexing_maps[0].spell_body().endswith("(d0, d1 * 2 + d3, d4)")
    assert op.loop_ranges() == [1, 4, 5, 2, 3]
    assert op.tied_init(op.results[0]) is init and op.tied_result(0) is None
    assert [x.name for x in op.body.entry] == ["arith.mulf", "arith.addf", "linalg.yield"]


@pytest.mark.parametrize(
    ("op", "message"),
    [
        ("linalg.exp ins(%i : memref<2xi32>)", "unsupported non numeric type"),
        ("linalg.add ins(%i : memref<2xi32>)", "expects 3 args, got 2"),
        ("linalg.copy {cast = 3} ins(%i : memref<2xi32>)", "attribute 'cast' failed to satisfy"),
        ("linalg.powf ins(%i, %i : memref<2xi32>, memref<2xi32>)", "powf with i32"),
    ],
)
def test_a_body_that_cannot_be_built_is_a_located_error(op, message):
    done = irkit_opt(
        f"func.func @f(%i: memref<2xi32>) {{\n{op} outs(%i : memref<2xi32>)\nreturn\n}}"
    )
    assert done.returncode == 1 and ":2:1: error" in done.stderr and message in done.stderr


def test_an_implied_body_has_the_place_of_its_op():
    text = "func.func @f(%i: memref<2xf32>) {\n  linalg.reciprocal ins(%i : memref<2xf32>) outs(%i : memref<2xf32>)\nreturn\n}"
    op = next(op for op in irkit.parse(text).walk() if op.dialect == "linalg")
    assert {x.location for x in (*op.children(), *op.body.arguments)} == {op.location}


def test_an_op_of_a_user_can_be_destination_style():
    class Sort(DestinationStyle, name="sorting.sort"):
        keys: Value = operand()
        into: Value = operand()
        outputs: list[Value] = variadic_returns()

        def init_positions(self):
            return [1]

    text = 'func.func @f(%t: tensor<2xi32>) {{\n%r = "sorting.sort"(%t, %t) : (tensor<2xi32>, tensor<2xi32>) -> {}\nreturn\n}}'
    assert not irkit.diagnose(text.format("tensor<2xi32>"))
    assert "to match type of corresponding result" in str(
        irkit.diagnose(text.format("tensor<3xi32>"))
    )
