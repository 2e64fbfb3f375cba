"""How IREE, JAX and flang print their ops, and the types that such text gives away."""

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import irkit


def function(body):
    return f"func.func @f(%a: f32, %n: i32) {{\n{body}\nreturn\n}}"


def first(body, name):
    """The op, which is the same once printed and read back in either form."""
    module = irkit.parse(function(body))
    assert str(irkit.parse(str(module))) == str(module)
    assert len(irkit.parse(module.to_text(generic=True)).walk()) == len(module.walk())
    return next(op for op in module.walk() if op.name == name)


def names(values):
    return [value.name for value in values]


def types(values):
    return " ".join(str(value.type) for value in values)


def test_the_names_in_a_declaration_are_no_uses():
    text = "vm.module @m {\n  vm.import private @g(%arg0 : i32, %b : i64 ...) -> i32\n"
    module = irkit.parse(text + "  vm.func @h(%arg0: i32) {\n    vm.return %arg0 : i32\n  }\n}")
    assert [len(op.operands) for op in module.walk()] == [0, 0, 0, 0, 1]
    assert "@g(%arg0 : i32, %b : i64 ...)" in str(module)
    assert irkit.diagnose(function("zoo.call @g(%missing : i32)"))


def test_regions_after_keywords_share_their_arguments():
    body = "%r:2 = mhlo.while(%i = %n, %x = %a) : i32, f32\ncond {\nmhlo.return %i : i32\n}"
    loop = first(body + " do {\nmhlo.return %i, %x : i32, f32\n}", "mhlo.while")
    assert names(loop.operands) == ["%n", "%a"]
    assert [types(region.arguments) for region in loop.regions] == ["i32 f32"] * 2
    assert loop.regions[1].blocks[0].last.operands == loop.regions[1].arguments


def test_a_reducer_lists_its_arguments_in_pairs():
    body = "%z = arith.negf %a : f32\n%k = arith.addi %n, %n : i32\n"
    body += "%r:2 = mhlo.reduce(%a init: %z), (%n init: %k) : (f32, i32, f32, i32) -> (f32, i32)\n"
    body += " reducer(%p: f32, %q: f32) (%i: i32, %j: i32) {\nmhlo.return %p, %j : f32, i32\n}"
    op = first(body, "mhlo.reduce")
    assert names(op.operands) == ["%a", "%n", "%z", "%k"]
    assert names(op.regions[0].arguments) == ["%p", "%i", "%q", "%j"]
    assert types(op.results) == "f32 i32"


def test_a_clause_may_name_what_a_label_declares():
    op = first("omp.target map(%a -> %arg7 : f32) {\n^bb0(%arg7: f32):\nomp.end\n}", "omp.target")
    assert names(op.operands) == ["%a"]


def test_braces_may_list_operands():
    op = first("stream.dispatch @k {\n  ro %a[%n for %n] : f32\n}", "stream.dispatch")
    assert (len(op.operands), len(op.regions)) == (3, 0)


def test_a_string_before_brackets_is_not_always_an_op():
    assert first('%s = fir.string_lit "x"(1) : !fir.char<1>', "fir.string_lit").results


def test_an_attribute_of_several_lines_keeps_its_indentation():
    assert first('"zoo.op"() {a = #zoo.dims<\n  x = 1,\n  y = 2>} : () -> ()', "zoo.op")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("%r = zoo.op %a : (f32) -> i8", "i8"),
        ("%r = zoo.op %a : f32 -> i8", "i8"),
        ("%r:2 = zoo.op %n -> (i8, f16) {\nzoo.end\n}", "i8 f16"),
        ("%r = zoo.op @g() : () -> i8", "i8"),
        ("%r = zoo.op(@g) : () -> i8", "?"),
        ("%r = zoo.op %a : f32", "?"),
        ("%r = zoo.op %a : (f64) -> i8", "?"),
        ("%r = zoo.op %a, %n : (f32) -> i8", "?"),
        ("%r:2 = zoo.op %a : (f32) -> i8", "? ?"),
        ("%r = zoo.op %a : f32 -> i8 in !zoo.box", "?"),
        ("%r = zoo.op\nzoo.use %r : (i8) -> ()", "i8"),
        ("%r = zoo.op %a : (f32) -> i8\nzoo.use %r : (i16) -> ()", "?"),
        ("%r:2 = zoo.op %a : (f32) -> (i8, i8)\n%s = arith.negf %r#0 : f32", "f32 ?"),
    ],
)
def test_types_are_taken_where_nothing_disagrees(body, expected):
    assert types(first(body, "zoo.op").results) == expected


@pytest.mark.parametrize(
    ("head", "expected"), [("%p: i8, %q: f16", "i8 f16"), ("%p, %q : i8, f16", "? ?")]
)
def test_arguments_have_the_types_that_each_is_given(head, expected):
    assert (
        types(first(f"zoo.op ({head}) {{\nzoo.end\n}}", "zoo.op").regions[0].arguments) == expected
    )


@seed(3)
@settings(max_examples=40, deadline=None, database=None)
@given(st.lists(st.sampled_from(["f32", "i8", "tensor<2xf32>"]), max_size=12))
def test_a_chain_has_its_types_however_often_a_line_repeats(chain):
    steps = enumerate(zip(["f32", *chain], chain, strict=False))
    lines = [f"%v{i + 1} = zoo.op %v{i} : ({a}) -> {b}" for i, (a, b) in steps]
    module = irkit.parse("\n".join(["%v0 = zoo.start", *lines]))
    assert types(op.results[0] for op in module.children()[1:]) == " ".join(chain)
