"""Lining up two modules, and two traces."""

import pytest

import irkit
import planted
import support
from irkit_widgets.comparison import ComparisonView

PIPELINE = "lower-affine,cse,canonicalize,convert-scf-to-cf"
TWICE = """
func.func @f(%x: i32) -> i32 {
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  %c = arith.subi %x, %a : i32
  return %c : i32
}"""


def changes(comparison):
    return [f"{row.sign} {row.text.strip()}" for row in comparison.diff if row.sign != " "]


def test_names_and_layout_are_no_difference():
    assert not irkit.diff(TWICE, str(irkit.parse(TWICE)))
    assert (
        repr(irkit.diff(TWICE, TWICE.replace("%a", "%square").replace("\n", " ")))
        == "No differences"
    )


def test_texts_line_up_by_structure():
    longer = TWICE.replace("  %a =", "  %n = arith.constant 1 : i32\n  %a =")
    assert changes(irkit.diff(TWICE, longer)) == ["+ %n = arith.constant 1 : i32"]
    assert len(changes(irkit.diff(TWICE, TWICE.replace("%x, %a", "%a, %x")))) == 2


def test_a_module_lines_up_with_its_descendant_by_origin():
    module = irkit.parse(TWICE.replace("%x, %a", "%x, %b"))
    assert changes(irkit.diff(module, irkit.apply(module, "canonicalize"))) == [
        "- %a = arith.muli %x, %x : i32"
    ]


def test_traces_open_where_they_part():
    module = irkit.parse(planted.haystack(3))
    good = irkit.trace(module, PIPELINE)
    with planted.pattern(planted.shift_for_divide):
        bad = irkit.trace(module, PIPELINE)
    assert not irkit.diff(good, irkit.trace(str(module), PIPELINE))
    comparison = irkit.diff(good, bad)
    assert (comparison.pass_name, comparison.parting) == ("canonicalize", 3)
    assert comparison.stage.b.rewrites[comparison.stage.rewrite_index].pattern == "shift_for_divide"
    assert any("arith.shrsi" in line for line in changes(comparison))
    view = ComparisonView(comparison)
    assert "They part at canonicalize" in view.fallbacks()["text/plain"]
    view.go_to(1)
    assert "shrsi" not in view.fallbacks()["text/plain"]


def test_a_pass_that_one_side_lacks_counts_only_if_it_does_something():
    def compare(a, b):
        return irkit.diff(irkit.trace(TWICE, a), irkit.trace(TWICE, b))

    assert not compare("lower-affine,cse", "cse")
    assert compare("lower-affine,cse", "lower-affine").headline == "They part at cse (only in a)"
    failing = compare("cse,canonicalize", "cse,canonicalize{region-simplify=often}")
    assert failing.pass_name == "canonicalize" and "In b it fails" in repr(failing)


def test_different_inputs_part_where_the_passes_act_differently():
    traces = (
        irkit.trace(text, "lower-affine,canonicalize")
        for text in (TWICE, TWICE.replace("%x, %a", "%b, %a"))
    )
    assert irkit.diff(*traces).headline == "They part at canonicalize, from inputs that differ"


def test_irkit_against_a_tool():
    tool = support.tool("mlir-opt-22")
    assert not irkit.diff(irkit.trace(TWICE, "cse"), irkit.trace(TWICE, "cse", tool))
    assert irkit.diff(irkit.trace(TWICE, "cse"), irkit.trace(TWICE, "symbol-dce", tool))


def test_a_trace_does_not_compare_with_a_module():
    with pytest.raises(TypeError, match="Trace and str"):
        irkit.diff(irkit.trace(TWICE, "cse"), TWICE)


def test_a_tiled_loop_keeps_its_names_on_the_old_side():
    module = irkit.parse("""
    func.func @f(%m: memref<8x8xi8>, %x: i8) {
      affine.for %i = 0 to 8 {
        affine.for %j = 0 to 8 {
          affine.store %x, %m[%i, %j] : memref<8x8xi8>
        }
      }
      return
    }""")
    removed = changes(irkit.diff(module, irkit.apply(module, "affine-loop-tile{tile-size=4}")))
    assert [row for row in removed if row[0] == "-" and "affine.for" in row] == [
        "- affine.for %i = 0 to 8 {",
        "- affine.for %j = 0 to 8 {",
    ]


def weights(blob):
    text = """func.func @f() -> tensor<?xi8> {
      %c = "toy.load"() {from = dense_resource<w> : tensor<1xi8>} : () -> tensor<?xi8>
      return %c : tensor<?xi8>
    }"""
    return text + f'{{-# dialect_resources: {{ builtin: {{ w: "0x01000000{blob}" }} }} #-}}' * bool(
        blob
    )


@pytest.mark.parametrize("padding", ["", "00" * 5000])
@pytest.mark.parametrize(
    "make",
    [
        str,
        irkit.parse,
        lambda text: irkit.parse(text).children()[0],
        lambda text: irkit.trace(text, "cse"),
    ],
)
def test_the_contents_of_resources_count(make, padding):
    one, two = weights(padding + "01"), weights(padding + "02")
    assert not irkit.diff(make(one), make(one))
    removed, added = changes(irkit.diff(make(one), make(two)))
    assert removed.startswith('- {-# w: "0x01') and added[1:] != removed[1:] and len(added) < 120


def test_elided_constants_are_not_called_the_same():
    assert repr(irkit.diff(weights(""), weights(""))).endswith("cannot be compared")


def test_a_step_shows_that_it_changed_a_large_constant():
    @irkit.rewrite.define_pass("reverse")
    def reverse(module):
        op = module.children()[0]
        op.value = op.value.replace(data=op.value.data[::-1])

    text = f"%c = arith.constant dense<{list(range(2000))}> : vector<2000xi32>"
    assert changes(irkit.trace(text, "reverse").passes[0])[1].endswith("// other elements")
