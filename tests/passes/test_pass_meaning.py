"""Every pass keeps the meaning of whole random programs, alone and after other passes."""

import math

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import irkit
from irkit import ir
from irkit.interpret import UndefinedBehavior
from irkit.rewrite.passes import SHIPPED

PASSES = [name for name in SHIPPED if "spirv" not in name and "substrait" not in name]
INTEGER_OPS = ["addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxui"]
DIVISIONS = ["divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi"]
FLOAT_OPS = ["addf", "subf", "mulf", "divf", "maximumf", "minimumf"]
FLOATS = [0.0, -0.0, 1.0, -1.0, 2.5, 1e-45, 3e38, math.inf, -math.inf, math.nan]
BUFFER = "memref<4x4xf32>"


def extremes(type):
    half = 1 << (type.width - 1)
    return [type.wrap(number) for number in (0, 1, -1, 2, 7, half, half - 1)]


class Program:
    """Each statement takes the latest integer and float, and gives new ones."""

    def __init__(self, rng):
        self.rng, self.lines, self.depth = rng, [], 0
        self.type = ir.IntegerType(rng.choice([3, 8, 16, 32, 64]))
        self.both = f"{self.type}, f32"

    def op(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def pair(self, text):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name}:2 = {text}")
        return f"{name}#0", f"{name}#1"

    def constant(self, numbers):
        return self.op(f"arith.constant {self.rng.choice(numbers)} : {self.type}")

    def other_integer(self):
        return self.rng.choice(["%i", self.constant(extremes(self.type))])

    def other_float(self):
        number = ir.FloatAttr.of(ir.f32, self.rng.choice(FLOATS))
        return self.rng.choice(["%x", self.op(f"arith.constant {number}")])

    def condition(self, i, x):
        if self.rng.random() < 0.5:
            predicate = self.rng.choice(["oeq", "olt", "uge", "une", "ord"])
            return self.op(f"arith.cmpf {predicate}, {x}, {self.other_float()} : f32")
        predicate = self.rng.choice(["eq", "slt", "sge", "ult", "ugt"])
        return self.op(f"arith.cmpi {predicate}, {i}, {self.other_integer()} : {self.type}")

    def arithmetic(self, i, x):
        i = self.op(
            f"arith.{self.rng.choice(INTEGER_OPS)} {i}, {self.other_integer()} : {self.type}"
        )
        return i, self.op(f"arith.{self.rng.choice(FLOAT_OPS)} {x}, {self.other_float()} : f32")

    def divide(self, i, x):
        divisor = self.constant([1, 2, 3, -2, -3])
        return self.op(f"arith.{self.rng.choice(DIVISIONS)} {i}, {divisor} : {self.type}"), x

    def convert(self, i, x):
        narrow = self.op(f"arith.trunci {i} : {self.type} to i2")
        wide = self.op(f"arith.{self.rng.choice(['extsi', 'extui'])} {narrow} : i2 to {self.type}")
        number = self.op(f"arith.{self.rng.choice(['sitofp', 'uitofp'])} {i} : {self.type} to f32")
        return wide, self.op(f"math.copysign {number}, {self.op(f'math.absf {x} : f32')} : f32")

    def select(self, i, x):
        condition = self.condition(i, x)
        i = self.op(f"arith.select {condition}, {i}, {self.other_integer()} : {self.type}")
        return i, self.op(f"arith.select {condition}, {self.other_float()}, {x} : f32")

    def call(self, i, x):
        return self.pair(f"func.call @helper({i}, {x}) : ({self.both}) -> ({self.both})")

    def memory(self, i, x):
        k, l = f"%k{len(self.lines)}", f"%l{len(self.lines)}"  # noqa: E741
        self.lines.append(f"affine.for {k} = -2 to 3 {{ affine.for {l} = 0 to 4 {{")
        old = self.op(f"affine.load %m[{k} mod 4, {l} floordiv 2] : {BUFFER}")
        self.lines.append(
            f"affine.store {self.op(f'arith.subf {x}, {old} : f32')}, %m[{k} mod 4, {l}] : {BUFFER} }} }}"
        )
        row = "memref<4xf32, strided<[1], offset: 8>>"
        view = self.op(f"memref.subview %m[2, 0] [1, 4] [1, 1] : {BUFFER} to {row}")
        start = self.op(f"arith.constant {self.rng.randrange(4)} : index")
        lanes = self.op(f"vector.transfer_read {view}[{start}], {x} : {row}, vector<2xf32>")
        return i, self.op(f"vector.extract {lanes}[1] : f32 from vector<2xf32>")

    def body(self, i, x, terminator):
        self.depth += 1
        for _ in range(self.rng.randint(0, 3) + (self.depth == 1)):
            flat = [self.arithmetic, self.divide, self.convert, self.select, self.call, self.memory]
            i, x = self.rng.choice(flat + [self.loop, self.branch] * (self.depth < 3) * 2)(i, x)
        self.depth -= 1
        self.lines.append(f"{terminator} {i}, {x} : {self.both} }}")

    def loop(self, i, x):
        rng, n = self.rng, len(self.lines)
        lower, upper, step = rng.randint(-2, 2), rng.choice(["%n", -1, 0, 1, 5]), rng.randint(1, 3)
        if (dialect := rng.choice(["affine", "scf"])) == "scf":
            lower, upper, step = (
                bound if bound == "%n" else self.op(f"arith.constant {bound} : index")
                for bound in (lower, upper, step)
            )
        results = self.pair(
            f"{dialect}.for %k{n} = {lower} to {upper} step {step} "
            f"iter_args(%i{n} = {i}, %x{n} = {x}) -> ({self.both}) {{"
        )
        counter = self.op(f"arith.index_cast %k{n} : index to {self.type}")
        self.body(
            self.op(f"arith.addi %i{n}, {counter} : {self.type}"), f"%x{n}", f"{dialect}.yield"
        )
        return results

    def branch(self, i, x):
        results = self.pair(f"scf.if {self.condition(i, x)} -> ({self.both}) {{")
        self.body(i, x, "scf.yield")
        self.lines.append("else {")
        self.body(i, x, "scf.yield")
        return results

    def text(self):
        header = f"(%i: {self.type}, %x: f32{{}}) -> ({self.both}) {{{{"
        self.lines.append("func.func private @helper" + header.format(""))
        i, x = self.arithmetic("%i", "%x")
        self.lines += [
            f"return {i}, {x} : {self.both} }}",
            "func.func @f" + header.format(", %n: index"),
        ]
        self.lines.append(f"%m = memref.alloca() : {BUFFER}")
        self.lines.append(
            f"affine.for %k = 0 to 4 {{ affine.for %l = 0 to 4 {{ affine.store %x, %m[%k, %l] : {BUFFER} }} }}"
        )
        self.body("%i", "%x", "return")
        return "\n".join(self.lines)


def apply_in_order(module, name):
    """As in MLIR, most lowerings would break the affine or structured ops around them."""
    if name.startswith(("convert-", "finalize-")):
        module = irkit.apply(module, "lower-affine")
    if name.endswith("llvm"):
        module = irkit.apply(module, "convert-scf-to-cf")
    options = {"affine-loop-tile": "{tile-size=2}", "affine-loop-unroll": "{unroll-factor=2}"}
    return irkit.apply(module, name + options.get(name, ""))


@pytest.mark.parametrize("name", PASSES)
@settings(max_examples=12)
@given(st.randoms(use_true_random=True), st.lists(st.sampled_from(PASSES), max_size=2))
def test_a_pass_keeps_the_meaning(name, rng, earlier):
    program = Program(rng)
    module = changed = irkit.parse(program.text())
    for each in *earlier, name:
        changed = apply_in_order(changed, each)
    signature = module.children()[1].function_type
    for _ in range(4):
        arguments = (
            rng.choice(extremes(program.type)),
            rng.choice(FLOATS),
            rng.choice([-1, 0, 1, 4]),
        )
        try:
            expected = irkit.run(module, "f", *arguments).values
        except UndefinedBehavior:
            assume(False)
        got = irkit.run(changed, "f", *arguments, signature=signature).values
        assert repr(got) == repr(expected), f"{arguments}\n{module}"
