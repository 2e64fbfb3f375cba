"""A rewrite that explains itself."""

import pytest

import irkit
from irkit.dialects import arith
from irkit.rewrite import Declined, PatternSet, apply_greedily, define_pass, explain, step


def program(distance):
    filler = "".join(f"  toy.wait {number}\n" for number in range(distance))
    return f"""func.func @f(%x: i32, %y: i32) -> i32 {{
      %a = arith.subi %x, %y : i32
      %b = arith.muli %a, %x : i32\n{filler}
      %c = arith.xori %b, %y : i32
      return %c : i32
    }}"""


def rewrites(text, *functions):
    patterns = PatternSet()
    for function in functions:
        patterns.add(function)
    define_pass("explaining")(lambda module: apply_greedily(module, patterns))
    return irkit.trace(text, "explaining").passes[0].rewrites


def to_sum(op: arith.MulI, rewriter):
    explain("Sums are cheaper.", source=op.lhs.op, later_user=op.result.users[0], product=op)
    return arith.AddI(op.lhs, op.rhs)


@pytest.mark.parametrize("distance", [0, 20, 1500])
def test_the_diff_marks_the_ops_however_far_they_are(distance):
    (rewrite,) = rewrites(program(distance), to_sum)
    assert repr(rewrite) == "<to_sum on arith.muli: Sums are cheaper.>"
    names = {part: op.name for part, op in rewrite.concerned.items()}
    assert names == {"source": "arith.subi", "later_user": "arith.xori", "product": "arith.muli"}
    noted = [line for line in str(rewrite.diff).split("\n") if "// <- " in line]
    assert [(line.split(" = ")[1][:10], line.split("<- ")[1]) for line in noted] == [
        ("arith.subi", "source"),
        ("arith.muli", "product"),
        ("arith.xori", "later user"),
    ]


def test_a_pattern_that_declines_leaves_no_reason_to_the_next():
    def hesitate(op: arith.MulI, rewriter):
        explain("Not this.")
        return Declined("on second thoughts")

    def silently(op: arith.MulI, rewriter):
        return arith.AddI(op.lhs, op.rhs)

    (rewrite,) = rewrites(program(0), hesitate, silently)
    assert (rewrite.reason, rewrite.concerned) == ("", {})


def test_a_reason_belongs_to_the_outermost_step_that_changed_something():
    @step
    def idle(op):
        explain("Nothing came of it.")

    @step
    def swap(op):
        op.set_operands(op.operands[::-1])

    def outer(op: arith.MulI, rewriter):
        explain("The outer reason.")
        idle(op)
        swap(op)
        return arith.AddI(op.lhs, op.rhs)

    assert [x.reason for x in rewrites(program(0), outer)] == ["The outer reason."]


def test_only_ops_can_be_marked():
    with pytest.raises(TypeError, match="read= is 3"):
        explain("Why.", read=3)
