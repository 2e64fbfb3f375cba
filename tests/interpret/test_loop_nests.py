"""A nest of loops gives the same on arrays as trip by trip: bits, errors, memory and steps."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit.interpret import BudgetExceeded, RunError, loop_nests
from irkit.interpret.machine import Machine
from irkit.interpret.tensors import strided


def outcome(module, make_arguments, on_arrays, **options):
    """What shows of a run, and how many nests ran on arrays."""
    arguments, done, left = make_arguments(), [], []
    run, supervise = strided.StridedNest.run, Machine.supervise

    def supervised(machine, *given):
        try:
            return supervise(machine, *given)
        finally:
            left.append((machine.scope["steps"], machine.array_work))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loop_nests, "FEWEST_STEPS", 0 if on_arrays else 1 << 99)
        patch.setattr(strided, "_FEWEST_LANES", 1)
        patch.setattr(strided.StridedNest, "run", lambda *x: done.append(run(*x)))
        patch.setattr(Machine, "supervise", supervised)
        try:
            [found] = irkit.run(module.clone(), "main", *arguments, **options).values
            found = np.ma.filled(found, 0).tobytes(), np.ma.getmaskarray(found).tobytes(), left
        except RunError as error:
            found = type(error), str(error)
    return (found, [np.asarray(x).tobytes() for x in arguments]), len(done)


def check(text, make_arguments, **options):
    module = irkit.parse(text) if isinstance(text, str) else text
    found, count = outcome(module, make_arguments, True, **options)
    assert (found, 0) == outcome(module, make_arguments, False, **options), str(module)
    return count


DTYPES = {"f32": "f4", "f64": "f8", "f16": "f2", "i8": "i1", "i32": "i4"}
OPERATIONS = {
    "f": ["addf", "mulf", "subf", "divf", "maximumf", "minnumf"],
    "i": ["addi", "muli", "subi", "xori", "maxsi", "divsi", "shli"],
}
SUBSCRIPTS = [
    *["%i", "%j", "%k"] * 4,
    *["0", "%i + %k", "5 - %j", "%j * 2", "%k - 1", "%i mod 2", "symbol(%n)", "%k + symbol(%n)"],
]
BOUNDS = [*["0 to 3"] * 4, "1 to 4", "0 to 6 step 2", "0 to 1", "0 to %n", "2 to 2"]
PLACES = st.tuples(st.sampled_from(SUBSCRIPTS), st.sampled_from(SUBSCRIPTS)).map(
    lambda pair: f"[{pair[0]}, {pair[1]}]"
)


def arrays(element, seed, sharing="apart", odd=None):
    def make():
        rng = np.random.default_rng(seed)
        a, b, c = (rng.standard_normal((3, 8, 8)) * 9).astype(DTYPES[element])
        if odd is not None and element[0] == "f":
            a[1, 1], b[1, 1] = odd, 0 - odd  # a NaN keeps its sign
        c = {"same": a, "transposed": a.T, "backwards": c[::-1]}.get(sharing, c)
        c.flags.writeable = sharing != "constant"
        return [a, b, c, 2]

    return make


def program(element, bounds, body, before="", hoisted=""):
    return f"""!e = {element}
    !m = memref<8x?x!e, strided<[?, ?], offset: ?>>
    func.func @main(%a: !m, %b: !m, %c: !m, %n: index) -> !m {{
      %fresh = memref.alloc() : memref<8x8x!e>
      %own = memref.cast %fresh : memref<8x8x!e> to !m
      {before}
      affine.for %i = {bounds[0]} {{
        affine.for %j = {bounds[1]} {{
          {hoisted}
          affine.for %k = {bounds[2]} {{
            {body}
          }}
        }}
      }}
      return %own : !m
    }}"""


def chooser(data):
    return lambda *choices: data.draw(st.sampled_from(choices))


@given(st.data(), st.sampled_from([*DTYPES]), st.integers(0, 99))
@settings(max_examples=300)
def test_any_nest_gives_what_its_loops_give(data, element, seed):
    one_of = chooser(data)
    first, second = (one_of(*OPERATIONS[element[0]]) for _ in range(2))
    target = one_of("%c", "%c", "%own") + data.draw(PLACES)
    cast = "sitofp %count : i64 to !e" if element[0] == "f" else "trunci %count : i64 to !e"
    body = f"""%x = affine.load %a{data.draw(PLACES)} : !m
      %y = affine.load %b{data.draw(PLACES)} : !m
      %z = affine.load {one_of(target, target, "%c" + data.draw(PLACES))} : !m
      %count = arith.index_cast {one_of("%i", "%k", "%n")} : index to i64
      %number = arith.{cast}
      %p = arith.{first} %x, {one_of("%y", "%y", "%number", "%early", "%z")} : !e
      %q = arith.{second} {one_of("%z, %p", "%z, %p", "%p, %z", "%p, %y")} : !e
      affine.store %q, {target} : !m
      {one_of("", "", f"affine.store %p, %own{data.draw(PLACES)} : !m")}"""
    text = program(
        element,
        [one_of(*BOUNDS), one_of(*BOUNDS), one_of(*BOUNDS, "0 to affine_map<(i) -> (i)>(%i)")],
        body,
        one_of("", "memref.copy %b, %own : !m to !m", "memref.copy %b, %own : !m to !m"),
        f"%early = affine.load {one_of('%b', '%b', '%c')}[%i, %j] : !m",
    )
    module = irkit.apply(text, one_of("symbol-dce", "lower-affine", "lower-affine,canonicalize"))
    sharing = one_of(*["apart"] * 5, "same", "transposed", "backwards", "constant")
    check(module, arrays(element, seed, sharing, one_of(None, None, np.inf, np.nan, 0.0)))


@given(st.data(), st.sampled_from([*DTYPES]), st.integers(0, 99))
@settings(max_examples=200)
def test_so_does_one_whose_innermost_loop_carries_values(data, element, seed):
    one_of = chooser(data)
    first, second = (one_of(*OPERATIONS[element[0]]) for _ in range(2))
    places = ["[%i, %j]", "[%j, %i]", "[%i, %j]", "[%i, 0]", "[%i + %j, 1]", "[5 - %j, %i + 5]"]
    target, other = "%c" + one_of(*places), one_of("%own", "%own", "%c") + one_of(*places)
    starts = "%loaded", "%loaded", "%two", "%early"
    text = f"""!e = {element}
    !m = memref<8x?x!e, strided<[?, ?], offset: ?>>
    func.func @main(%a: !m, %b: !m, %c: !m, %n: index) -> !m {{
      %fresh = memref.alloc() : memref<8x8x!e>
      %own = memref.cast %fresh : memref<8x8x!e> to !m
      %two = arith.constant 2{"." * (element[0] == "f")} : !e
      affine.for %i = {one_of(*BOUNDS)} {{
        %early = affine.load {one_of("%b", "%b", "%b", "%c")}[%i, 0] : !m
        affine.for %j = {one_of(*BOUNDS)} {{
          %loaded = affine.load {one_of(target, target, target, "%b[%i, %j]")} : !m
          %r:2 = affine.for %k = {one_of(*BOUNDS)}
              iter_args(%s = {one_of(*starts)}, %t = {one_of("%two", "%two", *starts)}) -> (!e, !e) {{
            %x = affine.load %a{data.draw(PLACES)} : !m
            %p = arith.{first} %x, {one_of("%x", "%early", "%early", "%loaded", "%t")} : !e
            %q = arith.{second} {one_of("%s, %p", "%s, %p", "%p, %s", "%p, %x")} : !e
            %u = arith.{first} %t, %x : !e
            affine.yield {one_of("%q, %u", "%q, %u", "%u, %q", "%q, %s", "%q, %two")} : !e, !e
          }}
          affine.store %r#1, {other} : !m
          affine.store {one_of(*["%r#0"] * 7, "%r#1", "%two")}, {target} : !m
        }}
      }}
      return %own : !m
    }}"""
    module = irkit.apply(text, one_of("symbol-dce", "lower-affine", "lower-affine,canonicalize"))
    check(module, arrays(element, seed, one_of(*["apart"] * 5, "same", "backwards")))


@pytest.mark.parametrize("first", ["affine.load %c[%i, %j] : !m", "arith.constant 0.5 : f32"])
def test_a_sum_in_iter_args_runs_with_its_nest(first):
    text = f"""!m = memref<8x?xf32, strided<[?, ?], offset: ?>>
    func.func @main(%a: !m, %b: !m, %c: !m, %n: index) -> !m {{
      affine.for %i = 0 to 8 {{ affine.for %j = 0 to 8 {{
        %first = {first}
        %sum = affine.for %k = 0 to 8 iter_args(%z = %first) -> f32 {{
          %x = affine.load %a[%j, %k] : !m
          %q = arith.addf %z, %x : f32
          affine.yield %q : f32
        }}
        affine.store %sum, %c[%i, %j] : !m
      }} }}
      return %c : !m
    }}"""
    assert check(text, arrays("f32", 1)) == 1


MATMUL = """%x = affine.load %a[%i, %k] : !m
  %y = affine.load %b[%k + 1, 7 - %j] : !m
  %z = affine.load %c[%i, %j] : !m
  %p = arith.mul{0} %x, %y : !e
  %q = arith.add{0} %z, %p : !e
  affine.store %q, %c[%i, %j] : !m"""


def matmul(element):
    return program(element, ["0 to 8", "0 to 8", "0 to 7"], MATMUL.format(element[0]))


@pytest.mark.parametrize("pipeline", ["symbol-dce", "lower-affine"])
@pytest.mark.parametrize("element", DTYPES)
def test_a_matmul_runs_as_one_nest(element, pipeline):
    assert check(irkit.apply(matmul(element), pipeline), arrays(element, 1)) == 1


def test_the_inner_loops_run_on_arrays_where_only_the_outer_one_carries_a_value():
    body = """%x = affine.load %c[%i, %k] : !m
      affine.store %x, %a[%j, %k] : !m"""
    text = program("f32", ["0 to 3", "0 to 1", "0 to 8"], body.replace("%a[%j", "%c[%i + 1"))
    assert check(text, arrays("f32", 1)) == 3


@pytest.mark.parametrize("steps", [50, 3000, 3400])
def test_a_budget_ends_a_nest_at_the_same_trip(steps):
    check(matmul("f32"), arrays("f32", 1), max_steps=steps)
    with pytest.raises(BudgetExceeded):
        irkit.run(matmul("f32"), "main", *arrays("f32", 1)(), max_steps=steps)


@pytest.mark.parametrize(
    "index",
    [
        "%t = arith.muli %k, %huge overflow<nsw> : index\n%at = arith.subi %t, %t : index",
        "%t = arith.addi %k, %minus overflow<nuw> : index\n%at = arith.subi %t, %minus : index",
    ],
)
def test_an_index_that_is_poison_on_the_way_is_an_error(index):
    before = f"%huge = arith.constant {1 << 62} : index\n%minus = arith.constant -1 : index"
    body = f"{index}\n%x = memref.load %a[%i, %at] : !m\nmemref.store %x, %c[%i, %k] : !m"
    text = program("f32", ["0 to 3", "0 to 1", "0 to 4"], body, before)
    assert check(text, arrays("f32", 1)) == 0
    with pytest.raises(RunError, match="poison"):
        irkit.run(text, "main", *arrays("f32", 1)())


def test_a_sum_of_many_products_keeps_its_order():
    size = 260  # more products than a structured op adds in order
    text = f"""!m = memref<{size}x{size}xf32>
    func.func @main(%a: !m, %b: !m, %c: !m) {{
      affine.for %i = 0 to {size} {{ affine.for %j = 0 to {size} {{ affine.for %k = 0 to {size} {{
        {MATMUL.format("f").replace("!e", "f32").replace("%k + 1, 7 - %j", "%k, %j")}
      }} }} }}
      return
    }}"""
    a, b, c = np.random.default_rng(0).standard_normal((3, size, size), np.float32)
    wanted = c.copy()
    for k in range(size):
        wanted += a[:, k, None] * b[k]
    irkit.run(text, "main", a, b, c, max_steps=10**9)
    assert c.tobytes() == wanted.tobytes()


def test_a_users_own_store_is_not_bypassed(monkeypatch):
    monkeypatch.setattr(loop_nests.emitters, "by_users", lambda: ["affine.store"])
    assert check(matmul("f32"), arrays("f32", 1)) == 0
