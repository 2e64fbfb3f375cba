"""The data structures: interning, use lists, order, cloning, dominance."""

import gc
import pickle
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import irkit
from irkit import define, ir
from irkit.dialects import arith, cf, func
from irkit.interpret.semantics import computes
from irkit.ir.dominance import DominatorTree

TEXT = """
func.func @f(%a: i32, %b: i32) -> i32 {
  %sum = arith.addi %a, %a : i32
  %product = arith.muli %sum, %b : i32
  return %product : i32
}
"""


def test_equal_types_and_attributes_are_one_object():
    assert ir.VectorType([4], ir.f32) is ir.VectorType((4,), ir.f32, scalable=(False,))
    assert ir.IntegerAttr(ir.i8, 255) is ir.IntegerAttr(ir.i8, -1)
    assert ir.FloatAttr.of(ir.f32, 0.0) is not ir.FloatAttr.of(ir.f32, -0.0)
    assert pickle.loads(pickle.dumps(ir.MemRefType((2,), ir.i1))) is ir.MemRefType((2,), ir.i1)
    with pytest.raises(AttributeError, match="immutable"):
        ir.i32.width = 8


def test_a_bool_does_not_take_the_place_of_an_integer():
    assert str(ir.DenseArrayAttr(ir.i16, (True, 4321))) == "array<i16: 1, 4321>"
    assert str(ir.VectorType((True, 4321), ir.i8)) == "vector<1x4321xi8>"


def test_use_lists_follow_edits():
    _, function, add, multiply, _ = irkit.parse(TEXT).walk()
    a, b = function.body.arguments
    assert a.uses == [(add, 0), (add, 1)]
    add.rhs = b
    assert (a.uses, b.users) == ([(add, 0)], [multiply, add])
    with pytest.raises(ValueError, match=r"'arith\.muli' still uses it"):
        add.erase()
    add.replace_with([b])
    assert not a.is_used
    assert b.uses == [(multiply, 0), (multiply, 1)]


def test_storage_cannot_be_changed_behind_the_journal():
    add = irkit.parse(TEXT).walk()[2]
    with pytest.raises(TypeError, match="set_attribute"):
        add.attributes["x"] = ir.unit
    with pytest.raises(AttributeError):
        add.operands = ()
    with pytest.raises(AttributeError):
        add.result.type = ir.i8


def test_a_clone_is_separate_and_remembers_its_origin():
    module = irkit.parse(TEXT)
    copy = module.clone().clone()
    assert [op.origin for op in copy.walk()] == [op.id for op in module.walk()]
    assert not {op.id for op in copy.walk()} & {op.id for op in module.walk()}
    copy.walk()[2].overflow = ["nsw"]
    assert "nsw" in str(copy)
    assert "nsw" not in str(module)


def test_walk_orders():
    module = irkit.parse(TEXT)
    inner = ["arith.addi", "arith.muli", "func.return"]
    assert [op.name for op in module.walk()] == ["builtin.module", "func.func", *inner]
    assert [op.name for op in module.walk("post")] == [*inner, "func.func", "builtin.module"]


@given(st.lists(st.integers(0, 3), max_size=150))
def test_order_is_right_wherever_ops_are_inserted(places):
    block, expected = ir.Block(), []
    for place in places:
        at = [0, len(expected), len(expected) // 2, min(1, len(expected))][place]
        op = block.insert(arith.Constant.of(ir.i8, 0), expected[at] if at < len(expected) else None)
        expected.insert(at, op)
        assert not op.is_before(op)
    assert block.ops == expected
    assert all(a.is_before(b) for a, b in zip(expected, expected[1:], strict=False))  # noqa: RUF007


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=8, max_size=8))
def test_a_block_dominates_those_that_cannot_be_reached_without_it(edges):
    region = ir.Region(*[ir.Block([ir.i1]) for _ in edges])
    blocks, flag = region.blocks, region.arguments[0]
    for block, (a, b) in zip(blocks, edges, strict=True):
        block.insert(cf.CondBr(flag, blocks[a], [flag], blocks[b], [flag]))
    tree = DominatorTree(region)
    for removed in range(8):
        reached, pending = set(), [0]
        while pending:
            if (at := pending.pop()) != removed and at not in reached:
                reached.add(at)
                pending += edges[at]
        assert [tree.dominates(blocks[removed], b) for b in blocks] == [
            i not in reached for i in range(8)
        ]


def test_deep_nests_work_up_to_the_limit():
    def nest(depth):
        return "func.func @f(%c: i1) {\n" + "scf.if %c {\n" * depth + "}\n" * depth + "return\n}"

    module = irkit.parse(nest(990))
    assert str(irkit.apply(module, "cse")).count("scf.if") == 0
    assert str(module).count("scf.if") == 990
    assert "nested more than 1000 levels" in irkit.diagnose(nest(5000))[0].message


@pytest.mark.parametrize("collecting", [True, False])
def test_the_process_is_left_as_it_was(collecting):
    def state():
        return gc.isenabled(), gc.get_threshold(), sys.getrecursionlimit()

    gc.enable() if collecting else gc.disable()
    try:
        before, frozen = state(), gc.get_freeze_count()
        irkit.apply("".join(TEXT.replace("@f", f"@f{i}") for i in range(1000)), "cse")
        assert state() == before
        assert gc.get_freeze_count() <= frozen
    finally:
        gc.enable()


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 39), st.booleans()), max_size=120))
def test_users_stay_in_order_however_many_there_are(edits):
    values, expected = ir.Block([ir.i32] * 2).arguments, []
    for burst, victim, adds in edits:
        if adds:
            expected += [arith.AddI(values[0], values[n % 2]) for n in range(burst)]
        elif expected:
            expected.pop(victim % len(expected)).erase()
        assert values[0].users == expected


@given(st.lists(st.tuples(st.integers(0, 29), st.integers(0, 29)), max_size=20))
def test_many_operands_are_replaced_as_few_are(replacements):
    values = ir.Block([ir.i32] * 30).arguments
    expected = values * 20
    op = func.Return(expected)
    for old, new in ((values[i], values[j]) for i, j in replacements):
        earlier, snapshot = expected, op.operands
        old.replace_uses(new)
        expected = tuple(new if value is old else value for value in expected)
        assert (op.operands, snapshot) == (expected, earlier)
        assert op.operands[-7] is expected[-7] and op.operands[3:9] == expected[3:9]
        assert values + op.operands + values == values + expected + values
        assert [v in op.operands for v in values] == [v.is_used for v in values]
    as_list = []
    as_list += op.operands
    assert as_list == list(expected)


def test_a_walk_takes_an_order_and_no_filter():
    with pytest.raises(ValueError, match="'pre' or 'post'"):
        irkit.parse(TEXT).walk("arith.addi")


def test_an_op_passed_for_a_value_is_explained():
    constant = arith.Constant.of(ir.i32, 1)
    with pytest.raises(TypeError, match=r"`lhs` of 'arith\.subi' must be a Value.*take its result"):
        arith.SubI(constant, constant.result)


def test_an_op_with_many_replaced_operands_verifies_and_runs():
    class Total(define.Op, name="many.total"):
        terms: tuple[ir.Value, ...] = define.variadic(define.T)
        result: ir.Value = define.returns(define.T)

    computes(Total)(lambda terms: sum(terms))
    module = irkit.parse("func.func @main(%a: i32, %b: i32) -> i32 { return %a : i32 }")
    body = module.children()[0].body
    (a, b), end = body.arguments, body.entry.terminator
    end.values = body.entry.insert(Total([a] * 600, result_types=[ir.i32]), end).results
    a.replace_uses(b)
    module.verify()
    assert list(irkit.run(module, "main", 1, 2).values) == [1200]
