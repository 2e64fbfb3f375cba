"""A hot loop gets other code than a cold one. Both must give the same, errors included."""

import math
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit.interpret import BudgetExceeded, RunError, facts
from irkit.interpret.terms import Term, bounds_of, ways_through


def bits(value):
    if isinstance(value, np.ndarray):
        return np.ma.getdata(value).tobytes(), np.ma.getmaskarray(value).tobytes()
    return struct.pack("d", value) if isinstance(value, float) else (type(value), value)


def outcome(module, arguments, hot):
    arguments = [x.copy() if isinstance(x, np.ndarray) else x for x in arguments]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(facts.Facts, "is_hot", property(lambda self: hot and bool(self.loops)))
        try:
            found = list(map(bits, irkit.run(module, "main", *arguments).values))
        except RunError as error:
            found = type(error), str(error)
    return found, list(map(bits, arguments))


def check(text, *arguments):
    module = irkit.parse(text)
    found = outcome(module, arguments, True)
    assert found == outcome(module, arguments, False), text
    return found[0]


def once(line, operands, result):
    """An operand is a type and a number, given as a constant or an argument, or else is poison."""
    lines, parameters, arguments = [], [], []
    for name, (type, number, is_constant) in zip("abc", operands, strict=False):
        if number is None:
            lines.append(f"%{name} = ub.poison : {type}")
        elif is_constant and isinstance(number, int):
            lines.append(f"%{name} = arith.constant {number} : {type}")
        else:
            parameters.append(f"%{name}: {type}")
            arguments.append(number)
    body = "\n".join(lines)
    text = f"""func.func @main({", ".join(parameters)}) -> {result} {{
      {body}
      %none = ub.poison : {result}
      %last = affine.for %i = 0 to 1 iter_args(%old = %none) -> {result} {{
        %r = {line}
        affine.yield %r : {result}
      }}
      return %last : {result}
    }}"""
    return check(text, *arguments)


def integers(width):
    half = 1 << width - 1
    near = [-half, 1 - half, -2, -1, 0, 1, 2, 3, 7, width - 1, width, half - 1]
    return st.sampled_from([x for x in near if -half <= x < half]) | st.integers(-half, half - 1)


def operand(type):
    width = int(type[1:])
    numbers = integers(width) if type[0] == "i" else st.floats(width=width) | ODD_FLOATS
    given = st.tuples(st.integers(0, 11), numbers).map(
        lambda pair: pair[1] if pair[0] < 11 else None
    )
    return st.tuples(st.just(type), given, st.booleans())


ODD_FLOATS = st.sampled_from([0.0, -0.0, 1.0, math.inf, -math.inf, math.nan, 2.0**127, 2.0**-149])
FLAGS = ["", " overflow<nsw>", " overflow<nuw>", " overflow<nsw, nuw>"]
ON_INTEGERS = [
    *[f"{op} %a, %b{flags}" for op in ("addi", "subi", "muli", "shli") for flags in FLAGS],
    *[
        f"{op}{sign}i %a, %b"
        for op in ("div", "ceildiv", "rem", "shr", "max", "min")
        for sign in "su"
    ],
    *[f"{op} %a, %b" for op in ("floordivsi", "andi", "ori", "xori")],
    *[f"{op} %a, %b exact" for op in ("divsi", "divui", "shrsi", "shrui")],
    *[f"cmpi {order}, %a, %b" for order in ("eq", "ne", "slt", "sge", "ult", "uge")],
]
ON_FLOATS = [
    *[
        f"{op}f %a, %b"
        for op in ("add", "sub", "mul", "div", "maximum", "minimum", "maxnum", "minnum")
    ],
    *[f"cmpf {order}, %a, %b" for order in ("oeq", "one", "ult", "ord", "uno", "true", "false")],
    "negf %a",
    "addf %a, %b fastmath<nnan,ninf>",
]


@pytest.mark.parametrize("op", ON_INTEGERS + ON_FLOATS)
@settings(max_examples=20)
@given(st.data())
def test_an_inlined_op_computes_what_its_kernel_does(op, data):
    types = ["f32", "f64"] if op in ON_FLOATS else ["i1", "i8", "i32", "i64", "i128"]
    type = data.draw(st.sampled_from(types))
    operands = data.draw(st.tuples(operand(type), operand(type)))
    once(f"arith.{op} : {type}", operands, "i1" if op.startswith("cmp") else type)


@pytest.mark.parametrize(
    ("op", "source", "target"),
    [
        *[(f"trunci %a{flags}", "i32", "i8") for flags in FLAGS],
        *[(f"{op} %a", source, "i64") for op in ("extsi", "extui") for source in ("i1", "i8")],
        *[(f"{s}itofp %a", a, b) for s in "su" for a in ("i32", "i64") for b in ("f32", "f64")],
        ("truncf %a", "f64", "f32"),
        ("truncf %a upward", "f64", "f32"),
        ("extf %a", "f32", "f64"),
    ],
)
@settings(max_examples=20)
@given(st.data())
def test_an_inlined_cast_does_too(op, source, target, data):
    once(f"arith.{op} : {source} to {target}", [data.draw(operand(source))], target)


@given(operand("i1"), operand("f32"), operand("f32"))
def test_select_lets_poison_through_on_the_side_that_it_takes(condition, a, b):
    once("arith.select %a, %b, %c : f32", [condition, a, b], "f32")


@given(
    st.sampled_from(["+", "-", "*", "//", "%", "&", "|", "^", "<<", ">>", "<", ">="]),
    *[st.lists(st.integers(-40, 40), min_size=3, max_size=3).map(sorted)] * 2,
)
@settings(max_examples=400)
def test_a_term_holds_its_value_within_its_bounds(symbol, a, b):
    term = eval(f"x {symbol} y", {"x": Term("x", (a[0], a[2])), "y": Term("y", (b[0], b[2]))})
    if (bounds := bounds_of(term)) is None:
        assert symbol in ("//", "%", "<<", ">>") and b[0] <= 0
    else:
        assert bounds[0] <= eval(f"x {symbol} y", {"x": a[1], "y": b[1]}) <= bounds[1]


def test_each_way_through_a_function_is_found():
    ways = ways_through(lambda x: math.sqrt(x) if x < 0 else x, [Term("x", None)])
    assert [(way.conditions, way.result is None) for way in ways] == [
        (["(x < (0))"], True),
        (["not (x < (0))"], False),
    ]


SUBSCRIPTS = ["%i", "%j", "%i + %j", "%j - 1", "%i * 2", "%j mod 3", "3 - %j", "%i ceildiv 2", "%n"]
HAZARDS = [
    "",
    "memref.dealloc %own : !own",
    "affine.store %poison, %given[%i, 0] : !given",
    "affine.store %poison, %own[0, 1] : !own",
    "memref.store %x, %own[%lost, %i] : !own",
    "%y = memref.load %nowhere[%i, %j] : !own",
    "%part = memref.subview %own[%i, 0] [1, 4] [1, 1] : !own to memref<4x!e, strided<[1], offset: ?>>\n"
    "affine.for %k = 0 to 4 { affine.store %x, %part[%k] : memref<4x!e, strided<[1], offset: ?>> }",
]


@given(
    st.sampled_from([("f32", "f4"), ("f64", "f8"), ("i8", "i1"), ("index", "i8")]),
    st.sampled_from(["4x4x!e", "?x?x!e", "?x4x!e, strided<[?, ?], offset: ?>"]),
    st.lists(st.sampled_from(SUBSCRIPTS), min_size=4, max_size=4),
    st.sampled_from(HAZARDS),
    st.sampled_from(["2", "3", "5", "%n"]),
    st.integers(0, 4),
    st.sampled_from(["lower-affine", "lower-affine,convert-scf-to-cf", "cse"]),
)
@settings(max_examples=150)
def test_loads_and_stores_keep_every_check(element, shape, subscripts, hazard, end, n, pipeline):
    a, b, c, d = subscripts
    text = f"""!e = {element[0]}
    !given = memref<{shape}>
    !own = memref<4x4x!e>
    func.func @main(%given: !given, %n: index) -> !own {{
      %own = memref.alloc() : !own
      %poison = ub.poison : !e
      %lost = ub.poison : index
      %nowhere = ub.poison : !own
      affine.for %i = 0 to 2 {{
        affine.for %j = 0 to {end} {{
          %x = affine.load %given[{a}, {b}] : !given
          affine.store %x, %own[{c}, {d}] : !own
          affine.if affine_set<(i, j) : (i - 1 == 0, j == 0)>(%i, %j) {{ {hazard} }}
          %z = affine.load %own[%i, %j] : !own
          affine.store %z, %given[%i, %j] : !given
        }}
      }}
      return %own : !own
    }}"""
    array = np.arange(16).astype(element[1]).reshape(4, 4)
    if element[0] == "f32":
        array.view("u4")[0, 0] = 0x7F800001  # a signalling NaN
    check(str(irkit.apply(text, pipeline)), array, n)


FILL = """func.func @main(%m: memref<?xi32, strided<[?], offset: ?>>, %n: index) {
  affine.for %i = 0 to %n {
    %x = arith.index_cast %i : index to i32
    affine.store %x, %m[%i] : memref<?xi32, strided<[?], offset: ?>>
  }
  return
}"""


def test_a_view_that_runs_backwards_is_written_where_it_lies():
    array = np.zeros(80, np.int32)
    irkit.run(FILL, "main", array[::-2], 40)
    assert array[::-2].tolist() == list(range(40)) and not array[::2].any()


def test_a_constant_array_is_not_written():
    array = np.zeros(40, np.int32)
    array.flags.writeable = False
    with pytest.raises(RunError, match="writes to constant memory"):
        irkit.run(FILL, "main", array, 40)


@pytest.mark.parametrize("trips", [30, 700, 1500])
def test_a_loop_runs_for_as_long_as_its_budget_lasts(trips):
    array = np.full(2000, -1, np.int32)
    with pytest.raises(BudgetExceeded):
        irkit.run(FILL, "main", array, 2000, max_steps=3 + 4 * trips)
    assert (array >= 0).sum() == trips
