"""The affine passes must keep the meaning of random loop nests, and tile only where they may."""

import itertools
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit.dialects.affine.feasibility import may_be_feasible
from irkit.ir import AffineDim
from irkit.ir.affine_flatten import LinearForm

PIPELINES = [
    "canonicalize",
    "lower-affine",
    "affine-expand-index-ops",
    "affine-loop-normalize",
    "affine-loop-normalize{promote-single-iter},canonicalize",
    "affine-loop-unroll{unroll-factor=3}",
    "affine-loop-unroll{unroll-factor=2 unroll-num-reps=2},canonicalize",
    "affine-loop-unroll{unroll-factor=-1 unroll-num-reps=2}",
    "affine-loop-tile{tile-size=2}",
    "affine-loop-tile{tile-sizes=3,2 separate},canonicalize,lower-affine",
]
GRID = "memref<8x8xindex>"


class Writer:
    """Writes a function of `%n` that mixes all it computes into a grid, in order."""

    def __init__(self, random):
        self.random = random
        self.lines = []
        self.names = (f"%v{i}" for i in itertools.count())

    def define(self, text):
        name = next(self.names)
        self.lines.append(f"{name} = {text}")
        return name

    def expr(self, dims, depth=2):
        pick, number = self.random.choice, self.random.randint
        if depth == 0 or number(0, 3) == 0:
            return pick([*(f"d{i}" for i in range(len(dims))), "s0", str(number(-4, 6))])
        lhs, operator = (
            self.expr(dims, depth - 1),
            pick(["+", "-", "*", "mod", "floordiv", "ceildiv"]),
        )
        rhs = self.expr(dims, depth - 1) if operator in "+-" else number(1, 4)
        return f"({lhs} {operator} {rhs})"

    def call(self, dims, body):
        inputs = ", ".join(f"d{i}" for i in range(len(dims)))
        kind = "set" if body.startswith(":") else "map"
        return f"affine_{kind}<({inputs})[s0] {body}>({', '.join(dims)})[%n]"

    def applied(self, dims, count=1, depth=2):
        return self.call(dims, f"-> ({', '.join(self.expr(dims, depth) for _ in range(count))})")

    def header(self, dims):
        number = self.random.randint
        lower, upper = (
            f"{word} {self.applied(dims, number(1, 2), 1)}" if number(0, 2) == 0 else constant
            for word, constant in (("max", number(-4, 2)), ("min", number(-1, 7)))
        )
        counter = next(self.names)
        return counter, f"affine.for {counter} = {lower} to {upper} step {number(1, 3)}"

    def index(self, dims):
        """A value that may serve as a dimension."""
        pick = self.random.choice
        value = self.define(f"affine.apply {self.applied(dims)}")
        if self.random.randint(0, 2):
            return value
        b, c = pick([1, 2, 3]), pick([1, 2, 4])
        self.lines.append(
            f"{value}_:3 = affine.delinearize_index {value} into ({b}, {c}) : index, index, index"
        )
        i, j, k = (f"{value}_#{position}" for position in range(3))
        coordinates = pick([f"[{i}, {j}, {k}] by ({b}, {c})", f"[{j}, {k}, %n] by ({c}, 3)"])
        return self.define(f"affine.linearize_index {coordinates} : index")

    def mix(self, old, dims):
        """No two orders of these give the same result, short of a coincidence."""
        dims = [*dims, self.index(dims)]
        op = self.random.choice(["apply", "min", "max"])
        new = self.define(f"affine.{op} {self.applied(dims, 1 if op == 'apply' else 3)}")
        scaled = self.define(f"arith.muli {old}, %three : index")
        return self.define(f"arith.addi {scaled}, {new} : index")

    def element(self, dims):
        number = self.random.randint
        offsets = [f"({self.random.choice(dims)} + {number(-1, 1)}) mod 8" for _ in range(2)]
        if len(dims) > 1 and number(0, 2):
            offsets = [f"({dim} + {number(0, 1)}) mod 8" for dim in dims[:2]]
        return f"%grid[{', '.join(offsets)}] : {GRID}"

    def carrying_loop(self, initial, dims):
        counter, header = self.header(dims)
        a, b, result = next(self.names), next(self.names), next(self.names)
        carried = f"iter_args({a} = {initial}, {b} = %three) -> (index, index)"
        self.lines.append(f"{result}:2 = {header} {carried} {{")
        new = self.mix(a, [*dims, counter]) if self.random.randint(0, 3) else "%n"
        yielded = self.random.choice([(new, b), (b, new), (new, a), (b, a), (a, counter)])
        self.lines += [f"affine.yield {', '.join(yielded)} : index, index", "}"]
        return self.define(f"arith.subi {result}#0, {result}#1 : index")

    def nest(self, depth):
        dims, number = [], self.random.randint
        for _ in range(depth):
            counter, header = self.header(dims if number(0, 3) == 0 else [])
            self.lines.append(header + " {")
            dims.append(counter)
        if is_guarded := number(0, 3) == 0:
            inputs = [*dims, self.index(dims)]
            self.lines.append(f"affine.if {self.call(inputs, f': ({self.expr(inputs)} >= 0)')} {{")
        value = self.mix(self.define(f"affine.load {self.element(dims)}"), dims)
        if number(0, 2) == 0:
            value = self.carrying_loop(value, dims)
        self.lines.append(f"affine.store {value}, {self.element(dims)}")
        self.lines += "}" * (depth + is_guarded)

    def program(self):
        self.nest(self.random.randint(1, 3))
        body = "\n".join(self.lines)
        return f"""
        func.func @kernel(%grid: {GRID}, %n: index) {{
          %three = arith.constant 3 : index
          {body}
          return
        }}
        """


def outcome(module, n):
    grid = np.arange(64, dtype=np.int64).reshape(8, 8)
    irkit.run(module, "kernel", grid, n)
    return grid.tolist()


@settings(max_examples=20)
@given(st.integers(0, 1 << 32), st.integers(-5, 7))
def test_passes_keep_the_meaning_of_loop_nests(seed, n):
    module = irkit.parse(Writer(Random(seed)).program())
    expected = outcome(module, n)
    for pipeline in PIPELINES:
        assert outcome(irkit.apply(module, pipeline), n) == expected, f"{pipeline}\n{module}"


subscripts = st.builds(
    "({} + {}) mod 8".format,
    st.sampled_from(["%i", "%j", "%i + %j", "%i * 2", "7 - %j", "%j floordiv 2", "symbol(%n)"]),
    st.integers(-1, 1),
)
elements = st.builds("{}, {}".format, subscripts, subscripts) | st.builds(
    "%i + {}, %j + {}".format, st.integers(-1, 1), st.integers(-1, 1)
)


@given(elements, elements, st.integers(1, 2), st.integers(2, 3))
def test_tiling_keeps_the_order_of_dependent_accesses(source, target, step, size):
    module = irkit.parse(f"""func.func @kernel(%grid: {GRID}, %n: index) {{
      affine.for %i = 1 to 7 {{ affine.for %j = 1 to 7 step {step} {{
        %x = affine.load %grid[{source}] : {GRID}
        %y = affine.apply affine_map<(x, i, j) -> (x * 3 + i * 8 + j)>(%x, %i, %j)
        affine.store %y, %grid[{target}] : {GRID}
      }} }}
      return
    }}""")
    tiled = irkit.apply(module, f"affine-loop-tile{{tile-size={size}}}")
    assert outcome(tiled, 3) == outcome(module, 3)


rows = st.builds(
    lambda factors, constant: LinearForm(
        {AffineDim(i): factor for i, factor in enumerate(factors) if factor}, constant
    ),
    st.tuples(*[st.integers(-5, 5)] * 3),
    st.integers(-9, 9),
)


@given(st.lists(rows, max_size=2), st.lists(rows, max_size=5), st.tuples(*[st.integers(-4, 4)] * 3))
def test_a_system_with_a_solution_is_never_ruled_out(zeros, others, point):
    def through_point(row, slack):
        value = sum(factor * point[dim.position] for dim, factor in row.terms.items())
        return LinearForm(row.terms, slack - value)

    zeros = [through_point(row, 0) for row in zeros]
    assert may_be_feasible(zeros, [through_point(row, row.constant % 3) for row in others])


def is_tiled(body, caller=""):
    type = "memref<64x64xf32>"
    source = f"""
    func.func private @opaque()
    memref.global @shared : {type}
    func.func @kernel(%a: {type}, %b: {type}, %k: index, %flat: memref<64x64xf32, strided<[1, 1]>>) {{
      affine.for %i = 1 to 31 {{ affine.for %j = 1 to 31 {{ {body} }} }}
      return
    }}
    func.func @main(%p: {type}, %q: {type}, %k: index, %flat: memref<64x64xf32, strided<[1, 1]>>) {{
      {caller}
      return
    }}
    """.replace("TYPE", type)
    return str(irkit.apply(source, "affine-loop-tile{tile-size=8}")).count("affine.for") == 4


def copy(source, target):
    return f"%x = affine.load {source} : TYPE  affine.store %x, {target} : TYPE"


@pytest.mark.parametrize(
    ("source", "target", "may_tile"),
    [
        ("%a[%i + 1, %j - 1]", "%b[%i, %j]", True),
        ("%a[%i - 1, %j - 1]", "%a[%i, %j]", True),
        ("%a[%i, %j + 1]", "%a[%i, %j]", True),
        ("%a[%i, 0]", "%a[%i, 0]", True),
        ("%a[%i - 1, %j + 1]", "%a[%i, %j]", False),
        ("%a[%i + 1, %j - 1]", "%a[%i, %j]", False),
        ("%a[%j, %i]", "%a[%i, %j]", False),
        ("%a[0, 0]", "%a[0, 0]", False),
        ("%b[%i, %j]", "%a[%i + %j, 0]", False),
        ("%a[%i - 1, %j + symbol(%k)]", "%a[%i, %j]", False),
        ("%a[%i + 32, 31 - %j]", "%a[%i, %j]", True),
        ("%a[%i * 2 - 1, %j + 1]", "%a[%i * 2, %j]", True),
        ("%b[%i, %j]", "%a[%i floordiv 2, %j floordiv 2]", False),
        ("%b[%i, %j]", "%a[%i, %j floordiv 2]", True),
    ],
)
def test_tiling_follows_the_dependences(source, target, may_tile):
    assert is_tiled(copy(source, target)) == may_tile


@pytest.mark.parametrize(
    "body",
    [
        "func.call @opaque() : () -> ()",
        '"mystery.op"() : () -> ()',
        "vector.print %i : index",
        "%x = memref.load %a[%k, %k] : TYPE  affine.store %x, %a[%i, %j] : TYPE",
        "%v = memref.cast %a : TYPE to TYPE " + copy("%v[%i - 1, %j + 1]", "%a[%i, %j]"),
        "%y = arith.constant true  %v = arith.select %y, %a, %b : TYPE "
        + copy("%v[%i - 1, %j + 1]", "%a[%i, %j]"),
        "%x = affine.load %a[%i, %j] : TYPE "
        "affine.store %x, %flat[%i, %j] : memref<64x64xf32, strided<[1, 1]>>",
    ],
)
def test_what_cannot_be_analysed_is_not_tiled(body):
    assert not is_tiled(body)


@pytest.mark.parametrize(
    ("arguments", "may_tile"), [("%p, %q", True), ("%p, %p", False), ("%q, %g", False)]
)
def test_tiling_checks_what_callers_pass(arguments, may_tile):
    body = f"""%g = memref.get_global @shared : TYPE
        %y = affine.load %g[%j, %i] : TYPE {copy("%a[%j, %i]", "%b[%i, %j]")}"""
    caller = f"""%g = memref.get_global @shared : TYPE
        call @kernel({arguments}, %k, %flat)
          : (TYPE, TYPE, index, memref<64x64xf32, strided<[1, 1]>>) -> ()"""
    assert is_tiled(body, caller) == may_tile


@pytest.mark.parametrize("pipeline", PIPELINES[2:-1] + PIPELINES[:1])
def test_a_step_of_zero_is_left_alone(pipeline):
    module = irkit.parse("""func.func @f() {
      affine.for %i = 1 to 4 step 0 { "use.it"(%i) : (index) -> () }
      return
    }""")
    assert str(irkit.apply(module, pipeline)) == str(module)


def test_each_step_of_the_lowering_leaves_valid_ir():
    for seed in range(3):
        for rewrite in (
            irkit.trace(Writer(Random(seed)).program(), "lower-affine").passes[0].rewrites
        ):
            rewrite.module.verify()


def test_a_chain_that_doubles_a_map_stays_small():
    double = "affine.apply affine_map<(d0) -> (d0 mod 7 + d0 floordiv 3)>"
    chain = "\n".join(f"%v{i + 1} = {double}(%v{i})" for i in range(60))
    source = f"func.func @f(%v0: index) -> index {{ {chain}\n return %v60 : index }}"
    simplified = irkit.apply(source, "canonicalize")
    assert len(str(simplified)) < 200_000
    assert irkit.run(simplified, "f", 10**15).values == irkit.run(source, "f", 10**15).values


def test_index_ops_stay_where_a_subscript_needs_them():
    module = irkit.parse("""func.func @f(%m: memref<4x4xindex>) {
      affine.for %k = 0 to 16 {
        %c:2 = affine.delinearize_index %k into (4) : index, index
        affine.store %k, %m[%c#1, %c#0] : memref<4x4xindex>
      }
      return
    }""")
    assert str(irkit.apply(module, "affine-expand-index-ops")) == str(module)


def test_unrolling_too_far_is_an_error():
    source = """func.func @f() {
      affine.for %i = 0 to 1000000000 { "use.it"(%i) : (index) -> () }
      return
    }"""
    with pytest.raises(irkit.Error, match="would make more than"):
        irkit.apply(source, "affine-loop-unroll{unroll-factor=-1}")
