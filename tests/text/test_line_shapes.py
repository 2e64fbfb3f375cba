"""Reading a line by its shape must give just what reading it in full does."""

from itertools import count
from unittest import mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import irkit
from irkit import define, ir
from irkit.ir import registry
from irkit.text.read import memory
from irkit.text.read.file import read_module
from irkit.text.read.ops import OpReader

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
    "{r} = arith.addi {a}, {b} : i32 loc({place})",
    "{r} = arith.constant {n} : i8 loc({place})",
    "{r} = arith.constant {{size = {n} : i32}} 1 : i32",
    "{r} = arith.constant true // {n} : i32",
    "{r} = arith.addi {a}, {b} : !number",
    "{r} = memref.alloc() {{alignment = {n} : i64}} : memref<4xi8>",
    "{r} = call {f}({a}) : (i32) -> i32",
    "{r} = call {f}({a}) : (i32) -> i32 loc({place})",
    "{r} = call @f0({a}) {{other = {f}}} : (i32) -> i32",
    "{r}:2 = arith.mului_extended {a}, {b} : i32\n{r}x = arith.addi {r}#0, {r}#1 : i32",
    "cf.br {to}({a} : i32)\n{label}",
    "cf.br {to}({a} : i32) loc({place})\n{label}",
    "cf.cond_br %c, {to}({a} : i32), ^bb0({b} : i32)\n{label}",
    '"cf.br"({a})[{to}] {{note = "^bb0"}} : (i32) -> ()\n{label}',
    "return",
    "scf.if %c {{\n  {inner}\n}} loc({place})",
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
    strays = draw(st.sampled_from([[], [], ["%v1", "%v5", "%c", "%missing", "%", "%a#0", "%z#1"]]))
    lines = [
        draw(st.sampled_from(forms)).format(
            r=draw(st.sampled_from([f"%v{number}"] * 9 + strays)),
            n=draw(st.sampled_from([0, 1, -7, 100, *[300] * len(strays)])),
            place=draw(
                st.sampled_from(["#late", "#early", '"a":1:2', *["#no", "1"] * len(strays)])
            ),
            f=draw(st.sampled_from(["@f0", "@f1", "@f2", *["@no"] * len(strays)])),
            to=draw(st.sampled_from(["^bb0", "^end", *["^no"] * len(strays)])),
            label=f"^next{number}(%n{number}: i32):",
            inner=draw(
                st.sampled_from(['"x.use"(%a) : (i32) -> ()', "%t = arith.muli %b, %a : i32"])
            ),
            **{key: draw(st.sampled_from(["%a", "%b", "%a", "%b", *strays])) for key in "ab"},
            **{key: draw(st.sampled_from(["%i", "%j"])) for key in "ij"},
        )
        for number in range(draw(st.integers(6, 24)))
    ]
    text = "\n".join(
        [
            f"!number = {draw(st.sampled_from(['i32', 'i32', 'i64']))}",
            '#early = loc("early")',
            *[f"func.func @f{n}(%x: i32) -> i32 {{\n  return %x : i32\n}}" for n in range(3)],
            HEADER,
            "cf.br ^bb0(%a : i32)\n^bb0(%first: i32):",
            *lines,
            "cf.br ^end(%a : i32)\n^end(%last: i32):\nreturn\n}",
            '#late = loc("late")',
        ]
    )
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


def read(text, lenient, by_shapes=True):
    module, errors = read_module(ir.Source(text), lenient=lenient, by_shapes=by_shapes)
    return module and module.to_text(generic=True, debug_info=True), list(map(str, errors))


def assert_memory_changes_nothing(text, lenient):
    with (
        mock.patch.object(memory, "_lasting", lambda *context: ({}, set())),
        mock.patch.object(memory.Memory, "keep"),
    ):
        in_full = read(text, lenient, by_shapes=False)
    # The first reading has the shapes of other texts, and the last those of this one too.
    assert [read(text, lenient) for _ in range(3)] == [in_full] * 3


@settings(max_examples=300)
@given(programs(), st.booleans())
def test_shapes_change_nothing(text, lenient):
    assert_memory_changes_nothing(text, lenient)


PLAIN_LINES = [
    *["{r} = arith.addi {a}, {b} : i32", "{r} = arith.constant 1 : i32"] * 3,
    "{r} = arith.addf {a}, {b} : i32",
    "{r} = arith.trunci {a} : i32 to i32",
    "{r} = arith.constant dense<1> : vector<[2]xi8>",
    "{r} = arith.constant dense<[1, 2]> : vector<[2]xi8>",
    "{r} = func.call @g0() : () -> i32",
    "scf.yield",
    "func.return",
]
NESTS = [
    "func.func @g{n}() {{\n{body}\nreturn\n}}",
    "func.func @g{n}(%v{n}: i32) {{\n{body}\nreturn\n}}",
    "builtin.module {{\n{body}\n}}",
    "scf.execute_region {{\n{body}\nscf.yield\n}}",
    "{r} = scf.execute_region -> i32 {{\n{body}\nscf.yield {a} : i32\n}}",
    "scf.execute_region {{\n{body}\nscf.yield\n^next:\n{more}\nscf.yield\n}}",
    '"x.wrap"() ({{\n^entry(%v{n}: i32):\n{body}\n}}) : () -> ()',
]


@st.composite
def programs_without_branches(draw):
    """Most uses are of values in scope, which may lie outside an isolated op."""
    numbers = count()

    def block(scope, depth):
        lines = []
        for _ in range(draw(st.integers(0, 4))):
            n = next(numbers)
            form = draw(st.sampled_from(PLAIN_LINES + NESTS * 2 * (depth < 3)))
            form = form if scope or "{a}" not in form else PLAIN_LINES[1]
            used = st.sampled_from([*scope * 20, f"%v{n}", f"%v{n + 1}"])
            inner = scope + [f"%v{n}"] * ("%v{n}" in form)
            parts = {key: block(inner, depth + 1) for key in ("body", "more") if key in form}
            lines.append(form.format(n=n, r=f"%v{n}", a=draw(used), b=draw(used), **parts))
            scope = scope + [f"%v{n}"] * ("{r}" in form and "dense" not in form)
        return "\n".join(lines)

    return block([], 0)


@settings(max_examples=300)
@given(programs_without_branches())
@example("func.func @g() {\n%b = arith.addi %a, %a : i32\n%a = arith.constant 1 : i32\nreturn\n}")
def test_the_verifier_misses_nothing_by_trusting_the_parser(text):
    with mock.patch.object(registry.ops, "by_users", list):  # other tests declare ops
        assert_memory_changes_nothing(text, lenient=False)


AFFINE_LINES = [
    "{r} = affine.load %m[{i} + {n}, ({j} - {n}) mod 4] : memref<4x4xi32>",
    "affine.store %a, %m[{e}, {j} * {n}] : memref<4x4xi32>",
    "affine.store %a, %m[{n}, {e}] : memref<4x4xi32> // {i}",
    "{r} = affine.load %m[{i} + {n}{more}] : memref<4x4xi32>",
    "{r} = affine.load %m[{i} + {n}, symbol({j})] : memref<4x4xi32>",
    "affine.prefetch %m[{i} + {n}, {j}], read, locality<3>, data : memref<4x4xi32>",
    "{r} = memref.subview %m[{n}, {i}] [1, 1] [1, 1] : memref<4x4xi32> to memref<1x1xi32, strided<[4, 1], offset: ?>>",
    "{r} = affine.apply affine_map<{inputs} -> ((d0 + {n}) floordiv 2 - d1)>({i}, {j})",
    "{r} = affine.min affine_map<{inputs} -> (d0 * {n}{results})>({i}, {j})",
    "{r} = affine.max affine_map<{inputs} -> (d1 - {n})>({i})[{j}] {{tag = affine_map<(d0) -> ({n})>}}",
    "affine.if affine_set<{inputs} : (d0 - {n} >= d1, d1 <= 4)>({i}, {j}) {{\n}}",
    "{r} = arith.constant dense<[{n}, 2{elements}]> : vector<2xi8>",
    "{r} = arith.constant dense<{n}> : vector<[2]xi8>",
    "{r} = arith.constant dense<[{n}, 1]> : vector<[2]xi8>",
]


@st.composite
def affine_programs(draw):
    forms = draw(st.lists(st.sampled_from(AFFINE_LINES), min_size=1, max_size=3))
    slips = draw(st.booleans())

    def pick(*usual, slip=()):
        return draw(st.sampled_from([*usual * 4, *(slip if slips else ())]))

    lines = [
        pick(*forms).format(
            r=f"%v{number}",
            n=pick(0, 1, 3, slip=[300, 1 << 64, "1.5"]),
            i=pick("%i", "%j", slip=["%a", "%i#0", "%missing"]),
            j=pick("%i", "%j", "%k"),
            e=pick("%i", "2", "-%k floordiv 2", "%j - %j", slip=["%i * %j", "%i %j", "(%i"]),
            more=pick(", 0", ", %k", slip=["", ", 0, 1"]),
            inputs=pick("(d0, d1)", "(d1, d0)", slip=["(d0)[d1]", "(d0)", "(d0, d0)"]),
            results=pick("", ", d1", slip=[", d2"]),
            elements=pick("", slip=[", 3"]),
        )
        for number in range(draw(st.integers(4, 16)))
    ]
    return "\n".join([HEADER, *lines, "return", "}"])


@settings(max_examples=100)
@given(affine_programs(), st.booleans())
def test_holes_for_maps_and_constants_change_nothing(text, lenient):
    assert_memory_changes_nothing(text, lenient)


def test_lines_with_new_maps_and_constants_are_read_by_shape():
    def function(numbers):
        lines = [
            f"%x{n} = affine.load %m[%i + {n}, %i mod {n}] : memref<4x4xi32>\n"
            f"%y{n} = affine.apply affine_map<(d0) -> (d0 * {n})>(%j)\n"
            f"%z{n} = arith.constant dense<[{n}, 0]> : vector<2xi8>\n"
            for n in numbers
        ]
        return f"{HEADER}\n{''.join(lines)}return\n}}"

    irkit.parse(function(range(2, 6)))
    read_in_full = OpReader.op_into
    with mock.patch.object(OpReader, "op_into", autospec=True, side_effect=read_in_full) as spy:
        irkit.parse(function(range(10, 40)))
    assert spy.call_count <= 2  # the function and its return


LOOP = "scf.for %n = %i to %j step %k {\n  %t = arith.addi %a, %b : i32\n}\n"
MASKED = "%r = vector.mask %m {\n  vector.reduction <add>, %v : vector<4xi8> into i8\n} : vector<4xi1> -> i8\n"
STRUCT = '!llvm.struct<"s", (struct<(!llvm.struct<"s">)>)>'


@pytest.mark.parametrize("lenient", [False, True])
@pytest.mark.parametrize(
    "body",
    [
        LOOP * 3 + LOOP.replace("%n", "%n#1"),
        LOOP * 3
        + LOOP.replace("%n", "%n#0").replace(
            "%t = arith.addi %a, %b : i32", '"x.use"(%n) : (index) -> ()'
        ),
        LOOP * 3 + LOOP.replace("%b", "%"),
        LOOP * 3
        + LOOP.replace("%b", "%gone").replace("}", "} {tag = }")
        + LOOP.replace("%n", "%gone"),
        LOOP * 3
        + LOOP.replace("%b", "%gone").replace("}", "} {tag}")
        + LOOP.replace("%n", "%gone"),
        LOOP * 3 + LOOP.replace(": i32\n}", ": i32\n  ]\n} {tag = }"),
        "%v = ub.poison : vector<4xi8>\n%w = ub.poison : vector<4xi1>\n"
        + "".join(MASKED.replace("%r", f"%r{n}").replace("%m", "%w") for n in range(4)),
        f'%s = llvm.mlir.undef : {STRUCT}\n%t = llvm.mlir.undef : !llvm.struct<"s">\n',
    ],
    ids=[
        "numbered argument",
        "argument #0",
        "bare sign",
        "undefined in a misfit",
        "undefined before attributes",
        "error in a body",
        "implied yield",
        "back reference",
    ],
)
def test_what_was_read_before_changes_nothing(body, lenient):
    assert_memory_changes_nothing(f"{HEADER}\n{body}return\n}}", lenient)


def test_a_dump_with_a_function_kept_as_text_verifies():
    text = "func.func @f(%a: i8) newer_syntax {\n  return\n}"
    module, errors = read_module(ir.Source(text), lenient=True)
    assert not errors
    assert [op.is_registered for op in module.walk()] == [True, False, True]


def test_a_line_is_read_and_checked_by_the_latest_declaration():
    text = "func.func @f(%a: i8) {\n" + "  latest.use %a : i8\n" * 4 + "  return\n}"
    assert not irkit.diagnose(text)  # an unknown op so far
    widths = [8]

    class Use(define.Op, name="latest.use"):
        value: ir.Value = define.operand()
        syntax = "$value attr-dict `:` type($value)"

        @define.signature_only
        def verify(self):
            if self.value.type.width not in widths:
                raise define.Invalid("has the wrong width")

    assert [type(op) for op in irkit.parse(text).walk()[2:6]] == [Use] * 4
    widths.clear()
    assert len(irkit.diagnose(text)) == 4


def test_a_repeated_function_header_keeps_its_own_places():
    text = "".join(
        f"func.func @{name}(%a: i8) -> i8 {{\n  return %a : i8\n}}\n" for name in ("f", "gg")
    )
    module, _ = read_module(ir.Source(text))
    places = [function.body.arguments[0].location for function in module.children()]
    assert [(place.line, place.column) for place in places] == [(1, 14), (4, 15)]
