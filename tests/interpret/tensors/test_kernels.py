"""Every array form gives what its scalar function gives, poison and undefined behaviour too."""

import math
import random
from functools import cache

import numpy as np
import pytest

import irkit
from irkit import ir
from irkit.define import Pure, Value, operand, returns
from irkit.interpret import UndefinedBehavior, scalar
from irkit.interpret.machine import Machine
from irkit.interpret.numbers import from_bits, to_bits
from irkit.interpret.scalars import kernel_of, scalars
from irkit.interpret.tensors import Tensor, on_arrays
from irkit.interpret.tensors.kernels import ArrayKernel
from irkit.ir.floats import FORMATS

INTEGERS = ["i1", "i5", "i8", "i16", "i24", "i32", "i63", "i64", "i100"]
FLOATS = [name for name, format in FORMATS.items() if format.width <= 64]
FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"


def each(names, form):
    return [form.replace("@", name) for name in names.split()]


FORMS = [
    *each("addi subi muli andi ori xori maxsi maxui minsi minui", "arith.@ %0, %1 : I"),
    *each("divsi divui ceildivsi ceildivui floordivsi remsi remui", "arith.@ %0, %1 : I"),
    *each("shli shrsi shrui mulsi_extended mului_extended", "arith.@ %0, %1 : I"),
    *each("divsi divui shrsi shrui", "arith.@ %0, %1 exact : I"),
    *each("addi subi muli shli", "arith.@ %0, %1 overflow<nsw> : I"),
    *each("addi subi muli shli", "arith.@ %0, %1 overflow<nuw> : I"),
    "arith.addui_extended %0, %1 : I, i1",
    *each("eq ne slt sle sgt sge ult ule ugt uge", "arith.cmpi @, %0, %1 : I"),
    *each("extsi extui trunci", "arith.@ %0 : I to J"),
    *each("nsw nuw", "arith.trunci %0 overflow<@> : I to J"),
    *each("index_cast index_castui", "arith.@ %0 : I to index"),
    *each("sitofp uitofp bitcast", "arith.@ %0 : I to F"),
    *each("fptosi fptoui bitcast", "arith.@ %0 : F to I"),
    *each("extf truncf", "arith.@ %0 : F to G"),
    "arith.truncf %0 upward : F to G",
    *each("addf subf mulf divf remf maximumf minimumf maxnumf minnumf", "arith.@ %0, %1 : F"),
    *each("nnan ninf", "arith.mulf %0, %1 fastmath<@> : F"),
    *each(FLOAT_PREDICATES, "arith.cmpf @, %0, %1 : F"),
    *each("arith.negf math.absf math.sqrt math.rsqrt math.sincos math.cbrt", "@ %0 : F"),
    *each("exp exp2 expm1 log log2 log10 log1p erf erfc", "math.@ %0 : F"),
    *each("sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh", "math.@ %0 : F"),
    *each("ceil floor trunc round roundeven isfinite isinf isnan isnormal", "math.@ %0 : F"),
    *each("atan2 powf copysign", "math.@ %0, %1 : F"),
    *each("absi ctlz cttz ctpop", "math.@ %0 : I"),
    "math.ipowi %0, %1 : I",
    "math.fpowi %0, %2 : F, I",
    "math.fma %0, %1, %3 : F",
    "math.clampf %0 to [%1, %3] : F",
    "arith.select %4, %0, %1 : F",
    "arith.select %4, %0, %1 : I",
]


@cache
def ops_of(form):
    """The op on each choice of types that it allows, with at most two choices for a type."""
    text, _, types = form.partition(" : ")
    choices = {"I": INTEGERS, "J": INTEGERS, "F": FLOATS, "G": FLOATS}
    letters, found = [letter for letter in choices if letter in types], []
    for first in choices[letters[0]]:
        seconds = random.Random(form + first).sample(others := choices[letters[-1]], len(others))
        start = len(found)
        for second in seconds if len(letters) > 1 else [first]:
            names = dict(zip(letters, (first, second), strict=False))
            main, spelled = names[types[0]], types.translate(str.maketrans(names))
            parameters = f"%0: {main}, %1: {main}, %2: {names.get('I', 'i1')}, %3: {main}, %4: i1"
            try:
                module = irkit.parse(f"func.func @f({parameters}) {{ {text} : {spelled} return }}")
            except irkit.Error:
                continue
            found.append(module.children()[0].children()[0])
            if len(found) == start + 2:
                break
    return found


def sample(rng, type):
    if rng.random() < 0.05:
        return None
    top = 1 << type.width - 1
    if isinstance(type, ir.FloatType):
        plain = rng.choice([0.0, 0.5, 1.0, 2.5, 3.0, 128.0, 2.0**31, math.inf, 9 * rng.random()])
        bits = type.format.encode(plain) ^ rng.choice([0, type.format.sign_bit])
    else:
        bits = rng.choice([0, 0, top, type.width]) + rng.randint(-3, 3)
    return from_bits(rng.getrandbits(type.width) if rng.random() < 0.3 else bits, type)


def is_nan(x):
    return x != x


def comparable(value, type, row):
    """Which operand's NaN comes through is up to the processor."""
    if value is None or (is_nan(value) and any(map(is_nan, row))):
        return str(value)
    return to_bits(value, type)


@pytest.mark.parametrize("form", FORMS)
def test_array_forms_agree_with_scalar_functions(form):
    rng, machine = random.Random(form), Machine(1 << 40, 1 << 30)
    assert ops_of(form)
    for op in ops_of(form):
        inputs, outputs = ir.types_of(op.operands), ir.types_of(op.results)
        one, many, defined = kernel_of(op), ArrayKernel.of(op), {}

        def on_tensors(rows, inputs=inputs, many=many):
            columns = zip(zip(*rows, strict=True), inputs, strict=True)
            return many(machine, [Tensor.of(*column, [len(rows)]) for column in columns])

        for number in range(48):
            row = tuple([sample(rng, type) for type in inputs])
            try:
                defined[number] = row, one(*row) if len(outputs) > 1 else (one(*row),)
            except UndefinedBehavior as error:
                with pytest.raises(type(error)) as caught:
                    on_tensors([row])
                assert caught.value.args == error.args
        results = on_tensors([row for row, _ in defined.values()])
        found = zip(*[result.scalars() for result in results], strict=True)
        for (row, expected), actual in zip(defined.values(), found, strict=True):
            for want, got, output in zip(expected, actual, outputs, strict=True):
                assert comparable(got, output, row) == comparable(want, output, row), (op, row)


def test_every_op_with_scalar_semantics_is_tried():
    tried = {form.split()[0] for form in FORMS} | {"arith.scaling_extf", "arith.scaling_truncf"}
    assert {name for name in scalars if name.startswith(("arith.", "math."))} == tried


def test_an_op_with_no_array_form_falls_back_and_may_be_given_one():
    class Halve(Pure, name="kernels.halve"):
        input: Value = operand()
        result: Value = returns()

    @scalar(Halve)
    def halve(a: int) -> int | None:
        return None if a == 7 else a // 2

    text = """func.func @main(%t: tensor<?xi8>) -> tensor<?xi8> {
      %r = "kernels.halve"(%t) : (tensor<?xi8>) -> tensor<?xi8>
      return %r : tensor<?xi8>
    }"""
    assert irkit.run(text, "main", [4, 7, -3]).values[0].tolist() == [2, None, -2]
    on_arrays(halve)(lambda a: a >> 1)
    large = np.full(1 << 20, 4, np.int8)
    assert (irkit.run(text, "main", large, max_steps=20_000).values[0] == 2).all()


def test_a_double_near_a_tie_of_f32_is_never_passed_as_sure():
    from irkit.dialects.math.arrays import _rounded_surely

    singles = np.array([1.0, -3.7, 1e-40, 1e38, 2.0**-126], np.float32)
    ties = (singles.astype(np.float64) + np.nextafter(singles, np.float32(0))) / 2
    for tie in ties:
        for ulps, is_near in (0, True), (40, True), (-40, True), (4000, False):
            near = (np.array([tie]).view(np.int64) + ulps).view(np.float64)
            assert _rounded_surely(np.positive, (near,), ir.f32).where.any() == is_near


def test_redoing_elements_leaves_the_operands_alone():
    text = """func.func @main(%x: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
      %twice = arith.addi %x, %x : tensor<2xi32>
      %r = arith.shli %twice, %twice overflow<nsw> : tensor<2xi32>
      return %twice, %r : tensor<2xi32>, tensor<2xi32> }"""
    twice, shifted = irkit.run(text, "main", [1, 20]).values
    assert twice.tolist() == [2, 40] and shifted.tolist() == [8, None]


def test_a_complex_tensor_prints_as_in_cpp():
    text = """func.func private @printMemrefC32(tensor<2xcomplex<f32>>)
    func.func @main(%z: tensor<2xcomplex<f32>>) {
      call @printMemrefC32(%z) : (tensor<2xcomplex<f32>>) -> ()
      return }"""
    assert irkit.run(text, "main", [1 + 2j, -0.5j]).output.endswith("[(1,2),  (-0,-0.5)]\n")
