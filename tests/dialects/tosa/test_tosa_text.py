"""Reading, printing and verifying, against `mlir-opt`."""

import random
import re
import warnings

import pytest

import irkit
from irkit import ir
from irkit.dialects import tosa
from irkit.dialects.tosa.examples import ROWS, example
from support import irkit_opt, run_tool

SIZE, NUMBER = r"(?<![\w.:])\d+(?=x)|(?<=\dx)\d+(?=x)", r"(?<![\w.])-?\d+(?=[,>\]]| :)(?! : f)"
MUTATIONS = [
    (SIZE, ["?", "?", "1", "2", "7", "0", "1x1"]),
    (NUMBER, ["-2", "-1", "0", "1", "3"]),
    (r"(?<=x)[if]\d+\b", ["i1", "i8", "i16", "i32", "ui8", "si8", "f16", "bf16", "f32"]),
    (r"(?<![\w?])(?:[\d?]+x)+", ["*x", ""]),
]


def mutants(row, chance):
    yield row
    for pattern, choices in MUTATIONS * 3:
        if places := list(re.finditer(pattern, row)):
            place = chance.choice(places)
            yield row[: place.start()] + chance.choice(choices) + row[place.end() :]


@pytest.mark.parametrize("flags", [(), ("--mlir-print-op-generic",)])
def test_examples_and_their_mutants_fare_as_in_mlir(flags):
    chance = random.Random(len(flags))
    cases = [example(name, each) for name, row in ROWS.items() for each in mutants(row, chance)]
    text, flags = "\n// -----\n".join(cases), ("--split-input-file", *flags)
    ours, theirs = irkit_opt(text, *flags), run_tool("mlir-opt-22", text, *flags)
    mine, wanted = (re.findall(r"error: ('tosa.*)", done.stderr) for done in (ours, theirs))
    assert mine == wanted and len(wanted) > 200
    printed = zip(cases, theirs.stdout.split("// -----\n"), strict=True)
    valid = {case: output for case, output in printed if output.strip()}
    ours = irkit_opt("\n// -----\n".join(valid), *flags)
    assert ours.stdout.split() == "// -----\n".join(valid.values()).split()


T = "tensor<2x2xf32>"
OLDER = [
    f'"tosa.const"() <{{value = dense<1.0> : {T}}}> : () -> {T}',
    f"tosa.reshape %a {{new_shape = array<i64: 2, 2>}} : ({T}) -> {T}",
    f"tosa.mul %a, %a {{shift = 0 : i8}} : ({T}, {T}) -> {T}",
    f"tosa.add %a, %row : ({T}, tensor<2xf32>) -> {T}",
    f"tosa.tile %a, %row : ({T}, tensor<2xf32>) -> {T}",
    f"tosa.clamp %a {{min_fp = 0.0 : f32, max_fp = 6.0 : f32}} : ({T}) -> {T}",
    f'tosa.maximum %a, %a {{nan_mode = "IGNORE"}} : ({T}, {T}) -> {T}',
    f"tosa.cond_if %c -> ({T}) {{\ntosa.yield %a : {T}\n}} else {{\ntosa.yield %a : {T}\n}}",
    "tosa.max_pool2d %image {kernel = array<i64: 3, 3>, pad = array<i64: 0, 0, 0, 0>, "
    "stride = array<i64: 2, 2>} : (tensor<1x4x4x1xf32>) -> tensor<1x1x1x1xf32>",
]


def function_of(op):
    lines = "\n".join(f"%r{i} = {op}" for i in range(3))
    return f"func.func @f(%a: {T}, %row: tensor<2xf32>, %c: tensor<i1>, %image: tensor<1x4x4x1xf32>) {{\n{lines}\nreturn\n}}"


@pytest.mark.parametrize("op", OLDER)
def test_an_older_form_is_kept_as_an_unknown_op(op):
    with pytest.warns(Warning, match="kept as an unknown op"):
        module = irkit.parse(function_of(op))
    assert [x.is_registered for x in module.children()[0].children()] == [False] * 3 + [True]
    with warnings.catch_warnings(action="ignore"):
        assert str(irkit.parse(str(module))) == str(module)
    assert irkit_opt(function_of(op)).returncode == 1


def test_an_older_form_is_not_run_as_the_new_one():
    with (
        pytest.warns(Warning, match="unknown op"),
        pytest.raises(irkit.Error, match="cannot be run"),
    ):
        irkit.run(f"func.func @main() {{\n%r = {OLDER[0]}\nreturn\n}}", "main")


def test_what_no_version_accepts_is_an_error():
    with pytest.raises(irkit.Error, match="not broadcast compatible"):
        irkit.parse(function_of(f"tosa.add %a, %a : ({T}, {T}) -> tensor<3x2xf32>"))


def test_constructors_infer_types():
    a, b = ir.Block([ir.TensorType(shape, ir.f32) for shape in [(2, 1), (1, 3)]]).arguments
    assert str(tosa.Greater(a, b).output.type) == "tensor<2x3xi1>"
    assert str(tosa.ReduceMax(b, 1, nan_mode="IGNORE").output.type) == "tensor<1x1xf32>"
    assert str(tosa.Concat([a, a], 0).output.type) == "tensor<4x1xf32>"
