"""Reading a line by its shape must give just what reading it in full does."""

from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from irkit import ir
from irkit.text import line_shapes
from irkit.text.read_file import read_module

LINES = [
    "{r} = arith.addi {a}, {b} : i32",
    "{r} = arith.addi {a}, {b} : i64",
    '{r} = "arith.subi"({a}, {b}) : (i32, i32) -> i32',
    "{r} = arith.constant {n} : i8",
    "{r} = arith.constant {n}.5 : f32",
    '{r} = "arith.constant"() <{{value = {n} : i32}}> : () -> i32',
    "{r} = llvm.mlir.constant({n} : i32) : i32",
    "{r} = arith.addi {a}, {b} : i32 // uses {a}",
    '{r} = arith.addi {a}, {b} {{note = "{b}"}} : i32',
    '{r} = arith.addi {a}, {b} : i32\n  loc("here")',
    "{r} = arith.addi {a}, {b} : i32 loc(#late)",
    "{r} = affine.load %m[{i}, {j}] : memref<4x4xi32>",
    "memref.store {a}, %m[{i}, {j}] : memref<4x4xi32>",
    "scf.if %c {{\n  {inner}\n}}",
    "scf.if %c {{\n  {inner}\n  scf.yield\n}}",
    "scf.if %c {{\n  {inner}\n}} else {{\n  {inner}\n}}",
    "scf.if %c {{\n  {inner}\n}}\nelse {{\n}}",
    "scf.if %c {{\n  {inner}\n}} {{tag = {n}}}",
    "scf.if %c {{\n  cf.br ^nowhere\n}}",
    "scf.for {r} = {i} to {j} step %k {{\n  {inner}\n}}",
    "{r} = scf.for %n = {i} to {j} step %k iter_args(%s = {a}) -> (i32) {{\n  scf.yield {b} : i32\n}}",
    '{r} = "x.wrap"({a}) ({{\n  {inner}\n}}) : (i32) -> i32',
    '{r} = "x.wrap"({a}) ({{\n  {inner}\n}}) : (i32) -> i3',
]
HEADER = (
    "func.func @f(%a: i32, %b: i32, %i: index, %j: index, %k: index, %c: i1, %m: memref<4x4xi32>) {"
)


@st.composite
def programs(draw):
    forms = draw(st.lists(st.sampled_from(LINES), min_size=1, max_size=4))
    strays = draw(st.sampled_from([[], [], ["%v1", "%v5", "%c", "%missing"]]))
    lines = [
        draw(st.sampled_from(forms)).format(
            r=draw(st.sampled_from([f"%v{number}"] * 9 + strays)),
            n=draw(st.sampled_from([0, 1, -7, 100, *[300] * len(strays)])),
            inner=draw(
                st.sampled_from(['"x.use"(%a) : (i32) -> ()', "%t = arith.muli %b, %a : i32"])
            ),
            **{key: draw(st.sampled_from(["%a", "%b", "%a", "%b", *strays])) for key in "ab"},
            **{key: draw(st.sampled_from(["%i", "%j"])) for key in "ij"},
        )
        for number in range(draw(st.integers(6, 24)))
    ]
    text = "\n".join([HEADER, *lines, "return", "}", '#late = loc("late")'])
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


def read(text):
    module, errors = read_module(ir.Source(text))
    return module and module.to_text(generic=True, debug_info=True), list(map(str, errors))


@settings(max_examples=300)
@given(programs(), st.booleans())
def test_shapes_change_nothing(text, is_long):
    text += " " * 60_000 * is_long  # in a long text a shape is learnt at first sight
    quick = read(text)
    with mock.patch.object(line_shapes, "learn", return_value=None):
        assert quick == read(text)


def test_a_repeated_function_header_keeps_its_own_places():
    text = "".join(
        f"func.func @{name}(%a: i8) -> i8 {{\n  return %a : i8\n}}\n" for name in ("f", "gg")
    )
    module, _ = read_module(ir.Source(text))
    places = [function.body.arguments[0].location for function in module.children()]
    assert [(place.line, place.column) for place in places] == [(1, 14), (4, 15)]
