"""Custom syntax that irkit has no declaration for."""

import contextlib
import textwrap

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import irkit
import support
from irkit import ir
from irkit.text.read.file import parse_module

ZOO = """\
#map = affine_map<(d0) -> (d0 + 1)>
module {
  zoo.kernel @helper(%arg0: i32, %scale: f32) -> i32 attributes {zoo.inline} {
    %0 = twice %arg0 : i32
    return %0 : i32
  }
  func.func private @callee()
  func.func @f(%arg0: i32, %arg1: index) -> i32 {
    %c1_i32 = arith.constant 1 : i32
    %0:2 = zoo.pair "%arg0 // {" [%arg0, %c1_i32] via #map calls @callee {weight = 2 : i64}
    %1 = arith.addi %0#0, %0#1 : i32
    %total = zoo.loop (%arg2 = %1) over {%arg1 : index} {
      %3 = arith.muli %arg2, %1 : i32
      zoo.yield %3
    } else {
    ^bb0(%in: i32):
      zoo.yield %in
    } -> i32
    zoo.branch %total, ^bb1(%1 : i32), ^bb2
  ^bb1(%2: i32):  // pred: ^bb0
    return %2 : i32
  ^bb2:  // pred: ^bb0
    return %total : i32
  }
}"""


def find(module, name):
    return next(op for op in module.walk() if op.name == name)


def in_function(body, arguments="%x: i32"):
    return f"func.func @f({arguments}) {{\n{textwrap.dedent(body)}\nreturn\n}}"


def leniently(text):
    return parse_module(ir.Source(text), verify=False, lenient=True)


def test_it_prints_back_as_written():
    module = irkit.parse(ZOO)
    assert str(module) == str(module.clone()) == ZOO
    assert str(irkit.parse(module.to_text(debug_info=True))) == ZOO
    assert "zoo.branch %" in str(irkit.parse(module.to_text(generic=True)))


def test_results_operands_regions_and_successors_are_found():
    module = irkit.parse(ZOO)
    pair, loop, add = (find(module, name) for name in ("zoo.pair", "zoo.loop", "arith.addi"))
    assert [value.name for value in pair.operands] == ["%arg0", "%c1_i32"]
    assert add.is_registered
    assert add.operands == pair.results
    assert [value.name for value in loop.operands] == ["%1", "%arg1"]
    assert [[a.name for a in region.arguments] for region in loop.regions] == [["%arg2"], ["%in"]]
    assert loop.regions[0].arguments[0].type is ir.i32
    assert find(module, "zoo.branch").successors == tuple(loop.block.region.blocks[1:])
    assert [op.name for op in find(module, "zoo.kernel").children()] == ["zoo.twice", "zoo.return"]


def test_holes_follow_renumbering():
    text = """
    #map = affine_map<(d0) -> (d0 * 7)>
    #map1 = affine_map<(d0) -> (d0 + 2)>
    func.func private @used()
    func.func private @unused()
    func.func @f(%x: index) {
      %0 = affine.apply #map(%x)
      %1 = arith.addi %x, %x : index
      %2 = arith.addi %x, %x : index
      zoo.use %2 by #map1 and @used
      zoo.use %2 by #map1 and @used
      return
    }"""
    printed = str(irkit.apply(text, "cse,canonicalize,symbol-dce"))
    assert printed.startswith("#map = affine_map<(d0) -> (d0 + 2)>\nmodule")
    assert printed.count("zoo.use %0 by #map and @used") == 2
    assert "private @used" in printed
    assert "@unused" not in printed


def test_known_ops_inside_are_simplified():
    body = "zoo.each (%i: i32) {\n%z = arith.constant 0 : i32\n"
    body += "%y = arith.addi %i, %z : i32\nzoo.yield %y\n}"
    assert "zoo.yield %i\n" in str(irkit.apply(in_function(body), "canonicalize"))


def test_an_op_may_span_lines_and_hold_comments():
    body = """\
    %r = zoo.map {
           maps = [1, 2]  // why {
         }
         ins(%x : i32)
      -> i32  // %nothing
    zoo.use %r"""
    ops = find(irkit.parse(in_function(body)), "func.func").children()
    assert [(op.name, len(op.operands), len(op.regions)) for op in ops[:2]] == [
        ("zoo.map", 1, 0),
        ("zoo.use", 1, 0),
    ]


def test_a_value_may_be_used_before_it_is_defined():
    module = irkit.parse("zoo.circuit {\n%0 = zoo.not %1\n%1 = arith.xori %0, %0 : i1\n}")
    assert find(module, "zoo.not").operands == find(module, "arith.xori").results


def test_a_blob_is_kept():
    text = "zoo.weights dense_resource<w> : tensor<1xi8>\n"
    text += '{-# dialect_resources: {builtin: {w: "0x0100000007"}} #-}'
    assert '"0x0100000007"' in str(irkit.parse(text))


@pytest.mark.parametrize(
    ("body", "message", "advice"),
    [
        ("%y = arit.addi %x, %x : i32", "Dialect `arit' not found", "arith.addi"),
        ("%y = airth.addi %x, %x : i32", "Dialect `airth' not found", "arith.addi"),
        ("%y = Arith.addi %x, %x : i32", "Dialect `Arith' not found", "arith.addi"),
        ("%y = std.addi %x, %x : i32", "Dialect `std' not found", "arith.addi"),
        ("sfc.yield", "Dialect `sfc' not found", "scf.yield"),
        ("%y = arith.addii %x, %x : i32", "is unknown", "arith.addi"),
        ("zoo.use %missing", "undeclared SSA value", ""),
        ("zoo.use #missing", "undefined symbol alias", ""),
        ("zoo.use (%x]", "unbalanced ']'", ""),
        ('zoo.use "open', "in string literal", ""),
        ("%y:999999999 = zoo.many", "more than 10000 results", ""),
        ("%y = zoo.a\n%p = arith.addi %y, %y : i32\n%q = arith.negf %y : f32", "prior uses", ""),
    ],
)
def test_mistakes_are_errors(body, message, advice):
    error = irkit.diagnose(in_function(body))[0]
    assert message in error.message
    assert advice in str(error)


@pytest.mark.parametrize("name", ["nvvm.barrier0", "tf.Add", "cuf.alloc", "mat.mul", "index.add"])
def test_names_that_only_look_alike_are_welcome(name):
    assert all(found.severity == "warning" for found in irkit.diagnose(in_function(f"{name} %x")))


def test_a_dialect_may_be_declared_in_part():
    class Halt(ir.Op, name="partial.halt"):
        syntax = "attr-dict"

    ops = irkit.parse("partial.halt\npartial.resume at once").children()
    assert [type(ops[0]), ops[1].is_registered] == [Halt, False]
    assert "did you mean 'partial.halt'" in str(irkit.diagnose("partial.hlat")[0])


def test_the_command_wants_its_flag():
    assert "Dialect `zoo' not found" in support.irkit_opt(ZOO).stderr
    assert support.irkit_opt(ZOO, "--allow-unregistered-dialect").stdout.strip() == ZOO


def test_an_edit_that_the_text_cannot_show_is_refused():
    module = irkit.parse(ZOO)
    find(module, "zoo.pair").set_operands([])
    with pytest.raises(irkit.Error, match="no longer fits its text"):
        str(module)


@pytest.mark.parametrize(
    "line",
    [
        "%0 = vector.extract %arg0[0] : vector<4xf32>",
        "%0 = vector.extractelement %arg0[] : vector<4xf32>",
        "%0 = arith.negf %arg0 : vector<4xf32> rounding up",
        "%0 = llvm.mlir.null : !llvm.ptr<f32>",
        "%0 = addf %arg0, %arg0 : vector<4xf32>",
        "scf.execute_region newfangled {\n      zoo.use %arg0\n    }",
        "scf.execute_region {\n      scf.yield %arg0 : vector<4xf32>\n    } newfangled",
    ],
)
def test_dumps_keep_other_versions_spellings(line):
    text = f"module {{\n  func.func @f(%arg0: vector<4xf32>) {{\n    {line}\n    return\n  }}\n}}"
    assert irkit.diagnose(text)
    module = leniently(text)
    assert str(module) == text
    function = find(module, "func.func")
    assert function.is_registered
    assert set(function.regions[0].arguments[0].users) <= set(module.walk())


def test_nested_misfits_take_no_exponential_time():
    module = leniently("scf.execute_region {\n" * 40 + "} new\n" * 40)
    assert len(module.walk()) == 41


def test_views_mark_what_is_not_verified():
    module = irkit.parse(ZOO)
    assert "8 ops of unknown dialects, not verified" in module._repr_mimebundle_()["text/plain"]
    assert "nodes" in irkit.graph(module)._repr_mimebundle_()["text/plain"]


@seed(7)
@settings(max_examples=200, deadline=None, database=None)
@given(
    st.integers(0, len(ZOO)), st.integers(0, 9), st.sampled_from([*'{}()"%^#@\n\0', "//", "loc("])
)
def test_damaged_text_gives_only_located_errors(at, cut, inserted):
    text = ZOO[:at] + inserted + ZOO[at + cut :]
    assert all(error.line for error in irkit.diagnose(text))
    with contextlib.suppress(irkit.Error):
        assert str(leniently(text))


def test_mlir_reads_real_dialects_back():
    text = """
    func.func @f(%a: tensor<4x8xf32>, %n: index) -> tensor<?x8xf32> {
      %one = arith.constant 1.0 : f32
      %same = arith.constant 1.0 : f32
      %padded = tensor.pad %a low[%n, 0] high[0, 0] {
      ^bb0(%i: index, %j: index):
        tensor.yield %same : f32
      } : tensor<4x8xf32> to tensor<?x8xf32>
      %full = linalg.fill ins(%one : f32) outs(%padded : tensor<?x8xf32>) -> tensor<?x8xf32>
      return %full : tensor<?x8xf32>
    }"""
    want = support.run_tool("mlir-opt-22", text, "--cse").stdout
    assert support.run_tool("mlir-opt-22", str(irkit.apply(text, "cse"))).stdout == want != ""


def test_a_number_that_is_part_of_a_name_stays():
    text = "%device_0 = zoo.load @a : i32\n%cst = zoo.one : i32\n%cst_0 = zoo.two : i32"
    assert textwrap.indent(text, "  ") in str(irkit.parse(text))
